//! The verdict: do the runs of the check show that the work is done?
//!
//! [`judge`] is a pure function of a [`Case`]. It starts nothing: where it needs a run that has not
//! been made it says which, and the caller makes it and asks again. It asks for no run that could
//! not change the answer, so an honest fix takes one.
//!
//! A [`Judgement::Passed`] without concerns means all of these:
//!
//! 1. The check passed on the files as they are now (`standing`, `outputs`).
//! 2. The right tests ran (`spelling`, `comparison`).
//! 3. It is still the user's check: its starting files pass on the new code too (`check_files`).
//! 4. Something was done (`task`).

mod attempt;
mod check_files;
mod comparison;
mod concern;
mod evidence;
mod outputs;
mod spelling;
mod standing;
mod task;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_text::Glob;
use tenter_toolchains::{DeclaredTest, Ecosystem, Route};
use tenter_worktree::Tree;

pub use attempt::{Attempt, Run};
pub use check_files::Edit;
pub use concern::{Concern, ConcernKind, describe, remedies, summary};
pub use evidence::Evidence;
pub use outputs::Outputs;
pub use spelling::Flaw;

use crate::standing::Standing;

/// One command of the check. A project with two stacks has two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The command line.
    pub command: String,
    /// Where it runs, from the root.
    pub folder: String,
    /// Whether the user chose these very words, so that no other spelling counts.
    pub is_given: bool,
    /// What it went through at the start.
    pub route: Route,
}

/// What is kept of an attempt's [`Route`]. Its arguments are not, since they may hold a secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RouteSummary {
    /// The scripts that are part of the check.
    pub scripts: Vec<String>,
    /// The test runners that it surely starts.
    pub runners: Vec<Ecosystem>,
    /// Whether it could start any at all.
    pub may_run_tests: bool,
    /// Whether its words may leave tests out.
    pub narrows: bool,
    /// Whether its words change how the code is built or judged.
    pub alters_build: bool,
}

impl From<Route> for RouteSummary {
    fn from(route: Route) -> Self {
        let may_run_tests = route.may_run_tests();
        let Route { scripts, runners, narrows, alters_build, .. } = route;
        Self { scripts, runners, may_run_tests, narrows, alters_build }
    }
}

/// The project's files at the start and now. Paths are from the root.
pub trait Versions {
    /// Every file of the start.
    fn starting_paths(&self) -> Vec<String>;

    /// Whether there was a file at `path` at the start.
    fn existed(&self, path: &str) -> bool;

    /// The file at the start, or as somebody else's merged commits have left it since.
    fn starting(&self, path: &str) -> Result<Option<Vec<u8>>>;

    /// The file now.
    fn current(&self, path: &str) -> Result<Option<Vec<u8>>>;
}

/// All that a verdict rests on.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// The user's words.
    pub task: &'a str,
    /// Whether the task is done only if something changes. For `ultraqa` a pass is enough.
    pub needs_change: bool,
    /// The check.
    pub parts: &'a [Part],
    /// The check's files that the user lets Claude change.
    pub may_edit: &'a [Glob],
    /// Every attempt, oldest first.
    pub attempts: &'a [Attempt],
    /// How many of them were made before Claude's previous stop.
    pub answered: usize,
    /// Whether other tasks share the check, so that some of its failures may be theirs to fix.
    pub is_one_of_many: bool,
    /// The files now.
    pub now: &'a Tree,
    /// Their contents, and those at the start.
    pub versions: &'a dyn Versions,
}

/// How the work stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Judgement {
    /// These runs must be made first.
    Needs(Vec<Need>),
    /// The attempt with this index failed.
    Failed(usize),
    /// The check has nothing more to say. Without concerns, the work is verified.
    Passed {
        /// What was shown.
        evidence: Evidence,
        /// What stands in the way of `verified`, the worst first.
        concerns: Vec<Concern>,
    },
}

/// A run that a verdict lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    /// The index of the part that lacks it.
    pub part: usize,
    /// Which run.
    pub run: Missing,
}

/// The kinds of run.
#[derive(Clone, Debug, PartialEq)]
pub enum Missing {
    /// A new attempt, because none so far will do for this reason.
    Attempt(Flaw),
    /// [`Attempt::starting_check`], with these files put back.
    StartingCheck {
        /// The attempt's index.
        attempt: usize,
        /// The check's changed files.
        edits: Vec<Edit>,
    },
    /// [`Attempt::old_code`].
    OldCode {
        /// The attempt's index.
        attempt: usize,
    },
}

impl Missing {
    /// The index of the attempt that this run belongs to, if that has been made.
    pub fn follows(&self) -> Option<usize> {
        match self {
            Self::Attempt(_) => None,
            Self::StartingCheck { attempt, .. } | Self::OldCode { attempt } => Some(*attempt),
        }
    }
}

/// Judges the attempts against the start.
pub fn judge(case: &Case) -> Judgement {
    let outputs = Outputs::of(case.parts, case.attempts, case.versions);
    let mut needs = Vec::new();
    let mut failed = None;
    let mut evidence = Evidence::default();
    let mut concerns = Vec::new();
    for part in 0..case.parts.len() {
        match standing::of(case, &outputs, part) {
            Standing::Needs(run) => needs.push(Need { part, run }),
            Standing::Failed(attempt) => failed = failed.or(Some(attempt)),
            Standing::Passed(shown, found) => {
                evidence.add(shown);
                concerns.extend(found);
            }
        }
    }
    if !needs.is_empty() {
        return Judgement::Needs(needs);
    }
    if let Some(attempt) = failed {
        return Judgement::Failed(attempt);
    }
    concerns.extend(task::concerns(case, &outputs));
    concerns.sort();
    concerns.dedup();
    Judgement::Passed { evidence, concerns }
}

/// The concerns that need no run, for work that has no check: tests that are gone or switched off,
/// and open boxes.
pub fn concerns_without_check(case: &Case) -> Vec<Concern> {
    let mut concerns = check_files::tests_taken_away(case);
    concerns.extend(task::open_boxes(case));
    concerns
}

fn declared_in(path: &str, content: Option<&[u8]>) -> Vec<DeclaredTest> {
    let source = String::from_utf8_lossy(content.unwrap_or_default());
    tenter_toolchains::declared_tests(path, &source)
}
