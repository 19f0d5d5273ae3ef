//! Lists, pipelines, loops and branches, and what the line's success says about their parts.

use std::rc::Rc;

use super::exits::{Exit, leaves};
use super::{Place, Walker};
use crate::syntax::{Branch, Compound, List, Piece, Pipeline, Redirection, Runs, Stage, Statement};
use crate::{Command, Status, Word};

impl Walker<'_> {
    pub(super) fn list(&mut self, list: &List, place: Place) {
        let outer_failure = self.scope.failure.take();
        self.deeper(|walker| {
            for (position, statement) in list.iter().enumerate() {
                walker.go_on_after_failure();
                walker.statement(statement, &list[position + 1..], place);
            }
        });
        self.scope.failure = outer_failure.or(self.scope.failure.take());
    }

    fn statement(&mut self, statement: &Statement, following: &[Statement], place: Place) {
        let pipelines = &statement.pipelines;
        if statement.is_background {
            return self.in_subshell(|it| it.pipelines(pipelines, place.with(Status::Background)));
        }
        let failure_ends_shell = self.scope.exits_on_error
            && !place.is_tested
            && matches!(&pipelines[..], [only] if is_simple(only));
        let gives_exit_code = match following {
            [] => true,
            [last] if !last.is_background => {
                last.pipelines.first().and_then(|first| self.exit(first)) == Some(Exit::Previous)
            }
            _ => false,
        };
        let is_decisive = gives_exit_code || failure_ends_shell;
        self.pipelines(pipelines, if is_decisive { place } else { place.with(Status::Ignored) });
        if failure_ends_shell {
            self.scope.failure = None;
        }
    }

    /// `a && b || c`: only what follows the pipeline after the last `||` must have succeeded.
    /// An `|| exit 1` does not count.
    fn pipelines(&mut self, pipelines: &[Pipeline], place: Place) {
        let last_fallback = pipelines
            .iter()
            .rposition(|it| it.runs == Runs::AfterFailure && self.exit(it).is_none());
        for (position, pipeline) in pipelines.iter().enumerate() {
            let is_decisive =
                !pipeline.is_negated && last_fallback.is_none_or(|fallback| position > fallback);
            let place = Place {
                is_conditional: place.is_conditional || position > 0,
                is_tested: place.is_tested || position + 1 < pipelines.len(),
                ..place.with(if is_decisive { Status::Succeeded } else { Status::Ignored })
            };
            let is_fallback = pipeline.runs == Runs::AfterFailure;
            let gives_up = is_fallback && leaves(pipeline);
            if is_fallback && !gives_up {
                self.go_on_after_failure();
            }
            self.pipeline(&pipeline.stages, place);
            if gives_up {
                self.scope.failure = None;
            }
        }
    }

    fn pipeline(&mut self, stages: &[Stage], place: Place) {
        if let [only] = stages {
            return self.stage(only, place);
        }
        self.note_possible_failure();
        let mut piped = None;
        for (position, stage) in stages.iter().enumerate() {
            let is_decisive = self.scope.pipes_fail || position + 1 == stages.len();
            let status = if is_decisive { Status::Succeeded } else { Status::Piped };
            let first = self.script.commands.len();
            let place =
                Place { input: piped.as_ref().unwrap_or(place.input), ..place.with(status) };
            self.in_subshell(|walker| walker.stage(stage, place));
            piped = Some(self.output_since(first, place));
        }
    }

    pub(super) fn stage(&mut self, stage: &Stage, place: Place) {
        match stage {
            Stage::Simple(items) => self.simple_command(items, place),
            Stage::Compound(compound, redirections) => {
                self.redirected(compound, redirections, place);
            }
            Stage::Assignment { name, value } => {
                let value = self.expand_whole(value, place);
                self.assign_as_command(name, value, place);
            }
            Stage::Function { name, body } => self.define_function(name, body, place),
        }
    }

    fn redirected(&mut self, compound: &Compound, redirections: &[Redirection], place: Place) {
        if redirections.is_empty() {
            return self.compound(compound, place);
        }
        let redirects = redirections.iter().filter_map(|it| self.redirect(it, place)).collect();
        let opener = Command { redirects, ..self.blank_command(place) };
        let input = opener.redirected_input();
        self.record(opener);
        self.compound(compound, Place { input: input.as_ref().unwrap_or(place.input), ..place });
    }

    fn compound(&mut self, compound: &Compound, place: Place) {
        match compound {
            Compound::Group(list) => self.list(list, place),
            Compound::Subshell(list) => {
                self.note_possible_failure();
                self.in_subshell(|walker| walker.list(list, place));
            }
            Compound::For { variable, values, body } => {
                self.script.is_dynamic = true;
                self.for_loop(variable, values, body, place.in_branch());
            }
            Compound::Branches(branches) => {
                self.script.is_dynamic = true;
                for branch in branches {
                    self.branch(branch, place.in_branch());
                }
            }
        }
    }

    fn for_loop(&mut self, variable: &str, words: &[Vec<Piece>], body: &List, place: Place) {
        let mut values: Vec<_> = words.iter().flat_map(|word| self.expand(word, place)).collect();
        if values.is_empty() {
            values.push(Word::unknown());
        }
        for value in values {
            self.assign_as_command(variable, value, place);
            self.list(body, place);
        }
    }

    fn assign_as_command(&mut self, variable: &str, value: Word, place: Place) {
        let assignments = vec![(variable.to_owned(), value)];
        self.invoke(Command { assignments, ..self.blank_command(place) }, place);
    }

    fn branch(&mut self, branch: &Branch, place: Place) {
        for pattern in &branch.patterns {
            self.expand_whole(pattern, place);
        }
        let outer_failure = self.scope.failure.take();
        self.list(&branch.condition, Place { is_tested: true, ..place });
        let failure = self.scope.failure.take();
        let runs_on_failure = last_pipeline(&branch.condition).is_some_and(|it| it.is_negated);
        if !runs_on_failure {
            self.list(&branch.body, place);
            self.return_to(failure);
        } else if last_pipeline(&branch.body).is_some_and(leaves) {
            self.list(&branch.body, place);
        } else {
            self.return_to(failure);
            self.list(&branch.body, place);
        }
        self.scope.failure = outer_failure.or(self.scope.failure.take());
    }

    /// The body is listed here too, for no known folder, since a trap or a child may call it.
    fn define_function(&mut self, name: &[Piece], body: &Rc<Stage>, place: Place) {
        let name = self.expand_whole(name, place).text;
        self.script.is_dynamic = true;
        if !self.spend(64 * self.scope.functions.len()) {
            return;
        }
        Rc::make_mut(&mut self.scope.functions).insert(name.as_str().into(), Rc::clone(body));
        self.in_subshell(|walker| {
            walker.scope.folder = None;
            walker.call_function(&name, Rc::default(), place.in_branch());
        });
    }
}

fn is_simple(pipeline: &Pipeline) -> bool {
    pipeline.stages.iter().all(|stage| matches!(stage, Stage::Simple(_)))
}

pub(super) fn last_pipeline(list: &List) -> Option<&Pipeline> {
    list.last()?.pipelines.last()
}
