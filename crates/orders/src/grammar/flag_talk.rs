//! Tells an option given to Tenter from a flag that the task is about.

use super::clause::last_clause;
use super::lexicon::{FINITE_VERB, LINKING, WORK_VERB};
use super::mood::is_verb;
use super::words::Words;
use crate::letters::is_east_asian;
use crate::sketch::FLAG;

/// Words that follow a flag in a sentence about it.
const AFTER_A_FLAG: Words = Words(
    "flag|flags|option|options|argument|parameter|switch|support|handling|parsing|mode|pass|passes|\
     passing|work|working|succeed|clean|green|happy|again|too|instead|optional|configurable",
);
const PROGRAM: Words =
    Words("cargo|npm|npx|pnpm|yarn|bun|node|pytest|python|uv|go|mvn|gradle|make|just|bash|sh");

/// Whether `text` surely begins a task, and cannot be the rest of a shell command.
pub fn begins_task(text: &str) -> bool {
    WORK_VERB.begins(Words("to|and|please").trim_start(text)) || text.starts_with(is_east_asian)
}

/// Whether checks commonly begin with `word`.
pub fn is_program(word: &str) -> bool {
    PROGRAM.has(word)
}

/// Whether an option that follows `earlier` at the end of a task is what the task is about:
/// "add support for --max 3", "make cargo fmt --check pass", "implement --timeout".
pub fn is_talk_about_flag(earlier: &str, bare_value: Option<&str>, is_usable: bool) -> bool {
    let value = bare_value.unwrap_or_default().to_ascii_lowercase();
    if AFTER_A_FLAG.has(&value) || FINITE_VERB.has(&value) {
        return true;
    }
    if earlier.trim_end().ends_with(FLAG) {
        return false;
    }
    let previous = last_clause(earlier).rsplit(' ').next().unwrap_or_default();
    let may_end_phrase = Words("on|in").has(previous);
    let wants_object = is_verb(previous) || Words("document|support").has(previous);
    LINKING.has(previous) && !may_end_phrase || wants_object && !is_usable
}
