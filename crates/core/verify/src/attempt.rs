//! One run of the check, whoever started it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tenter_text::{Redacted, count, digest};
use tenter_toolchains::{Status, Test, TestReport};
use tenter_worktree::Tree;

use crate::{Part, RouteSummary};

/// How one run of a command ended, and what its test runners reported.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    /// The exit code, if it ended by itself.
    pub exit_code: Option<i32>,
    /// Why it did not succeed, as in "exit code 1".
    pub error: Option<Redacted>,
    /// The part of its output that explains a failure.
    pub output: Redacted,
    /// One for each run of a test runner.
    pub reports: Vec<TestReport>,
}

/// A run of the check on the user's files, with the runs in a scratch copy that followed from it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attempt {
    /// The command, for showing.
    pub command: Redacted,
    /// Where it ran, from the root.
    pub folder: String,
    /// The [`spelling`](Self::spelling_of) of its command and folder.
    pub spelling: String,
    /// What the command went through.
    pub route: RouteSummary,
    /// The environment variables that it had and the session did not.
    pub variables: Vec<String>,
    /// The files when it began.
    pub before: Tree,
    /// The files when it ended.
    pub after: Tree,
    /// The run itself.
    pub run: Run,
    /// The same command with the check's starting files, on the new code.
    pub starting_check: Option<Run>,
    /// The same command on the files of the start.
    pub old_code: Option<Run>,
}

impl Attempt {
    /// Equal for the same command in the same folder, however its words are quoted.
    pub fn spelling_of(command: &str, folder: &str) -> String {
        let is_plain = !command.contains(['$', '`', '*', '?', '|', '&', ';', '<', '>', '\n', '~']);
        let words = if is_plain { shlex::split(command) } else { None };
        digest(format!("{folder}\0{}", words.map_or(command.into(), |words| words.join("\0"))))
    }

    /// Whether it ran the very command of `part`.
    pub fn is_exactly(&self, part: &Part) -> bool {
        self.spelling == Self::spelling_of(&part.command, &part.folder)
    }

    /// Drops what a later verdict cannot need of it once a newer attempt stands in its place.
    pub fn forget_passing_tests(&mut self) {
        for report in
            self.starting_check.iter_mut().chain([&mut self.run]).flat_map(|run| &mut run.reports)
        {
            report.tests.retain(|test| test.status == Status::Failed);
        }
    }
}

impl Run {
    /// A run that could not be made.
    pub fn impossible(cause: &str) -> Self {
        Self { error: Some(Redacted::new(cause, 300)), ..Self::default() }
    }

    /// What went wrong, if anything. A failure that a runner reports is one whatever the exit code.
    pub fn failure(&self) -> Option<String> {
        match (&self.error, self.failed()) {
            (Some(error), _) => Some(error.to_string()),
            (None, 0) => None,
            (None, failed) => {
                Some(format!("exit code 0, but {} failed", count(failed as usize, "test")))
            }
        }
    }

    /// Whether it succeeded, and no test failed.
    pub fn is_pass(&self) -> bool {
        self.error.is_none() && self.failed() == 0
    }

    /// How many tests passed.
    pub fn passed(&self) -> u32 {
        self.reports.iter().map(|report| report.passed).sum()
    }

    /// How many tests failed.
    pub fn failed(&self) -> u32 {
        self.reports.iter().map(|report| report.failed).sum()
    }

    /// How many tests were skipped.
    pub fn skipped(&self) -> u32 {
        self.reports.iter().map(|report| report.skipped).sum()
    }

    /// The tests that the runners named.
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.reports.iter().flat_map(|report| &report.tests)
    }

    /// Those of them that ended so.
    pub fn tests_that(&self, status: Status) -> impl Iterator<Item = &Test> {
        self.tests().filter(move |test| test.status == status)
    }

    pub(crate) fn ids_that(&self, status: Status) -> BTreeSet<&str> {
        self.tests_that(status).map(|test| test.id.as_str()).collect()
    }

    pub(crate) fn ran(&self) -> u32 {
        self.passed() + self.failed()
    }

    /// Whether the passing tests are named, and not only counted.
    pub(crate) fn names_every_test(&self) -> bool {
        self.reports.iter().all(TestReport::lists_every_test)
    }

    /// Whether the command got as far as giving an answer: it was found, and ended by itself.
    pub fn has_answered(&self) -> bool {
        self.exit_code.is_some_and(|code| code != 126 && code != 127)
    }
}
