//! A leading keyword that is told to carry on, which fits a paused loop as well as a new one.

use super::clause::{PAUSE, SEPARATOR, is_wordless};
use super::frame::Slot::Maybe;
use super::frame::{Form, Frame, Setting, is_no_question, opens_clause};
use super::lexicon::{COURTESY, MODE};
use super::mood::asks_for_work;
use super::words::Words;
use crate::sketch::FLAG;

const CARRY_ON: Words = Words(
    "continue|carry on|go on|proceed|keep going|keep on|keep on going|keep working|keep at it|\
     계속|계속 진행|이어서|이어서 진행|続けて|続行|继续|繼續",
);
/// What may follow without adding a task.
const PADDING: Words = Words(
    "please|pls|now|then|thanks|working|with it|where you left off|from where you left off|\
     해|하|줘|주세요|세요|자|요|して|ください|吧|跑",
);

pub const FRAMES: &[Frame] = &[
    // ralph keep going
    Frame {
        form: Form::CarryOn,
        before: &[],
        after: &[Maybe(MODE), Maybe(SEPARATOR)],
        when: &[opens_clause, is_no_question, |setting| brings_work(setting) == Some(false)],
    },
    // ralph keep going, and fix the parser
    Frame {
        form: Form::Leading,
        before: &[],
        after: &[Maybe(MODE), Maybe(SEPARATOR)],
        when: &[opens_clause, is_no_question, |setting| brings_work(setting) == Some(true)],
    },
];

/// Whether a task or an option comes with the clause that says to carry on, if there is one.
fn brings_work(setting: &Setting) -> Option<bool> {
    let rest = PADDING.skip(CARRY_ON.strip_start(COURTESY.trim_start(setting.rest))?);
    let later = &setting.later[setting.rest.len() - rest.len()..];
    let next = Words("and").trim_start(SEPARATOR.trim_start(later));
    (is_wordless(rest) || PAUSE.begins(rest))
        .then(|| setting.sentence.contains(FLAG) || asks_for_work(next))
}
