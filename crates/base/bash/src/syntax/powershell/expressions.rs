//! Values, operators and assignments. Only `+` and `,` are worked out.

use tenter_text::listed;

use super::strings::{is_double_quote, is_name_character, is_single_quote};
use super::{Parser, ends_word, opaque, separator, value_of};
use crate::Flaw;
use crate::syntax::{ARGUMENT_SEPARATOR, Piece, READ_ONLY_HOME, Stage, Statement};

impl<'a> Parser<'a> {
    /// Whether what comes next is a value, and not a command's name such as `7z`.
    pub(super) fn is_at_expression(&self) -> bool {
        let rest = self.cursor.rest;
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.len() == rest.len() {
            return rest.starts_with(|c| {
                "$(@[{-+!,".contains(c) || is_single_quote(c) || is_double_quote(c)
            });
        }
        let unit: String = after_digits.chars().take_while(char::is_ascii_alphabetic).collect();
        unit.is_empty() || rest.starts_with("0x") || listed("kb mb gb tb", &unit.to_lowercase())
    }

    pub(super) fn expression(&mut self) -> Stage {
        let mut value = Vec::new();
        let mut is_worked_out = true;
        let mut redirections = Vec::new();
        while !self.is_at_end_of_command() && !self.cursor.rest.starts_with(']') {
            self.cursor.count_token();
            if let Some(redirection) = self.redirection() {
                redirections.push(redirection);
            } else if let Some(operand) = self.operand() {
                value.extend(operand);
            } else if self.eat("++") || self.eat("--") {
                is_worked_out = false;
            } else if self.eat("=") {
                return self.assignment(value, is_worked_out);
            } else {
                match self.operator() {
                    "," => value.push(separator()),
                    "+" if !self.cursor.rest.starts_with('=') => {}
                    _ => is_worked_out = false,
                }
                self.skip_line_breaks();
            }
        }
        let value = if is_worked_out { value } else { opaque(value) };
        Stage::redirected_call("echo", [value], redirections)
    }

    fn operator(&mut self) -> &'a str {
        let start = self.cursor.rest;
        let first = self.cursor.take_character();
        if first.is_some_and(char::is_alphabetic) {
            self.cursor.note(Flaw::Syntax);
        }
        if first.is_some_and(|first| first == '-' || first.is_alphabetic()) {
            self.cursor.take_until(|c| !c.is_alphabetic());
        }
        self.cursor.since(start)
    }

    /// Reads what follows the `=`. `is_replaced` is false for `+=` and the like.
    fn assignment(&mut self, mut target: Vec<Piece>, is_replaced: bool) -> Stage {
        self.skip_line_breaks();
        let value = self.value_of_statement();
        if let [Piece::Variable { name, .. }] = &mut target[..]
            && name != READ_ONLY_HOME
        {
            let value = if is_replaced { value } else { opaque(value) };
            return Stage::Assignment { name: std::mem::take(name), value };
        }
        target.extend(value);
        Stage::call("echo", [opaque(target)])
    }

    pub(super) fn value_of_statement(&mut self) -> Vec<Piece> {
        value_of(vec![self.nested(Self::statement)])
    }

    /// The value that comes next, with its members and indexes.
    pub(super) fn operand(&mut self) -> Option<Vec<Piece>> {
        let rest = self.cursor.rest;
        let mut type_name = "";
        let value = if self.cursor.eat("(") || self.cursor.eat("@(") {
            value_of(self.list_until(")"))
        } else if self.cursor.eat("{") {
            opaque(value_of(self.list_until("}")))
        } else if self.cursor.eat("@{") {
            self.nested(Self::hash_table)
        } else if self.cursor.eat("$") {
            self.after_dollar()
        } else if rest.starts_with('[') {
            self.skip_type_name();
            if !self.cursor.rest.starts_with("::") {
                return Some(Vec::new());
            }
            type_name = self.cursor.since(rest);
            Vec::new()
        } else if rest.starts_with(|c: char| c.is_ascii_digit()) {
            let number = self.cursor.take_until(|c| !c.is_ascii_alphanumeric());
            return Some(vec![Piece::Quoted(number.to_owned())]);
        } else {
            self.here_string().or_else(|| self.quoted_string()).or_else(|| self.splat())?
        };
        Some(self.members(value, type_name))
    }

    fn skip_type_name(&mut self) {
        let mut open = 0;
        let end = self.cursor.rest.bytes().position(|byte| {
            open += i32::from(byte == b'[') - i32::from(byte == b']');
            open == 0
        });
        match end {
            Some(end) => drop(self.cursor.take(end + 1)),
            None => self.cursor.stop(Flaw::Syntax),
        }
    }

    /// `@name`, which hands a variable's elements on as arguments.
    fn splat(&mut self) -> Option<Vec<Piece>> {
        let name = self.cursor.rest.strip_prefix('@')?;
        let after = name.trim_start_matches(is_name_character);
        if after.len() == name.len() || !after.chars().next().is_none_or(ends_word) {
            return None;
        }
        self.cursor.rest = name;
        Some(self.after_dollar())
    }

    /// Gives the table as the arguments that `@table` makes of it: `-key:value` for each entry.
    fn hash_table(&mut self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        while self.find_statement() {
            pieces.push(Piece::Quoted(format!("{ARGUMENT_SEPARATOR}-")));
            pieces.extend(self.operand().unwrap_or_else(|| {
                vec![Piece::Quoted(self.cursor.take_until(|c| c == '=' || ends_word(c)).to_owned())]
            }));
            if !self.eat("=") {
                break;
            }
            self.skip_line_breaks();
            pieces.push(Piece::Quoted(":".to_owned()));
            pieces.extend(self.value_of_statement());
        }
        self.expect("}");
        pieces
    }

    /// Reads what follows the `[` of an index.
    pub(super) fn index(&mut self) -> Vec<Piece> {
        let stage = self.nested(Self::expression);
        self.expect("]");
        value_of(vec![Statement::of(stage)])
    }
}
