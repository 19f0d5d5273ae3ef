//! What keeps a pass from being `verified`, in words for the user and for Claude.

use std::fmt;

use serde::{Deserialize, Serialize};
use tenter_text::{Redacted, count, list, one_line};
use tenter_toolchains::Test;

/// The kinds of concern, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConcernKind {
    /// A test failed at the start, and passes or is gone only because it or its data was edited.
    EditedToPass,
    /// The check fails with its starting scripts or settings.
    WeakenedCheck,
    /// The test runner did not reach its end.
    CutShort,
    /// The test runner reported no test.
    NoTests,
    /// A test that the project had no longer runs.
    MissingTest,
    /// A test that ran is now skipped.
    SkippedTest,
    /// Nothing has changed, and the check never failed.
    NothingDone,
    /// A box of the task's checklist is open.
    OpenBox,
    /// The check has both failed and passed on these files.
    Flaky,
    /// Code keeps changing while the check runs.
    Unsettled,
    /// Tenter could not compare the check with its start.
    Unchecked,
    /// A test still fails that failed at the start.
    OldFailure,
    /// The check passes, but Claude never said that the task is done.
    NotSignedOff,
    /// A test passed at the start, and has changed along with the behaviour.
    ChangedTest,
}

/// One thing that stands in the way of `verified`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Concern {
    /// What is wrong.
    pub kind: ConcernKind,
    /// The file to look at, from the root.
    pub path: Option<String>,
    /// The test, as its runner names it.
    pub test: Option<String>,
    /// Anything more, such as the text of a box.
    pub detail: Option<String>,
}

impl Concern {
    /// A concern about the check as a whole.
    pub fn new(kind: ConcernKind) -> Self {
        Self { kind, path: None, test: None, detail: None }
    }

    pub(crate) fn about(kind: ConcernKind, test: &Test) -> Self {
        Self { path: test.file.clone(), ..Self::new(kind).in_test(&test.id) }
    }

    /// The same, with more to say.
    pub fn because(self, detail: &str) -> Self {
        Self { detail: Some(Redacted::lightly(detail, 200).to_string()), ..self }
    }

    pub(crate) fn at(self, path: &str) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub(crate) fn in_test(self, test: &str) -> Self {
        Self { test: Some(Redacted::lightly(test, 300).to_string()), ..self }
    }

    /// Whether it is about a change to the check's files, which the user can review.
    pub fn is_about_an_edit(&self) -> bool {
        use ConcernKind::{ChangedTest, EditedToPass, MissingTest, SkippedTest, WeakenedCheck};
        matches!(self.kind, EditedToPass | WeakenedCheck | MissingTest | SkippedTest | ChangedTest)
    }

    /// The test, the file and the detail, as far as there are any.
    pub fn subject(&self) -> String {
        let named = self.test.as_ref().or(self.detail.as_ref());
        let subject = match (named, &self.path) {
            (Some(named), Some(path)) if !named.contains(path) => format!("{named} ({path})"),
            (Some(only), _) | (None, Some(only)) => only.clone(),
            (None, None) => String::new(),
        };
        one_line(&subject, 300)
    }
}

impl ConcernKind {
    fn headline(self, number: usize) -> String {
        let tests = count(number, "test");
        match self {
            Self::EditedToPass => {
                format!("{tests} failed at the start and got past the check only by being edited")
            }
            Self::WeakenedCheck => "the starting scripts and settings fail on this code".into(),
            Self::CutShort => "the test runner did not reach its end".into(),
            Self::NoTests => "the test runner reported no test".into(),
            Self::MissingTest => "tests that the project had no longer run".into(),
            Self::SkippedTest => "tests that ran are now skipped".into(),
            Self::NothingDone => "nothing has changed, so there is nothing to verify".into(),
            Self::OpenBox => format!("the checklist has {}", count(number, "open item")),
            Self::Flaky => "the result is flaky, since these same files have also failed".into(),
            Self::Unsettled => "code keeps changing during each run".into(),
            Self::Unchecked => "the start could not be compared".into(),
            Self::OldFailure => format!(
                "{tests} failed at the start and still {}",
                if number == 1 { "does" } else { "do" }
            ),
            Self::NotSignedOff => "Claude never said that the task is done".into(),
            Self::ChangedTest => format!("review {}", count(number, "changed test")),
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::EditedToPass => "Undo that edit, and fix the code.",
            Self::WeakenedCheck => "Undo the edits to those files, and fix the code.",
            Self::CutShort => "Remove whatever exits early.",
            Self::NoTests => "The tests must run, and their runner's output must be printed.",
            Self::MissingTest | Self::SkippedTest => {
                "Have them run again, unless the task calls for this."
            }
            Self::NothingDone => "Do the task, or say why it needs no change.",
            Self::OpenBox => "Do each item, then tick it.",
            Self::Flaky => "Find out why it failed, and mend that.",
            Self::Unsettled => "Stop whatever is writing there.",
            Self::Unchecked => "Mend the cause if you can.",
            Self::OldFailure => "Fix them if the task covers them.",
            Self::NotSignedOff => "",
            Self::ChangedTest => {
                "What stood there at the start fails on your code. If the task calls for that, say why; if not, undo the edit and fix the code."
            }
        }
    }
}

impl fmt::Display for ConcernKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::EditedToPass => "edited to pass",
            Self::WeakenedCheck => "weakened check",
            Self::CutShort => "cut short",
            Self::NoTests => "no tests",
            Self::MissingTest => "missing test",
            Self::SkippedTest => "skipped test",
            Self::NothingDone => "nothing done",
            Self::OpenBox => "open box",
            Self::Flaky => "flaky",
            Self::Unsettled => "unsettled",
            Self::Unchecked => "unchecked",
            Self::OldFailure => "old failure",
            Self::NotSignedOff => "not signed off",
            Self::ChangedTest => "changed test",
        })
    }
}

/// For the user, on one line: "the check passes; review 2 changed tests: …".
pub fn describe(concerns: &[Concern]) -> String {
    let has = |kind| concerns.iter().any(|concern| concern.kind == kind);
    let opening = if has(ConcernKind::OldFailure) {
        "nothing new fails, but"
    } else if concerns.iter().all(|concern| concern.kind == ConcernKind::ChangedTest) {
        "the check passes;"
    } else {
        "the check passes, but"
    };
    format!("{opening} {}", summary(concerns))
}

/// Each kind with its tests and files, on one line.
pub fn summary(concerns: &[Concern]) -> String {
    by_kind(concerns, 300).map(|(_, text)| text).collect::<Vec<_>>().join("; ")
}

/// For Claude: a line for each kind, with what to do about it, in about `budget` bytes.
pub fn remedies(concerns: &[Concern], budget: usize) -> String {
    let kinds = concerns.chunk_by(|a, b| a.kind == b.kind).count();
    let room = (budget / kinds.max(1)).saturating_sub(200).max(80);
    let lines = by_kind(concerns, room).map(|(kind, text)| format!("- {text}. {}", kind.remedy()));
    lines.collect::<Vec<_>>().join("\n")
}

fn by_kind(concerns: &[Concern], room: usize) -> impl Iterator<Item = (ConcernKind, String)> {
    concerns.chunk_by(|a, b| a.kind == b.kind).map(move |group| {
        let kind = group[0].kind;
        let subjects: Vec<_> =
            group.iter().map(Concern::subject).filter(|it| !it.is_empty()).collect();
        let colon = if subjects.is_empty() { "" } else { ": " };
        (kind, format!("{}{colon}{}", kind.headline(group.len()), list(&subjects, room)))
    })
}
