//! Requests to stop the loop, or to go on with it.

use super::address::{Address, Object};
use super::clause::{later_clauses, words};
use super::lexicon::COURTESY;
use super::phrases::Phrases;
use super::shape::Shape;
use super::task;
use crate::marks::{FLAG, KEYWORD};
use crate::reading::LoopState;

/// Verbs that ask to stop even with no object.
const STOP: Phrases = Phrases(
    "stop|cancel|abort|halt|quit|cancelomc|stopomc|stahp|stpo|sotp|stopp|cancle|cancell|\
     그만|멈춰|멈추|멈춤|중지|중단|취소|정지|스톱|스탑|\
     止め|とめ|止ま|やめ|辞め|中止|中断|停止|キャンセル|ストップ|停|取消|终止|住手|打住",
);
/// Verbs that ask to stop if their object is the loop.
const END: Phrases = Phrases(
    "kill|end|exit|terminate|turn off|shut down|shut it down|break out of|disable|off|종료|꺼|끄|終了|終わり|終わって|切って|オフ|\
     关闭|关掉|关|退出|结束",
);
/// Words that ask for a break, or give up.
const HOLD: Phrases = Phrases(
    "pause|enough|give up|call it a day|call it a night|call it quits|take a break|take over|\
     take it from here|wrap it up|stand down|we're done|we are done|no more|don't continue|\
     do not continue|don't go on|don't go any further|no need to continue|leave it there|leave it here|don't do anything|do nothing|pull the plug|give it a rest|no further|go no further|\
     일시정지|일시 정지|여기까지|이만|하지 마|하지마|계속하지 마|안 해도|포기|관둬|관두|충분|\
     一時停止|ここまで|そこまで|もういい|十分|結構|続けない|続けなくて|やらなくて|しないで|諦め|\
     暂停|够了|到此为止|到这|别做|别跑|别弄|别改|别继续|别再继续|别再改|别再做|别再跑|别干|不要继续|不要再继续|不用继续|不用做|不用跑|不要做|不做|放弃|收工",
);
/// Words that ask for a break when nothing else is asked, and otherwise just begin a remark.
const HESITATION: Phrases = Phrases(
    "wait|hold on|hold up|hold it|hang on|never mind|nevermind|nvm|forget it|\
     잠깐|잠시|기다려|됐어|됐다|됐습니다|待って|待て|まって|等等|等一下|等下|算了|不用了",
);
/// Answers to Claude's question that decline to go on.
const DECLINING: Phrases = Phrases(
    "leave it|drop it|not now|not today|later|tomorrow|let it go|나중에|내일|놔둬|あとで|後で|明日|以后再说|明天再说|先这样|就这样",
);
const RESUME: Phrases = Phrases("resume|unpause|재개|再開|恢复");
const CARRY_ON: Phrases =
    Phrases("continue|keep going|carry on|go on|keep working|계속|続け|続行|继续");

/// Of a great many such verbs only this many are weighed.
const MOST_WEIGHED: usize = 16;

/// What a prompt asks of the loop. The later outranks the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Steering {
    /// To go on, in words that could also be a task: "ralph keep going".
    CarryOn,
    Resume,
    MightStop,
    Stop,
}

/// What `text` asks of the loop, and where it names the loop's mode.
pub fn steering(text: &str, state: LoopState) -> Option<(Steering, Option<usize>)> {
    let weighed = |verbs: Phrases, judge: fn(&Address, LoopState) -> Option<Steering>| {
        let addresses =
            verbs.places_in(text).take(MOST_WEIGHED).filter_map(|verb| Address::of(text, verb));
        addresses
            .filter(move |address| state != LoopState::Absent || address.keyword.is_some())
            .filter_map(move |address| Some((judge(&address, state)?, address.keyword)))
    };
    weighed(STOP, stop)
        .chain(weighed(END, end))
        .chain(weighed(HOLD, hold))
        .chain(weighed(HESITATION, hesitation))
        .chain(weighed(DECLINING, declining))
        .chain(weighed(RESUME, resume))
        .chain(weighed(CARRY_ON, carry_on))
        .max()
}

/// Whether `task` begins with a verb for stopping.
pub fn begins_with_stop(task: &str) -> bool {
    STOP.begins(COURTESY.trim_start(task.trim_start_matches([',', ':', ' '])))
}

fn stop(address: &Address, state: LoopState) -> Option<Steering> {
    // "ralph 结束了" reports that it has ended.
    if address.before.contains(KEYWORD)
        && address.after.starts_with('了')
        && !address.after.contains('吧')
    {
        return None;
    }
    let is_sure = match address.object {
        Object::Loop => true,
        Object::Unsaid => !asks_for_more(address),
        Object::Vague => false,
    };
    if address.is_plain && is_sure {
        Some(Steering::Stop)
    } else {
        (state != LoopState::Absent).then_some(Steering::MightStop)
    }
}

fn end(address: &Address, state: LoopState) -> Option<Steering> {
    if address.object == Object::Loop { stop(address, state) } else { hesitation(address, state) }
}

fn hold(address: &Address, _: LoopState) -> Option<Steering> {
    address.is_complete.then_some(Steering::MightStop)
}

fn hesitation(address: &Address, _: LoopState) -> Option<Steering> {
    let is_brief = words(address.before).chain(words(address.after)).count() < 10;
    let is_alone = is_brief && !asks_for_more(address) && !address.after.contains('?');
    (address.is_plain && is_alone).then_some(Steering::MightStop)
}

fn declining(address: &Address, state: LoopState) -> Option<Steering> {
    if state == LoopState::AwaitsAnswer { hesitation(address, state) } else { None }
}

fn resume(address: &Address, _: LoopState) -> Option<Steering> {
    (address.is_plain && address.keyword.is_some()).then_some(Steering::Resume)
}

fn carry_on(address: &Address, state: LoopState) -> Option<Steering> {
    let steering = resume(address, state)?;
    if !address.before.contains(KEYWORD) {
        return (!address.is_joined_to_more).then_some(steering);
    }
    let has_option = address.before.contains(FLAG) || address.after.contains(FLAG);
    (!has_option && !asks_for_more(address)).then_some(Steering::CarryOn)
}

/// Whether the prompt also asks for some work.
fn asks_for_more(address: &Address) -> bool {
    let is_work = |clause: &str| {
        let is_own_affair = Phrases("i|i'll|let me").begins(clause);
        matches!(task::shape(clause), Shape::Command | Shape::Description | Shape::Request)
            && !is_own_affair
            && ![STOP, HOLD, HESITATION].iter().any(|it| it.begins(COURTESY.trim_start(clause)))
    };
    address.is_joined_to_more
        || is_work(address.before)
        || later_clauses(address.after).take(MOST_WEIGHED).any(is_work)
}
