//! What a pass has shown.

use std::fmt;

use serde::{Deserialize, Serialize};
use tenter_text::{Redacted, code_span, count, one_line};

/// What a pass has shown, over all parts of the check.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The commands that ran.
    pub commands: Vec<Redacted>,
    /// The tests that ran, without the skipped ones. A check that is no test runner has none.
    pub tests_run: u32,
    /// Those that passed.
    pub passed: u32,
    /// The tests that were skipped.
    pub skipped: u32,
    /// The tests that failed earlier and pass now. It is unknown if the check ran only once.
    pub fixed: Option<u32>,
    /// The tests that are new.
    pub added: u32,
    /// Whether the check failed before the work, if that is known.
    pub failed_before: Option<bool>,
    /// Whether any code changed that is not the check's own.
    pub changes_code: bool,
    /// Whether files of the check changed that the user allowed to.
    pub has_allowed_edits: bool,
}

impl Evidence {
    /// Whether the tests passed before the work too, and none is new.
    pub fn shows_only_that_nothing_broke(&self) -> bool {
        self.failed_before == Some(false) && self.added == 0 && !self.has_allowed_edits
    }

    /// Whether code has changed and no test shows it.
    pub fn lacks_a_test(&self) -> bool {
        self.changes_code && self.tests_run > 0 && self.shows_only_that_nothing_broke()
    }

    /// The commands, for a sentence.
    pub fn command_names(&self) -> String {
        let names: Vec<_> = self.commands.iter().map(|it| code_span(&one_line(it, 160))).collect();
        names.join(" and ")
    }

    pub(crate) fn add(&mut self, part: Self) {
        // One part that was red shows a change; that none was takes knowing it of all.
        self.failed_before = match (self.failed_before, part.failed_before) {
            _ if self.commands.is_empty() => part.failed_before,
            (Some(true), _) | (_, Some(true)) => Some(true),
            (one, other) => one.and(other),
        };
        self.fixed = self.fixed.into_iter().chain(part.fixed).reduce(|one, other| one + other);
        self.commands.extend(part.commands);
        self.tests_run += part.tests_run;
        self.passed += part.passed;
        self.skipped += part.skipped;
        self.added += part.added;
        self.changes_code |= part.changes_code;
        self.has_allowed_edits |= part.has_allowed_edits;
    }
}

/// The words for a pass without concerns.
impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} passed", self.command_names())?;
        if self.tests_run > 0 {
            write!(formatter, ". {} passed", count(self.passed as usize, "test"))?;
            let figures = [(self.fixed.unwrap_or(0), "fixed"), (self.added, "new")];
            let figures = figures.iter().filter(|(number, _)| *number > 0);
            for (index, (number, what)) in figures.enumerate() {
                write!(formatter, "{} {number} {what}", if index == 0 { ':' } else { ',' })?;
            }
            if self.skipped > 0 {
                write!(formatter, " ({} skipped)", self.skipped)?;
            }
        }
        formatter.write_str(match (self.has_allowed_edits, self.tests_run) {
            (true, _) => "; the check changed as you allowed",
            (false, 0) => "",
            (false, _) => "; the starting tests pass unchanged",
        })?;
        if self.shows_only_that_nothing_broke() {
            formatter.write_str(". It passed before too, so this shows only that nothing broke")?;
        }
        Ok(())
    }
}
