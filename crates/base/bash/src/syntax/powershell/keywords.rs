//! Statements that start with a keyword.

use std::rc::Rc;

use tenter_text::listed;

use super::{Parser, ends_word, value_of};
use crate::Flaw;
use crate::syntax::{Branch, Compound, List, Piece, Stage};

/// Each starts a clause of conditions, options and a block, any of which may be missing.
const CLAUSES: &str =
    "if while until do for try trap param dynamicparam begin process end clean switch";
/// These add a clause to the statement before them.
const FURTHER_CLAUSES: &str = "elseif else catch finally";

impl Parser<'_> {
    pub(super) fn keyword_statement(&mut self) -> Option<Stage> {
        self.skip_blanks_and_comments();
        let start = self.cursor.rest;
        let keyword = self.cursor.take_until(ends_word).to_ascii_lowercase();
        let next = self.cursor.rest.trim_start().chars().next();
        Some(match (keyword.as_str(), next) {
            (label, _) if label.starts_with(':') => Stage::Simple(Vec::new()),
            ("foreach", Some('(')) => self.for_each_loop(),
            ("function" | "filter", _) => self.function(),
            ("exit" | "throw", _) => self.leave("exit"),
            ("return", _) => self.leave("return"),
            (_, Some('(' | '{' | '[' | '-' | '#')) if listed(CLAUSES, &keyword) => {
                let mut branches = vec![self.clause(&keyword)];
                while self.eat_further_keyword() {
                    branches.push(self.clause(""));
                }
                Stage::Compound(Compound::Branches(branches), Vec::new())
            }
            _ => {
                self.cursor.rest = start;
                return None;
            }
        })
    }

    fn eat_further_keyword(&mut self) -> bool {
        let start = self.cursor.rest;
        self.skip_line_breaks();
        let keyword = self.cursor.take_until(|c| c == '[' || ends_word(c));
        let is_next = listed(FURTHER_CLAUSES, &keyword.to_ascii_lowercase());
        if !is_next {
            self.cursor.rest = start;
        }
        self.cursor.count_token();
        is_next
    }

    fn clause(&mut self, keyword: &str) -> Branch {
        let mut branch = Branch::default();
        self.skip_line_breaks();
        while self.cursor.rest.starts_with(['[', '-', ',']) {
            self.cursor.take_character();
            self.cursor.take_until(ends_word);
            self.skip_line_breaks();
        }
        if self.eat("(") {
            branch.condition = self.list_until(")");
            self.skip_line_breaks();
        }
        if !self.eat("{") {
            return branch;
        }
        if keyword == "switch" {
            branch.patterns = self.nested(Self::switch_cases);
        } else {
            branch.body = self.list_until("}");
        }
        branch
    }

    /// The patterns and their blocks.
    fn switch_cases(&mut self) -> Vec<Vec<Piece>> {
        let mut words = Vec::new();
        while self.find_statement() && !self.is_at_end_of_command() {
            words.push(self.argument());
        }
        self.expect("}");
        words
    }

    fn for_each_loop(&mut self) -> Stage {
        self.skip_line_breaks();
        self.expect("(");
        self.skip_line_breaks();
        self.expect("$");
        let variable = self.variable_name();
        self.skip_line_breaks();
        if !self.cursor.take_until(|c| !c.is_alphabetic()).eq_ignore_ascii_case("in") {
            self.cursor.note(Flaw::Syntax);
        }
        let values = vec![value_of(self.list_until(")"))];
        Stage::Compound(Compound::For { variable, values, body: self.block() }, Vec::new())
    }

    fn function(&mut self) -> Stage {
        self.skip_line_breaks();
        let name = vec![Piece::Quoted(self.cursor.take_until(ends_word).to_lowercase())];
        let mut body = if self.eat("(") { self.list_until(")") } else { Vec::new() };
        body.extend(self.block());
        Stage::Function { name, body: Rc::new(Stage::Compound(Compound::Group(body), Vec::new())) }
    }

    fn block(&mut self) -> List {
        self.skip_line_breaks();
        self.expect("{");
        self.list_until("}")
    }

    fn leave(&mut self, builtin: &str) -> Stage {
        let value = (!self.is_at_end_of_command()).then(|| self.value_of_statement());
        Stage::call(builtin, value)
    }
}
