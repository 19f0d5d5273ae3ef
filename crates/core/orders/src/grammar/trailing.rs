//! A keyword after the task, in any language. It must not be the task's last word, nor a signature.

use super::brief::FAULT;
use super::clause::{PAUSE, first_clause, first_sentence, is_wordless, last_clause, last_sentence};
use super::frame::Slot::{Maybe, One};
use super::frame::{Form, Frame, Setting, ends_in_question_mark, means_the_mode};
use super::lexicon::{
    COURTESY, DETERMINER, FINITE_VERB, LINKING, MODE, NOUN_OR_VERB, SUBORDINATOR, TEXT_WORK,
};
use super::mood::{asks_for_work, is_imperative, is_statement, is_verb};
use super::standing::Standing;
use super::voice::GREETING;
use super::words::Words;
use super::{chinese, japanese, korean};
use crate::sketch::{BULLET, FLAG, PASTE, QUOTE};

const PLEASE: Words = Words("please|pls|it");
const FAREWELL: Words = Words(
    "thanks|thank you|thx|cheers|regards|best|sincerely|yours|wishes|bye|in advance|a lot|\
     good job|nice work|well done|sorry|hi|hello|hey|감사합니다|고마워|よろしくお願いします|ありがとう|谢谢",
);
/// Words that commonly complete a task, so that nothing more is expected.
const COMPLETING: Words = Words(
    "it|them|everything|everywhere|again|now|today|please|up|out|green|pass|passing|work|clean|\
     stable|gone|done|too|codebase|repo|repository|project|workspace|monorepo|module|package|crate|\
     library|suite|app|api|service|server|backend|frontend|layer|code|build|pipeline|ci|bug|leak|\
     file|folder|directory|page|flow|schema|database|parser|coverage|typescript|rust|python|async|\
     json|parallel|branch|endpoint|component|migration|system|logic|handling|validation",
);
/// The rarer words that, like a preposition, need a noun after them.
const RELATION: Words = Words(
    "above|below|under|over|before|after|against|beside|besides|except|inside|outside|within|near|\
     around|between|behind|beyond|despite|per|since|through|toward|towards|unlike|versus|alongside|\
     across|onto|upon|off|plus|minus|nor|never|neither|only|just|even|namely|either",
);
/// Words that announce a name or a value.
const NAMING: Words = Words(
    "name|named|call|called|word|string|keyword|value|title|sign|signed|assign|author|owner|\
     reviewer|reviewers|cc|ask|tell|ping|invite|thank|greet|option|options|modes|이름|名前|名字|名为",
);

pub const FRAMES: &[Frame] = &[
    Frame {
        form: Form::Trailing,
        before: &[],
        after: &[Maybe(MODE), Maybe(PLEASE)],
        when: &[closes_prompt, stands_apart, follows_task],
    },
    Frame {
        form: Form::Trailing,
        before: &[One(Words("("))],
        after: &[Maybe(MODE), One(Words(")"))],
        when: &[closes_prompt, means_the_mode, ends_complete_task, follows_task],
    },
    Frame {
        form: Form::Trailing,
        before: &[],
        after: &[],
        when: &[closes_prompt, means_the_mode, ends_complete_task, follows_task],
    },
];

fn closes_prompt(setting: &Setting) -> bool {
    let is_over = is_wordless(setting.later.trim_end_matches([PASTE, '\n']));
    is_over && !setting.rest.contains(':') && !ends_in_question_mark(setting)
}

fn follows_task(setting: &Setting) -> bool {
    let task = setting.earlier.trim_end_matches([' ', '\n', '.', '!', ',', '-', '—', FLAG]);
    let is_letter = GREETING.begins(task) && task.contains('\n')
        || FAREWELL.ends(task)
        || FAREWELL.begins(last_sentence(task));
    let is_dictated = TEXT_WORK.begins(COURTESY.trim_start(task)) && task.contains(':');
    let is_to_do_list = task.lines().rev().take(2).all(|line| line.starts_with(BULLET))
        && setting.earlier.ends_with("\n\n")
        && Words("todo|to do|tasks|today|할 일|작업|作業|タスク|やること|要做|任务|待办")
            .occurs_in(first_sentence(task));
    let is_alone = setting.standing != Standing::Proper && setting.lead.is_empty();
    !is_letter
        && !is_dictated
        && !task.ends_with(':')
        && (asks_for_work(task) || is_to_do_list || is_alone && implies_work(task))
}

