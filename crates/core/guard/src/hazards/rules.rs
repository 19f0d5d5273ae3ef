//! The user's own patterns.

use tenter_bash::{Arguments, Command, Word};

use super::Objection;
use crate::{Surroundings, shown, wildcard};

pub(super) fn object(command: &Command, around: &Surroundings) -> Option<Objection> {
    let first_match = |patterns: &[String]| {
        patterns.iter().find(|pattern| matches(pattern, command)).map(|pattern| shown(pattern))
    };
    if let Some(rule) = first_match(around.deny) {
        return Some(Objection::deny(format!(
            "The Tenter rule {rule} forbids this command. Find another way, or ask the user."
        )));
    }
    let rule = first_match(around.ask)?;
    Some(Objection::ask(format!("The Tenter rule {rule} asks before this command.")))
}

/// A pattern matches the start of a command, or its first operands with its flags in any order.
pub(super) fn matches(pattern: &str, command: &Command) -> bool {
    let mut words = pattern.split_whitespace();
    let Some(program) = words.next().and_then(|name| name.rsplit('/').next()) else { return false };
    let wanted: Vec<_> = words.map(Word::literal).collect();
    if !program.contains('*') && program != command.program() {
        return false;
    }
    let whole = [program].into_iter().chain(wanted.iter().map(|word| word.text.as_str()));
    let text = command.words().collect::<Vec<_>>().join(" ");
    if wildcard::matches_start(&whole.collect::<Vec<_>>().join(" "), &text) {
        return true;
    }
    let (wanted, given) = (Arguments::parse(&wanted, ""), Arguments::parse(&command.arguments, ""));
    let has_operand = |(position, operand): (usize, &&Word)| {
        wildcard::matches(&operand.text, given.operand(position))
    };
    !pattern.contains('=')
        && wildcard::matches(program, command.program())
        && wanted.operands.iter().enumerate().all(has_operand)
        && wanted.flag_names().all(|flag| given.flag_names().any(|it| it == flag))
}
