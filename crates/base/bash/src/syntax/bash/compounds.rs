//! Groups, loops, branches and tests.

use std::iter;

use super::Parser;
use crate::Flaw;
use crate::syntax::{Branch, Compound, List, Piece, Redirection, Stage};

impl Parser<'_> {
    /// The compound command that comes next, with its redirections.
    pub(super) fn compound_stage(&mut self) -> Option<Stage> {
        let opener = self.symbol()?;
        if let Some(expression) = self.arithmetic() {
            return Some(Stage::redirected_call("let", [vec![expression]], self.redirections()));
        }
        let read: fn(&mut Self) -> Compound = match opener {
            "(" => |parser| Compound::Subshell(parser.body(")")),
            "{" => |parser| Compound::Group(parser.body("}")),
            "if" => Self::if_branches,
            "while" | "until" => Self::while_loop,
            "for" | "select" => Self::for_loop,
            "case" => Self::case_branches,
            "[[" => return Some(self.test()),
            _ => return None,
        };
        self.eat(opener);
        let compound = self.nested(read);
        Some(Stage::Compound(compound, self.redirections()))
    }

    fn redirections(&mut self) -> Vec<Redirection> {
        iter::from_fn(|| self.redirection()).collect()
    }

    fn required_list(&mut self) -> List {
        let list = self.list();
        if list.is_empty() {
            self.cursor.note(Flaw::Syntax);
        }
        list
    }

    fn body(&mut self, closer: &str) -> List {
        let list = self.required_list();
        self.expect(closer);
        list
    }

    fn if_branches(&mut self) -> Compound {
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat("elif") {
            let condition = self.body("then");
            branches.push(Branch { condition, body: self.required_list(), ..Branch::default() });
        }
        if self.eat("else") {
            branches.push(Branch { body: self.required_list(), ..Branch::default() });
        }
        self.expect("fi");
        Compound::Branches(branches)
    }

    fn while_loop(&mut self) -> Compound {
        let condition = self.body("do");
        Compound::Branches(vec![Branch { condition, body: self.body("done"), ..Branch::default() }])
    }

    fn for_loop(&mut self) -> Compound {
        self.skip_blanks_and_comment();
        let mut variable = "_".to_owned();
        let mut values = Vec::new();
        if let Some(expression) = self.arithmetic() {
            values.push(vec![expression]);
        } else {
            match &mut self.required_word()[..] {
                [Piece::Bare(name)] => variable = std::mem::take(name),
                _ => self.cursor.note(Flaw::Syntax),
            }
            self.skip_line_breaks();
            if self.eat("in") {
                values.extend(iter::from_fn(|| self.word()));
            }
        }
        self.eat(";");
        self.skip_line_breaks();
        let body = if self.eat("{") {
            self.body("}")
        } else {
            self.expect("do");
            self.body("done")
        };
        Compound::For { variable, values, body }
    }

    fn case_branches(&mut self) -> Compound {
        let mut branches =
            vec![Branch { patterns: vec![self.required_word()], ..Branch::default() }];
        self.skip_line_breaks();
        self.expect("in");
        self.skip_line_breaks();
        while self.symbol() != Some("esac") {
            self.eat("(");
            let mut patterns = vec![self.required_word()];
            while self.eat("|") {
                patterns.push(self.required_word());
            }
            self.expect(")");
            branches.push(Branch { patterns, body: self.list(), ..Branch::default() });
            if !self.eat_any(&[";;", ";&", ";;&"]) {
                break;
            }
            self.skip_line_breaks();
        }
        self.expect("esac");
        Compound::Branches(branches)
    }

    /// Gives `[[ … ]]` as a simple command, without its operators.
    fn test(&mut self) -> Stage {
        self.eat("[[");
        let mut words = Vec::new();
        while !self.eat("]]") {
            self.cursor.count_token();
            if let Some(word) = self.word() {
                words.push(word);
            } else if !self.eat("\n") && self.cursor.take_character().is_none() {
                self.cursor.note(Flaw::Syntax);
                break;
            }
        }
        words.push(vec![Piece::Quoted("]]".to_owned())]);
        Stage::redirected_call("[[", words, self.redirections())
    }
}
