//! Cuts text into the parser's tokens, in one pass.

use brush_parser::{SourceSpan, Token, ast};

use crate::Flaw;
use crate::nesting::{Nesting, Position};
use crate::pieces::{Context, Piece};
use crate::syntax::{PLACEHOLDER, Words};

/// Longest first, so that the first match is the right one.
const OPERATORS: [&str; 24] = [
    "&>>", ";;&", "<<-", "<<<", "&&", "&>", ";&", ";;", "<&", "<<", "<>", ">&", ">>", ">|", "|&",
    "||", "\n", "&", "(", ")", ";", "<", ">", "|",
];

pub(crate) struct Lexer<'a> {
    pub rest: &'a str,
    pub words: &'a mut Words,
}

/// A here-document whose body starts after the next line break.
struct PendingDocument {
    delimiter: String,
    is_quoted: bool,
    strips_tabs: bool,
    slot: usize,
}

#[derive(Default)]
struct Tokens {
    complete_lines: Vec<Vec<Token>>,
    line: Vec<Token>,
    nesting: Nesting,
    documents: Vec<PendingDocument>,
}

impl Tokens {
    fn push_operator(&mut self, operator: &str) {
        self.line.push(Token::Operator(operator.to_owned(), SourceSpan::default()));
    }

    fn ends_with(&self, texts: &[&str]) -> bool {
        let last = self.line.iter().rev().take(texts.len()).map(Token::to_str);
        last.eq(texts.iter().rev().copied())
    }

    /// Whether a line break here is only a blank, since a command has to follow.
    fn awaits_command(&self) -> bool {
        let unfinished: [&[&str]; 6] =
            [&["&&"], &["||"], &["|"], &["|&"], &["(", ")"], &["function", PLACEHOLDER]];
        unfinished.iter().any(|end| self.ends_with(end))
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, words: &'a mut Words) -> Self {
        Self { rest: text, words }
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    pub fn skip_blanks_and_comment(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take_until(|c| c == '\n');
        }
    }

    /// The commands up to the end of the text or of a substitution, or up to a flaw.
    pub fn commands(&mut self, in_parentheses: bool) -> (ast::CompoundList, Result<(), Flaw>) {
        let mut tokens = Tokens::default();
        let result = self.read_tokens(&mut tokens, in_parentheses);
        tokens.complete_lines.push(tokens.line);
        (self.words.parse(&tokens.complete_lines), result)
    }

    fn read_tokens(&mut self, tokens: &mut Tokens, in_parentheses: bool) -> Result<(), Flaw> {
        loop {
            self.skip_blanks_and_comment();
            self.words.count_part()?;
            if self.rest.is_empty() {
                return if in_parentheses { Err(Flaw::Syntax) } else { Ok(()) };
            }
            if in_parentheses && tokens.nesting.is_outermost() && self.eat(")") {
                return if tokens.documents.is_empty() { Ok(()) } else { Err(Flaw::Syntax) };
            }
            if self.read_arithmetic_command(tokens)? {
                continue;
            }
            match OPERATORS.iter().find(|operator| self.rest.starts_with(**operator)) {
                Some(operator) if !self.is_at_process_substitution() => {
                    self.take(operator.len());
                    self.read_operator(operator, tokens, in_parentheses)?;
                }
                _ => self.read_word(tokens)?,
            }
        }
    }

