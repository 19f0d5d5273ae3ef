//! Keeps count for runners that print some tests and then a summary.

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

    pub fn stop_early(&mut self) {
        self.stopped_early = true;
    }

    /// Notes a summary.
    pub fn end(&mut self, counts: Counts) {
        let Self { mut ended, mut tests, stopped_early, .. } = std::mem::take(self);
        // A failure may be named while the tests run and again in the summary.
        let mut failures = std::collections::HashSet::new();
        tests.retain(|test| test.status != Status::Failed || failures.insert(test.id.clone()));
        ended.push(TestReport { stopped_early, ..counts.report(tests) });
        self.ended = ended;
    }

    /// The report of the last summary, for what follows that.
    pub fn last(&mut self) -> Option<&mut TestReport> {
        self.ended.last_mut()
    }

    /// One report for each run.
    pub fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        let Self { mut ended, tests, has_begun, .. } = std::mem::take(self);
        if has_begun {
            ended.push(TestReport::cut_short(tests));
        }
        if run.is_single() {
            ended.drain(..ended.len().saturating_sub(1));
        }
        ended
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
        by_test.extend(summaries);
        by_test
    }
}

/// The parser of a runner whose output is all that there is to read.
pub(crate) struct Summaries {
    read: fn(&str, &mut Tally) -> Option<()>,
    tally: Tally,
}

impl Summaries {
    pub fn parser(read: fn(&str, &mut Tally) -> Option<()>) -> Box<dyn Parser> {
        Box::new(Self { read, tally: Tally::default() })
    }
}

impl Parser for Summaries {
    fn line(&mut self, line: &str, _: &Run) {
        (self.read)(line, &mut self.tally);
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        self.tally.finish(run)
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
