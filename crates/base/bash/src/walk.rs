//! Follows a tree as Bash would, taking every branch, and lists the commands on the way.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use brush_parser::ast;

use crate::exits::Exit;
use crate::syntax::{self, Words};
use crate::{Command, Flaw, Script, Start, Status, Word};

/// Bytes that one line may cost: its text, what that expands to, and the commands listed.
pub(crate) const BUDGET: usize = 2 << 20;
const MAX_DEPTH: usize = 48;

/// Where in the line a command stands.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub words: &'a Rc<Words>,
    /// What arrives on standard input.
    pub input: &'a Word,
    pub status: Status,
    pub is_conditional: bool,
    /// Whether `set -e` has no effect here, as on the left of `&&`.
    pub is_tested: bool,
}

impl Place<'_> {
    pub fn with(self, status: Status) -> Self {
        Self { status: self.status.and(status), ..self }
    }

    pub fn in_branch(self) -> Self {
        Self { is_conditional: true, ..self.with(Status::Ignored) }
    }
}

/// What a subshell inherits and cannot change for its parent.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub folder: Option<Rc<PathBuf>>,
    pub variables: Rc<BTreeMap<Rc<str>, Rc<Word>>>,
    pub functions: Rc<BTreeMap<Rc<str>, Rc<Function>>>,
    pub parameters: Rc<[Word]>,
    pub exits_on_error: bool,
    pub pipes_fail: bool,
}

pub(crate) struct Function {
    pub body: ast::FunctionBody,
    pub words: Rc<Words>,
}

pub(crate) struct Walker<'a> {
    pub start: Start<'a>,
    pub script: Script,
    pub scope: Scope,
    pub running_functions: Vec<String>,
    flaw: Option<Flaw>,
    spent: usize,
    depth: usize,
}

impl<'a> Walker<'a> {
    pub fn walk(line: &str, start: Start<'a>) -> (Script, Option<Flaw>) {
        let folder = Some(Rc::new(crate::normalise(start.folder)));
        let mut walker = Self {
            start,
            script: Script::default(),
            scope: Scope { folder, ..Scope::default() },
            running_functions: Vec::new(),
            flaw: None,
            spent: 0,
            depth: 0,
        };
        let place = Place {
            words: &Rc::default(),
            input: &Word::unknown(),
            status: Status::Succeeded,
            is_conditional: false,
            is_tested: false,
        };
        walker.text(line, place);
        (walker.script, walker.flaw)
    }