    pub fn is_at_process_substitution(&self) -> bool {
        self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    /// Hands `(( … ))` on as `let …`, and `for (( … ))` as `for _ in …`.
    fn read_arithmetic_command(&mut self, tokens: &mut Tokens) -> Result<bool, Flaw> {
        let position = tokens.nesting.position;
        if !matches!(position, Position::Command | Position::LoopVariable) {
            return Ok(false);
        }
        let Some(expression) = self.arithmetic()? else { return Ok(false) };
        tokens.line.push(self.words.store(PLACEHOLDER, vec![Piece::Quoted("let".to_owned())]));
        if position == Position::LoopVariable {
            tokens.line.push(self.words.store("in", Vec::new()));
        }
        tokens.line.push(self.words.store(PLACEHOLDER, vec![expression]));
        if position == Position::LoopVariable && !self.rest.trim_start().starts_with(';') {
            tokens.push_operator(";");
        }
        tokens.nesting.position = Position::Command;
        Ok(true)
    }

    fn read_operator(
        &mut self,
        operator: &str,
        tokens: &mut Tokens,
        in_parentheses: bool,
    ) -> Result<(), Flaw> {
        if operator == "\n" {
            for document in std::mem::take(&mut tokens.documents) {
                self.read_document(&document, in_parentheses)?;
            }
        }
        if tokens.nesting.position == Position::Test {
            return Ok(());
        }
        tokens.nesting.operator(operator, self.words)?;
        match operator {
            "\n" if tokens.line.is_empty() || tokens.awaits_command() => {}
            "\n" if tokens.nesting.is_outermost() => {
                tokens.complete_lines.push(std::mem::take(&mut tokens.line));
            }
            // The parser would take `( (` for the start of arithmetic.
            "(" if tokens.ends_with(&["("]) => {
                tokens.push_operator("\n");
                tokens.push_operator("(");
            }
            // It would also take `esac )` for one more pattern.
            ")" if tokens.ends_with(&["esac"]) => {
                tokens.push_operator("\n");
                tokens.push_operator(")");
            }
            "<<" | "<<-" => self.read_delimiter(operator, tokens)?,
            // The `-` that closes a descriptor is a word of its own, whatever follows it.
            "<&" | ">&" => {
                tokens.push_operator(operator);
                self.skip_blanks_and_comment();
                if self.eat("-") {
                    tokens.line.push(self.words.store(PLACEHOLDER, vec![Piece::Bare("-".into())]));
                }
            }
            _ => tokens.push_operator(operator),
        }
        Ok(())
    }

    fn read_word(&mut self, tokens: &mut Tokens) -> Result<(), Flaw> {
        let start = self.rest;
        let mut pieces = self.pieces(Context::Bare)?;
        let mut source = &start[..start.len() - self.rest.len()];
        // `{name}>file` assigns a descriptor to the variable.
        if let [Piece::Brace('{'), Piece::Bare(_), Piece::Brace('}')] = pieces[..]
            && self.rest.starts_with(['<', '>'])
        {
            pieces = vec![Piece::Opaque(pieces)];
        }
        let position = tokens.nesting.position;
        if position == Position::Command {
            match source {
                "time" if !self.rest.trim_start().starts_with('-') => return Ok(()),
                "select" => source = "for",
                _ => {}
            }
        }
        let is_descriptor = self.rest.starts_with(['<', '>'])
            && position != Position::Test
            && source.bytes().all(|byte| byte.is_ascii_digit())
            && source.len() < 5;
        let is_shown = tokens.nesting.word(source, self.words)? || is_descriptor;
        tokens.line.push(self.words.store(if is_shown { source } else { PLACEHOLDER }, pieces));
        Ok(())
    }

    fn read_delimiter(&mut self, operator: &str, tokens: &mut Tokens) -> Result<(), Flaw> {
        self.skip_blanks_and_comment();
        let start = self.rest;
        self.pieces(Context::Bare)?;
        let source = &start[..start.len() - self.rest.len()];
        if source.is_empty() {
            return Err(Flaw::Syntax);
        }
        tokens.documents.push(PendingDocument {
            delimiter: brush_parser::unquote_str(source),
            is_quoted: source.contains(['\'', '"', '\\']),
            strips_tabs: operator == "<<-",
            slot: self.words.stored.len(),
        });
        tokens.push_operator("<<<");
        tokens.line.push(self.words.store(PLACEHOLDER, Vec::new()));
        Ok(())
    }

    fn read_document(
        &mut self,
        document: &PendingDocument,
        in_parentheses: bool,
    ) -> Result<(), Flaw> {
        let mut body = String::new();
        while !self.rest.is_empty() {
            if document.strips_tabs {
                self.take_until(|c| c != '\t');
            }
            if let Some(after) = self.rest.strip_prefix(&document.delimiter)
                && (after.is_empty()
                    || after.starts_with('\n')
                    || (in_parentheses && after.starts_with(')')))
            {
                self.rest = after.strip_prefix('\n').unwrap_or(after);
                break;
            }
            body.push_str(self.take_until(|c| c == '\n'));
            body.push('\n');
            self.eat("\n");
        }
        self.words.stored[document.slot] =
            if document.is_quoted { vec![Piece::Quoted(body)] } else { self.document(&body)? };
        Ok(())
    }
}
