//! Lists, pipelines and simple commands.

use std::rc::Rc;

use super::Parser;
use crate::Flaw;
use crate::syntax::{Item, List, Piece, Pipeline, Runs, Stage, Statement};

/// The symbols that no command starts with, and that so end a list.
const CLOSERS: [&str; 14] =
    [")", "}", ";;", ";&", ";;&", "do", "done", "elif", "else", "esac", "fi", "in", "then", "]]"];

impl Parser<'_> {
    /// The statements up to `end` or the end of the text, passing over stray closers.
    pub(super) fn script(&mut self, end: Option<&str>) -> List {
        let mut list = self.list();
        while self.symbol() != end && self.eat_any(&CLOSERS) {
            self.cursor.note(Flaw::Syntax);
            list.extend(self.list());
        }
        list
    }

    /// The statements up to the next closer.
    pub(super) fn list(&mut self) -> List {
        let mut list = Vec::new();
        self.skip_line_breaks();
        while !self.is_at_end_of_list() {
            let pipelines = self.pipelines();
            let is_background = self.eat_any(&["&", "&!", "&|"]);
            if !(is_background || self.eat_any(&[";", "\n"]) || self.is_at_end_of_list()) {
                self.cursor.note(Flaw::Syntax);
            }
            list.push(Statement { pipelines, is_background });
            self.skip_line_breaks();
        }
        list
    }

    fn is_at_end_of_list(&mut self) -> bool {
        self.symbol().is_some_and(|next| CLOSERS.contains(&next)) || self.cursor.rest.is_empty()
    }

    fn pipelines(&mut self) -> Vec<Pipeline> {
        let mut pipelines = vec![self.pipeline(Runs::First)];
        while let Some(runs) = Runs::read(|operator| self.eat(operator)) {
            self.skip_line_breaks();
            pipelines.push(self.pipeline(runs));
        }
        pipelines
    }

    fn pipeline(&mut self, runs: Runs) -> Pipeline {
        let mut is_negated = false;
        loop {
            if self.eat("!") {
                is_negated = true;
            } else if !self.eat_plain_time() {
                break;
            }
        }
        let mut stages = vec![self.stage()];
        while self.eat_any(&["|", "|&"]) {
            self.skip_line_breaks();
            stages.push(self.stage());
        }
        Pipeline { runs, is_negated, stages }
    }

    /// With flags, `time` is left to be read as a wrapper.
    fn eat_plain_time(&mut self) -> bool {
        let after = self.cursor.rest.strip_prefix("time");
        after.is_some_and(|after| !after.trim_start().starts_with('-')) && self.eat("time")
    }

    fn stage(&mut self) -> Stage {
        if let Some(compound) = self.compound_stage() {
            return compound;
        }
        if self.eat("function") {
            let name = self.required_word();
            self.eat_empty_parentheses();
            return self.function(name);
        }
        let mut items = Vec::new();
        if !self.is_at_end_of_list() {
            items.extend(self.item());
        }
        if items.is_empty() {
            self.cursor.note(Flaw::Syntax);
            return Stage::Simple(items);
        }
        if let [Item::Word(name)] = &mut items[..]
            && self.eat_empty_parentheses()
        {
            return self.function(std::mem::take(name));
        }
        while let Some(item) = self.item().or_else(|| self.leading_glob_group().map(Item::Word)) {
            items.push(item);
        }
        Stage::Simple(items)
    }

    fn item(&mut self) -> Option<Item> {
        self.redirection().map(Item::Redirection).or_else(|| self.word().map(Item::Word))
    }

    fn eat_empty_parentheses(&mut self) -> bool {
        self.skip_blanks_and_comment();
        let inside = self.cursor.rest.strip_prefix('(');
        inside.is_some_and(|inside| inside.trim_start_matches([' ', '\t']).starts_with(')'))
            && self.eat("(")
            && self.eat(")")
    }

    fn function(&mut self, name: Vec<Piece>) -> Stage {
        self.skip_line_breaks();
        let body = self.compound_stage().unwrap_or_else(|| {
            self.cursor.note(Flaw::Syntax);
            Stage::Simple(Vec::new())
        });
        Stage::Function { name, body: Rc::new(body) }
    }
}