    /// Charges `bytes` to the budget, and says whether there is any left.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > BUDGET {
            self.flaw = Some(Flaw::TooLong);
        }
        self.spent <= BUDGET
    }

    pub fn deeper(&mut self, walk: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            self.flaw = self.flaw.max(Some(Flaw::TooDeep));
        } else if self.spend(16) {
            self.depth += 1;
            walk(self);
            self.depth -= 1;
        }
    }

    pub fn in_subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let scope = self.scope.clone();
        walk(self);
        self.scope = scope;
    }

    pub fn text(&mut self, text: &str, place: Place) {
        if self.spend(text.len()) {
            let (list, words) = syntax::parse(text);
            self.flaw = self.flaw.max(words.flaw);
            self.spend(words.cost());
            self.list(&list, Place { words: &Rc::new(words), ..place });
        }
    }

    /// Walks `list` in a subshell, and gives what it would print.
    pub fn output_of(&mut self, list: &ast::CompoundList, place: Place) -> Word {
        let first = self.script.commands.len();
        self.in_subshell(|walker| walker.list(list, place));
        self.output_since(first, place.input)
    }

    fn list(&mut self, list: &ast::CompoundList, place: Place) {
        self.deeper(|walker| {
            for (position, ast::CompoundListItem(chain, separator)) in list.0.iter().enumerate() {
                let failure_ends_shell =
                    walker.scope.exits_on_error && !place.is_tested && chain.additional.is_empty();
                let gives_exit_code = match &list.0[position + 1..] {
                    [] => true,
                    [ast::CompoundListItem(last, ast::SeparatorOperator::Sequence)] => {
                        walker.exit(&last.first, place) == Some(Exit::Previous)
                    }
                    _ => false,
                };
                if matches!(separator, ast::SeparatorOperator::Async) {
                    walker.in_subshell(|it| it.chain(chain, place.with(Status::Background)));
                } else if gives_exit_code || (failure_ends_shell && is_simple(&chain.first)) {
                    walker.chain(chain, place);
                } else {
                    walker.chain(chain, place.with(Status::Ignored));
                }
            }
        });
    }

    /// `a && b || c`: only what follows the pipeline after the last `||` must have succeeded.
    /// An `|| exit 1` does not count.
    fn chain(&mut self, chain: &ast::AndOrList, place: Place) {
        let last_or = chain.additional.iter().rposition(
            |next| matches!(next, ast::AndOr::Or(fallback) if self.exit(fallback, place).is_none()),
        );
        for (position, (_, pipeline)) in chain.iter().enumerate() {
            let is_decisive = !pipeline.bang && last_or.is_none_or(|or| position > or + 1);
            let place = Place {
                is_conditional: place.is_conditional || position > 0,
                is_tested: place.is_tested || position < chain.additional.len(),
                ..place.with(if is_decisive { Status::Succeeded } else { Status::Ignored })
            };
            self.pipeline(&pipeline.seq, place);
        }
    }

    fn pipeline(&mut self, stages: &[ast::Command], place: Place) {
        if let [only] = stages {
            return self.command(only, place);
        }
        let mut piped = None;
        for (position, stage) in stages.iter().enumerate() {
            let is_decisive = self.scope.pipes_fail || position + 1 == stages.len();
            let status = if is_decisive { Status::Succeeded } else { Status::Piped };
            let first = self.script.commands.len();
            let input = piped.as_ref().unwrap_or(place.input);
            self.in_subshell(|it| it.command(stage, Place { input, ..place.with(status) }));
            piped = Some(self.output_since(first, input));
        }
    }

    fn command(&mut self, command: &ast::Command, place: Place) {
        match command {
            ast::Command::Simple(simple) => self.simple_command(simple, place),
            ast::Command::Compound(compound, redirects) => {
                self.redirected(compound, redirects.as_ref(), place);
            }
            ast::Command::Function(definition) => self.define(definition, place),
            ast::Command::ExtendedTest(..) => self.flaw = self.flaw.max(Some(Flaw::Syntax)),
        }
    }

    pub fn redirected(
        &mut self,
        compound: &ast::CompoundCommand,
        redirects: Option<&ast::RedirectList>,
        place: Place,
    ) {
        let Some(redirects) = redirects else { return self.compound(compound, place) };
        let redirects = redirects.0.iter().filter_map(|it| self.redirect(it, place)).collect();
        let opener = Command { redirects, ..self.blank_command(place) };
        let input = opener.redirected_input();
        self.record(opener);
        self.compound(compound, Place { input: input.as_ref().unwrap_or(place.input), ..place });
    }

    fn compound(&mut self, compound: &ast::CompoundCommand, place: Place) {
        use ast::CompoundCommand as Compound;
        let branch = place.in_branch();
        match compound {
            Compound::BraceGroup(group) => return self.list(&group.list, place),
            Compound::Subshell(group) => return self.in_subshell(|it| it.list(&group.list, place)),
            Compound::ForClause(clause) => self.for_loop(clause, branch),
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.list(&clause.0, branch);
                self.list(&clause.1.list, branch);
            }
            Compound::IfClause(clause) => {
                let others = clause.elses.iter().flatten();
                let others = others.flat_map(|other| other.condition.iter().chain([&other.body]));
                for list in [&clause.condition, &clause.then].into_iter().chain(others) {
                    self.list(list, branch);
                }
            }
            Compound::CaseClause(clause) => {
                let patterns = clause.cases.iter().flat_map(|case| &case.patterns);
                for word in patterns.chain([&clause.value]) {
                    self.expand_whole(place.words.pieces(word), branch);
                }
                for list in clause.cases.iter().flat_map(|case| &case.cmd) {
                    self.list(list, branch);
                }
            }
            // The lexer hands these on as plain commands.
            Compound::Arithmetic(_) | Compound::ArithmeticForClause(_) | Compound::Coprocess(_) => {
                self.flaw = self.flaw.max(Some(Flaw::Syntax));
            }
        }
        self.script.is_dynamic = true;
    }

    fn for_loop(&mut self, clause: &ast::ForClauseCommand, place: Place) {
        let words = clause.values.iter().flatten();
        let mut values: Vec<_> =
            words.flat_map(|word| self.expand(place.words.pieces(word), place)).collect();
        if values.is_empty() {
            values.push(Word::unknown());
        }
        for value in values {
            let assignments = vec![(clause.variable_name.clone(), value)];
            self.invoke(Command { assignments, ..self.blank_command(place) }, place);
            self.list(&clause.body.list, place);
        }
    }

    /// The body is listed here too, for no known folder, since a trap or a child may call it.
    fn define(&mut self, definition: &ast::FunctionDefinition, place: Place) {
        let name = self.expand_whole(place.words.pieces(&definition.fname), place).text;
        self.script.is_dynamic = true;
        if !self.spend(64 * self.scope.functions.len()) {
            return;
        }
        let function = Function { body: definition.body.clone(), words: Rc::clone(place.words) };
        Rc::make_mut(&mut self.scope.functions).insert(name.as_str().into(), Rc::new(function));
        self.in_subshell(|walker| {
            walker.scope.folder = None;
            walker.call(&name, Rc::default(), place.in_branch());
        });
    }
}

fn is_simple(pipeline: &ast::Pipeline) -> bool {
    pipeline.seq.iter().all(|stage| matches!(stage, ast::Command::Simple(_)))
}
