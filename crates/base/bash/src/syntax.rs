//! Turns text into trees, one for each complete line, as Bash does before it runs one.

use std::sync::Arc;

use brush_parser::{ParserOptions, SourcePosition, SourceSpan, Token, ast, parse_tokens};

use crate::Flaw;
use crate::lexer::Lexer;
use crate::pieces::Piece;

const MAX_DEPTH: usize = 32;
const MAX_PARTS: usize = 10_000;

/// The parser's stand-in for a word, whose pieces are stored under the token's position.
pub(crate) const PLACEHOLDER: &str = "_";

/// The words of one text, and what reading it has cost so far.
#[derive(Default)]
pub(crate) struct Words {
    pub stored: Vec<Vec<Piece>>,
    pub flaw: Option<Flaw>,
    depth: usize,
    parts: usize,
}

impl Words {
    pub fn pieces(&self, word: &ast::Word) -> &[Piece] {
        word.loc.as_ref().and_then(|at| self.stored.get(at.start.index)).map_or(&[], Vec::as_slice)
    }

    /// Keeps `pieces`, and gives the token that the parser sees in their place.
    pub fn store(&mut self, shown_as: &str, pieces: Vec<Piece>) -> Token {
        let start = SourcePosition { index: self.stored.len(), ..SourcePosition::default() };
        self.stored.push(pieces);
        Token::Word(shown_as.to_owned(), SourceSpan { start: Arc::new(start), end: Arc::default() })
    }

    pub fn note(&mut self, flaw: Flaw) {
        self.flaw = self.flaw.max(Some(flaw));
    }

    pub fn count_part(&mut self) -> Result<(), Flaw> {
        self.parts += 1;
        if self.parts > MAX_PARTS { Err(Flaw::TooLong) } else { Ok(()) }
    }

    /// A measure in bytes of the work done.
    pub fn cost(&self) -> usize {
        64 * self.parts
    }

    pub fn descend(&mut self, levels: usize) -> Result<(), Flaw> {
        self.depth += levels;
        if self.depth > MAX_DEPTH { Err(Flaw::TooDeep) } else { Ok(()) }
    }

    pub fn ascend(&mut self, levels: usize) {
        self.depth -= levels;
    }

    /// Reads a text that Bash parses only when it gets there, so that a syntax error in it does
    /// not hide what follows.
    pub fn apart(&mut self, read: impl FnOnce(&mut Self) -> Result<(), Flaw>) -> Result<(), Flaw> {
        let depth = self.depth;
        let result = read(self);
        self.depth = depth;
        if result == Err(Flaw::Syntax) {
            self.note(Flaw::Syntax);
            return Ok(());
        }
        result
    }

    /// The trees of `lines`. Of a line that does not parse, the pipelines that do are kept: Bash
    /// may accept what the parser rejects.
    pub fn parse(&mut self, lines: &[Vec<Token>]) -> ast::CompoundList {
        let options = ParserOptions::default();
        let mut programs = Vec::new();
        for line in lines {
            if let Ok(program) = parse_tokens(line, &options) {
                programs.push(program);
            } else {
                self.note(Flaw::Syntax);
                let pipelines = line.split(|token| !belongs_to_pipeline(token));
                programs.extend(pipelines.flat_map(|tokens| parse_tokens(tokens, &options)));
            }
        }
        let lists = programs.into_iter().flat_map(|program| program.complete_commands);
        ast::CompoundList(lists.flat_map(|list| list.0).collect())
    }
}

fn belongs_to_pipeline(token: &Token) -> bool {
    match token {
        Token::Word(text, _) => text == PLACEHOLDER || text.parse::<u16>().is_ok(),
        Token::Operator(text, _) => text == "|" || text.contains(['<', '>']),
    }
}

pub(crate) fn parse(text: &str) -> (ast::CompoundList, Words) {
    let mut words = Words::default();
    let (list, result) = Lexer::new(text, &mut words).commands(false);
    if let Err(flaw) = result {
        words.note(flaw);
    }
    // A NUL ends the text that Bash is given, so what follows it may or may not run.
    if text.contains('\0') {
        words.note(Flaw::Syntax);
    }
    (list, words)
}
