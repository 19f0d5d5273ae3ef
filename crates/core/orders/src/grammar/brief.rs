//! A task that is no command: a thing to make, or a state to reach.
//!
//! "Ultrawork docs for every crate" and "ultrawork docs are stale" differ little, so a brief needs
//! a sign that it is one, and no sign that it is about the mode.

use super::clause::{first_clause, first_sentence};
use super::frame::{Setting, means_the_mode};
use super::lexicon::{DETERMINER, FACET, LINKING, MODE, PROJECT_PART, SCOPE};
use super::mood::{
    asks_for_work, is_adjective_or_adverb, is_native_talk, is_statement, may_open_noun_phrase,
};
use super::standing::Standing;
use super::words::Words;
use super::{chinese, japanese, korean};
use crate::sketch::FLAG;

const REQUIREMENT: Words = Words(
    "must|should|have to|has to|need to|needs to|needs a|needs an|may be|\
     해야|되어야|돼야|때까지|必须|都要|直到|まで|ように|こと",
);
/// Parts of a project that nothing named like a mode is likely to own.
const OWNERLESS_PART: Words = Words("ci|tests|lint|coverage|login|signup|checkout");
pub const FAULT: Words =
    Words("broken|failing|fails|fail|crashes|crashing|throws|hangs|leaks|red|flaky|times out");
/// What a run reports, in words that could pass for the noun that ends a brief.
const OUTCOME: Words = Words("실패|성공|완료|失敗|成功|完了|失败|超时");
const REPAIR: Words = Words("修|解决|고쳐|수정|해결|直し|修正");
const GOAL_ENDING: Words = Words("해야 함|해야 돼|해야 합니다|ように|こと|通过");
const UNTIL: Words = Words("때까지|るまで|为止");
/// Prepositions that say what the work is for, where "in" and "on" may say where a fault shows.
const BENEFICIARY: Words = Words("for|of|across|throughout|around");
const PASSING: Words = Words("pass|passing|green|clean|통과|通る|通過|通过");
/// How people speak of what happens to them, and not of what they want.
const EXPERIENCE: Words = Words(
    "i|me|my|too|again|always|never|still|time|day|night|run|turn|prompt|session|iteration|tokens|\
     vs|versus|than|worth|why|what|how|anyone|over|\
     너무|자꾸|안 |못|느려|느림|すぎ|ない|ません|遅|太|又|总是|老是|不|没|了|吗",
);

/// Whether `task`, in English after a keyword that opens the prompt, is a brief.
pub fn is_english(setting: &Setting, task: &str) -> bool {
    let clause = first_clause(task);
    if !may_be_brief(setting, task)
        || !(may_open_noun_phrase(clause) || Words("the").begins(clause))
    {
        return false;
    }
    let is_coined = setting.standing == Standing::Coined;
    let is_followed_up = || task.split_once(clause).is_some_and(|(_, next)| asks_for_work(next));
    if REQUIREMENT.occurs_in(clause) {
        PASSING.occurs_in(clause) || SCOPE.begins(clause) || is_coined && SCOPE.occurs_in(clause)
    } else if is_statement(clause) {
        let has_own_subject =
            OWNERLESS_PART.begins(clause) || is_coined && PROJECT_PART.begins(clause);
        let is_fault = Words("the|our").begins(clause)
            && FAULT.occurs_in(clause)
            && !FACET.occurs_in(clause)
            && !MODE.occurs_in(clause);
        is_fault || has_own_subject && is_followed_up()
    } else {
        let (head, complement) = split_at_link(clause);
        let is_spread = SCOPE.begins(clause)
            || BENEFICIARY.begins(complement) && SCOPE.occurs_in(complement) && names_part(clause);
        let is_specified =
            PROJECT_PART.ends(head) && (is_coined || Words("for a|for an|with").begins(complement));
        head.split(' ').count() <= 5 && (is_spread || is_specified)
    }
}

