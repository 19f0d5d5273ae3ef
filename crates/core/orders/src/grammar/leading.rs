//! A keyword before the task, in any language. It must not be the subject of a statement.

use super::clause::{COLON, PAUSE, SEPARATOR, first_clause, first_sentence, is_wordless};
use super::frame::Slot::{Maybe, One};
use super::frame::{
    Form, Frame, Setting, ends_in_question_mark, is_no_question, means_the_mode, opens_clause,
    opens_prompt,
};
use super::lexicon::{
    CONTRACTION, DETERMINER, FACET, FINITE_VERB, MODE, NOUN_OR_VERB, QUESTION_WORD, ROLE, WISH,
    WORK_VERB,
};
use super::mood::{
    asks_for_work, is_guessed_verb, is_imperative, is_native_talk, is_statement, is_verb,
};
use super::standing::Standing;
use super::words::Words;
use super::{brief, chinese, native, with_option};
use crate::letters::is_east_asian;
use crate::sketch::{BULLET, FLAG, PASTE, QUOTE};

/// How values, log messages and chat begin.
const NO_TASK: Words = Words(
    "true|false|error|warning|fatal|command not found|no|nope|not|permission denied|unknown|\
     invalid|iteration|cycle|starting|running|waiting|thanks|thank you|hi|hello|hey|i|good|great|\
     nice|sorry|vs|or|and|flag|option",
);
/// Subjects that the keyword before them cannot be a part of.
const OWN_SUBJECT: Words = Words("there|there's|ci|nothing|something");
/// Determiners that open a question or an adverbial.
const NO_THING: Words = Words(
    "any|all over|all day|all night|all the time|the whole night|the whole day|\
     the whole time|every time|each time",
);
/// Openings of a phrase that says where or how, ahead of the command.
const FRONTED: Words = Words(
    "without|in each|in every|in all|for each|for every|for all|across all|across the|\
     starting from|starting with|based on|one by one|one at a time|step by step",
);
const ANSWER: Words = Words("ok|okay|sure|yes|no|i|i'll|will do|on it|done");

pub const FRAMES: &[Frame] = &[Frame {
    form: Form::Leading,
    before: &[],
    after: &[Maybe(Words("mode|모드|モード|模式")), Maybe(SEPARATOR)],
    when: &[opens_clause, precedes_task],
}];

/// team: build it
pub const OPENING_LABEL: Frame = Frame {
    form: Form::Leading,
    before: &[],
    after: &[One(COLON)],
    when: &[|setting| setting.earlier.is_empty(), opens_with_task],
};

fn opens_with_task(setting: &Setting) -> bool {
    if setting.has_option { with_option::gives_task(setting) } else { labels_task(setting) }
}

fn precedes_task(setting: &Setting) -> bool {
    let task = task(setting);
    let is_own_sentence = setting.taken.ends_with(['.', '!']) || setting.rest.is_empty();
    let is_attached = setting.taken.is_empty() && !setting.later.starts_with([' ', '\n']);
    if setting.has_option && !with_option::gives_task(setting) {
        false
    } else if opens_prompt(setting) && brief::is_terse(setting, task) && !NO_TASK.begins(task) {
        true
    } else if is_wordless(task) {
        opens_prompt(setting) && !task.contains('?') && !Words("hey").occurs_in(setting.earlier)
    } else if is_own_sentence && !opens_prompt(setting) {
        false
    } else if is_attached {
        chinese::is_request(first_sentence(task)) && is_no_question(setting)
    } else if is_imperative(task) {
        !is_said_to_a_person(setting) && !may_be_subject(setting) && !asks_what_it_can_do(setting)
    } else if first_sentence(task).contains(is_east_asian) {
        native::is_task(setting, task) && is_no_question(setting)
            || is_label(setting) && labels_task(setting)
    } else {
        (opens_prompt(setting) || is_closing_verb(setting))
            && (is_no_question(setting) && describes_task(setting) || asks_then_commands(setting))
    }
}

