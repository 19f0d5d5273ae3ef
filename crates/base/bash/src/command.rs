//! One command of a line, in normal form.

use std::ops::Range;
use std::path::PathBuf;

use tenter_text::listed;

use crate::{UNKNOWN, Word};

/// A program or builtin with its expanded arguments.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program as it was named, perhaps with a folder. Empty if there are only assignments or
    /// redirects, as after a `{ group; }`.
    pub name: Word,
    /// What follows the name.
    pub arguments: Vec<Word>,
    /// The variables that it sets, for the program or, as with `export`, for the rest of the line.
    pub assignments: Vec<(String, Word)>,
    /// The files that the shell opens for it.
    pub redirects: Vec<Redirect>,
    /// Where it runs, if that is known. Every `cd` is taken to succeed, except by
    /// [`Shell::read_if_cd_fails`](crate::Shell::read_if_cd_fails).
    pub folder: Option<PathBuf>,
    /// The positions in the script of the commands whose output it reads.
    pub upstream: Range<usize>,
    /// What the name refers to.
    pub kind: Kind,
    /// What exit code 0 of the whole line says about it.
    pub status: Status,
    /// Whether it runs only on some outcomes of earlier commands.
    pub is_conditional: bool,
}

/// What a command's name refers to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A program or builtin.
    #[default]
    Program,
    /// A program that runs other commands, which follow it in the script.
    Wrapper,
    /// A function of this line, whose commands follow it in the script.
    Function,
    /// A function of this line that is already running.
    Recursion,
}

/// What exit code 0 of the whole line says about one command, unless an `exit` came first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// It ran and succeeded.
    #[default]
    Succeeded,
    /// Nothing: a later stage of its pipeline gave the exit code.
    Piped,
    /// Nothing: the line can succeed if it fails or never runs.
    Ignored,
    /// Nothing: it may still be running.
    Background,
}

impl Status {
    /// The status of a part that has status `inner` within a whole that has this one.
    pub(crate) fn and(self, inner: Status) -> Status {
        if self == Status::Succeeded || inner == Status::Background { inner } else { self }
    }
}

/// A redirect, other than one that joins two descriptors as `2>&1` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Redirect {
    /// `< file`
    Read(Word),
    /// `> file`, `&> file`, `<> file`
    Write(Word),
    /// `>> file`
    Append(Word),
    /// A here-document or here-string.
    Text(Word),
}

impl Redirect {
    /// The file that it writes to.
    pub fn written(&self) -> Option<&Word> {
        match self {
            Redirect::Write(file) | Redirect::Append(file) => Some(file),
            Redirect::Read(_) | Redirect::Text(_) => None,
        }
    }
}

const SYSTEM_FOLDERS: &str = "/bin /usr/bin /usr/local/bin /usr/local/go/bin /opt/homebrew/bin";

impl Command {
    /// The program's name without its folder.
    pub fn program(&self) -> &str {
        let file = self.name.text.rsplit('/').next().unwrap_or_default();
        file.strip_suffix(".exe").unwrap_or(file)
    }

    /// Whether the name surely means the installed program, and not a file or function like it.
    pub fn is_installed_program(&self) -> bool {
        let folder = self.name.text.rsplit_once('/').map(|(folder, _)| folder);
        matches!(self.kind, Kind::Program | Kind::Wrapper)
            && self.name.is_literal()
            && folder.is_none_or(|folder| listed(SYSTEM_FOLDERS, folder))
    }

    /// The program's name, then the arguments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.program()).chain(self.arguments.iter().map(|word| word.text.as_str()))
    }

    /// The absolute path that `word` names for this command.
    pub fn path(&self, word: &Word) -> Option<PathBuf> {
        word.path_from(self.folder.as_deref())
    }

    /// Whether it has surely run by the time that any later command does.
    pub fn is_certain(&self) -> bool {
        !self.is_conditional || self.status == Status::Succeeded
    }

    /// What a redirect puts on its standard input.
    pub(crate) fn redirected_input(&self) -> Option<Word> {
        self.redirects.iter().rev().find_map(|redirect| match redirect {
            Redirect::Text(text) => Some(text.clone()),
            Redirect::Read(file) => Some(file.with_text(UNKNOWN)),
            Redirect::Write(_) | Redirect::Append(_) => None,
        })
    }

    pub(crate) fn set_words(&mut self, words: impl IntoIterator<Item = Word>) {
        let mut words = words.into_iter();
        self.name = words.next().unwrap_or_default();
        self.arguments = words.collect();
    }
}
