//! Reads the summary of `node --test`, from its TAP or its spec reporter, for a run without reports.

use crate::report::tap::Point;
use crate::report::{Counts, Parser, Run, Tally, json, number_after};
use crate::scratch::Inherited;
use crate::{Status, Test, TestReport, ecosystem_of};

#[derive(Default)]
pub(super) struct NodeTest {
    tally: Tally,
    counts: Counts,
    /// How many files have been reported as passing tests, since they reported none themselves.
    silent_files: u32,
}

pub(super) fn is_routine(line: &str) -> bool {
    let text = line.trim_start();
    let starts = ["# Subtest: ", "duration_ms: ", "type: '", "✔ "];
    (matches!(text, "---" | "...") && text.len() < line.len())
        || starts.iter().any(|start| text.starts_with(start))
        || Point::parse(line).is_some_and(|point| point.status == Status::Passed)
}

impl Parser for NodeTest {
    fn environment(&self, run: &Run, inherited: Inherited) -> Vec<(String, String)> {
        Vec::from_iter(super::preload(run, inherited))
    }

    fn line(&mut self, line: &str, run: &Run) {
        if let Some(count) = line.strip_prefix("# ").or(line.strip_prefix("ℹ ")) {
            self.read_count(count);
        } else if let Some(point) = Point::parse(line) {
            self.note(&point.name, point.status, run);
        } else if let Some((name, status)) = spec_outcome(line) {
            self.note(name, status, run);
        }
    }

    /// Each file runs in a process of its own, which leaves its own report.
    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        let reports = json::reports(run);
        if reports.is_empty() { self.tally.finish(run) } else { reports }
    }
}

/// Reads a line such as `✔ name (1.2ms)`.
fn spec_outcome(line: &str) -> Option<(&str, Status)> {
    let text = line.strip_suffix("ms)")?.trim_start();
    let (rest, status) = match text.strip_prefix("✔ ") {
        Some(rest) => (rest, Status::Passed),
        None => (text.strip_prefix("✖ ")?, Status::Failed),
    };
    Some((rest.rsplit_once(" (")?.0, status))
}

impl NodeTest {
    fn note(&mut self, name: &str, status: Status, run: &Run) {
        if status == Status::Failed {
            self.tally.note(Test::new(name, name, status));
        } else if ecosystem_of(name).is_some() && run.locate(name).is_some() {
            self.silent_files = self.silent_files.saturating_add(1);
        }
    }

    fn read_count(&mut self, text: &str) {
        let Some((label, number)) = text.split_once(' ') else { return };
        let count = number_after(number, "");
        match label {
            "tests" => self.counts = Counts::default(),
            "pass" => {
                self.counts.passed = count.saturating_sub(std::mem::take(&mut self.silent_files));
            }
            "fail" | "cancelled" => self.counts.failed = self.counts.failed.saturating_add(count),
            "skipped" | "todo" => self.counts.skipped = self.counts.skipped.saturating_add(count),
            "duration_ms" => self.tally.end(std::mem::take(&mut self.counts)),
            _ => {}
        }
    }
}
