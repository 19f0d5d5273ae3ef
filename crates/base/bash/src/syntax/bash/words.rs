//! Reads one word into its pieces: text, quotes, variables and substitutions.

use super::{Parser, ends_word, escapes};
use crate::Flaw;
use crate::syntax::{List, Modifier, Piece, push_text};
use crate::word::is_name_character;

/// How far `((` looks for its `))`. Beyond that it is read as two subshells.
const LONGEST_ARITHMETIC: usize = 512;

/// Where pieces are read, which decides what ends them and which quotes count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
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
                Context::Bare => {
                    ends_word(character) || matches!(character, '\'' | '"' | '{' | ',' | '}')
                }
                Context::DoubleQuotes => character == '"',
                Context::Document => false,
                Context::Braces { .. } => matches!(character, '\'' | '"' | '}' | '<' | '>'),
            }
    }
}

impl<'a> Parser<'a> {
    /// The word that comes next, unless it is cut short.
    pub(super) fn word(&mut self) -> Option<Vec<Piece>> {
        self.skip_blanks_and_comment();
        let mut pieces = Vec::from_iter(self.equals_expansion());
        self.read_pieces(Context::Bare, &mut pieces);
        if pieces.is_empty() {
            return None;
        }
        // `{name}>file` assigns a descriptor to the variable.
        if let [Piece::Brace('{'), Piece::Bare(_), Piece::Brace('}')] = pieces[..]
            && self.cursor.rest.starts_with(['<', '>'])
        {
            pieces = vec![Piece::Opaque(pieces)];
        }
        self.cursor.count_token();
        (!self.cursor.is_stopped).then_some(pieces)
    }

    pub(super) fn required_word(&mut self) -> Vec<Piece> {
        self.word().unwrap_or_else(|| {
            self.cursor.note(Flaw::Syntax);
            Vec::new()
        })
    }

