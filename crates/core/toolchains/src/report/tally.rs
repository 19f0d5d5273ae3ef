//! Keeps count for runners that print some tests and then a summary.

use std::collections::HashSet;

use super::{Parser, Run, Status, Test, TestReport};

/// The numbers of a summary.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    pub filtered: u32,
}

impl Counts {
    /// For a summary that does not say how many passed.
    pub fn of_total(total: u32, failed: u32, skipped: u32) -> Self {
        let passed = total.saturating_sub(failed).saturating_sub(skipped);
        Self { passed, failed, skipped, filtered: 0 }
    }

    /// A complete report with these numbers, of which `tests` were named.
    pub fn report(self, mut tests: Vec<Test>) -> TestReport {
        // A failure that the summary does not count was printed by a test.
        tests.retain(|test| test.status != Status::Failed || self.failed > 0);
        let Self { passed, failed, skipped, filtered } = self;
        TestReport { passed, failed, skipped, filtered, ..TestReport::of(tests) }
    }
}

/// What one runner has printed so far.
#[derive(Default)]
pub(crate) struct Tally {
    ended: Vec<TestReport>,
    tests: Vec<Test>,
    has_begun: bool,
    stopped_early: bool,
    /// Something from an earlier line that a later one needs.
    pub remembered: String,
}

impl Tally {
    /// Notes a line that only the runner prints, and only if a summary is to follow.
    pub fn begin(&mut self) {
        self.has_begun = true;
    }

    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn note(&mut self, test: Test) {
        self.tests.push(test);
    }

    /// How many different tests have been named as failures.
    pub fn named_failures(&self) -> u32 {
        let failures = self.tests.iter().filter(|test| test.status == Status::Failed);
        let ids: HashSet<_> = failures.map(|test| &test.id).collect();
        u32::try_from(ids.len()).unwrap_or(u32::MAX)
    }

    pub fn stop_early(&mut self) {
        self.stopped_early = true;
    }

    /// Notes a summary.
    pub fn end(&mut self, counts: Counts) {
        let Self { mut ended, mut tests, stopped_early, .. } = std::mem::take(self);
        // A failure may be named while the tests run and again in the summary.
        let mut failures = HashSet::new();
        tests.retain(|test| test.status != Status::Failed || failures.insert(test.id.clone()));
        ended.push(TestReport { stopped_early, ..counts.report(tests) });
        self.ended = ended;
    }

    /// Notes a summary that counts less exactly than the list of tests does, if that is whole.
    pub fn end_by_test(&mut self, counts: Counts) {
        self.end(counts);
        if let Some(report) = self.last().filter(|report| report.lists_every_test()) {
            *report = TestReport::of(std::mem::take(&mut report.tests));
        }
    }

    /// The report of the last summary, for what follows that.
    pub fn last(&mut self) -> Option<&mut TestReport> {
        self.ended.last_mut()
    }

    /// One report for each summary, and one for a run that did not get to its own.
    pub fn all(&mut self) -> Vec<TestReport> {
        let Self { mut ended, tests, has_begun, .. } = std::mem::take(self);
        if has_begun {
            ended.push(TestReport::cut_short(tests));
        }
        ended
    }

    /// One report for each run of a runner that prints one summary.
    pub fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        let mut reports = self.all();
        if run.is_single() {
            reports.drain(..reports.len().saturating_sub(1));
        }
        reports
    }

    /// The reports `by_test`, and one for each summary that none of those accounts for.
    pub fn finish_with(&mut self, run: &Run, mut by_test: Vec<TestReport>) -> Vec<TestReport> {
        let mut summaries = self.finish(run);
        for report in &mut by_test {
            let is_same = |it: &TestReport| {
                run.is_single()
                    || (it.passed, it.is_complete) == (report.passed, report.is_complete)
            };
            if let Some(position) = summaries.iter().position(is_same) {
                let summary = summaries.remove(position);
                report.filtered = report.filtered.max(summary.filtered);
                report.stopped_early |= summary.stopped_early;
            }
        }
        // With a report for each start, any other summary was printed by a test.
        if run.start_count().is_none_or(|count| by_test.len() < count) {
            by_test.extend(summaries);
        }
        by_test
    }
}

/// Notes what a line says. It returns an option only so that it can give up with `?`.
pub(crate) type ReadLine = fn(&str, &mut Tally) -> Option<()>;

/// The parser of a runner whose output is all that there is to read.
pub(crate) struct Summaries {
    read: ReadLine,
    /// Whether one run prints a summary for each of its parts.
    has_parts: bool,
    add_files: fn(&mut [Test], &Run),
    tally: Tally,
}

impl Summaries {
    pub fn new(read: ReadLine) -> Self {
        Self { read, has_parts: false, add_files: |_, _| {}, tally: Tally::default() }
    }

    pub fn with_parts(mut self) -> Self {
        self.has_parts = true;
        self
    }

    /// With a way to find the files that declare the tests.
    pub fn with_files(mut self, add_files: fn(&mut [Test], &Run)) -> Self {
        self.add_files = add_files;
        self
    }
}

impl Parser for Summaries {
    fn line(&mut self, line: &str, _: &Run) {
        (self.read)(line, &mut self.tally);
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        let mut reports = if self.has_parts { self.tally.all() } else { self.tally.finish(run) };
        for report in &mut reports {
            (self.add_files)(&mut report.tests, run);
        }
        reports
    }
}

/// The sum of the numbers before the blank-separated `labels`, as in `3 passed`.
pub(crate) fn number_before(line: &str, labels: &str) -> u32 {
    let words: Vec<_> = line.split([' ', ',', ';', '(', ')']).collect();
    let labelled = words.windows(2).filter(|pair| tenter_text::listed(labels, pair[1]));
    labelled.filter_map(|pair| pair[0].parse().ok()).fold(0, u32::saturating_add)
}

/// The number after `label`, as in `Passed: 3`, or 0.
pub(crate) fn number_after(line: &str, label: &str) -> u32 {
    let after = line.split_once(label).map_or("", |(_, after)| after.trim_start());
    after.split(|it: char| !it.is_ascii_digit()).next().and_then(|it| it.parse().ok()).unwrap_or(0)
}

/// The sum of the numbers after `labels`.
pub(crate) fn sum_after(line: &str, labels: &[&str]) -> u32 {
    labels.iter().map(|label| number_after(line, label)).fold(0, u32::saturating_add)
}
