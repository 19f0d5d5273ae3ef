//! The tree that a line is parsed into, and the parsers that build it.
//!
//! A parser never gives up at a syntax error. It notes the flaw and keeps what it can make out,
//! since the shell runs the lines before the error and may accept what the parser does not.

pub(crate) mod bash;
pub(crate) mod cmd;
mod cursor;
pub(crate) mod powershell;

use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) use cursor::{Cursor, Findings};

/// Stands between the elements of a PowerShell array, which may hold blanks and line breaks.
pub(crate) const ELEMENT_SEPARATOR: char = '\u{1f}';
/// Stands before each entry of a PowerShell hash table.
pub(crate) const ARGUMENT_SEPARATOR: char = '\u{1e}';

/// The name for PowerShell's `$HOME`. Unlike `$env:HOME` it keeps its value, so the line
/// `$home = 'build'; rm -r $home` deletes the home folder.
pub(crate) const READ_ONLY_HOME: &str = "~";

/// Statements that run one after the other.
pub(crate) type List = Vec<Statement>;

/// Pipelines joined by `&&` and `||`.
pub(crate) struct Statement {
    pub pipelines: Vec<Pipeline>,
    pub is_background: bool,
}

pub(crate) struct Pipeline {
    pub runs: Runs,
    pub is_negated: bool,
    pub stages: Vec<Stage>,
}

/// How a pipeline depends on those before it in its statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Runs {
    First,
    /// `&&`
    AfterSuccess,
    /// `||`
    AfterFailure,
}

pub(crate) enum Stage {
    Simple(Vec<Item>),
    Compound(Compound, Vec<Redirection>),
    Function {
        name: Vec<Piece>,
        body: Rc<Stage>,
    },
    /// PowerShell's `$name = value`.
    Assignment {
        name: String,
        value: Vec<Piece>,
    },
}

/// A part of a simple command.
pub(crate) enum Item {
    Word(Vec<Piece>),
    Redirection(Redirection),
}

pub(crate) enum Compound {
    Group(List),
    Subshell(List),
    For {
        variable: String,
        values: Vec<Vec<Piece>>,
        body: List,
    },
    /// An `if`, `while`, `until` or `case`.
    Branches(Vec<Branch>),
}

/// Commands that may or may not run.
#[derive(Default)]
pub(crate) struct Branch {
    /// The words that a `case` compares.
    pub patterns: Vec<Vec<Piece>>,
    pub condition: List,
    pub body: List,
}

pub(crate) enum Redirection {
    Read(Vec<Piece>),
    Write(Vec<Piece>),
    Append(Vec<Piece>),
    /// `<&`, whose word is a descriptor or a file.
    DuplicateInput(Vec<Piece>),
    /// `>&`, whose word is a descriptor or a file.
    DuplicateOutput(Vec<Piece>),
    /// A here-string, or a here-document, whose text is filled in once the parser gets to it.
    Text(Rc<OnceCell<Vec<Piece>>>),
}

/// A part of a word.
pub(crate) enum Piece {
    /// Unquoted text, in which `~` and patterns have a meaning.
    Bare(String),
    Quoted(String),
    /// An unquoted `{`, `,` or `}`.
    Brace(char),
    Variable {
        name: String,
        modifier: Modifier,
        is_quoted: bool,
    },
    Substitution {
        commands: List,
        is_quoted: bool,
    },
    /// `<(…)`, or `>(…)` if the commands read from it.
    Process {
        commands: List,
        is_reader: bool,
    },
    Array(Vec<Vec<Piece>>),
    /// The end of a zsh pattern such as `*(.:h)`, with the letters of its modifiers.
    GlobQualifiers(String),
    /// Text that is not worked out, such as arithmetic, though it may run commands.
    Opaque(Vec<Piece>),
}

pub(crate) enum Modifier {
    None,
    /// `${name:-default}`
    Default(Vec<Piece>),
    /// `${name:?message}`
    Required(Vec<Piece>),
    /// The letters of zsh's `$name:h:t`.
    Letters(String),
}

impl Runs {
    /// The meaning of the operator that `eat` moves past.
    fn read(mut eat: impl FnMut(&str) -> bool) -> Option<Self> {
        if eat("&&") { Some(Runs::AfterSuccess) } else { eat("||").then_some(Runs::AfterFailure) }
    }
}

impl Statement {
    fn of(stage: Stage) -> Self {
        let pipeline = Pipeline { runs: Runs::First, is_negated: false, stages: vec![stage] };
        Self { pipelines: vec![pipeline], is_background: false }
    }
}

impl Piece {
    /// A variable whose value is not split into words.
    fn variable(name: &str) -> Self {
        Piece::Variable { name: name.to_owned(), modifier: Modifier::None, is_quoted: true }
    }
}

impl Stage {
    /// The simple command `program arguments…`.
    fn call(program: &str, arguments: impl IntoIterator<Item = Vec<Piece>>) -> Self {
        Self::redirected_call(program, arguments, Vec::new())
    }

    fn redirected_call(
        program: &str,
        arguments: impl IntoIterator<Item = Vec<Piece>>,
        redirections: Vec<Redirection>,
    ) -> Self {
        let name = vec![Piece::Quoted(program.to_owned())];
        let words = [name].into_iter().chain(arguments).map(Item::Word);
        Stage::Simple(words.chain(redirections.into_iter().map(Item::Redirection)).collect())
    }
}

fn push_text(pieces: &mut Vec<Piece>, text: &str, is_quoted: bool) {
    match (pieces.last_mut(), is_quoted) {
        (Some(Piece::Quoted(last)), true) | (Some(Piece::Bare(last)), false) => last.push_str(text),
        (_, true) => pieces.push(Piece::Quoted(text.to_owned())),
        (_, false) => pieces.push(Piece::Bare(text.to_owned())),
    }
}
