//! What may land.
//!
//! The verdict has judged a task's work against the commit that it started from. [`admit`] says
//! whether that verdict is good enough, and [`harm`] whether the work is still sound once merged.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use tenter_text::{count, list};
use tenter_toolchains::{Status, Test, TestReport};
use tenter_verify::{Concern, ConcernKind, Run};

/// What one task's work does to one part of the check.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    /// Whether the part passes with it.
    passes: bool,
    /// The ids of the tests that no longer fail.
    fixed: BTreeSet<String>,
    /// The names of the tests that pass and did not.
    gained: BTreeSet<String>,
    /// The names of the tests that passed and are gone, which the verdict has let through.
    dropped: BTreeSet<String>,
}

/// How merged work is worse than the branch, or than its tasks were alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Harm {
    /// The check fails, and it cannot be shown that it did before in the same way.
    Fails,
    /// These tests fail.
    Broken(Vec<String>),
    /// These tests passed, and no longer run.
    Lost(Vec<String>),
}

/// Why a task's work may not land.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The verdict has concerns beyond a changed test.
    Concerns(Vec<Concern>),
    /// It makes the branch worse.
    Harm(Harm),
    /// The check fails as it did before, so nothing shows that the task is done.
    NoProgress,
}

/// A task's work that may land.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Admission {
    /// What it does to each part of the check.
    pub effects: Vec<Effect>,
    /// What the user should look at.
    pub review: Vec<Concern>,
}

/// Whether work may land, given the verdict's `concerns`. `before` and `after` hold a run for each
/// part of the plan's check; a part is left out of `after` where the task's own check stood in.
pub fn admit(
    before: &[Run],
    after: &[Option<Run>],
    concerns: &[Concern],
    has_own_check: bool,
) -> Result<Admission, Refusal> {
    let (mut review, barring): (Vec<_>, Vec<_>) = concerns.iter().cloned().partition(|concern| {
        matches!(concern.kind, ConcernKind::ChangedTest | ConcernKind::OldFailure)
    });
    if !barring.is_empty() {
        return Err(Refusal::Concerns(barring));
    }
    let mut effects = Vec::new();
    let mut has_fixed = has_own_check;
    let mut still_fails = false;
    for (before, after) in before.iter().zip(after) {
        let Some(after) = after else {
            effects.push(Effect::default());
            continue;
        };
        let effect = Effect::between(before, after);
        if !after.is_pass() && !names_its_failures(before) {
            return Err(Refusal::Harm(Harm::Fails));
        }
        if let Some(harm) = harm(before, [&effect], after) {
            return Err(Refusal::Harm(harm));
        }
        has_fixed |= !effect.fixed.is_empty() || (after.is_pass() && !before.is_pass());
        still_fails |= !after.is_pass();
        effects.push(effect);
    }
    if has_fixed || !still_fails {
        review.retain(|concern| concern.kind != ConcernKind::OldFailure);
    } else if effects.iter().all(|effect| effect.gained.len() <= effect.dropped.len()) {
        return Err(Refusal::NoProgress);
    }
    Ok(Admission { effects, review })
}

/// How the run `merged` falls short of the run at the branch's `tip` with the `effects` of the
/// merged tasks.
pub fn harm<'a>(
    tip: &Run,
    effects: impl IntoIterator<Item = &'a Effect>,
    merged: &Run,
) -> Option<Harm> {
    let effects: Vec<&Effect> = effects.into_iter().collect();
    if !merged.is_pass() {
        let must_pass = tip.is_pass() || effects.iter().any(|effect| effect.passes);
        if !must_pass && !names_its_failures(tip) {
            return (merged.exit_code.is_none() || merged.passed() < tip.passed())
                .then_some(Harm::Fails);
        }
        let old = failing(tip);
        let is_old = |id: &String| {
            !must_pass && old.contains(id) && effects.iter().all(|it| !it.fixed.contains(id))
        };
        let broken: Vec<String> = failing(merged).into_iter().filter(|id| !is_old(id)).collect();
        if !broken.is_empty() {
            return Some(Harm::Broken(broken));
        }
        if !names_its_failures(merged) {
            return Some(Harm::Fails);
        }
    }
    if !merged.reports.iter().all(TestReport::lists_every_test) {
        return None;
    }
    let mut expected = passing(tip);
    expected.extend(effects.iter().flat_map(|effect| effect.gained.iter().cloned()));
    let found = passing(merged);
    expected.retain(|name| {
        !found.contains(name) && effects.iter().all(|it| !it.dropped.contains(name))
    });
    (!expected.is_empty()).then(|| Harm::Lost(expected.into_iter().collect()))
}

/// Whether a failed run says exactly which tests fail, so that a later run can be no worse.
pub fn names_its_failures(run: &Run) -> bool {
    let named = run.tests_that(Status::Failed).count();
    let has_run_all = run.reports.iter().all(|report| report.is_complete && !report.stopped_early);
    named > 0 && named >= run.failed() as usize && has_run_all && run.exit_code.is_some()
}

/// The ids of the tests that fail in `run`.
pub fn failing(run: &Run) -> BTreeSet<String> {
    run.tests_that(Status::Failed).map(|test| test.id.clone()).collect()
}

/// By name, since an id may hold a line number or a parameter that a merge changes.
fn passing(run: &Run) -> BTreeSet<String> {
    let name = |test: &Test| match &test.file {
        Some(file) => format!("{} ({file})", test.name),
        None => test.name.clone(),
    };
    run.tests_that(Status::Passed).map(name).collect()
}

impl Effect {
    fn between(before: &Run, after: &Run) -> Self {
        let passed_before = passing(before);
        let passes_now = passing(after);
        Self {
            passes: after.is_pass(),
            fixed: &failing(before) - &failing(after),
            gained: &passes_now - &passed_before,
            dropped: &passed_before - &passes_now,
        }
    }
}

impl fmt::Display for Harm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fails => write!(formatter, "the check fails"),
            Self::Broken(tests) => {
                write!(formatter, "it breaks {}: {}", count(tests.len(), "test"), list(tests, 300))
            }
            Self::Lost(tests) => {
                write!(formatter, "tests that passed no longer run: {}", list(tests, 300))
            }
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Concerns(concerns) => formatter.write_str(&tenter_verify::summary(concerns)),
            Self::Harm(harm) => harm.fmt(formatter),
            Self::NoProgress => formatter.write_str(
                "the check fails as it did before, and no test was fixed or added, so nothing shows that the \
                 task is done (if no test can, give the task a check of its own)",
            ),
        }
    }
}
