//! Quotes, here-strings, escapes and variables.

use tenter_text::listed;

use super::{Parser, is_line_break, value_of};
use crate::Flaw;
use crate::syntax::{Piece, READ_ONLY_HOME, push_text};

pub(super) fn is_single_quote(character: char) -> bool {
    matches!(character, '\'' | '\u{2018}'..='\u{201b}')
}

pub(super) fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '\u{201c}'..='\u{201e}')
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Parser<'_> {
    /// The string that comes next.
    pub(super) fn quoted_string(&mut self) -> Option<Vec<Piece>> {
        let expands = self.cursor.rest.starts_with(is_double_quote);
        let is_quote = if expands { is_double_quote } else { is_single_quote };
        self.cursor.rest = self.cursor.rest.strip_prefix(is_quote)?;
        self.cursor.count_token();
        let mut pieces = Vec::new();
        loop {
            self.read_text(&mut pieces, expands, is_quote);
            if self.cursor.take_character().is_none() {
                self.cursor.stop(Flaw::Syntax);
            }
            // A doubled quote stands for one.
            if !self.cursor.rest.starts_with(is_quote) {
                return Some(pieces);
            }
            let quote = self.cursor.take_character()?;
            push_text(&mut pieces, quote.encode_utf8(&mut [0; 4]), true);
        }
    }

    /// The `@' … '@` or `@" … "@` that comes next.
    pub(super) fn here_string(&mut self) -> Option<Vec<Piece>> {
        let expands = self.cursor.eat("@\"");
        if !expands && !self.cursor.eat("@'") {
            return None;
        }
        self.cursor.take_until(|c| c != ' ' && c != '\t');
        let closer = if expands { "\n\"@" } else { "\n'@" };
        let rest = self.cursor.rest;
        let parts = if rest.starts_with(is_line_break) { rest.split_once(closer) } else { None };
        let Some((text, after)) = parts else {
            self.cursor.stop(Flaw::Syntax);
            return Some(Vec::new());
        };
        self.cursor.rest = after;
        let text = text.split_once('\n').map_or("", |(_, text)| text.trim_end_matches('\r'));
        let mut pieces = Vec::new();
        let mut parser = Parser { cursor: self.cursor.fork(text) };
        parser.read_text(&mut pieces, expands, |_| false);
        self.cursor.join(&parser.cursor);
        Some(pieces)
    }

    fn read_text(&mut self, pieces: &mut Vec<Piece>, expands: bool, is_end: fn(char) -> bool) {
        loop {
            let text = self.cursor.take_until(|c| is_end(c) || (expands && matches!(c, '$' | '`')));
            push_text(pieces, text, true);
            if self.cursor.eat("`") {
                self.read_escape(pieces);
            } else if self.cursor.eat("$") {
                pieces.extend(self.after_dollar());
            } else {
                return;
            }
        }
    }

    /// Reads what follows a backtick.
    pub(super) fn read_escape(&mut self, pieces: &mut Vec<Piece>) {
        let character = match self.cursor.take_character() {
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('0' | 'a' | 'b' | 'e' | 'f' | 'v') => crate::UNKNOWN,
            other => other.unwrap_or('`'),
        };
        push_text(pieces, character.encode_utf8(&mut [0; 4]), true);
    }

    pub(super) fn after_dollar(&mut self) -> Vec<Piece> {
        self.cursor.count_token();
        if self.cursor.eat("(") {
            return value_of(self.list_until(")"));
        }
        match self.variable_name().as_str() {
            "" => vec![Piece::Quoted("$".to_owned())],
            "PSITEM" => vec![Piece::variable("_")],
            name => vec![Piece::variable(name)],
        }
    }

    /// The name after a `$`, without its scope: `$env:Path` and `$path` are both `PATH`.
    pub(super) fn variable_name(&mut self) -> String {
        let name = if self.cursor.eat("{") {
            let name = self.cursor.take_until(|c| c == '}');
            self.expect("}");
            name
        } else if self.cursor.rest.starts_with(['?', '^', '$']) {
            self.cursor.take(1)
        } else {
            let start = self.cursor.rest;
            self.cursor.take_until(|c| !is_name_character(c));
            let after_colon = self.cursor.rest.strip_prefix(':');
            if after_colon.is_some_and(|after| after.starts_with(is_name_character)) {
                self.cursor.take(1);
                self.cursor.take_until(|c| !is_name_character(c));
            }
            self.cursor.since(start)
        };
        let name = name.to_uppercase();
        match name.split_once(':') {
            Some((scope, name)) if listed("ENV GLOBAL SCRIPT LOCAL USING", scope) => {
                name.to_owned()
            }
            None if name == "HOME" => READ_ONLY_HOME.to_owned(),
            _ => name,
        }
    }
}