/// Whether `task`, all that follows the keyword, is a few words that only name a job: "todo app".
pub fn is_terse(setting: &Setting, task: &str) -> bool {
    const MOST_WORDS: usize = 3;
    const REMARK: Words = Words(
        "mode|loop|bug|issue|problem|error|crash|failure|question|help|info|version|docs|\
         documentation|logs|log|timeout|stuck|off|here|today|lol|wtf",
    );
    let task = task.trim_end_matches([' ', '\n', '.', '!', FLAG]);
    let words: Vec<_> = task.split(' ').take(MOST_WORDS + 1).collect();
    let is_plain = task.chars().all(|c| c.is_ascii_alphanumeric() || " -_#".contains(c));
    let is_verdict = |word: &&str| {
        is_adjective_or_adverb(word) || word.ends_with("ing") && !word.ends_with("thing")
    };
    let numbers = words.iter().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    is_plain
        && words.len() <= MOST_WORDS
        && numbers.count() < 2
        && !setting.taken.contains(['.', '!'])
        && may_be_brief(setting, task)
        && (DETERMINER.begins(task) || may_open_noun_phrase(task))
        && !words.iter().any(is_verdict)
        && !is_statement(task)
        && !REMARK.ends(task)
        && !FACET.ends(task)
}

/// Whether `task` is a brief in Korean, Japanese or Chinese.
pub fn is_native(setting: &Setting, task: &str) -> bool {
    let sentence = first_sentence(task);
    let ties_keyword = [korean::NOT_A_TASK, japanese::NOT_A_TASK, chinese::NOT_A_TASK];
    if setting.standing == Standing::Proper
        || is_native_talk(sentence)
        || ties_keyword.iter().any(|words| words.begins(task))
    {
        return false;
    }
    let clause = first_clause(task);
    let is_fault_to_mend = PROJECT_PART.begins(task)
        && REPAIR.occurs_in(task)
        && task.split_once(clause).is_some_and(|(_, next)| asks_for_work(next));
    let is_goal = REQUIREMENT.occurs_in(sentence)
        && PASSING.occurs_in(sentence)
        && GOAL_ENDING.ends(sentence)
        || UNTIL.ends(sentence);
    let is_named = SCOPE.begins(task) || setting.standing == Standing::Coined;
    let is_spread =
        is_named && SCOPE.occurs_in(sentence) && names_part(sentence) && !is_predicate(sentence);
    let is_thing = Words("一个|一款|一套").begins(task) || PROJECT_PART.ends(sentence);
    is_fault_to_mend && means_the_mode(setting)
        || may_be_brief(setting, task)
            && !OUTCOME.occurs_in(clause)
            && (is_goal || is_spread || is_thing)
}

fn names_part(text: &str) -> bool {
    const SMALL_PART: Words = Words(
        "route|routes|form|forms|file|files|function|functions|class|classes|component|components|\
         handler|handlers|model|models|controller|controllers|screen|view|views|table|tables|query|\
         queries|call|calls|script|scripts|packages|crates|services|codebase|repo|workspace|\
         화면|컴포넌트|패키지|ページ|コンポーネント|パッケージ|全站|组件",
    );
    PROJECT_PART.occurs_in(text) || SMALL_PART.occurs_in(text)
}

fn may_be_brief(setting: &Setting, task: &str) -> bool {
    setting.standing != Standing::Proper
        && means_the_mode(setting)
        && !FACET.begins(task)
        && !EXPERIENCE.occurs_in(first_clause(task))
}

/// Korean and Japanese end a statement with a verb, and Chinese marks it with an adverb.
fn is_predicate(sentence: &str) -> bool {
    Words("다|요|어|아|네|음|함|됨|져|데|야|지|나|까").ends(sentence)
        || sentence.ends_with(|c| ('ぁ'..='ゖ').contains(&c))
        || Words("都|很|挺").occurs_in(sentence)
}

/// A noun phrase, parted before its first preposition.
fn split_at_link(phrase: &str) -> (&str, &str) {
    let is_link = |rest| LINKING.begins(rest) || Words("across|throughout|around").begins(rest);
    let link = phrase.match_indices(' ').take(8).find(|(at, _)| is_link(&phrase[*at..]));
    phrase.split_at(link.map_or(phrase.len(), |(at, _)| at))
}
