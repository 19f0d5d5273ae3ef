//! The built-in rules, as `build.rs` makes them from the files in `rules/`.
//!
//! A pattern is compiled when a line first runs its program.

use std::sync::OnceLock;

use super::Invocation;
use super::conditions::Condition;
use super::pattern::Pattern;
use crate::Objection;

struct Rule {
    name: &'static str,
    unless: &'static [&'static str],
    when: Option<Condition>,
    reason: &'static str,
    safer_way: &'static str,
}

// `RULES`, and `COMMANDS`: sorted rows of a program, a position in `RULES` and a pattern.
include!(concat!(env!("OUT_DIR"), "/rules.rs"));

static COMPILED_COMMANDS: [OnceLock<Box<Pattern>>; COMMANDS.len()] = [const { OnceLock::new() }; _];
static COMPILED_EXCEPTIONS: [OnceLock<Vec<Pattern>>; RULES.len()] = [const { OnceLock::new() }; _];

/// The questions that the built-in rules have about `invocation`, which reads `input`.
pub(crate) fn object(invocation: &Invocation, input: &dyn Fn() -> Vec<String>) -> Vec<Objection> {
    let program = invocation.program.as_str();
    let rows = COMMANDS.partition_point(|row| row.0 < program)
        ..COMMANDS.partition_point(|row| row.0 <= program);
    let mut matched = Vec::new();
    for (&(_, rule, source), compiled) in
        COMMANDS[rows.clone()].iter().zip(&COMPILED_COMMANDS[rows])
    {
        if !matched.contains(&rule)
            && compiled.get_or_init(|| Pattern::new(source).into()).matches(invocation)
        {
            matched.push(rule);
        }
    }
    matched.into_iter().filter_map(|rule| object_by(rule, invocation, input)).collect()
}

/// The objection of the rule at `position`, one of whose commands matches.
fn object_by(
    position: usize,
    invocation: &Invocation,
    input: &dyn Fn() -> Vec<String>,
) -> Option<Objection> {
    let rule = &RULES[position];
    let exceptions = COMPILED_EXCEPTIONS[position]
        .get_or_init(|| rule.unless.iter().map(|it| Pattern::new(it)).collect());
    if asks_for_help(invocation) || exceptions.iter().any(|it| it.matches(invocation)) {
        return None;
    }
    let reason = match rule.when {
        Some(condition) => rule.reason.replace("{found}", &condition.find(invocation, &input())?),
        None => rule.reason.to_owned(),
    };
    Some(Objection::ask(rule.name, reason, rule.safer_way))
}

/// Before a value, `-h` names a host; to `shutdown` it means halt.
fn asks_for_help(invocation: &Invocation) -> bool {
    let mut words = invocation.words.iter().map(|word| word.text.as_str());
    words.clone().next() == Some("help")
        || (words.clone().next_back() == Some("-h") && invocation.program != "shutdown")
        || words.any(|word| matches!(word, "--help" | "-help" | "-?"))
}
