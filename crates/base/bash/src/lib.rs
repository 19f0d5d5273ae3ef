//! Lists the commands that a shell line would run, so that two spellings get one verdict.
//!
//! [`read`] runs nothing and looks at no file. It works in two steps, each with a bounded cost:
//! `syntax` parses the text into a tree, and `walk` follows the tree as the shell would, tracking
//! variables and the working folder. `programs` knows which commands run other commands, and
//! `windows` gives those of PowerShell and `cmd` in POSIX terms.

mod allow_list;
mod arguments;
mod command;
mod programs;
mod syntax;
mod walk;
mod windows;
mod word;

use std::path::Path;

pub use allow_list::{KnownFlag, Recognised, recognise};
pub use arguments::Arguments;
pub use command::{Command, Kind, Redirect, Status};
pub use programs::Code;
use walk::Walker;
pub use word::{UNKNOWN, Word, normalise};

/// What is known of the shell before the line runs.
#[derive(Clone, Copy, Debug)]
pub struct Start<'a> {
    /// The working folder.
    pub folder: &'a Path,
    /// The top of the git work tree, which `$(git rev-parse --show-toplevel)` prints.
    pub work_tree: Option<&'a Path>,
    /// Variables that hold a path, such as `HOME`.
    pub variables: &'a [(&'a str, &'a Path)],
}

impl<'a> Start<'a> {
    /// A shell of which only the working folder is known.
    pub fn in_folder(folder: &'a Path) -> Self {
        Self { folder, work_tree: None, variables: &[] }
    }

    fn variable(&self, name: &str) -> Option<&'a Path> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, path)| *path)
    }
}

/// Everything that a line could run, in the order it would start.
#[derive(Debug, Default)]
pub struct Script {
    /// A wrapper such as `sudo` is listed itself, followed by what it runs.
    pub commands: Vec<Command>,
    /// Whether the line has a loop, a branch, a function, a substitution, a variable but `$?`, or
    /// syntax that only zsh has.
    pub is_dynamic: bool,
}

/// A line that could not be read to its end.
#[derive(Debug, thiserror::Error)]
#[error("{flaw}")]
pub struct Unreadable {
    /// What is wrong with it.
    pub flaw: Flaw,
    /// What could be made out: Bash runs the complete lines before a syntax error.
    pub legible: Script,
}

/// Why a line could not be read. Later variants hide more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Flaw {
    /// It is not valid, as far as the parser knows.
    #[error("it does not parse")]
    Syntax,
    /// It nests far deeper than people write.
    #[error("it is nested too deeply")]
    TooDeep,
    /// It is, or expands to, megabytes of text or thousands of commands.
    #[error("it is too long")]
    TooLong,
}

/// The language of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    /// Bash or zsh, as the Bash tool runs them: `set -e` works only in a shell that the line starts.
    Bash,
    /// PowerShell. Cmdlets are given as their POSIX equivalents, and paths with forward slashes.
    PowerShell,
    /// What `cmd /c` is given, in the same form.
    Cmd,
}

impl Shell {
    /// The commands that `line` would run.
    pub fn read(self, line: &str, start: Start) -> Result<Script, Unreadable> {
        let Walker { script, flaw, .. } = Walker::walk(self, line, start, None);
        match flaw {
            None => Ok(script),
            Some(flaw) => Err(Unreadable { flaw, legible: script }),
        }
    }

    /// The commands that `line` would run if it went on without changing its folder, wherever it
    /// could. That is after a `cd` to a folder that neither `is_folder` knows nor the line makes,
    /// and after one that a failure may skip. `None` if there is no such place.
    ///
    /// `cd missing; rm *` is such a line; `cd missing && rm *` and `cd missing || exit; rm *` are not.
    pub fn read_if_cd_fails(
        self,
        line: &str,
        start: Start,
        is_folder: &dyn Fn(&Path) -> bool,
    ) -> Option<Script> {
        let walker = Walker::walk(self, line, start, Some(is_folder));
        walker.has_missed_folder.then_some(walker.script)
    }
}

/// The commands that the Bash line would run.
pub fn read(line: &str, start: Start) -> Result<Script, Unreadable> {
    Shell::Bash.read(line, start)
}
