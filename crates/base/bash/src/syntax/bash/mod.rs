//! Parses Bash, and the zsh that differs from it in what gets deleted, in one pass.
//!
//! The parser is our own because a check of size and depth does not bound the libraries. The test
//! `input_that_defeats_the_parser_libraries_is_read` holds these inputs:
//!
//! - `brush-parser` 0.4 backtracks for seconds on eight nested `${a[`, 51 bytes, and panics on
//!   `~99999999999999999999999`. It rejects a commit message's `"$(cat <<'E' … )"` with a `)` in it.
//! - `rable` 0.2 takes seconds on 100 KB of `{`, and gives the `d` of `a $(b $(c $(d)))` as text.
//! - Both overflow the stack on `${a:-` repeated. To tell that from the same text in a quoted
//!   here-document, the check in front of them would have to be a lexer itself.
//! - `tree-sitter-bash` needs a C compiler.

mod compounds;
pub(crate) mod escapes;
mod redirections;
mod statements;
mod words;
mod zsh;

use super::{Cursor, Findings, List};
use crate::Flaw;

/// Those that start with another come before it.
const OPERATORS: [&str; 14] =
    ["\n", ";;&", ";;", ";&", ";", "&&", "&!", "&|", "&", "||", "|&", "|", "(", ")"];
const RESERVED_WORDS: [&str; 21] = [
    "!", "[[", "]]", "case", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if",
    "in", "select", "then", "time", "until", "while", "{", "}",
];

pub(crate) fn parse(text: &str) -> (List, Findings) {
    let mut parser = Parser::new(Cursor::new(text));
    (parser.script(None), parser.cursor.findings)
}

fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    /// The here-documents whose bodies start after the next line break.
    pending_documents: Vec<redirections::PendingDocument>,
    is_in_substitution: bool,
}

impl<'a> Parser<'a> {
    fn new(cursor: Cursor<'a>) -> Self {
        Self { cursor, pending_documents: Vec::new(), is_in_substitution: false }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.cursor.descend();
        let inner = read(self);
        self.cursor.ascend();
        inner
    }

    /// Reads a text that Bash parses only when it gets there, so that a syntax error in it does
    /// not hide what follows.
    fn separately<T>(&mut self, text: &str, read: impl FnOnce(&mut Parser) -> T) -> T {
        let mut parser = Parser::new(self.cursor.fork(text));
        let inner = read(&mut parser);
        self.cursor.join(&parser.cursor);
        inner
    }

    fn skip_blanks_and_comment(&mut self) {
        while self.cursor.eat(" ") || self.cursor.eat("\t") || self.cursor.eat("\\\n") {}
        if self.cursor.rest.starts_with('#') {
            self.cursor.take_until(|c| c == '\n');
        }
    }

    fn skip_line_breaks(&mut self) {
        while self.eat("\n") {}
    }

    /// The control operator that comes next.
    fn operator(&mut self) -> Option<&'static str> {
        self.skip_blanks_and_comment();
        let rest = self.cursor.rest;
        if rest.starts_with("&>") {
            return None;
        }
        OPERATORS.into_iter().find(|operator| rest.starts_with(operator))
    }

    /// The control operator or reserved word that comes next.
    fn symbol(&mut self) -> Option<&'static str> {
        self.operator().or_else(|| {
            RESERVED_WORDS.into_iter().find(|word| {
                let Some(after) = self.cursor.rest.strip_prefix(word) else { return false };
                after.trim_start_matches("\\\n").chars().next().is_none_or(ends_word)
            })
        })
    }

    /// Moves past `symbol`, if it comes next.
    fn eat(&mut self, symbol: &str) -> bool {
        if self.symbol() != Some(symbol) {
            return false;
        }
        self.cursor.take(symbol.len());
        self.cursor.count_token();
        if symbol == "\n" {
            self.read_pending_documents();
        }
        true
    }

    fn eat_any(&mut self, symbols: &[&str]) -> bool {
        self.symbol().is_some_and(|next| symbols.contains(&next) && self.eat(next))
    }

    fn expect(&mut self, symbol: &str) {
        if !self.eat(symbol) {
            self.cursor.note(Flaw::Syntax);
        }
    }
}