/// "That is approved, so ultrawork the rest": the keyword is the verb of the last sentence.
fn is_closing_verb(setting: &Setting) -> bool {
    setting.standing != Standing::Proper
        && setting.taken.is_empty()
        && !PAUSE.ends(setting.lead)
        && Words("the|all|these|those|this|it").begins(setting.rest)
        && !is_statement(setting.rest.trim_start())
        && is_wordless(&setting.later[setting.rest.len()..])
}

/// "ralph, why does it fail? Find out and fix it."
fn asks_then_commands(setting: &Setting) -> bool {
    let command = setting.later[setting.rest.len()..].strip_prefix("? ");
    setting.standing != Standing::Proper
        && setting.taken.ends_with(',')
        && Words("why").begins(setting.rest)
        && !Words("you|your").occurs_in(setting.rest)
        && command.is_some_and(is_imperative)
}

fn task<'t>(setting: &Setting<'t>) -> &'t str {
    let task = setting.later.trim_start_matches([' ', '\n', FLAG, BULLET]);
    Words("1.|1)|(1)").trim_start(task)
}

fn has_options(setting: &Setting) -> bool {
    setting.taken.contains(FLAG) || setting.later.trim_start().starts_with(FLAG)
}

fn is_label(setting: &Setting) -> bool {
    let has_dash = setting.taken.contains(['-', '—']) && setting.standing != Standing::Proper;
    setting.taken.contains(':') || has_dash || has_options(setting)
}

/// What follows the label of the task's second line, as in a dialogue or a record.
fn next_labelled_line<'t>(setting: &Setting<'t>) -> Option<&'t str> {
    let (label, value) = task(setting).lines().nth(1)?.split_once(':')?;
    (!label.contains(' ')).then_some(value)
}

fn is_said_to_a_person(setting: &Setting) -> bool {
    let opens_letter = setting.taken.ends_with(',') && setting.rest.is_empty();
    opens_letter || next_labelled_line(setting).is_some_and(|speech| ANSWER.begins(speech))
}

/// Some verbs have no past form of their own and some are also nouns, so only the rest shows a
/// command. After a capitalised name it must; after any other keyword it must not show a report.
fn may_be_subject(setting: &Setting) -> bool {
    const TENSELESS: Words =
        Words("set|put|cut|let|read|split|shut|reset|reread|upset|spread|cast|broadcast|offset");
    const SIGN_OF_PAST: Words = Words(
        "yesterday|last week|last night|last month|ago|earlier|already|this morning|he|she|his|\
         her|my|was|broke",
    );
    let task = task(setting);
    let (verb, object) = task.split_once(' ').unwrap_or((task, ""));
    let is_tenseless = TENSELESS.has(verb) && !object.starts_with("me ");
    let is_noun = NOUN_OR_VERB.has(verb) && !DETERMINER.begins(object) && !WISH.begins(object);
    let names_mode =
        MODE.has(verb) && !is_imperative(object) && !Words("over|through|on").begins(object);
    if has_options(setting) || setting.taken.ends_with([',', ':']) {
        false
    } else if is_tenseless && SIGN_OF_PAST.occurs_in(setting.rest) {
        true
    } else if setting.standing == Standing::Proper && setting.taken.is_empty() {
        (is_tenseless || is_noun || is_guessed_verb(verb)) && !goes_on_commanding(setting.rest)
            || !is_verb(verb) && !means_the_mode(setting)
    } else {
        is_noun && (names_mode || FACET.begins(object) || !means_the_mode(setting))
    }
}

fn goes_on_commanding(sentence: &str) -> bool {
    let mut joined = sentence.split(" and ").skip(1).take(4);
    Words("until|till|please").occurs_in(sentence) || joined.any(|next| WORK_VERB.begins(next))
}

