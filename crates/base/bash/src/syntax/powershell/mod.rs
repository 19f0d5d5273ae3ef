//! Parses PowerShell into the same tree as Bash.
//!
//! A value that stands as a statement becomes `echo value`, and the elements of an array share one
//! word, with [`ELEMENT_SEPARATOR`] between them. Names of variables are in upper case.
//!
//! The library `poshtree` 0.4 is not used: it overflows the stack on a long `a && a && …`, and
//! takes the two arguments `"a" ..\b` for a range.

mod arguments;
mod expressions;
mod keywords;
mod methods;
mod statements;
mod strings;

use super::{Cursor, ELEMENT_SEPARATOR, Findings, Item, List, Piece, Stage};
use crate::Flaw;

pub(crate) fn parse(text: &str) -> (List, Findings) {
    let mut parser = Parser { cursor: Cursor::new(text.trim_start_matches('\u{feff}')) };
    (parser.script(), parser.cursor.findings)
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn ends_word(character: char) -> bool {
    character.is_whitespace() || matches!(character, ';' | '|' | '&' | ',' | '(' | ')' | '{' | '}')
}

fn separator() -> Piece {
    Piece::Quoted(ELEMENT_SEPARATOR.to_string())
}

/// What `commands` give as a value.
fn value_of(mut commands: List) -> Vec<Piece> {
    if commands.is_empty() {
        return vec![Piece::Quoted(String::new())];
    }
    if let [statement] = &mut commands[..]
        && let [pipeline] = &mut statement.pipelines[..]
        && let [Stage::Simple(items)] = &mut pipeline.stages[..]
        && let [Item::Word(name), Item::Word(value)] = &mut items[..]
        && matches!(&name[..], [Piece::Quoted(name)] if name == "echo")
    {
        return std::mem::take(value);
    }
    vec![Piece::Substitution { commands, is_quoted: true }]
}

/// A value that is computed from `pieces` in some other way. However often that is repeated, the
/// tree gets no deeper.
fn opaque(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut flat = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Opaque(inner) if flat.is_empty() => flat = inner,
            piece => flat.push(piece),
        }
    }
    vec![Piece::Opaque(flat)]
}

struct Parser<'a> {
    cursor: Cursor<'a>,
}

impl Parser<'_> {
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.cursor.descend();
        let inner = read(self);
        self.cursor.ascend();
        inner
    }

    fn skip_blanks_and_comments(&mut self) {
        let cursor = &mut self.cursor;
        loop {
            cursor.take_until(|c| !c.is_whitespace() || is_line_break(c));
            if cursor.eat("<#") {
                cursor.rest = cursor.rest.split_once("#>").map_or("", |(_, after)| after);
            } else if cursor.eat("#") {
                cursor.take_until(is_line_break);
            } else if !(cursor.eat("`\r\n") || cursor.eat("`\n") || cursor.eat("` ")) {
                return;
            }
        }
    }

    fn skip_line_breaks(&mut self) {
        self.skip_blanks_and_comments();
        while !self.cursor.take_until(|c| !is_line_break(c)).is_empty() {
            self.skip_blanks_and_comments();
        }
    }

    /// Moves past `token`, if it comes next.
    fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks_and_comments();
        let is_next = self.cursor.eat(token);
        if is_next {
            self.cursor.count_token();
        }
        is_next
    }

    fn expect(&mut self, token: &str) {
        if !self.eat(token) {
            self.cursor.note(Flaw::Syntax);
        }
    }

    fn is_at_end_of_command(&mut self) -> bool {
        self.skip_blanks_and_comments();
        let next = self.cursor.rest.chars().next();
        next.is_none_or(|c| is_line_break(c) || matches!(c, ';' | '|' | '&' | ')' | '}'))
    }
}
