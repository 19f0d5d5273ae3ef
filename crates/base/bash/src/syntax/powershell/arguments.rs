//! What follows a command's name, where text needs no quotes.

use super::strings::{is_double_quote, is_single_quote};
use super::{Parser, ends_word, is_line_break, separator};
use crate::syntax::{Item, Piece, Redirection, push_text};

impl Parser<'_> {
    pub(super) fn read_arguments(&mut self, items: &mut Vec<Item>) {
        while !self.is_at_end_of_command() {
            if self.cursor.eat("--% ") {
                self.read_verbatim_arguments(items);
                continue;
            }
            let item = match self.redirection() {
                Some(redirection) => Item::Redirection(redirection),
                None => Item::Word(self.argument_list()),
            };
            if !self.cursor.is_stopped {
                items.push(item);
            }
        }
    }

    fn read_verbatim_arguments(&mut self, items: &mut Vec<Item>) {
        for word in self.cursor.take_until(|c| is_line_break(c) || c == '|').split_whitespace() {
            self.cursor.count_token();
            if self.cursor.is_stopped {
                return;
            }
            items.push(Item::Word(vec![Piece::Quoted(word.replace('"', ""))]));
        }
    }

    pub(super) fn redirection(&mut self) -> Option<Redirection> {
        let rest = self.cursor.rest;
        let after_stream = rest.strip_prefix(|c| matches!(c, '1'..='6' | '*')).unwrap_or(rest);
        self.cursor.rest = after_stream.strip_prefix('>')?;
        let redirection = if self.cursor.eat("&") {
            Redirection::DuplicateOutput
        } else if self.cursor.eat(">") {
            Redirection::Append
        } else {
            Redirection::Write
        };
        self.skip_blanks_and_comments();
        Some(redirection(self.argument()))
    }

    /// An argument, or several with commas between them. A comma without a blank is kept, since a
    /// program that is no cmdlet receives `a,b` as it is.
    fn argument_list(&mut self) -> Vec<Piece> {
        let mut pieces = self.argument();
        while self.eat(",") {
            if !self.cursor.rest.starts_with(char::is_whitespace) {
                pieces.push(Piece::Quoted(",".to_owned()));
            }
            pieces.push(separator());
            self.skip_line_breaks();
            pieces.extend(self.argument());
        }
        pieces
    }

    /// Reads at least one character, unless the command ends here.
    pub(super) fn argument(&mut self) -> Vec<Piece> {
        self.cursor.count_token();
        if self.cursor.eat(",") {
            return Vec::new();
        }
        let mut pieces = Vec::new();
        let rest = self.cursor.rest;
        if rest.starts_with('$') && !rest.starts_with("$(") {
            self.cursor.take(1);
            pieces = self.after_dollar();
            if self.cursor.rest.starts_with(['.', '[']) {
                return self.members(pieces, "");
            }
        } else if !rest.starts_with(|c: char| c == '[' || c.is_ascii_digit())
            && let Some(operand) = self.operand()
        {
            return operand;
        }
        self.read_unquoted_word(&mut pieces);
        pieces
    }

    fn read_unquoted_word(&mut self, pieces: &mut Vec<Piece>) {
        let is_special = |c| matches!(c, '$' | '`') || is_single_quote(c) || is_double_quote(c);
        loop {
            push_text(pieces, self.cursor.take_until(|c| ends_word(c) || is_special(c)), true);
            if self.cursor.eat("`") {
                self.read_escape(pieces);
            } else if self.cursor.eat("$") {
                pieces.extend(self.after_dollar());
            } else if let Some(string) = self.quoted_string() {
                pieces.extend(string);
            } else {
                return;
            }
        }
    }
}
