//! One command on a route.

use tenter_bash::{Arguments, Command, Word};
use tenter_text::listed;

use crate::files::Folder;
use crate::{Coverage, Invocation};

/// How a command is reached.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is inherited on its own")]
pub(crate) struct Manner {
    /// How many scripts and tasks lie between the line and the command.
    pub depth: u8,
    /// Whether it has run if the line succeeds.
    pub is_sure: bool,
    pub repeats: bool,
    pub is_piped: bool,
    /// Whether it is a part of the project's usual test task, and so by definition not narrowed.
    pub is_usual: bool,
    /// Whether a test script runs it, so that it is likely the code under test.
    pub is_within_test: bool,
}

/// One command on a route.
#[derive(Clone)]
pub(crate) struct Call<'a> {
    pub command: Command,
    pub folder: Folder<'a>,
    pub manner: Manner,
}

impl Call<'_> {
    pub fn program(&self) -> &str {
        self.command.program()
    }

    /// Whether its program is one of the blank-separated `programs`.
    pub fn is(&self, programs: &str) -> bool {
        listed(programs, self.program())
    }

    pub fn words(&self) -> &[Word] {
        &self.command.arguments
    }

    /// Its arguments, where the blank-separated flags `valued` take a value.
    pub fn arguments(&self, valued: &str) -> Arguments<'_> {
        Arguments::parse(self.words(), valued)
    }

    /// Whether an argument is one of the blank-separated `flags`, with or without `=value`.
    pub fn has_flag(&self, flags: &str) -> bool {
        let mut names = self.words().iter().filter_map(|word| word.text.split('=').next());
        names.any(|name| listed(flags, name))
    }

    /// The same call of another program, as `python -m pytest` is one of `pytest`.
    pub fn of(&self, program: &str, arguments: &[Word]) -> Self {
        let mut call = self.clone();
        call.command.name = Word::literal(program);
        call.command.arguments = arguments.to_vec();
        call.command.kind = tenter_bash::Kind::Program;
        call
    }

    /// The same call without the blank-separated `flags`. One that ends in `=` takes a value.
    pub fn without(&self, flags: &str) -> Self {
        let mut kept = Vec::new();
        let mut words = self.words().iter();
        while let Some(word) = words.next() {
            let (name, value) = word.text.split_once('=').unzip();
            let takes_value = listed(flags, &format!("{}=", name.unwrap_or(&word.text)));
            if takes_value && value.is_none() {
                words.next();
            } else if !takes_value && !listed(flags, &word.text) {
                kept.push(word.clone());
            }
        }
        self.of(self.program(), &kept)
    }

    /// The same call in the folder that one of the blank-separated `flags` names, if one does.
    pub fn moved_by(&self, flags: &'static str) -> Self {
        let mut call = self.clone();
        if let Some(folder) = self.arguments(flags).values(flags).last() {
            call.folder = self.folder.child(&folder.text);
        }
        call
    }

    /// Whether it does all its work, going by the table of commands and by `other_flags`, which
    /// may not be approved but leave no test out.
    pub fn is_whole(&self, other_flags: &str) -> bool {
        let call = self.without(other_flags);
        Invocation::of(&call.command).is_some_and(|it| it.coverage == Coverage::Whole)
    }

    /// Whether it has no arguments but the blank-separated `words`.
    pub fn has_only(&self, words: &str) -> bool {
        self.without(words).words().is_empty()
    }
}
