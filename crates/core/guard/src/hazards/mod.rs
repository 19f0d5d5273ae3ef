//! Finds the worst thing that a line would do. Each module knows one kind of hazard.

mod changes;
mod downloads;
mod failed_cd;
mod files;
mod git;
mod history;
mod machine;
mod places;
mod trust;
mod work;

use std::path::Path;

use tenter_bash::{Command, Flaw, Kind, Shell, Unreadable};

use crate::objection::worst;
use crate::rules::{Invocation, built_in};
use crate::{Objection, RuleSet, Severity, Surroundings, UnknownRepository};

/// How much is known of the machine on which a line runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sight {
    /// It is this one, so its disk and its repositories can be looked at.
    Local,
    /// Nothing, and what depends on that is left to the guard there.
    TextOnly,
}

/// The most severe objection to `line`, if there is any.
///
/// Of a line that does not parse, what is legible is judged. One that is too long or too deep to
/// read is asked about, so that padding hides nothing.
pub fn object(line: &str, around: &Surroundings) -> Option<Objection> {
    object_to_line(line, around, Sight::Local)
}

/// As [`object`], by the text alone: it looks at no disk and starts no `git`.
///
/// What is destructive only in some states, as `git reset --hard` is, passes.
pub fn object_without_local_state(line: &str, rules: &RuleSet) -> Option<Objection> {
    object_to_line(line, &unseen_surroundings(rules), Sight::TextOnly)
}

fn unseen_surroundings(rules: &RuleSet) -> Surroundings<'_> {
    Surroundings {
        cwd: Path::new(places::UNSEEN_FOLDER),
        project_root: Path::new(places::UNSEEN_FOLDER),
        home: Some(Path::new(places::UNSEEN_HOME)),
        protected: &[],
        rules,
        repository: &UnknownRepository,
    }
}

fn object_to_line(line: &str, around: &Surroundings, sight: Sight) -> Option<Objection> {
    match around.read(line) {
        Ok(script) => object_in_sight(&script.commands, around, sight)
            .or_else(|| failed_cd::object(Shell::Bash, line, &script, around, sight)),
        Err(Unreadable { flaw, legible }) => {
            let reason = format!("This command cannot be checked: {flaw}.");
            let unreadable = Objection::ask("line.unreadable", reason, "Split it up.");
            object_in_sight(&legible.commands, around, sight)
                .or_else(|| (flaw != Flaw::Syntax).then_some(unreadable))
        }
    }
}

pub(crate) fn object_to_commands(commands: &[Command], around: &Surroundings) -> Option<Objection> {
    object_in_sight(commands, around, Sight::Local)
}

fn object_in_sight(commands: &[Command], around: &Surroundings, sight: Sight) -> Option<Objection> {
    let mut work = work::Work::new(around, sight);
    let mut downloads = downloads::Downloads::default();
    worst(commands.iter().enumerate().flat_map(|(position, command)| {
        let invocations = Invocation::all_of(command);
        let changes = changes::of(command);
        let mut found = Vec::new();
        found.extend(trust::object(command));
        found.extend(machine::object(command));
        found.extend(worst(
            changes.iter().filter_map(|it| files::object(it, command, around, &mut work)),
        ));
        found.extend(git::object(command, &mut work));
        found.extend(git::cleaned_by_hand(&changes, commands, &mut work));
        found.extend(downloads.object(position, command, &changes));
        found.extend(invocations.iter().flat_map(built_in::object));
        found.retain(|it| !is_allowed(it, &commands[..=position], around.rules));
        around.rules.object(&invocations).into_iter().chain(found)
    }))
}

/// Whether the user has silenced a built-in `objection` to the last of `commands`.
fn is_allowed(objection: &Objection, commands: &[Command], rules: &RuleSet) -> bool {
    let wrappers = commands.windows(2).rev().take_while(|pair| wraps(&pair[0], &pair[1]));
    let mut spellings = commands.last().into_iter().chain(wrappers.map(|pair| &pair[0]));
    objection.severity == Severity::Ask
        && (rules.allows_rule(&objection.rule) || spellings.any(|it| rules.allows_command(it)))
}

/// Whether `outer` is `inner` with something like `npx` before it.
fn wraps(outer: &Command, inner: &Command) -> bool {
    let start = outer.arguments.strip_suffix(&inner.arguments[..]);
    outer.kind == Kind::Wrapper && start.and_then(<[_]>::last) == Some(&inner.name)
}
