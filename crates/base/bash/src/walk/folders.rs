//! The working folder, and where a failure would leave it.
//!
//! In `make && cd build; rm -rf *`, the first command that may fail is `make`. The walk notes the
//! folder there, goes on as if all were well, and returns to that folder at the `;`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use tenter_text::listed;

use super::Walker;
use super::output::TEMPORARY_FILE;
use crate::{Arguments, Command, Word};

/// Commands that fail too seldom to reckon with.
const RELIABLE: &str = ": echo printf pwd true export local unset umask";

/// Where the shell was when a command may have failed.
#[derive(Clone)]
pub(super) struct Failure {
    folder: Option<Rc<PathBuf>>,
}

/// Which folders exist: what the caller says, and what the line has changed since.
pub(super) struct Folders<'a> {
    is_folder: &'a dyn Fn(&Path) -> bool,
    changes: Vec<Change>,
}

/// `None` is a path that is only known at run time.
enum Change {
    Made(Option<PathBuf>),
    Removed(PathBuf),
}

impl<'a> Folders<'a> {
    pub fn new(is_folder: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { is_folder, changes: Vec::new() }
    }

    fn exists(&self, path: Option<&Path>) -> bool {
        let changed = self.changes.iter().rev().find_map(|change| match (change, path) {
            (Change::Made(None), None) => Some(true),
            (Change::Made(Some(made)), Some(path)) if made.starts_with(path) => Some(true),
            (Change::Removed(removed), Some(path)) if path.starts_with(removed) => Some(false),
            _ => None,
        });
        changed.unwrap_or_else(|| path.is_some_and(self.is_folder))
    }

    /// Takes in what `command` does to folders, and says whether it can be relied on to succeed.
    fn apply(&mut self, command: &Command) -> bool {
        let operands = Arguments::parse(&command.arguments, "-m --mode").operands;
        let mut paths = operands.into_iter().map(|operand| command.path(operand));
        match command.program() {
            "mkdir" => self.changes.extend(paths.map(Change::Made)),
            "mktemp" => self.changes.push(Change::Made(Some(TEMPORARY_FILE.into()))),
            "rm" | "rmdir" => self.changes.extend(paths.flatten().map(Change::Removed)),
            "mv" => {
                paths.next_back();
                self.changes.extend(paths.flatten().map(Change::Removed));
                return false;
            }
            // What follows a test for a folder is most likely written for its being there.
            "test" | "[" | "[[" if command.words().any(|word| word == "-d") => {
                let tested = command.arguments.iter().skip_while(|word| word.text != "-d").nth(1);
                let path = tested.and_then(|word| command.path(word));
                let exists = self.exists(path.as_deref());
                self.changes.push(Change::Made(path));
                return exists;
            }
            program => return program.is_empty() || listed(RELIABLE, program),
        }
        true
    }
}

impl Walker<'_> {
    pub(super) fn folder(&self) -> Option<&Path> {
        self.scope.folder.as_deref().map(PathBuf::as_path)
    }

    /// Does what `cd target` does.
    pub(super) fn change_folder(&mut self, target: Option<&Word>) {
        let path = target.and_then(|target| target.path_from(self.folder()));
        // The variable of `for folder in */` holds a name that was found.
        let was_found = target.is_some_and(|target| target.is_pattern && target.is_computed);
        let exists = self.with_folders(|folders| folders.exists(path.as_deref()));
        if exists == Some(false) && !was_found {
            self.note_possible_failure();
        }
        self.assign(&[("OLDPWD".to_owned(), Word::from_path(self.folder()))]);
        self.scope.folder = path.map(Rc::new);
    }

    /// Takes in a command other than `cd`.
    pub(super) fn note_outcome(&mut self, command: &Command) {
        if self.with_folders(|folders| folders.apply(command)) == Some(false) {
            self.note_possible_failure();
        }
    }

    fn with_folders<T>(&mut self, ask: impl FnOnce(&mut Folders) -> T) -> Option<T> {
        let changes = self.folders.as_ref()?.changes.len();
        if self.spend(changes) { self.folders.as_mut().map(ask) } else { None }
    }

    pub(super) fn note_possible_failure(&mut self) {
        if self.folders.is_some() && self.scope.failure.is_none() {
            self.scope.failure = Some(Failure { folder: self.scope.folder.clone() });
        }
    }

    /// Moves on to a command that also runs if one before it has failed.
    pub(super) fn go_on_after_failure(&mut self) {
        let failure = self.scope.failure.take();
        self.return_to(failure);
    }

    pub(super) fn return_to(&mut self, failure: Option<Failure>) {
        if let Some(Failure { folder }) = failure {
            self.has_missed_folder |= folder != self.scope.folder;
            self.scope.folder = folder;
        }
    }
}
