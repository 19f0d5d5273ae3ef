//! Lists the commands that a Bash line would run, so that two spellings get one verdict.
//!
//! [`read`] runs nothing and looks at no file. It works in three steps, each with a bounded cost:
//! `lexer` and `pieces` cut the text into tokens, `syntax` has `brush-parser` build their tree, and
//! `walk` follows the tree as Bash would, tracking variables and the working folder.
//!
//! The lexer is our own because the parser's recurses without limit and its word grammar
//! backtracks exponentially. The parser sees only keywords, operators and placeholders.

mod arguments;
mod braces;
mod builtins;
mod code;
mod command;
mod escapes;
mod exits;
mod expand;
mod find;
mod invoke;
mod lexer;
mod nesting;
mod output;
mod pieces;
mod syntax;
mod vocabulary;
mod walk;
mod word;
mod wrappers;

use std::path::Path;

pub use arguments::{Arguments, listed};
pub use code::Code;
pub use command::{Command, Kind, Redirect, Status};
pub use vocabulary::{KnownFlag, Recognised, recognise};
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
}

/// Everything that a line could run, in the order it would start.
#[derive(Debug, Default)]
pub struct Script {
    /// A wrapper such as `sudo` is listed itself, followed by what it runs.
    pub commands: Vec<Command>,
    /// Whether the line has a loop, a branch, a function, a substitution or a variable but `$?`.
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
    /// It is not Bash, as far as the parser knows.
    #[error("it does not parse as Bash")]
    Syntax,
    /// It nests far deeper than people write.
    #[error("it is nested too deeply")]
    TooDeep,
    /// It is, or expands to, a megabyte of text or thousands of commands.
    #[error("it is too long")]
    TooLong,
}

/// The commands that `line` would run.
pub fn read(line: &str, start: Start) -> Result<Script, Unreadable> {
    match walk::Walker::walk(line, start) {
        (script, None) => Ok(script),
        (legible, Some(flaw)) => Err(Unreadable { flaw, legible }),
    }
}
