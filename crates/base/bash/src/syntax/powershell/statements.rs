//! Lists, pipelines and commands.

use tenter_text::listed;

use super::{Parser, ends_word};
use crate::Flaw;
use crate::syntax::{Compound, Item, List, Piece, Pipeline, Runs, Stage, Statement};

const MOST_OPERATORS: usize = 16;

impl Parser<'_> {
    /// The statements up to the end of the text, passing over stray closers.
    pub(super) fn script(&mut self) -> List {
        let mut list = self.list();
        while self.eat(")") || self.eat("}") {
            self.cursor.note(Flaw::Syntax);
            list.extend(self.list());
        }
        list
    }

    /// The statements after an opening bracket.
    pub(super) fn list_until(&mut self, closer: &str) -> List {
        let list = self.nested(Self::list);
        self.expect(closer);
        list
    }

    fn list(&mut self) -> List {
        let mut list = Vec::new();
        while self.find_statement() {
            list.push(self.statement());
        }
        list
    }

    /// Moves to the next statement, unless the list ends first.
    pub(super) fn find_statement(&mut self) -> bool {
        self.skip_line_breaks();
        while self.eat(";") {
            self.skip_line_breaks();
        }
        !self.cursor.rest.is_empty() && !self.cursor.rest.starts_with([')', '}'])
    }

    pub(super) fn statement(&mut self) -> Statement {
        self.cursor.count_token();
        if let Some(stage) = self.keyword_statement() {
            return Statement::of(stage);
        }
        let mut pipelines = vec![self.pipeline(Runs::First)];
        while let Some(runs) = Runs::read(|operator| self.eat(operator)) {
            self.skip_line_breaks();
            pipelines.push(self.pipeline(runs));
        }
        Statement { pipelines, is_background: self.eat("&") }
    }

    fn pipeline(&mut self, runs: Runs) -> Pipeline {
        let mut stages = vec![self.stage()];
        while self.eat_pipe() {
            self.skip_line_breaks();
            stages.push(self.stage());
        }
        Pipeline { runs, is_negated: false, stages }
    }

    /// A `|` may also start the next line.
    fn eat_pipe(&mut self) -> bool {
        self.skip_blanks_and_comments();
        let next = self.cursor.rest.trim_start();
        if !next.starts_with('|') || next.starts_with("||") {
            return false;
        }
        self.cursor.rest = next;
        self.eat("|")
    }

    fn stage(&mut self) -> Stage {
        if self.eat_call_operator() {
            if self.eat("{") {
                let group = Compound::Group(self.list_until("}"));
                return Stage::Compound(group, Vec::new());
            }
        } else if self.is_at_expression() {
            return self.expression();
        }
        if self.is_at_end_of_command() {
            self.cursor.note(Flaw::Syntax);
            return Stage::Simple(Vec::new());
        }
        let name = self.argument();
        if self.cursor.is_stopped {
            return Stage::Simple(Vec::new());
        }
        if is_one_of("% foreach foreach-object", &name) && self.eat_block_of_for_each() {
            let values = vec![vec![Piece::variable("INPUT")]];
            let body = self.list_until("}");
            return Stage::Compound(
                Compound::For { variable: "_".to_owned(), values, body },
                Vec::new(),
            );
        }
        let is_filter = is_one_of("? where where-object", &name);
        let start = self.cursor.rest;
        let mut items = vec![Item::Word(name)];
        self.read_arguments(&mut items);
        if is_filter {
            items.extend(operators_as_arguments(self.cursor.since(start)));
        }
        Stage::Simple(items)
    }

    /// Moves past the `&` or `.` of `& 'program'`.
    fn eat_call_operator(&mut self) -> bool {
        self.skip_blanks_and_comments();
        let rest = self.cursor.rest;
        let after_dot = rest.strip_prefix('.');
        if after_dot.is_some_and(|after| after.starts_with([' ', '\t', '$', '"', '\'', '(', '{'])) {
            return self.eat(".");
        }
        !rest.starts_with("&&") && self.eat("&")
    }

    fn eat_block_of_for_each(&mut self) -> bool {
        self.skip_blanks_and_comments();
        let rest = self.cursor.rest;
        let (parameter, after) = rest.split_at(rest.find(ends_word).unwrap_or(0));
        let names_block =
            ["-process", "-parallel"].iter().any(|it| it.eq_ignore_ascii_case(parameter));
        if names_block && after.trim_start_matches(' ').starts_with('{') {
            self.cursor.rest = after;
        }
        self.eat("{")
    }
}

fn is_one_of(names: &str, word: &[Piece]) -> bool {
    matches!(word, [Piece::Quoted(name)] if listed(names, &name.to_lowercase()))
}

/// Makes `where { $_.Name -ne 'a' }` look like its other spelling, `where Name -ne a`.
fn operators_as_arguments(source: &str) -> impl Iterator<Item = Item> {
    let operators = source.split(ends_word).filter(|word| word.starts_with('-'));
    operators.take(MOST_OPERATORS).map(|it| Item::Word(vec![Piece::Quoted(it.to_owned())]))
}
