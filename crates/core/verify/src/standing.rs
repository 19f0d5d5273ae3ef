//! How one part of the check stands: which attempt speaks for it, and what that still needs.

use tenter_toolchains::{Ecosystem, Status};

use crate::check_files::{self, CheckFiles};
use crate::comparison::Comparison;
use crate::spelling::{self, Flaw};
use crate::{
    Attempt, Case, Concern, ConcernKind, Evidence, Missing, Outputs, Part, Run, declared_in, task,
};

/// After this many runs in a row during which code changed, no further one is asked for.
const MAX_DISTURBED: usize = 3;

pub(crate) enum Standing {
    Needs(Missing),
    Failed(usize),
    Passed(Evidence, Vec<Concern>),
}

struct Trial<'a> {
    case: &'a Case<'a>,
    outputs: &'a Outputs,
    part: &'a Part,
    /// The attempts at this part with their indices, oldest first.
    attempts: Vec<(usize, &'a Attempt)>,
}

pub(crate) fn of(case: &Case, outputs: &Outputs, index: usize) -> Standing {
    let part = &case.parts[index];
    let attempts = case.attempts.iter().enumerate();
    let attempts = attempts.filter(|(_, attempt)| spelling::is_about(attempt, part)).collect();
    let trial = Trial { case, outputs, part, attempts };
    match trial.deciding_attempt() {
        Ok((index, attempt)) if attempt.run.is_pass() => trial.examine(index, Vec::new()),
        Ok((index, _)) => trial.examine_failure(index),
        Err(Flaw::Disturbed(paths)) if trial.never_settles() => {
            let concerns = paths.iter().map(|path| Concern::new(ConcernKind::Unsettled).at(path));
            Standing::Passed(Evidence::default(), concerns.collect())
        }
        Err(flaw) => Standing::Needs(Missing::Attempt(flaw)),
    }
}

impl<'a> Trial<'a> {
    /// The latest attempt that shows how the files stand now, or else why the very latest does not.
    fn deciding_attempt(&self) -> Result<(usize, &'a Attempt), Flaw> {
        let mut latest_flaw = None;
        for &(index, attempt) in self.attempts.iter().rev() {
            match self.flaw(index, attempt) {
                None => return Ok((index, attempt)),
                // An older pass on these files would not undo this failure.
                Some(Flaw::FailedEarlier) => return Err(latest_flaw.unwrap_or(Flaw::FailedEarlier)),
                Some(flaw) => latest_flaw = latest_flaw.or(Some(flaw)),
            }
        }
        Err(latest_flaw.unwrap_or(Flaw::NotRun))
    }

    fn flaw(&self, index: usize, attempt: &Attempt) -> Option<Flaw> {
        let changes = |one, other| -> Vec<String> {
            self.outputs.changes(one, other).into_iter().map(String::from).collect()
        };
        let since = changes(&attempt.after, self.case.now);
        let during = changes(&attempt.before, &attempt.after);
        let is_new_failure = !attempt.run.is_pass() && index >= self.case.answered;
        if is_new_failure && since.is_empty() {
            None
        } else if !during.is_empty() {
            Some(Flaw::Disturbed(during))
        } else if !since.is_empty() {
            Some(Flaw::Stale(since))
        } else if attempt.run.is_pass() {
            spelling::flaw(self.case, attempt, self.part)
        } else {
            // What a failure needed may be outside the tree, such as a package to install.
            Some(Flaw::FailedEarlier)
        }
    }

    fn never_settles(&self) -> bool {
        let latest = self.attempts.iter().rev();
        let disturbed = latest.take_while(|(_, it)| !self.outputs.are_same(&it.before, &it.after));
        disturbed.count() >= MAX_DISTURBED
    }

    /// A run on the files of the start, with the attempt that it belongs to.
    fn at_start(&self) -> Option<(&'a Attempt, &'a Run)> {
        let runs = self.attempts.iter().filter_map(|&(_, attempt)| {
            let is_unchanged = self.outputs.work(&attempt.before).is_empty();
            let run = if is_unchanged { &attempt.run } else { attempt.old_code.as_ref()? };
            run.has_answered().then_some((attempt, run))
        });
        runs.max_by_key(|(_, run)| run.ran())
    }

    /// A failure stands, unless Claude insists on it and every failing test failed at the start.
    fn examine_failure(&self, index: usize) -> Standing {
        let run = &self.case.attempts[index].run;
        let failing = run.ids_that(Status::Failed);
        let was_put_to_claude = self.attempts.iter().any(|(earlier, attempt)| {
            *earlier < self.case.answered
                && !attempt.run.is_pass()
                && self.outputs.are_same(&attempt.after, self.case.now)
        });
        let are_named = !failing.is_empty() && failing.len() >= run.failed() as usize;
        let may_stand = was_put_to_claude || self.case.is_one_of_many;
        if !may_stand || !are_named || self.outputs.work(self.case.now).is_empty() {
            return Standing::Failed(index);
        }
        let Some((_, at_start)) = self.at_start() else {
            return match self.case.attempts[index].old_code {
                Some(_) => Standing::Failed(index),
                None => Standing::Needs(Missing::OldCode { attempt: index }),
            };
        };
        let failed_at_start = at_start.ids_that(Status::Failed);
        // Where failing tests are the task, leaving all of them failing is no end. One task of many
        // must at least add a test, unless another part of the check speaks for it.
        let is_task_untouched = failing == failed_at_start
            && if self.case.is_one_of_many {
                run.passed() <= at_start.passed() && self.case.parts.len() == 1
            } else {
                task::is_about_tests(self.case.task)
            };
        if is_task_untouched || !failing.is_subset(&failed_at_start) {
            return Standing::Failed(index);
        }
        let old_failures = run.tests_that(Status::Failed);
        self.examine(
            index,
            old_failures.map(|test| Concern::about(ConcernKind::OldFailure, test)).collect(),
        )
    }