/// An expectation, a fault or a thing to make.
fn implies_work(task: &str) -> bool {
    let sentence = last_sentence(task);
    Words("should|has to|have to|need|needs").occurs_in(sentence)
        || FAULT.occurs_in(sentence)
        || Words("a|an").begins(task) && !is_statement(first_clause(task))
}

/// The keyword is the last of several one-word lines.
fn ends_column(setting: &Setting) -> bool {
    let is_entry = |line: &str| {
        !line.is_empty() && line.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    setting.earlier.ends_with('\n') && setting.earlier.lines().next_back().is_some_and(is_entry)
}

/// The keyword is a sentence of its own, or follows a comma that is not a list's.
fn stands_apart(setting: &Setting) -> bool {
    if setting.lead.trim_matches([' ', FLAG]).is_empty() {
        return !setting.earlier.trim_end().ends_with(',') && !ends_column(setting);
    }
    PAUSE.strip_end(setting.lead).is_some_and(|task| {
        let clause = last_clause(COURTESY.trim_end(task).trim_end_matches(','));
        let is_whole = clause.split(' ').count() > 2 || is_imperative(clause) || is_native(clause);
        is_whole && !NAMING.occurs_in(clause)
    })
}

/// With no punctuation to go by, the task must be complete without the keyword.
fn ends_complete_task(setting: &Setting) -> bool {
    let task = last_clause(setting.lead);
    let mut words = task.rsplit(' ');
    let (last, before_last) = (words.next().unwrap_or(task), words.next().unwrap_or_default());
    let is_plural = last.strip_suffix('s').is_some_and(|stem| {
        let is_small_word = DETERMINER.has(last) || LINKING.has(last);
        let is_inflected_verb = is_verb(stem)
            || SUBORDINATOR.has(before_last)
            || Words("that|why|how|when|whether|if|sure|so").occurs_in(task)
                && !Words("the|all|our").has(before_last);
        stem.len() > 2 && !stem.ends_with(['\'', 's']) && !is_small_word && !is_inflected_verb
    });
    let is_literal = last.ends_with([QUOTE, '%'])
        || last.contains(['/', '.', '_'])
        || last.contains(|c: char| c.is_ascii_digit());
    let is_destination = before_last == "to" && Words("migrate|port|convert|upgrade").begins(task);
    let is_complete = is_plural
        || setting.standing == Standing::Coined && ends_in_own_object(task)
        || is_destination
        || Words("every|each").has(before_last)
        || is_literal
        || COMPLETING.has(last);
    let has_object = !before_last.is_empty() && is_complete;
    setting.earlier.ends_with([' ', FLAG])
        && !NAMING.occurs_in(task)
        && (has_object || is_native(task))
}

/// A made-up word is nobody's name, so a long command is complete unless its end asks for a noun.
fn ends_in_own_object(task: &str) -> bool {
    const TALK_OF_MODES: Words = Words("use|using|mode|command|about|than|like|means|says|is");
    let words: Vec<_> = task.rsplit(' ').collect();
    let [last, before_last, _, _, _, _, ..] = words[..] else { return false };
    let is_verb_form = is_verb(last.trim_end_matches('s'))
        || NOUN_OR_VERB.has(last)
        || last.ends_with("ing")
        || last.ends_with("ed");
    let is_small_word =
        [LINKING, RELATION, DETERMINER, FINITE_VERB].iter().any(|class| class.has(last));
    let may_be_attribute = DETERMINER.has(before_last) || Words("to|on|for").has(before_last);
    let has_subclause = words.iter().any(|word| *word != "to" && SUBORDINATOR.has(word));
    is_imperative(task)
        && !TALK_OF_MODES.occurs_in(task)
        && !(is_verb_form || is_small_word || may_be_attribute || has_subclause)
}

fn is_native(task: &str) -> bool {
    korean::is_request(task) || japanese::is_request(task) || chinese::is_complete_request(task)
}
