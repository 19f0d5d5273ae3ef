//! Follows a tree as the shell would, taking every branch, and lists the commands on the way.

mod braces;
mod builtins;
mod control_flow;
mod exits;
mod expand;
mod folders;
mod invoke;
mod output;
mod simple_command;
mod windows_command;
mod zsh_modifiers;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::syntax::{self, List, Stage};
use crate::{Command, Flaw, Script, Shell, Start, Status, Word};

/// Bytes that one line may cost: its text, what that expands to, and the commands listed.
const BUDGET: usize = 2 << 20;
/// More than the budget pays for, so a list that is cut short here is refused as too long.
pub(crate) const MOST_WORDS: usize = BUDGET / size_of::<Word>() + 1;
const BYTES_PER_TOKEN: usize = 64;
const MAX_DEPTH: usize = 48;

/// Where in the line a command stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    shell: Shell,
    /// What arrives on standard input.
    input: &'a Word,
    status: Status,
    is_conditional: bool,
    /// Whether `set -e` has no effect here, as on the left of `&&`.
    is_tested: bool,
}

impl Place<'_> {
    fn with(self, status: Status) -> Self {
        Self { status: self.status.and(status), ..self }
    }

    fn in_branch(self) -> Self {
        Self { is_conditional: true, ..self.with(Status::Ignored) }
    }
}

/// What a subshell inherits and cannot change for its parent.
#[derive(Clone, Default)]
struct Scope {
    folder: Option<Rc<PathBuf>>,
    /// The first command of the current statement that may have failed.
    failure: Option<folders::Failure>,
    variables: Rc<BTreeMap<Rc<str>, Rc<Word>>>,
    functions: Rc<BTreeMap<Rc<str>, Rc<Stage>>>,
    parameters: Rc<[Word]>,
    exits_on_error: bool,
    pipes_fail: bool,
}

pub(crate) struct Walker<'a> {
    pub script: Script,
    pub flaw: Option<Flaw>,
    /// Whether a failure has kept the shell from changing its folder.
    pub has_missed_folder: bool,
    start: Start<'a>,
    scope: Scope,
    /// Without these, every command is taken to succeed.
    folders: Option<folders::Folders<'a>>,
    running_functions: Vec<String>,
    spent: usize,
    depth: usize,
}

impl<'a> Walker<'a> {
    /// Given `is_folder`, each `cd` fails that does not lead to a folder or may not be reached.
    pub fn walk(
        shell: Shell,
        line: &str,
        start: Start<'a>,
        is_folder: Option<&'a dyn Fn(&Path) -> bool>,
    ) -> Self {
        let folder = Some(Rc::new(crate::normalise(start.folder)));
        let mut walker = Self {
            script: Script::default(),
            flaw: None,
            has_missed_folder: false,
            start,
            scope: Scope { folder, ..Scope::default() },
            folders: is_folder.map(folders::Folders::new),
            running_functions: Vec::new(),
            spent: 0,
            depth: 0,
        };
        let place = Place {
            shell,
            input: &Word::unknown(),
            status: Status::Succeeded,
            is_conditional: false,
            // The Bash tool runs `eval 'LINE' && pwd`.
            is_tested: true,
        };
        walker.text(line, place);
        walker
    }

    /// Charges `bytes` to the budget, and says whether there is any left.
    fn spend(&mut self, bytes: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > BUDGET {
            self.flaw = Some(Flaw::TooLong);
        }
        self.spent <= BUDGET
    }

    fn deeper(&mut self, walk: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            self.flaw = self.flaw.max(Some(Flaw::TooDeep));
        } else if self.spend(16) {
            self.depth += 1;
            walk(self);
            self.depth -= 1;
        }
    }

    fn in_subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let scope = self.scope.clone();
        walk(self);
        self.scope = scope;
    }

    fn text(&mut self, text: &str, place: Place) {
        if !self.spend(text.len()) {
            return;
        }
        let (list, findings) = match place.shell {
            Shell::Bash => syntax::bash::parse(text),
            Shell::PowerShell => syntax::powershell::parse(text),
            Shell::Cmd => syntax::cmd::parse(text),
        };
        self.flaw = self.flaw.max(findings.flaw);
        self.script.is_dynamic |= findings.has_zsh_syntax;
        self.spend(BYTES_PER_TOKEN * findings.tokens);
        self.list(&list, place);
    }

    /// Walks `list` in a subshell, and gives what it would print.
    fn output_of(&mut self, list: &List, place: Place) -> Word {
        let first = self.script.commands.len();
        self.in_subshell(|walker| walker.list(list, place));
        self.output_since(first, place)
    }

    fn blank_command(&self, place: Place) -> Command {
        Command {
            folder: self.scope.folder.as_deref().cloned(),
            upstream: place.input.producers.clone(),
            status: place.status,
            is_conditional: place.is_conditional,
            ..Command::default()
        }
    }

    /// Adds `command` to the script, if the budget pays for it.
    fn record(&mut self, command: Command) {
        let assigned = command.assignments.iter().flat_map(|(name, value)| [name, &value.text]);
        let found = if command.program() == "find" { command.found() } else { Vec::new() };
        let others = assigned.chain(found.iter().map(|path| &path.text));
        let texts = command.words().chain(others.map(String::as_str));
        let folder = command.folder.as_ref().map_or(0, |folder| folder.as_os_str().len());
        // Each word may be resolved against the folder.
        let cost = texts.map(|text| size_of::<Word>() + text.len() + folder).sum::<usize>();
        if self.spend(size_of::<Command>() + cost) {
            self.script.commands.push(command);
        }
    }
}
