//! Reads one word into its pieces: text, quotes, variables and substitutions.

use brush_parser::ast;

use crate::lexer::Lexer;
use crate::word::is_name_character;
use crate::{Flaw, escapes};

/// How far `((` looks for its `))`. Beyond that it is read as two subshells.
const LONGEST_ARITHMETIC: usize = 512;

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
        commands: ast::CompoundList,
        is_quoted: bool,
    },
    /// `<(…)`, or `>(…)` if the commands read from it.
    Process {
        commands: ast::CompoundList,
        is_reader: bool,
    },
    Array(Vec<Vec<Piece>>),
    /// Text that is not worked out, such as arithmetic, though it may run commands.
    Opaque(Vec<Piece>),
}

pub(crate) enum Modifier {
    None,
    /// `${name:-default}`
    Default(Vec<Piece>),
    /// `${name:?message}`
    Required(Vec<Piece>),
}

/// Where pieces are read, which decides what ends them and which quotes count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Bare,
    DoubleQuotes,
    Document,
    Braces { is_quoted: bool },
}

impl Context {
    fn is_quoted(self) -> bool {
        !matches!(self, Context::Bare | Context::Braces { is_quoted: false })
    }

    fn is_special(self, character: char) -> bool {
        matches!(character, '$' | '`' | '\\')
            || match self {
                Context::Bare => " \t\n;&|()<>'\"{,}".contains(character),
                Context::DoubleQuotes => character == '"',
                Context::Document => false,
                Context::Braces { .. } => "'\"}<>".contains(character),
            }
    }
}

fn push_text(pieces: &mut Vec<Piece>, text: &str, is_quoted: bool) {
    match (pieces.last_mut(), is_quoted) {
        (Some(Piece::Quoted(last)), true) | (Some(Piece::Bare(last)), false) => last.push_str(text),
        (_, true) => pieces.push(Piece::Quoted(text.to_owned())),
        (_, false) => pieces.push(Piece::Bare(text.to_owned())),
    }
}