    /// The pieces of an unquoted here-document or of arithmetic.
    pub(super) fn expandable_text(&mut self, text: &str) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.separately(text, |parser| parser.read_pieces(Context::Document, &mut pieces));
        pieces
    }

    pub(super) fn read_pieces(&mut self, context: Context, pieces: &mut Vec<Piece>) {
        let is_quoted = context.is_quoted();
        loop {
            let text = self.cursor.take_until(|c| context.is_special(c));
            if !text.is_empty() {
                push_text(pieces, text, is_quoted);
            }
            let rest = self.cursor.rest;
            let opens_process = !is_quoted && (rest.starts_with("<(") || rest.starts_with(">("));
            let opens_array = rest.starts_with('(') && text.ends_with('=');
            if context == Context::Bare
                && rest.starts_with(ends_word)
                && !opens_process
                && !opens_array
            {
                if !pieces.is_empty() && self.read_glob_group(pieces) {
                    continue;
                }
                return;
            }
            let Some(special) = self.cursor.take_character() else {
                if !matches!(context, Context::Bare | Context::Document) {
                    self.cursor.stop(Flaw::Syntax);
                }
                return;
            };
            let piece = match (special, context) {
                ('"', Context::DoubleQuotes) | ('}', Context::Braces { .. }) => return,
                ('\\', _) => {
                    self.read_escape(context, pieces);
                    continue;
                }
                ('"', _) => {
                    self.cursor.count_token();
                    push_text(pieces, "", true);
                    self.read_pieces(Context::DoubleQuotes, pieces);
                    continue;
                }
                ('\'', _) if !is_quoted => Piece::Quoted(self.quoted_text('\'', false).to_owned()),
                ('$', _) => self.nested(|parser| parser.after_dollar(is_quoted)),
                ('`', _) => self.nested(|parser| parser.backquoted(is_quoted)),
                ('(', _) => self.nested(Self::array),
                ('{' | ',' | '}', _) => Piece::Brace(special),
                _ if opens_process => {
                    self.cursor.eat("(");
                    let commands = self.nested(Self::substituted_commands);
                    Piece::Process { commands, is_reader: special == '>' }
                }
                _ => Piece::Quoted(special.to_string()),
            };
            self.cursor.count_token();
            if !self.cursor.is_stopped {
                pieces.push(piece);
            }
        }
    }

    fn read_escape(&mut self, context: Context, pieces: &mut Vec<Piece>) {
        match self.cursor.rest.chars().next() {
            Some('\n') => drop(self.cursor.take(1)),
            Some(escaped) if !context.is_quoted() || context.is_special(escaped) => {
                push_text(pieces, self.cursor.take(escaped.len_utf8()), true);
            }
            _ => push_text(pieces, "\\", true),
        }
    }

    /// The raw text up to the closing `quote`.
    fn quoted_text(&mut self, quote: char, has_escapes: bool) -> &'a str {
        let mut is_escaped = false;
        let length = self.cursor.rest.find(|character| {
            let closes = character == quote && !is_escaped;
            is_escaped = has_escapes && !is_escaped && character == '\\';
            closes
        });
        let Some(length) = length else {
            self.cursor.stop(Flaw::Syntax);
            return "";
        };
        let text = self.cursor.take(length);
        self.cursor.take_character();
        text
    }

    fn after_dollar(&mut self, is_quoted: bool) -> Piece {
        while self.cursor.eat("\\\n") {}
        if let Some(expression) = self.arithmetic() {
            expression
        } else if self.cursor.eat("(") {
            Piece::Substitution { commands: self.substituted_commands(), is_quoted }
        } else if self.cursor.eat("{") {
            self.braced_variable(is_quoted)
        } else if !is_quoted && self.cursor.eat("'") {
            Piece::Quoted(escapes::decode(self.quoted_text('\'', true)))
        } else if !is_quoted && self.cursor.rest.starts_with('"') {
            Piece::Quoted(String::new())
        } else if self.cursor.rest.starts_with('[') {
            Piece::Opaque(Vec::new())
        } else {
            match self.variable_name() {
                "" => Piece::Quoted("$".to_owned()),
                name => Piece::Variable {
                    name: name.to_owned(),
                    modifier: self.modifier_letters(),
                    is_quoted: is_quoted && name != "@",
                },
            }
        }
    }

    fn variable_name(&mut self) -> &'a str {
        if self.cursor.rest.starts_with(|c: char| c.is_ascii_digit() || "@*#?-$!".contains(c)) {
            self.cursor.take(1)
        } else {
            self.cursor.take_until(|c| !is_name_character(c))
        }
    }

    fn braced_variable(&mut self, is_quoted: bool) -> Piece {
        let name = if self.cursor.rest.starts_with('$') { "" } else { self.variable_name() };
        let is_list = name == "@" || self.cursor.eat("[@]");
        let letters = self.modifier_letters();
        let operators = [":-", ":=", "-", "=", ":?", "?", "%/"];
        let operator = operators.into_iter().find(|operator| self.cursor.eat(operator));
        let mut operand = Vec::new();
        self.read_pieces(Context::Braces { is_quoted }, &mut operand);
        let modifier = match operator {
            None | Some("%/") if operand.is_empty() => letters,
            None | Some("%/") => return Piece::Opaque(operand),
            Some(":?" | "?") => Modifier::Required(operand),
            Some(_) => Modifier::Default(operand),
        };
        Piece::Variable { name: name.to_owned(), modifier, is_quoted: is_quoted && !is_list }
    }

    /// The commands after `$(` or `<(`. A line break among them starts no outer here-document.
    pub(super) fn substituted_commands(&mut self) -> List {
        let outer_documents = std::mem::take(&mut self.pending_documents);
        let was_in_substitution = std::mem::replace(&mut self.is_in_substitution, true);
        let commands = self.script(Some(")"));
        if !self.eat(")") || !self.pending_documents.is_empty() {
            self.cursor.stop(Flaw::Syntax);
        }
        self.pending_documents = outer_documents;
        self.is_in_substitution = was_in_substitution;
        commands
    }

    fn backquoted(&mut self, is_quoted: bool) -> Piece {
        let text = escapes::unescape_backquoted(self.quoted_text('`', true), is_quoted);
        let commands = self.separately(&text, |parser| parser.script(None));
        Piece::Substitution { commands, is_quoted }
    }

    fn array(&mut self) -> Piece {
        let mut elements = Vec::new();
        self.skip_line_breaks();
        while let Some(element) = self.word() {
            elements.push(element);
            self.skip_line_breaks();
        }
        self.expect(")");
        Piece::Array(elements)
    }

    /// Reads `(( … ))`, if that is what comes next.
    pub(super) fn arithmetic(&mut self) -> Option<Piece> {
        let inside = self.cursor.rest.strip_prefix("((")?;
        let mut open = 1;
        let end = inside.bytes().take(LONGEST_ARITHMETIC).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        })?;
        self.cursor.rest = inside[end..].strip_prefix("))")?;
        self.cursor.count_token();
        Some(Piece::Opaque(self.expandable_text(&inside[..end])))
    }
}
