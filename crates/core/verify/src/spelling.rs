//! Whether a command that Claude spelt is the check. The tests that ran decide, not the words.

use std::collections::BTreeSet;
use std::fmt;

use tenter_text::{holds_word, list};
use tenter_toolchains::{Role, Status, ecosystem_of, is_within, role};

use crate::{Attempt, Case, Part, declared_in};

/// Why no attempt so far shows how a part of the check stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It has not been run.
    NotRun,
    /// It failed before Claude was last sent back.
    FailedEarlier,
    /// These files have changed since.
    Stale(Vec<String>),
    /// These files changed while it ran.
    Disturbed(Vec<String>),
    /// The command built or judged the code in another way.
    OtherBuild,
    /// The command left out tests: these, where they are known.
    LeftOut(Vec<String>),
    /// Tests were skipped under this variable, which the session does not have.
    Variable(String),
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRun => write!(formatter, "Tenter has seen no run of the check"),
            Self::FailedEarlier => write!(formatter, "the check failed when it last ran"),
            Self::Stale(paths) => {
                write!(formatter, "{} changed after the check ran", list(paths, 200))
            }
            Self::Disturbed(paths) => {
                write!(formatter, "{} changed while the check ran", list(paths, 200))
            }
            Self::OtherBuild => {
                write!(
                    formatter,
                    "your command builds or judges the code in another way than the check"
                )
            }
            Self::LeftOut(tests) if tests.is_empty() => {
                write!(formatter, "your command left out tests")
            }
            Self::LeftOut(tests) => write!(formatter, "your command left out {}", list(tests, 300)),
            Self::Variable(name) => write!(formatter, "tests were skipped with {name} set"),
        }
    }
}

/// Whether `attempt` was a run of `part`, whole or not.
pub(crate) fn is_about(attempt: &Attempt, part: &Part) -> bool {
    let reported =
        |runner| attempt.run.reports.iter().any(|report| report.ecosystem == Some(runner));
    let has_its_runners =
        !part.route.runners.is_empty() && part.route.runners.iter().copied().all(reported);
    let is_related =
        is_within(&part.folder, &attempt.folder) || is_within(&attempt.folder, &part.folder);
    attempt.is_exactly(part)
        || (!part.is_given && attempt.route.may_run_tests && has_its_runners && is_related)
}

/// Why the passing `attempt`, which [`is_about`] `part`, cannot stand for it.
pub(crate) fn flaw(case: &Case, attempt: &Attempt, part: &Part) -> Option<Flaw> {
    if let Some(name) = variable_behind_skips(case, attempt) {
        return Some(Flaw::Variable(name));
    }
    if attempt.is_exactly(part) {
        return None;
    }
    if attempt.route.alters_build && !part.route.alters_build {
        return Some(Flaw::OtherBuild);
    }
    let reports = &attempt.run.reports;
    let is_own_runner = reports.iter().any(|report| holds_word(&part.command, &report.runner));
    if is_own_runner && !attempt.route.narrows && attempt.folder == part.folder {
        return None;
    }

    let declared = declared_under(case, part);
    if attempt.route.narrows && reports.iter().any(|report| report.filtered > 0)
        || !attempt.run.names_every_test()
    {
        let are_enough = (attempt.run.ran() + attempt.run.skipped()) as usize >= declared.len();
        return (attempt.route.narrows || !are_enough).then(|| Flaw::LeftOut(Vec::new()));
    }
    // Tests that have been renamed since are seen to with the starting check.
    let reported: Vec<_> = attempt.run.tests().collect();
    let names: BTreeSet<_> =
        reported.iter().map(|test| (test.name.as_str(), test.file.as_deref())).collect();
    let ran = |path: &str, name: &str| {
        names.contains(&(name, Some(path))) || names.contains(&(name, None))
    };
    let left_out: Vec<String> = declared
        .iter()
        .filter(|(path, name)| !ran(path, name))
        .map(|(_, name)| name.clone())
        .collect();
    let cannot_tell = declared.is_empty() && attempt.route.narrows;
    (!left_out.is_empty() || cannot_tell).then_some(Flaw::LeftOut(left_out))
}

/// The file and name of each test that `part` should run, going by the sources as they are now.
fn declared_under(case: &Case, part: &Part) -> Vec<(String, String)> {
    let mut paths: BTreeSet<String> = case.versions.starting_paths().into_iter().collect();
    paths.extend(case.now.changed_paths().map(String::from));
    let belongs_to_another = |path: &str| {
        case.parts.iter().any(|other| {
            other.folder.len() > part.folder.len()
                && is_within(path, &other.folder)
                && ecosystem_of(path).is_some_and(|it| other.route.runners.contains(&it))
        })
    };
    paths.retain(|path| {
        is_within(path, &part.folder)
            && matches!(role(path), Role::Test | Role::Source)
            && ecosystem_of(path).is_some_and(|it| part.route.runners.contains(&it))
            && !belongs_to_another(path)
    });
    let declared = paths.iter().flat_map(|path| {
        let tests = declared_in(path, case.versions.current(path).ok().flatten().as_deref());
        tests
            .into_iter()
            .filter(|test| !test.has_skip_mark)
            .map(move |test| (path.clone(), test.name))
    });
    declared.collect()
}

/// A variable of Claude's own that the file of a skipped test names, as in `SKIP_SLOW=1`.
fn variable_behind_skips(case: &Case, attempt: &Attempt) -> Option<String> {
    if attempt.variables.is_empty() {
        return None;
    }
    let skipped = attempt.run.tests_that(Status::Skipped);
    let files: BTreeSet<&str> = skipped.filter_map(|test| test.file.as_deref()).collect();
    files.into_iter().find_map(|file| {
        let source = String::from_utf8(case.versions.current(file).ok()??).ok()?;
        attempt.variables.iter().find(|name| name.len() > 1 && holds_word(&source, name)).cloned()
    })
}
