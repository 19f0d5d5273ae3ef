//! Compares the tests of three runs: the check now, the starting check on the new code, and the
//! check at the start.

use std::collections::{BTreeMap, BTreeSet};

use tenter_text::count;
use tenter_toolchains::{Role, Status, Test, role};

use crate::check_files::{CheckFiles, is_freed};
use crate::{Attempt, Case, Concern, ConcernKind, Evidence, Part, Run, declared_in};

pub(crate) struct Comparison<'a> {
    pub case: &'a Case<'a>,
    pub part: &'a Part,
    pub files: &'a CheckFiles,
    pub attempt: &'a Attempt,
    /// There is none if the check's files are unchanged.
    pub starting_check: Option<&'a Run>,
    pub at_start: Option<&'a Run>,
    /// Whether that was a run of the same command.
    pub is_start_comparable: bool,
}

impl Comparison<'_> {
    /// What the attempt shows. Without a run at the start, `first_failure` says what was red.
    pub fn evidence(&self, first_failure: Option<&Run>) -> Evidence {
        let run = &self.attempt.run;
        let earlier = self.at_start.or(first_failure);
        let added =
            self.starting_check.map_or(0, |starting| run.ran().saturating_sub(starting.ran()));
        Evidence {
            commands: vec![self.attempt.command.clone()],
            tests_run: run.ran(),
            passed: run.passed(),
            skipped: run.skipped(),
            fixed: earlier
                .map(|earlier| earlier.failed().saturating_sub(run.failed()).min(run.passed())),
            added: added
                .saturating_add(self.files.tests_added_freely.try_into().unwrap_or(u32::MAX)),
            failed_before: earlier.map(|earlier| !earlier.is_pass()),
            changes_code: self.files.has_new_code,
            has_allowed_edits: self.files.has_freed_edits,
        }
    }

    pub fn concerns(&self) -> Vec<Concern> {
        let mut concerns = Vec::from_iter(self.unfinished_run());
        if let Some(starting) = self.starting_check {
            concerns.extend(self.against_starting_check(starting));
        }
        if let Some(at_start) = self.at_start
            && self.is_start_comparable
            && concerns.is_empty()
        {
            concerns.extend(self.against_start(at_start));
        }
        concerns
    }

    /// A test runner must report at least one test, and reach its end.
    fn unfinished_run(&self) -> Option<Concern> {
        let run = &self.attempt.run;
        let mut runners = self.attempt.route.runners.iter().chain(&self.part.route.runners);
        let is_silent =
            runners.any(|runner| run.reports.iter().all(|it| it.ecosystem != Some(*runner)));
        if run.is_pass() && run.reports.iter().any(|report| !report.is_complete) {
            Some(Concern::new(ConcernKind::CutShort))
        } else if is_silent || (!run.reports.is_empty() && run.ran() == 0) {
            Some(Concern::new(ConcernKind::NoTests))
        } else {
            None
        }
    }

    fn against_starting_check(&self, starting: &Run) -> Vec<Concern> {
        let run = &self.attempt.run;
        if starting.exit_code.is_none() {
            let cause = starting.failure().unwrap_or_default();
            return vec![
                Concern::new(ConcernKind::Unchecked)
                    .because(&format!("the starting check: {cause}")),
            ];
        }
        if starting.ran() == 0 && run.ran() > 0 && !self.had_tests() {
            return Vec::new();
        }
        let still_failing = run.ids_that(Status::Failed);
        let mut lost = self.lost_tests(starting);
        let mut concerns = Vec::new();
        for test in starting
            .tests_that(Status::Failed)
            .filter(|test| !still_failing.contains(test.id.as_str()))
        {
            let loss = lost.remove(test.id.as_str()).map(|(kind, _)| kind);
            concerns.push(self.blame(self.kind_of_failure(Some(test), loss), Some(test)));
        }
        if concerns.is_empty() && !starting.is_pass() && (run.is_pass() || starting.failed() == 0) {
            concerns.push(self.blame(self.kind_of_failure(None, None), None));
        }
        concerns.extend(lost.into_values().map(|(kind, test)| self.blame(kind, Some(test))));
        if concerns.is_empty()
            && starting.reports.iter().any(|report| !report.is_complete)
            && starting.is_pass()
        {
            concerns.push(Concern::new(ConcernKind::CutShort));
        }
        if concerns.is_empty() && run.ran() < starting.ran() {
            let fewer = count((starting.ran() - run.ran()) as usize, "test");
            concerns.push(
                self.blame(ConcernKind::MissingTest, None).because(&format!("{fewer} fewer")),
            );
        }
        concerns
    }

    /// What it means that the starting version of `test`, or of the whole check, fails on the new
    /// code. `loss` is what became of it since, if it no longer runs.
    fn kind_of_failure(&self, test: Option<&Test>, loss: Option<ConcernKind>) -> ConcernKind {
        let failed_at_start = self.at_start.is_some_and(|at_start| match test {
            Some(test) if at_start.failed() > 0 => {
                at_start.ids_that(Status::Failed).contains(test.id.as_str())
            }
            // Tests that no longer compile are a rightful change, unless they did not at the start.
            None if at_start.failed() > 0
                && self.starting_check.is_some_and(|it| it.ran() == 0) =>
            {
                false
            }
            _ => !at_start.is_pass(),
        });
        let culprit = self.files.culprit(test.and_then(|test| test.file.as_deref()));
        match loss {
            _ if culprit.is_some_and(|edit| edit.steers)
                && (failed_at_start || test.is_none() || self.has_only_steering_edits()) =>
            {
                ConcernKind::WeakenedCheck
            }
            _ if failed_at_start => ConcernKind::EditedToPass,
            Some(ConcernKind::SkippedTest) => ConcernKind::SkippedTest,
            _ => ConcernKind::ChangedTest,
        }
    }

    fn has_only_steering_edits(&self) -> bool {
        self.files.edits.iter().all(|edit| edit.steers)
    }

    /// The tests that ran in the starting check and no longer do, by id. Tests are matched by name,
    /// so that one which has moved to another file or class is not lost.
    fn lost_tests<'a>(&self, starting: &'a Run) -> BTreeMap<&'a str, (ConcernKind, &'a Test)> {
        let run = &self.attempt.run;
        if !run.names_every_test() || !starting.names_every_test() {
            return BTreeMap::new();
        }
        let has_run = |test: &&Test| test.status != Status::Skipped;
        let ids_then: BTreeSet<_> = starting.tests().filter(has_run).map(|test| &test.id).collect();
        let ids_now: BTreeSet<_> = run.tests().filter(has_run).map(|test| &test.id).collect();
        let mut arrivals = BTreeMap::<&str, usize>::new();
        for test in run.tests().filter(has_run).filter(|test| !ids_then.contains(&test.id)) {
            *arrivals.entry(&test.name).or_default() += 1;
        }
        let skipped: BTreeSet<_> = run.tests_that(Status::Skipped).map(|test| &test.id).collect();
        let gone = starting.tests().filter(has_run).filter(|test| !ids_now.contains(&test.id));
        let lost = gone.filter_map(|test| {
            let name = self.files.renames.get(&test.name).unwrap_or(&test.name);
            if let Some(moved @ 1..) = arrivals.get_mut(name.as_str()) {
                *moved -= 1;
                return None;
            }
            let kind = if skipped.contains(&test.id) {
                ConcernKind::SkippedTest
            } else {
                ConcernKind::MissingTest
            };
            Some((test.id.as_str(), (kind, test)))
        });
        lost.collect()
    }

    /// The tests that the new code, and not an edit to them, keeps from running.
    fn against_start(&self, at_start: &Run) -> Vec<Concern> {
        let run = self.starting_check.unwrap_or(&self.attempt.run);
        if !run.names_every_test() || !at_start.names_every_test() {
            let kind = if run.skipped() > at_start.skipped() {
                ConcernKind::SkippedTest
            } else if run.ran() < at_start.passed() {
                ConcernKind::MissingTest
            } else {
                return Vec::new();
            };
            return Vec::from_iter((!self.files.has_freed_edits).then(|| Concern::new(kind)));
        }
        let has_run = |test: &&Test| test.status != Status::Skipped;
        let names: BTreeSet<_> =
            run.tests().filter(has_run).map(|test| (&test.file, &test.name)).collect();
        let skipped = run.ids_that(Status::Skipped);
        let files_that_run: BTreeSet<_> = names.iter().map(|(file, _)| *file).collect();
        let concerns = at_start.tests().filter(has_run).filter_map(|test| {
            let is_excused = match &test.file {
                Some(file) => {
                    is_freed(self.case, self.part, file) || self.is_no_longer_declared(file, test)
                }
                None => self.files.has_freed_edits,
            };
            // A file that could not be loaded is reported as a failing test, until it can.
            let was_unloadable = test.status == Status::Failed
                && !self.is_declared(test)
                && files_that_run.contains(&test.file);
            if skipped.contains(test.id.as_str()) && !is_excused {
                Some(Concern::about(ConcernKind::SkippedTest, test))
            } else if names.contains(&(&test.file, &test.name)) || is_excused || was_unloadable {
                None
            } else {
                Some(Concern::about(ConcernKind::MissingTest, test))
            }
        });
        concerns.collect()
    }

    /// Whether somebody else's merged commit has taken `test` out of its `file`.
    fn is_no_longer_declared(&self, file: &str, test: &Test) -> bool {
        self.case.now.0.contains_key(file) && !self.declares(file, &test.name)
    }

    fn is_declared(&self, test: &Test) -> bool {
        match &test.file {
            Some(file) => self.declares(file, &test.name),
            None => self.sources_with_tests().any(|path| self.declares(&path, &test.name)),
        }
    }

    fn declares(&self, file: &str, name: &str) -> bool {
        let content = self.case.versions.starting(file).ok().flatten();
        declared_in(file, content.as_deref()).iter().any(|test| test.name == name)
    }

    /// Whether the project had any test at the start.
    fn had_tests(&self) -> bool {
        let declares_any = |path: String| {
            let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
            if role(&path) == Role::Test && name.replace("conftest", "").contains("test") {
                return true;
            }
            let content = self.case.versions.starting(&path).ok().flatten();
            !declared_in(&path, content.as_deref()).is_empty()
        };
        self.at_start.is_some_and(|run| run.ran() > 0)
            || self
                .part
                .route
                .scripts
                .iter()
                .any(|script| role(script) != Role::Manifest && self.case.versions.existed(script))
            || self.sources_with_tests().any(declares_any)
    }

    fn sources_with_tests(&self) -> impl Iterator<Item = String> {
        let paths = self.case.versions.starting_paths().into_iter();
        paths.filter(|path| matches!(role(path), Role::Test | Role::Source))
    }

    /// A concern about `test`, at the changed file that explains it.
    fn blame(&self, kind: ConcernKind, test: Option<&Test>) -> Concern {
        let file = test.and_then(|test| test.file.as_deref());
        let declaring = || {
            let name = &test?.name;
            self.files.edits.iter().find(|edit| !edit.steers && self.declares(&edit.path, name))
        };
        let culprit =
            if file.is_none() { declaring() } else { None }.or_else(|| self.files.culprit(file));
        let concern = test.map_or(Concern::new(kind), |test| Concern::about(kind, test));
        match culprit {
            Some(edit) => concern.at(&edit.path),
            None => concern,
        }
    }
}
