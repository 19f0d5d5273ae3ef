//! Reads which tests ran from a runner's output and its report files.

pub(crate) mod json;
pub(crate) mod junit;
mod reader;
mod tally;
pub(crate) mod tap;

use serde::{Deserialize, Serialize};

pub(crate) use reader::{Format, Parser, Run};
pub use reader::{Reader, is_routine_line};
pub(crate) use tally::{
    Counts, ReadLine, Summaries, Tally, number_after, number_before, sum_after,
};

use crate::Ecosystem;

/// All that one runner reported during one run of a check.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestReport {
    /// None for a format that any language may use, such as TAP.
    pub ecosystem: Option<Ecosystem>,
    /// The runner's name, such as `pytest`.
    pub runner: String,
    /// Every test if the runner lists them, or else the failures that it names.
    pub tests: Vec<Test>,
    /// How many passed.
    pub passed: u32,
    /// How many failed, or could not be loaded or compiled.
    pub failed: u32,
    /// How many were skipped, or are expected to fail.
    pub skipped: u32,
    /// How many a filter or `.only` left out. They are not among `tests`.
    pub filtered: u32,
    /// Whether the runner reached its end each time that it began.
    pub is_complete: bool,
    /// Whether the runner gave up after a failure, so that there may be tests that it did not run.
    pub stopped_early: bool,
}

/// One test of a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test {
    /// Unique in a run, and the same in the real tree and in a copy.
    pub id: String,
    /// Its own name, without its groups and parameters.
    pub name: String,
    /// The file that declares it, where that is known.
    pub file: Option<String>,
    /// How it ended.
    pub status: Status,
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It ran and passed.
    Passed,
    /// It failed, or could not be loaded or compiled.
    Failed,
    /// It did not run, or is expected to fail.
    Skipped,
}

impl Test {
    pub(crate) fn new(id: impl Into<String>, name: &str, status: Status) -> Self {
        Self { id: id.into(), name: name.to_owned(), file: None, status }
    }

    /// A test whose name is the last part of `id`, before any parameters.
    pub(crate) fn qualified(id: &str, separators: &[char], status: Status) -> Self {
        let plain = id.split(['(', '[']).next().unwrap_or(id).trim_end();
        Self::new(id, plain.rsplit(separators).next().unwrap_or(plain), status)
    }
}

impl TestReport {
    /// Whether `tests` has every test, and not only those that a summary names.
    pub fn lists_every_test(&self) -> bool {
        let total = u64::from(self.passed) + u64::from(self.failed) + u64::from(self.skipped);
        self.tests.len() as u64 >= total
    }

    /// A complete report of `tests`.
    pub(crate) fn of(tests: Vec<Test>) -> Self {
        let count = |status| {
            let count = tests.iter().filter(|test| test.status == status).count();
            u32::try_from(count).unwrap_or(u32::MAX)
        };
        Self {
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            skipped: count(Status::Skipped),
            tests,
            is_complete: true,
            ..Self::default()
        }
    }

    /// The report of a runner that did not get beyond `tests`.
    pub(crate) fn cut_short(tests: Vec<Test>) -> Self {
        Self { is_complete: false, ..Self::of(tests) }
    }

    pub(crate) fn merged(mut self, other: Self) -> Self {
        self.tests.extend(other.tests);
        self.passed = self.passed.saturating_add(other.passed);
        self.failed = self.failed.saturating_add(other.failed);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.filtered = self.filtered.saturating_add(other.filtered);
        self.is_complete &= other.is_complete;
        self.stopped_early |= other.stopped_early;
        self
    }
}
