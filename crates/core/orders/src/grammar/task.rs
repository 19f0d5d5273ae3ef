//! The shape of the words that would be a task, in any of the languages.

use super::clause::{first_sentence, first_word, is_wordless, later_clauses};
use super::shape::Shape;
use super::{east_asian, english};
use crate::letters::is_east_asian;
use crate::marks::{BULLET, FLAG, PASTE};

/// How many clauses are searched for a command.
const CLAUSES_SEARCHED: usize = 12;

/// The shape of the first sentence of `text`.
pub fn shape(text: &str) -> Shape {
    let text = text.trim_start_matches([' ', '\n', FLAG, BULLET]);
    let sentence = first_sentence(text);
    if text.starts_with(PASTE) {
        Shape::Description
    } else if is_wordless(text) {
        if text.contains('?') { Shape::Question } else { Shape::Empty }
    } else if sentence.contains(is_east_asian) && !english::is_verb(first_word(sentence)) {
        east_asian::shape(sentence)
    } else {
        english::shape(sentence.trim_end())
    }
}

/// Whether a clause after the first is a command.
pub fn commands_later(text: &str) -> bool {
    let clauses = later_clauses(text).take(CLAUSES_SEARCHED);
    clauses
        .flat_map(|clause| first_sentence(clause).split(" and ").take(2))
        .any(|part| shape(part) == Shape::Command)
}

/// Whether the first clause of `text`, or one of the last, gives a task.
pub fn gives_task(text: &str) -> bool {
    let last_clauses = later_clauses(text).rev().take(CLAUSES_SEARCHED);
    [text].into_iter().chain(last_clauses).any(|clause| {
        !clause.trim_start().starts_with(PASTE)
            && matches!(shape(clause), Shape::Command | Shape::Description | Shape::Request)
    })
}