/// "Ralph work on Windows?", "ultrawork: worth it?"
fn asks_what_it_can_do(setting: &Setting) -> bool {
    let verb = task(setting).split(' ').next().unwrap_or_default();
    ends_in_question_mark(setting) && Words("work|support|run|help|stop|use|do").has(verb)
        || !is_no_question(setting) && is_guessed_verb(verb)
}

/// A task without a command: a wish, a thing ("the failing tests"), or a fault and then a command.
fn describes_task(setting: &Setting) -> bool {
    let task = task(setting);
    let clause = first_clause(task);
    let first_word = clause.split(' ').next().unwrap_or(clause);
    let after_clause = task.split_once(clause).map_or("", |(_, after)| after);
    let is_thing = DETERMINER.has(first_word) && !NO_THING.begins(clause)
        || first_word.len() > 1 && first_word.contains('/')
        || task.starts_with([QUOTE, PASTE]);
    if is_apposition(clause, after_clause) {
        false
    } else if is_heading(setting) {
        true
    } else if FRONTED.begins(clause) && !is_statement(clause) {
        let command = PAUSE.strip_start(after_clause);
        setting.standing != Standing::Proper
            && means_the_mode(setting)
            && command.is_some_and(is_imperative)
    } else if WISH.begins(task) {
        !Words("to know|to understand|to ask|help").occurs_in(clause)
    } else if brief::is_english(setting, task) {
        next_labelled_line(setting).is_none()
    } else if is_statement(clause) {
        let is_set_off = setting.taken.contains([':', ',']) && !opens_report(first_word)
            || setting.standing != Standing::Proper && OWN_SUBJECT.has(first_word);
        (is_thing || is_set_off)
            && !setting.taken.contains('.')
            && next_labelled_line(setting).is_none()
            && asks_for_work(after_clause)
    } else {
        let is_inflected = first_word.ends_with(['s', 'd', 'g']);
        let has_goal = Words("until|till").occurs_in(clause) && !is_inflected;
        is_thing || has_goal || is_label(setting) && labels_task(setting)
    }
}

/// The keyword has a line to itself, and the next one asks for work.
fn is_heading(setting: &Setting) -> bool {
    let line = task(setting).lines().next().unwrap_or_default();
    setting.standing != Standing::Proper
        && setting.later.starts_with('\n')
        && line.contains(' ')
        && asks_for_work(line)
}

/// "Ralph, our new intern, …" says who is meant.
fn is_apposition(clause: &str, after_clause: &str) -> bool {
    let first_words = || clause.split(' ').take(4);
    let names_role = first_words().any(|word| ROLE.has(word))
        && (is_statement(clause)
            || first_words().count() == clause.split(' ').count() && ROLE.ends(clause));
    let goes_on = |next: &str| {
        FINITE_VERB.begins(next) && !CONTRACTION.begins(next) || Words("who|which").begins(next)
    };
    names_role || PAUSE.strip_start(after_clause).is_some_and(goes_on)
}

fn opens_report(word: &str) -> bool {
    FINITE_VERB.has(word) || QUESTION_WORD.has(word) || word.ends_with("ed")
}

/// After a colon or an option nearly anything is a task, but not a value, a log line or a question.
fn labels_task(setting: &Setting) -> bool {
    const SHORTEST_NATIVE_TASK: usize = 6;
    let task = task(setting);
    if is_wordless(task) || is_imperative(task) || WISH.begins(task) {
        return true;
    }
    let sentence = first_sentence(task);
    let words: Vec<_> = sentence.split(' ').collect();
    let is_value = words.len() == 1
        && !DETERMINER.has(sentence)
        && sentence.matches(is_east_asian).count() < SHORTEST_NATIVE_TASK;
    let is_record = first_clause(task).split(' ').count() < 3
        && (sentence.contains(": ") || next_labelled_line(setting).is_some());
    (has_options(setting) || !is_value && !is_record)
        && !opens_report(words[0])
        && (!NO_TASK.begins(sentence) || Words("no more").begins(sentence))
        && !is_native_talk(sentence)
        && is_no_question(setting)
}
