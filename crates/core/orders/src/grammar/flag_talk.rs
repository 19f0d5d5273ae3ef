//! Tells an option given to Tenter from a flag that the task is about.

use super::clause::last_clause;
use super::lexicon::{DETERMINER, FINITE_VERB, LINKING, SUBORDINATOR, WORK_VERB};
use super::mood::is_verb;
use super::with_option::ADVERB;
use super::words::Words;
use crate::letters::is_east_asian;
use crate::sketch::FLAG;

/// Words that follow a flag in a sentence about it.
const AFTER_A_FLAG: Words = Words(
    "flag|flags|option|options|argument|parameter|switch|support|handling|parsing|mode|pass|passes|\
     passing|work|working|succeed|clean|green|happy|again|too|instead|optional|configurable|\
     error|errors|failure|failures|warnings|output|complaints|step|job",
);
const PROGRAM: Words = Words(
    "cargo|npm|npx|pnpm|yarn|bun|node|pytest|python|uv|go|mvn|gradle|make|just|bash|sh|tox|jest|\
     vitest|mocha|tsc|mypy|deno|dotnet|python3|zsh|gradlew|mvnw|rake|rspec|phpunit|ctest|bazel",
);
/// Programs that tasks name, but that are no check by themselves.
const TOOL: Words = Words(
    "git|curl|wget|docker|kubectl|helm|terraform|prettier|black|ruff|isort|rustfmt|eslint|\
     biome|pip|poetry|pipenv|pdm|hatch|nox|uvx|bunx|nx|turbo|playwright|cypress|cmake|ninja|meson|\
     sbt|cabal|zig|xcodebuild|flutter|composer|pre-commit|shellcheck|golangci-lint|flake8|pylint",
);
/// Programs that take arguments, but whose names in a task are mostly everyday words or languages.
const EVERYDAY_PROGRAM: Words = Words(
    "test|grep|diff|cmp|ls|cat|echo|exit|sleep|cd|env|timeout|sudo|bundle|rails|mix|stack|task|\
     swift|dart|java|ruby|php|perl|nix|mise",
);

/// Whether `text` surely begins a task, and cannot be the rest of a shell command.
pub fn begins_task(text: &str) -> bool {
    WORK_VERB.begins(Words("to|and|please").trim_start(text)) || text.starts_with(is_east_asian)
}

/// Whether checks commonly begin with `word`.
pub fn is_program(word: &str) -> bool {
    PROGRAM.has(word)
}

/// Whether `word`, given without quotes as a command, may go on into the text `following` it.
pub fn runs_on(word: &str, following: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let name = word.rsplit('/').next().unwrap_or_default();
    let Some(next) = following.strip_prefix(' ') else { return false };
    let is_switch = next.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let begins_prose = DETERMINER.begins(next) && !Words("all").begins(next)
        || next.starts_with([',', ':', ';', '—', FLAG])
        || next.starts_with("- ");
    let takes_arguments = [PROGRAM, TOOL, EVERYDAY_PROGRAM].iter().any(|class| class.has(name));
    is_switch || takes_arguments && !begins_prose
}

/// Whether `word`, after an option, goes on with the sentence and so is not the option's value.
pub fn is_prose(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let classes = [AFTER_A_FLAG, ADVERB, DETERMINER, FINITE_VERB, LINKING, WORK_VERB];
    classes.iter().any(|class| class.has(&word)) && !is_program(&word)
}

/// A shell command that a task names without quotes.
pub struct Command {
    /// It is to be run as written, or has flags already, so what follows is typed for it too.
    pub is_verbatim: bool,
}

/// The command that `earlier` ends in: a program and a few arguments that are not prose.
pub fn command_ending(earlier: &str) -> Option<Command> {
    const MOST_WORDS: usize = 5;
    let mut words = last_clause(earlier).rsplit(' ');
    let mut has_flags = false;
    for _ in 0..MOST_WORDS {
        let word = words.next()?;
        if (PROGRAM.has(word) || TOOL.has(word)) && !Words("make|just|go").has(word) {
            // In "migrate to pnpm" the program is named and not called.
            let before = words.next().unwrap_or_default();
            let is_verbatim = has_flags || Words("run|running|runs").has(before);
            return (before != "to").then_some(Command { is_verbatim });
        }
        if [AFTER_A_FLAG, DETERMINER, FINITE_VERB, LINKING, SUBORDINATOR]
            .iter()
            .any(|it| it.has(word))
        {
            return None;
        }
        has_flags |= word.starts_with(['-', FLAG]);
    }
    None
}

/// Whether an option that follows `earlier` at the end of a task is what the task is about:
/// "add support for --max 3", "implement --timeout".
pub fn is_talk_about_flag(earlier: &str, is_usable: bool) -> bool {
    if earlier.trim_end().ends_with(FLAG) {
        return false;
    }
    let previous = last_clause(earlier).rsplit(' ').next().unwrap_or_default();
    let may_end_phrase = Words("on|in|a").has(previous);
    let wants_object = is_verb(previous) || Words("document|support").has(previous);
    LINKING.has(previous) && !may_end_phrase || wants_object && !is_usable
}
