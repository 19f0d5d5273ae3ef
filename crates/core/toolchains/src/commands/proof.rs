//! What exit code 0 of a line proves about the runners in it.

use std::path::{Path, PathBuf};

use tenter_bash::{Command, Kind, Start, Status, read};
use tenter_text::listed;

use super::company::{only_reads, spoils_later};
use crate::{Coverage, Invocation, Purpose, is_harmless_variable};

/// Why a line's success does not prove that a check passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Shortfall {
    /// The line does not run the check at all.
    #[error("it does not run the check")]
    Unrelated,
    /// The check is piped into another command, without `pipefail`.
    #[error("its exit code was hidden by a pipe")]
    Piped,
    /// The line can succeed though the check fails or never starts.
    #[error("its exit code was hidden by the commands around it")]
    Masked,
    /// The check has an argument that may leave out some of its work.
    #[error("its arguments may leave out part of the check")]
    Filtered,
    /// The check was sent to the background.
    #[error("it ran in the background")]
    Background,
    /// The check ran in another folder, or in an unknown one.
    #[error("it did not run in the project's root")]
    Elsewhere,
    /// A variable is set that may change what runs.
    #[error("it ran with a variable that may change what it does")]
    Environment,
    /// A function, alias, wrapper or path may have stood in for the runner.
    #[error("another program may have run in its place")]
    Shadowed,
    /// A command that may change files ran after or beside the check.
    #[error("another command may have changed files after it")]
    Superseded,
    /// The line names the check, but could not be read.
    #[error("the command line could not be read")]
    Unreadable,
}

/// A whole build, test or lint command that is known to have succeeded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Success {
    /// What it is for.
    pub purpose: Purpose,
    /// Its text, without redirects, wrappers or variables.
    pub command: String,
    /// Where it ran.
    pub folder: PathBuf,
}

struct Run<'a> {
    position: usize,
    command: &'a Command,
    invocation: Invocation<'a>,
    /// Whether the line's success shows that it succeeded.
    success: Result<(), Shortfall>,
}

/// Whether exit code 0 of `line`, run in `cwd`, proves that `check` ran whole and unmasked in
/// `root`, as the last thing that could change files.
pub fn proves(line: &str, cwd: &Path, check: &str, root: &Path) -> Result<(), Shortfall> {
    let home = std::env::home_dir();
    let home = home.as_deref().map(|home| ("HOME", home));
    let start = Start { folder: cwd, work_tree: Some(root), variables: home.as_slice() };
    let check = read(check, start).map_err(|_| Shortfall::Unrelated)?;
    let check = check.commands.last().and_then(Invocation::of).ok_or(Shortfall::Unrelated)?;
    let (script, legibility) = match read(line, start) {
        Ok(script) => (script, Ok(())),
        Err(unreadable) => (unreadable.legible, Err(Shortfall::Unreadable)),
    };
    let commands = &script.commands;
    let attempts = runs(commands).filter(|run| run.invocation.is_run_of(&check));
    let run = attempts.last().ok_or(Shortfall::Unrelated)?;
    legibility?;
    run.success?;
    require(run.invocation.covers(&check), Shortfall::Filtered)?;
    require(is_same_folder(run.command, root), Shortfall::Elsewhere)?;
    // A hook is told only where a line ended, so that must be where the check ran.
    let moves_on =
        commands[run.position..].iter().any(|later| listed("cd pushd popd", later.program()));
    require(!moves_on, Shortfall::Elsewhere)?;
    let may_end_later = |&(position, command): &(usize, &Command)| {
        !is_launched(commands, position)
            && (position > run.position
                || command.status == Status::Background
                || run.command.upstream.contains(&position))
    };
    let mut others = commands.iter().enumerate().filter(may_end_later).map(|(_, other)| other);
    require(others.all(|other| only_reads(other, root) || inspects(other)), Shortfall::Superseded)
}

/// Whether `line` runs `check`, which may be any command line, and nothing else that could change
/// files under `root`.
pub fn runs_only(line: &str, cwd: &Path, check: &str, root: &Path) -> bool {
    let start = Start { work_tree: Some(root), ..Start::in_folder(cwd) };
    let Some((line, check)) = read(line, start).ok().zip(read(check, start).ok()) else {
        return false;
    };
    let is_checks = |command: &Command| {
        let begins_with = |own: &Command| {
            own.words().count() <= command.words().count()
                && own.words().zip(command.words()).all(|(a, b)| a == b)
        };
        check.commands.iter().any(begins_with)
    };
    let (checks, others): (Vec<_>, Vec<_>) =
        line.commands.iter().partition(|command| is_checks(command));
    !checks.is_empty()
        && others.into_iter().all(|other| other.kind == Kind::Wrapper || only_reads(other, root))
}

/// The whole, unfiltered build, test and lint commands that exit code 0 of `line` proves to have
/// succeeded.
pub fn succeeded(line: &str, cwd: &Path) -> Vec<Success> {
    let Ok(script) = read(line, Start::in_folder(cwd)) else { return Vec::new() };
    let whole = runs(&script.commands)
        .filter(|run| run.success.is_ok() && run.invocation.coverage == Coverage::Whole);
    let successes = whole.filter_map(|Run { command, invocation, .. }| {
        let name =
            if command.is_installed_program() { command.program() } else { &command.name.text };
        let words: Vec<_> = [name].into_iter().chain(command.words().skip(1)).map(quoted).collect();
        let folder = command.folder.clone()?;
        Some(Success { purpose: invocation.purpose, command: words.join(" "), folder })
    });
    successes.collect()
}

fn runs(commands: &[Command]) -> impl Iterator<Item = Run<'_>> {
    let mut spoiled = None;
    commands.iter().enumerate().filter_map(move |(position, command)| {
        if let Some(previous) = commands[..position].last() {
            spoiled = spoiled.or_else(|| spoils_later(previous, command));
        }
        let invocation = Invocation::of(command).filter(|_| !is_launched(commands, position))?;
        let success = match command.status {
            Status::Piped => Err(Shortfall::Piped),
            Status::Ignored => Err(Shortfall::Masked),
            Status::Background => Err(Shortfall::Background),
            Status::Succeeded if invocation.may_be_impostor => Err(Shortfall::Shadowed),
            Status::Succeeded => {
                spoiled.map_or_else(|| require(is_plain(command), Shortfall::Environment), Err)
            }
        };
        Some(Run { position, command, invocation, success })
    })
}

/// Whether the command at `position` only repeats the runner of the launcher before it.
fn is_launched(commands: &[Command], position: usize) -> bool {
    let previous = commands[..position].last();
    previous.is_some_and(|it| it.kind == Kind::Wrapper && Invocation::of(it).is_some())
}

fn is_plain(command: &Command) -> bool {
    command.assignments.iter().all(|(name, value)| is_harmless_variable(name, value))
}

/// Whether `command` is another runner, which leaves the sources as they are.
fn inspects(command: &Command) -> bool {
    command.redirects.iter().filter_map(|it| it.written()).all(|it| it.text == "/dev/null")
        && Invocation::of(command).is_some_and(|it| {
            it.purpose != Purpose::Build && it.coverage <= Coverage::Partial && !it.may_be_impostor
        })
}

fn is_same_folder(command: &Command, root: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    command.runs_in(root)
        || command.folder.as_deref().and_then(real).is_some_and(|it| Some(it) == real(root))
}

fn require(holds: bool, otherwise: Shortfall) -> Result<(), Shortfall> {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
