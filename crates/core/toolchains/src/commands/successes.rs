//! Which runners of a line have succeeded, if the line has.

use std::path::{Path, PathBuf};

use tenter_bash::{Command, Kind, Start, Status, read};
use tenter_text::quote;

use super::company::spoils_later;
use crate::{Coverage, Invocation, Purpose, is_harmless_variable};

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

/// The whole, unfiltered build, test and lint commands that exit code 0 of `line` proves to have
/// succeeded.
pub fn succeeded(line: &str, cwd: &Path) -> Vec<Success> {
    let Ok(script) = read(line, Start::in_folder(cwd)) else { return Vec::new() };
    let mut successes = Vec::new();
    let mut previous: Option<&Command> = None;
    for command in &script.commands {
        if previous.is_some_and(|previous| spoils_later(previous, command)) {
            break;
        }
        // The command after a launcher only repeats the launcher's runner.
        if !previous.is_some_and(|it| it.kind == Kind::Wrapper && Invocation::of(it).is_some()) {
            successes.extend(success(command));
        }
        previous = Some(command);
    }
    successes
}

fn success(command: &Command) -> Option<Success> {
    let invocation = Invocation::of(command)?;
    let is_plain =
        command.assignments.iter().all(|(name, value)| is_harmless_variable(name, value));
    if command.status != Status::Succeeded
        || invocation.may_be_impostor
        || invocation.coverage != Coverage::Whole
        || !is_plain
    {
        return None;
    }
    let name = if command.is_installed_program() { command.program() } else { &command.name.text };
    let words: Vec<_> = [name].into_iter().chain(command.words().skip(1)).map(quote).collect();
    let folder = command.folder.clone()?;
    Some(Success { purpose: invocation.purpose, command: words.join(" "), folder })
}
