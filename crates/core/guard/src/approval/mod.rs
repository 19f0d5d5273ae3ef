//! Approves a line only if every part of it is on an allow-list.

mod filters;
mod github;
mod project;
mod spellings;

use tenter_bash::{Command, Flaw, Kind, Redirect, Status, Word};
use tenter_text::listed;
use tenter_toolchains::{Coverage, Invocation, is_harmless_variable, is_transparent_wrapper};

pub use filters::is_harmless_filter;
use project::Project;
pub use spellings::literal_spellings;

use crate::hazards::object_to_commands;
use crate::{Objection, Surroundings, shown};

/// Far more than any test command needs. It bounds the work done for each part.
const LONGEST_LINE: usize = 4096;

const SET_WORDS: &str = "-e -u -o -eu -eo -euo pipefail";
/// Programs that may be asked for their version.
const TOOLCHAINS: &str = "cargo rustc node npm python python3";

/// Why a line is left for the user to decide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// The line could not be read.
    #[error("{0}")]
    Unreadable(Flaw),
    /// What it does depends on more than its text.
    #[error("it has a variable, a substitution, a loop, a branch or a function")]
    Dynamic,
    /// It leaves something running.
    #[error("it runs something in the background")]
    Background,
    /// It has no runner and no query.
    #[error("it runs no test, build, lint or `gh` query")]
    NothingToApprove,
    /// A command that is on no allow-list.
    #[error("{} is not a known test, build, lint, `gh` query or filter", shown(.0))]
    Command(String),
    /// An argument that is on no allow-list.
    #[error("the argument {} is not known to be harmless", shown(.0))]
    Argument(String),
    /// A variable that is on no allow-list.
    #[error("setting {} is not known to be harmless", shown(.0))]
    Variable(String),
    /// A redirect other than to `/dev/null` or another descriptor.
    #[error("it redirects to or from a file")]
    Redirect,
    /// A folder or an argument that leads out of the project.
    #[error("{} is not known to be inside the project", shown(.0))]
    Outside(String),
    /// A runner that would be downloaded first.
    #[error("{} is not installed in the project", shown(.0))]
    NotInstalled(String),
    /// One of the client's `ask` rules, which an approval would override.
    #[error("the ask rule {} could match", shown(.0))]
    AskRule(String),
    /// The enforcer objects.
    #[error("the enforcer objects: {}", .0.reason)]
    Objection(Objection),
}

/// Whether `line` may run without asking. Meant only for projects that the user trusts.
///
/// `ask_rule_for` gives a rule of the client's that could match one spelling of a command.
pub fn approve(
    line: &str,
    around: &Surroundings,
    ask_rule_for: &dyn Fn(&str) -> Option<String>,
) -> Result<(), Doubt> {
    require(line.len() <= LONGEST_LINE, || Doubt::Unreadable(Flaw::TooLong))?;
    let script = around.read(line).map_err(|unreadable| Doubt::Unreadable(unreadable.flaw))?;
    let commands = &script.commands;
    require(!script.is_dynamic, || Doubt::Dynamic)?;
    let project = Project::new(around.project_root);
    let mut has_purpose = false;
    for (position, command) in commands.iter().enumerate() {
        check_setting(command, &project)?;
        has_purpose |= role(command, commands.get(position + 1), &project)? == Role::Purpose;
    }
    require(has_purpose, || Doubt::NothingToApprove)?;
    if let Some(rule) = spellings::spellings(line, commands).iter().find_map(|it| ask_rule_for(it))
    {
        return Err(Doubt::AskRule(rule));
    }
    object_to_commands(commands, around).map_or(Ok(()), |it| Err(Doubt::Objection(it)))
}

/// Checks all but the command's words: its variables, redirects and folder.
fn check_setting(command: &Command, project: &Project) -> Result<(), Doubt> {
    require(command.status != Status::Background, || Doubt::Background)?;
    for (name, value) in &command.assignments {
        require(is_harmless_variable(name, value), || Doubt::Variable(name.clone()))?;
    }
    let is_discard = |redirect: &Redirect| match redirect {
        Redirect::Read(file) | Redirect::Write(file) | Redirect::Append(file) => {
            file.is_literal() && file.text == "/dev/null"
        }
        Redirect::Text(_) => false,
    };
    require(command.redirects.iter().all(is_discard), || Doubt::Redirect)?;
    project.check(command, ".")
}

#[derive(PartialEq)]
enum Role {
    /// What the line is for.
    Purpose,
    Support,
}

fn role(command: &Command, next: Option<&Command>, project: &Project) -> Result<Role, Doubt> {
    let unknown = || Doubt::Command(command.words().collect::<Vec<_>>().join(" "));
    // All that can be computed here is `$?`.
    let is_plain =
        |word: &Word| word.is_literal() || (command.name.text == "echo" && !word.is_pattern);
    if let Some(word) = command.arguments.iter().find(|word| !is_plain(word)) {
        return Err(Doubt::Argument(word.text.clone()));
    }
    if let Some(invocation) = Invocation::of(command) {
        require(!invocation.may_be_impostor, unknown)?;
        return check_runner(&invocation, command, project).map(|()| Role::Purpose);
    }
    require(command.is_installed_program(), unknown)?;
    let is_support = match (command.name.text.as_str(), &command.arguments[..]) {
        _ if command.kind == Kind::Wrapper => {
            // Whether a wrapped `cd` moves the shell depends on the wrapper and the shell.
            next.is_some_and(|it| is_transparent_wrapper(command, it) && it.program() != "cd")
        }
        _ if command.program() == "gh" => return github::check(command).map(|()| Role::Purpose),
        ("" | "true" | "pwd", []) | ("echo", _) => true,
        (name, [flag]) if flag.text == "--version" => listed(TOOLCHAINS, name),
        ("set", [_, ..]) => command.words().skip(1).all(|word| listed(SET_WORDS, word)),
        ("cd", [folder]) => {
            // Later folders are worked out on the assumption that this succeeds.
            let is_sure = command.is_certain() && !folder.text.starts_with('-');
            let target = command.path(folder).filter(|path| is_sure && path.is_dir());
            require(target.is_some(), || Doubt::Outside(folder.text.clone()))?;
            project.check(command, &folder.text).map(|()| true)?
        }
        _ => is_harmless_filter(command),
    };
    require(is_support, unknown).map(|()| Role::Support)
}

fn check_runner(runner: &Invocation, command: &Command, project: &Project) -> Result<(), Doubt> {
    if let Coverage::Unknown(argument) = runner.coverage {
        return Err(Doubt::Argument(argument.to_owned()));
    }
    for value in runner.values().filter(|value| !value.is_empty()) {
        // Several runners read further arguments from `@file`, or fetch `name@version` or a URL.
        require(!value.contains('@') && !value.contains("://"), || {
            Doubt::Argument(value.to_owned())
        })?;
        value.split([',', '=']).chain([value]).try_for_each(|path| project.check(command, path))?;
    }
    let Some(program) = runner.downloads else { return Ok(()) };
    let mut folders = command.folder.iter().flat_map(|folder| folder.ancestors());
    let is_installed = folders.any(|it| it.join("node_modules/.bin").join(program).exists());
    require(is_installed, || Doubt::NotInstalled(program.to_owned()))
}

fn require(holds: bool, otherwise: impl FnOnce() -> Doubt) -> Result<(), Doubt> {
    if holds { Ok(()) } else { Err(otherwise()) }
}
