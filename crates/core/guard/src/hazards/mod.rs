//! Finds the worst thing that a line would do. Each module knows one kind of hazard.

mod changes;
mod downloads;
mod files;
mod git;
mod history;
mod machine;
mod places;
mod rules;
mod trust;
mod work;

use tenter_bash::{Command, Flaw, Unreadable};

use crate::Surroundings;

/// How strongly a line is objected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It is destructive: the user decides.
    Ask,
    /// It is catastrophic, or not Claude's to do.
    Deny,
}

/// Why a line should not simply run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// Whether to ask or to deny.
    pub severity: Severity,
    /// What would be lost, and a safer way, as one short printable line.
    pub reason: String,
}

impl Objection {
    fn ask(reason: impl Into<String>) -> Self {
        Self { severity: Severity::Ask, reason: reason.into() }
    }

    fn deny(reason: impl Into<String>) -> Self {
        Self { severity: Severity::Deny, reason: reason.into() }
    }
}

/// The most severe objection to `line`, if there is any.
///
/// Of a line that does not parse, what is legible is judged. One that is too long or too deep to
/// read is asked about, so that padding hides nothing.
pub fn object(line: &str, around: &Surroundings) -> Option<Objection> {
    match around.read(line) {
        Ok(script) => object_to_commands(&script.commands, around),
        Err(Unreadable { flaw, legible }) => {
            let reason = || format!("This command cannot be checked: {flaw}. Split it up.");
            object_to_commands(&legible.commands, around)
                .or_else(|| (flaw != Flaw::Syntax).then(|| Objection::ask(reason())))
        }
    }
}

pub(crate) fn object_to_commands(commands: &[Command], around: &Surroundings) -> Option<Objection> {
    let mut work = work::Work::new(around);
    let mut downloads = downloads::Downloads::default();
    worst(commands.iter().enumerate().flat_map(|(position, command)| {
        let changes = changes::of(command);
        [
            rules::object(command, around),
            trust::object(command),
            machine::object(command),
            worst(changes.iter().map(|change| files::object(change, command, around, &mut work))),
            git::object(command, &mut work),
            git::cleaned_by_hand(&changes, commands, &mut work),
            downloads.object(position, command, &changes),
        ]
    }))
}

/// The first denial, or else the first question.
fn worst(objections: impl Iterator<Item = Option<Objection>>) -> Option<Objection> {
    let mut question = None;
    for objection in objections.flatten() {
        if objection.severity == Severity::Deny {
            return Some(objection);
        }
        question.get_or_insert(objection);
    }
    question
}