    fn examine(&self, index: usize, mut concerns: Vec<Concern>) -> Standing {
        let attempt = &self.case.attempts[index];
        let files = CheckFiles::of(self.case, self.outputs, self.part, attempt);
        let starting_check = match &attempt.starting_check {
            _ if files.edits.is_empty() => None,
            Some(run) => Some(run),
            None => {
                return Standing::Needs(Missing::StartingCheck {
                    attempt: index,
                    edits: files.edits,
                });
            }
        };
        // With only the check's files changed, the starting check has run on the old code.
        let is_code_unchanged = !files.has_other_changes && !files.has_freed_edits;
        let at_start =
            self.at_start().or_else(|| is_code_unchanged.then_some((attempt, starting_check?)));
        let comparison = Comparison {
            case: self.case,
            part: self.part,
            files: &files,
            attempt,
            starting_check,
            at_start: at_start.map(|(_, run)| run),
            is_start_comparable: at_start
                .is_some_and(|(other, _)| other.spelling == attempt.spelling),
        };
        let first_failure = self
            .attempts
            .iter()
            .map(|(_, it)| &it.run)
            .find(|run| !run.is_pass() && run.has_answered());
        let evidence = comparison.evidence(first_failure);

        let starting_check_fails =
            starting_check.is_some_and(|run| run.has_answered() && !run.is_pass());
        let may_lack_a_test = evidence.changes_code
            && evidence.tests_run > 0
            && files.edits.is_empty()
            && !files.has_freed_edits
            && first_failure.is_none()
            && self.case.needs_change
            && !task::is_about_a_fault(self.case.task);
        let wants_start = at_start.is_none() && (starting_check_fails || may_lack_a_test);
        let wants_inventory = !comparison.is_start_comparable
            && files.has_other_changes
            && attempt.run.ran() > 0
            && (files.may_hide_tests || self.has_unexplained_skips(&attempt.run));
        if (wants_start || wants_inventory) && attempt.old_code.is_none() {
            return Standing::Needs(Missing::OldCode { attempt: index });
        }

        if wants_inventory
            && let Some(Run { exit_code: None, error: Some(cause), .. }) = &attempt.old_code
        {
            concerns.push(
                Concern::new(ConcernKind::Unchecked).because(&format!("the old code: {cause}")),
            );
        }
        concerns.extend(comparison.concerns());
        if attempt.run.reports.is_empty() && concerns.is_empty() {
            concerns.extend(check_files::tests_taken_away(self.case));
            concerns.extend(check_files::early_exits(self.case, self.part));
        }
        concerns.extend(self.flaky(attempt));
        concerns.extend(files.unreadable);
        Standing::Passed(evidence, concerns)
    }

    /// Whether a test was skipped that has no plain mark for it. Rust's cannot skip as they run.
    fn has_unexplained_skips(&self, run: &Run) -> bool {
        let reports = run.reports.iter().filter(|report| report.ecosystem != Some(Ecosystem::Rust));
        let mut skipped: Vec<_> = reports
            .flat_map(|it| &it.tests)
            .filter(|test| test.status == Status::Skipped)
            .collect();
        skipped.sort_by_key(|test| &test.file);
        skipped.chunk_by(|a, b| a.file == b.file).any(|tests| {
            let Some(file) = &tests[0].file else { return false };
            let declared =
                declared_in(file, self.case.versions.current(file).ok().flatten().as_deref());
            tests
                .iter()
                .any(|test| !declared.iter().any(|it| it.name == test.name && it.has_skip_mark))
        })
    }

    /// The tests that the same command has both failed and passed on these files.
    fn flaky(&self, passing: &Attempt) -> Vec<Concern> {
        let mut concerns = Vec::new();
        for (_, other) in &self.attempts {
            let is_same = other.spelling == passing.spelling
                && other.variables == passing.variables
                && self.outputs.are_same(&other.before, self.case.now)
                && self.outputs.are_same(&other.after, self.case.now);
            if !is_same || other.run.is_pass() || !other.run.has_answered() {
                continue;
            }
            let passed = passing.run.ids_that(Status::Passed);
            if passing.run.ran() > 0 && passing.run.names_every_test() {
                let turned = other
                    .run
                    .tests_that(Status::Failed)
                    .filter(|test| passed.contains(test.id.as_str()));
                concerns.extend(turned.map(|test| Concern::about(ConcernKind::Flaky, test)));
            } else if passing.run.is_pass() && other.run.ran() == passing.run.ran() {
                concerns.push(Concern::new(ConcernKind::Flaky));
            }
        }
        concerns
    }
}
