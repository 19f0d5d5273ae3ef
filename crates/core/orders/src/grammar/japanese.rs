//! Orders in Japanese. The particle after the keyword gives its role, and the last verb the mood.

use super::clause::first_sentence;
use super::frame::Slot::{Any, Maybe, Not, One};
use super::frame::{
    Form, Frame, Setting, closes_clause, is_no_question, means_the_mode, opens_clause,
};
use super::lexicon::MODE;
use super::mood::asks_for_work;
use super::words::Words;

/// Signs that a sentence asks about something or tells of it.
pub const TALK: Words = Words(
    "教えて|見せて|要約して|説明して|とは何|とはなん|とはど|って何|違い|について|どうやって|どんな|方法|使い方|という|と言|と打|と入力|比較して|\
     効かない|んだけど|のですが|んですが|たら止|のに",
);
const POLITENESS: Words = Words(
    "ください|下さい|くれ|くれる|くれない|くれますか|もらえる|もらえますか|もらえませんか|いただけますか|\
     ほしい|欲しい|ほしいです|ちょうだい|おいて|ね|よ",
);
const REQUEST_ENDING: Words = Words(
    "て|んで|いで|しろ|せよ|直せ|作れ|やれ|なさい|ましょう|しよう|お願い|お願いします|お願いできますか|頼む|\
     えよう|めよう|せよう|けよう|直そう|作ろう|やろう|よろしく|すること|修正|実装|追加|作成",
);
const OBJECT: Words = Words("を|は|の実行を|もう|今すぐ|すぐ|すぐに|一旦|いったん|ここで|,");
const STOP: Words = Words(
    "止めて|とめて|止めろ|止まれ|止まって|やめて|やめろ|中止|停止|中断|終了|キャンセル|ストップ|解除|\
     終わらせて|終わりに|オフに|切って",
);
const RESUME: Words = Words("再開|続行|継続|続けて|続きから再開");
const DO_IT: Words = Words("して|しろ|します|しよう|で|を|お願い|お願いします");
const BY_MEANS_OF: Words = Words(
    "で|にて|を使って|使って|を使い|を使用して|を利用して|を用いて|を起動して|を開始して|を実行して|を回して|\
     をオンにして|を有効にして",
);
/// What makes で a part of another word, or the phrase a refusal or a past run.
const NOT_AS_MEANS: Words = Words(
    "は|も|すか|すが|すね|した|しょう|の|きる|きな|ある|いる|いた|みた|ない|\
     直した|やった|やらない|作った|実行した|実行中|動かした|書いた|生成した|\
     生成された|起きた|発生した|エラーが出|検索",
);
/// What ties the keyword into a phrase.
pub const NOT_A_TASK: Words = Words(
    "は|が|の|を|に|と|も|で|って|から|さん|くん|君|氏|様|なし|無し|抜き|以外|関連|機能|ローレン|\
     使わ|不要,|不要で|禁止",
);
/// What makes the keyword a name or a value.
const NAMING: Words = Words("の|名は|名を|名前は|名前を|者は|者を|値は|値を|タイトルは");
const LAUNCH: Words = Words("開始|起動|実行|スタート|回して|使って|始めて|お願い|お願いします");

pub const FRAMES: &[Frame] = &[
    // ラルフを止めて
    Frame {
        form: Form::Cancel,
        before: &[],
        after: &[Maybe(MODE), Any(OBJECT), One(STOP), Any(DO_IT), Any(POLITENESS)],
        when: &[is_no_question, means_the_mode, ends_command],
    },
    // ラルフを再開して
    Frame {
        form: Form::Resume,
        before: &[],
        after: &[Maybe(MODE), Any(OBJECT), One(RESUME), Any(DO_IT), Any(POLITENESS)],
        when: &[is_no_question, means_the_mode, ends_command],
    },
    // ラルフで直して
    Frame {
        form: Form::Means,
        before: &[Not(NAMING)],
        after: &[Maybe(MODE), One(BY_MEANS_OF), Not(NOT_AS_MEANS)],
        when: &[is_no_question, means_the_mode, leads_to_request, is_no_agent],
    },
    // ラルフを起動して
    Frame {
        form: Form::Means,
        before: &[Not(Words("の"))],
        after: &[Maybe(MODE), Any(OBJECT), One(LAUNCH), Any(DO_IT), Any(POLITENESS)],
        when: &[opens_clause, is_no_question, means_the_mode, closes_clause],
    },
];

pub fn is_request(sentence: &str) -> bool {
    let verb = POLITENESS.trim_end(sentence.trim_end_matches('.'));
    REQUEST_ENDING.ends(verb)
        && !Words("なんて|たって|だって|くて|すぎて").ends(verb)
        && !TALK.occurs_in(sentence)
}

/// Whether `text`, set after a bare keyword, is a task for it.
pub fn is_task(text: &str) -> bool {
    let sentence = first_sentence(text);
    !NOT_A_TASK.begins(text) && (is_request(sentence) || is_to_do(sentence))
}

/// "型エラーをゼロにする": the plain form with an object, as in a list of things to do.
fn is_to_do(sentence: &str) -> bool {
    const HABIT: Words = Words("が|勝手|また|いつも|毎回|すぐ|よく|たり");
    sentence.contains('を')
        && Words("する|直す|作る|通す|なくす").ends(sentence)
        && !HABIT.occurs_in(sentence)
        && !TALK.occurs_in(sentence)
}

fn leads_to_request(setting: &Setting) -> bool {
    is_request(setting.rest) && !Words("ないで").ends(POLITENESS.trim_end(setting.rest))
        || is_wish(setting.rest)
        || setting.rest.is_empty() && asks_for_work(setting.earlier)
}

/// "アプリを作りたい": a wish to act on something.
fn is_wish(sentence: &str) -> bool {
    sentence.contains('を')
        && Words("たい|たいです").ends(sentence)
        && !TALK.occurs_in(sentence)
        && !Words("みたい|みたいです|知りたい|聞きたい").ends(sentence)
}

/// In "ralphで変更されたファイル" the phrase tells what changed the files.
fn is_no_agent(setting: &Setting) -> bool {
    let after_stem = setting.rest.trim_start_matches(|c| ('一'..='鿿').contains(&c));
    !Words("された|されて|られた|われた|かれた").begins(after_stem)
}

/// The verb is complete, or joined to a further request: "止めて状況をまとめて".
fn ends_command(setting: &Setting) -> bool {
    const AUXILIARY: Words = Words("も|い|る|し|から|は|み|く");
    closes_clause(setting)
        || setting.rest.starts_with(' ') && !TALK.occurs_in(setting.rest)
        || setting.taken.ends_with('て')
            && !AUXILIARY.begins(setting.rest)
            && is_request(setting.rest)
}
