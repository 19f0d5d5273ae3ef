//! What the words around a flag say of it.

use tenter_text::listed;

use super::clause::{first_word, last_clause, line_before, words};
use super::english;
use super::lexicon::{ARTICLE, PREPOSITION, is_function_word};
use super::phrases::Phrases;
use crate::letters::is_east_asian;
use crate::marks::{BULLET, FLAG, GAP, KEYWORD};

/// Nouns that say what a flag is.
const FLAG_NOUN: Phrases = Phrases(
    "flag|flags|option|options|argument|arguments|parameter|switch|support|\
     옵션|플래그|인자|オプション|フラグ|引数|选项|参数|标志",
);
/// Korean and Japanese particles that make a subject or an object of the flag before them.
const PARTICLE: Phrases = Phrases("을|를|가|의|を|が|の|は|的");
/// What a program does with a flag.
const TAKING: &str = "accept support take pass ignore honor honour respect handle parse reject \
    document allow 支持 添加 增加";
/// Programs that checks are made of. Their names show where an unquoted command begins.
const PROGRAM: &str = "cargo npm npx pnpm yarn bun deno node pytest python python3 uv tox mypy ruff \
    black jest vitest mocha tsc eslint prettier mvn mvnw gradle gradlew dotnet bash sh rake rspec \
    bundle mix phpunit ctest bazel git curl docker terraform";
/// The same, with names that are everyday words too.
const EVERYDAY_PROGRAM: &str = "make just go test grep diff true false";
/// The most words that a command has before a flag.
const LONGEST_COMMAND: usize = 5;

/// How a flag stands in its sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FlagContext {
    /// The sentence names it: "add a --verbose flag", "support for --max 3".
    Named,
    /// It is in a command on a line of its own.
    PastedCommand,
    /// It follows a verb, or a word that may end a phrase: "implement --timeout", "go on --max 3".
    Object,
    /// It follows "with".
    With,
    /// It follows a well-known program: "cargo fmt --check".
    Program,
    /// It follows what may be a program's name: "the output of tool --verbose".
    BareName,
    /// It is an item of a list.
    Listed,
    /// Nothing ties it to the sentence.
    Free,
}

pub fn flag_context(before: &str, after: &str, is_in_orders_line: bool) -> FlagContext {
    let line = line_before(before);
    // "Add --json and --quiet": flags in a row share what comes before the first.
    let clause = last_clause(before_other_flags(line));
    let previous = words(clause).next_back().unwrap_or_default();
    let is_first = !line.contains(FLAG);
    let above = before[..before.len() - line.len()].trim_end_matches([' ', '\n', FLAG, BULLET]);

    let mut bare_words = words(clause).rev().take(LONGEST_COMMAND).take_while(|word| {
        !is_function_word(word) && !word.contains(|c| is_east_asian(c) || c == KEYWORD)
    });
    let bare_count = bare_words.clone().count();
    let opener = words(clause).rev().nth(bare_count).unwrap_or_default();
    let is_whole_line = bare_count > 0 && opener.is_empty() && line.starts_with(clause);

    if FLAG_NOUN.begins(after) || PARTICLE.begins(after) {
        FlagContext::Named
    } else if above.ends_with('\\')
        || is_whole_line && !is_in_orders_line && !english::may_be_verb(first_word(clause))
    {
        FlagContext::PastedCommand
    } else if previous == "with" || previous == "using" {
        FlagContext::With
    } else if listed("a on in", previous) || takes_flag(previous) {
        FlagContext::Object
    } else if listed(ARTICLE, previous) || listed(PREPOSITION, previous) || previous == "new" {
        if is_first { FlagContext::Named } else { FlagContext::Object }
    } else if bare_words.any(|word| listed(PROGRAM, word)) && (opener != "to" || bare_count > 1) {
        FlagContext::Program
    } else if previous.is_empty() && (above.ends_with(':') || line.contains([':', BULLET])) {
        FlagContext::Listed
    } else if bare_count > 0 && !listed(ARTICLE, opener) && !english::ends_in_s(previous) {
        FlagContext::BareName
    } else {
        FlagContext::Free
    }
}

fn before_other_flags(line: &str) -> &str {
    let earlier = Phrases("and|or").trim_end(line);
    let has_other_flag = line[earlier.len()..].trim_start().starts_with(FLAG);
    if has_other_flag { earlier } else { line.trim_end_matches(GAP) }
}

fn takes_flag(word: &str) -> bool {
    let stem = word.strip_suffix('s').unwrap_or(word);
    english::is_verb(word) || listed(TAKING, word) || listed(TAKING, stem)
}

/// Whether checks commonly begin with `word`.
pub fn is_program(word: &str) -> bool {
    listed(PROGRAM, word) || listed(EVERYDAY_PROGRAM, word)
}

/// Whether `word`, after an option, goes on with the sentence and so is not the option's value.
pub fn continues_sentence(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_prose = is_function_word(&word)
        || english::is_verb(&word)
        || english::is_finite_verb(&word)
        || FLAG_NOUN.strip_start(&word) == Some("");
    is_prose && !is_program(&word)
}

/// Whether `word`, given without quotes as a command, may go on into the text `after` it.
pub fn takes_arguments(word: &str, after: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let Some(rest) = after.strip_prefix(' ') else { return false };
    let next = first_word(rest);
    let begins_task = next.is_empty()
        || rest.starts_with(|c| c == FLAG || is_east_asian(c))
        || english::is_verb(next)
        || is_function_word(next) && next != "all";
    next.starts_with('-') || is_program(&name) && !listed("true false", &name) && !begins_task
}
