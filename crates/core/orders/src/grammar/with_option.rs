//! A keyword that is given one of Tenter's options. Nobody types that by chance, so whatever
//! follows is a task unless it is said of the option itself.

use super::clause::{SEPARATOR, first_clause, is_wordless};
use super::frame::Slot::Maybe;
use super::frame::{Form, Frame, Setting, ends_in_question_mark, opens_clause, opens_prompt};
use super::lexicon::{CONTRACTION, DETERMINER, FINITE_VERB, LINKING, PROJECT_PART};
use super::mood::{has_tense, is_attribute, is_command};
use super::words::Words;

pub const ADVERB: Words = Words(
    "still|never|always|just|only|also|really|actually|apparently|silently|no longer|sometimes|\
     왜|자꾸|なぜ|全然|为什么|好像|根本",
);
/// What makes the option a subject, an attribute or one side of a comparison.
const TIES_OPTION: Words = Words(
    "flag|option|vs|versus|or|not working|used to|\
     옵션|가 |이 |은 |는 |랑 |안 |이게|뭐|무슨|は|が|の|って|とは|オプション|効かない|\
     是|的|和|没|不起作用|不生效|不管用|无效|什么|怎么|参数|选项",
);
/// How a question points back at the option.
const POINTS_BACK: Words = Words(
    "mean|means|default|syntax|flag|option|iterations|does it|does that|does this|is it|is that|\
     is this|will it|will that|right|correct|enough",
);

pub const FRAMES: &[Frame] = &[Frame {
    form: Form::Leading,
    before: &[],
    after: &[Maybe(SEPARATOR)],
    when: &[|setting| setting.has_option, opens_clause, is_at_an_edge, gives_task],
}];

/// A command line between other lines is more likely a paste.
fn is_at_an_edge(setting: &Setting) -> bool {
    opens_prompt(setting) || !setting.later.contains('\n')
}

pub fn gives_task(setting: &Setting) -> bool {
    let task = SEPARATOR.trim_start(setting.rest);
    let is_asked_about =
        ends_in_question_mark(setting) && (is_wordless(task) || POINTS_BACK.occurs_in(task));
    is_command(task) || !is_asked_about && !is_predicate(first_clause(task))
}

/// Whether `clause` lacks a subject of its own, so that the option before it must be one.
fn is_predicate(clause: &str) -> bool {
    let has_adverb = ADVERB.begins(clause);
    let clause = ADVERB.trim_start(clause);
    let (word, rest) = clause.split_once(' ').unwrap_or((clause, ""));
    let is_inflected_verb = has_tense(word)
        && !PROJECT_PART.has(word)
        && (has_adverb || DETERMINER.begins(rest) || word.ends_with("ed") && LINKING.begins(rest));
    let is_finite = FINITE_VERB.has(word) && !CONTRACTION.has(word) && !is_attribute(clause);
    TIES_OPTION.begins(clause) || is_finite || is_inflected_verb
}