impl Lexer<'_> {
    pub fn pieces(&mut self, context: Context) -> Result<Vec<Piece>, Flaw> {
        let mut pieces = Vec::new();
        self.read_pieces(context, &mut pieces).map(|()| pieces)
    }

    /// The pieces of a here-document's body. A mistake in it fails only its own command.
    pub fn document(&mut self, body: &str) -> Result<Vec<Piece>, Flaw> {
        let mut pieces = Vec::new();
        let result = self
            .words
            .apart(|words| Lexer::new(body, words).read_pieces(Context::Document, &mut pieces));
        result.map(|()| pieces)
    }

    fn read_pieces(&mut self, context: Context, pieces: &mut Vec<Piece>) -> Result<(), Flaw> {
        let is_quoted = context.is_quoted();
        loop {
            let text = self.take_until(|c| context.is_special(c));
            if !text.is_empty() {
                push_text(pieces, text, is_quoted);
            }
            let Some(special) = self.rest.chars().next() else {
                let may_end = matches!(context, Context::Bare | Context::Document);
                return if may_end { Ok(()) } else { Err(Flaw::Syntax) };
            };
            let opens_process = !is_quoted && self.is_at_process_substitution();
            let opens_array = special == '(' && text.ends_with('=');
            if context == Context::Bare
                && " \t\n;&|()<>".contains(special)
                && !(opens_process || opens_array)
            {
                return Ok(());
            }
            self.take(1);
            let piece = match (special, context) {
                ('"', Context::DoubleQuotes) | ('}', Context::Braces { .. }) => return Ok(()),
                ('\\', _) => {
                    self.read_escape(context, pieces);
                    continue;
                }
                ('"', _) => {
                    self.words.count_part()?;
                    push_text(pieces, "", true);
                    self.read_pieces(Context::DoubleQuotes, pieces)?;
                    continue;
                }
                ('\'', _) if !is_quoted => Piece::Quoted(self.quoted_text('\'', false)?.to_owned()),
                ('$', _) => self.nested(|lexer| lexer.dollar(is_quoted))?,
                ('`', _) => self.nested(|lexer| lexer.backquoted(is_quoted))?,
                ('(', _) => self.nested(Self::array)?,
                ('{' | ',' | '}', _) => Piece::Brace(special),
                _ if opens_process => {
                    self.take(1);
                    let commands = self.nested(Self::parenthesised_commands)?;
                    Piece::Process { commands, is_reader: special == '>' }
                }
                _ => Piece::Quoted(special.to_string()),
            };
            self.words.count_part()?;
            pieces.push(piece);
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Flaw>) -> Result<T, Flaw> {
        self.words.descend(1)?;
        let inner = read(self)?;
        self.words.ascend(1);
        Ok(inner)
    }

    fn read_escape(&mut self, context: Context, pieces: &mut Vec<Piece>) {
        let is_escapable = |c: &char| !context.is_quoted() || context.is_special(*c) || *c == '\n';
        match self.rest.chars().next().filter(is_escapable) {
            Some('\n') => drop(self.take(1)),
            Some(escaped) => push_text(pieces, self.take(escaped.len_utf8()), true),
            None => push_text(pieces, "\\", true),
        }
    }

    /// The raw text up to the closing `quote`.
    fn quoted_text(&mut self, quote: char, has_escapes: bool) -> Result<&str, Flaw> {
        let mut is_escaped = false;
        let length = self.rest.find(|character| {
            let closes = character == quote && !is_escaped;
            is_escaped = has_escapes && !is_escaped && character == '\\';
            closes
        });
        let text = self.take(length.ok_or(Flaw::Syntax)?);
        self.take(1);
        Ok(text)
    }

    fn dollar(&mut self, is_quoted: bool) -> Result<Piece, Flaw> {
        while self.eat("\\\n") {}
        if let Some(expression) = self.arithmetic()? {
            Ok(expression)
        } else if self.eat("(") {
            Ok(Piece::Substitution { commands: self.parenthesised_commands()?, is_quoted })
        } else if self.eat("{") {
            self.braced_variable(is_quoted)
        } else if !is_quoted && self.eat("'") {
            Ok(Piece::Quoted(escapes::decode(self.quoted_text('\'', true)?)))
        } else if !is_quoted && self.rest.starts_with('"') {
            Ok(Piece::Quoted(String::new()))
        } else if self.rest.starts_with('[') {
            Ok(Piece::Opaque(Vec::new()))
        } else {
            Ok(match self.variable_name() {
                name if name.is_empty() => Piece::Quoted("$".to_owned()),
                name => {
                    let is_quoted = is_quoted && name != "@";
                    Piece::Variable { name, modifier: Modifier::None, is_quoted }
                }
            })
        }
    }

    fn variable_name(&mut self) -> String {
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || "@*#?-$!".contains(c)) {
            self.take(1).to_owned()
        } else {
            self.take_until(|c| !is_name_character(c)).to_owned()
        }
    }

    fn braced_variable(&mut self, is_quoted: bool) -> Result<Piece, Flaw> {
        let name = if self.rest.starts_with('$') { String::new() } else { self.variable_name() };
        let is_list = name == "@" || self.eat("[@]");
        let operator = [":-", ":=", "-", "=", ":?", "?", "%/"].into_iter().find(|it| self.eat(it));
        let operand = self.pieces(Context::Braces { is_quoted })?;
        let modifier = match operator {
            None | Some("%/") if operand.is_empty() => Modifier::None,
            None | Some("%/") => return Ok(Piece::Opaque(operand)),
            Some(":?" | "?") => Modifier::Required(operand),
            Some(_) => Modifier::Default(operand),
        };
        Ok(Piece::Variable { name, modifier, is_quoted: is_quoted && !is_list })
    }

    fn parenthesised_commands(&mut self) -> Result<ast::CompoundList, Flaw> {
        let (commands, result) = self.commands(true);
        result.map(|()| commands)
    }

    fn backquoted(&mut self, is_quoted: bool) -> Result<Piece, Flaw> {
        let text = escapes::unescape_backquoted(self.quoted_text('`', true)?, is_quoted);
        let mut commands = ast::CompoundList(Vec::new());
        self.words.apart(|words| {
            let result;
            (commands, result) = Lexer::new(&text, words).commands(false);
            result
        })?;
        Ok(Piece::Substitution { commands, is_quoted })
    }

    fn array(&mut self) -> Result<Piece, Flaw> {
        let mut elements = Vec::new();
        loop {
            self.skip_blanks_and_comment();
            if self.eat(")") {
                return Ok(Piece::Array(elements));
            }
            if !self.eat("\n") {
                self.words.count_part()?;
                let element = self.pieces(Context::Bare)?;
                if element.is_empty() {
                    return Err(Flaw::Syntax);
                }
                elements.push(element);
            }
        }
    }

    /// Reads `(( … ))`, if that is what comes next.
    pub fn arithmetic(&mut self) -> Result<Option<Piece>, Flaw> {
        let Some(inside) = self.rest.strip_prefix("((") else { return Ok(None) };
        let mut open = 1;
        let end = inside.bytes().take(LONGEST_ARITHMETIC).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        let Some(end) = end.filter(|end| inside[*end..].starts_with("))")) else { return Ok(None) };
        self.rest = &inside[end + 2..];
        Ok(Some(Piece::Opaque(self.document(&inside[..end])?)))
    }
}
