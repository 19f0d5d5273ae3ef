//! Reads the output of `node --test`, from its TAP or its spec reporter.

use crate::files::Folder;
use crate::report::tap::Point;
use crate::report::{Counts, Parser, Run, Tally, number_after};
use crate::{Disk, Status, Test, TestReport, declared_tests, ecosystem_of};

#[derive(Default)]
pub(super) struct NodeTest {
    tally: Tally,
    /// The names of the suites and tests that have begun, and their indents.
    open: Vec<(usize, String)>,
    /// The tests of this run, each with whether a filter left it out.
    tests: Vec<(Test, bool)>,
    /// The indent of the last test that ended.
    last_indent: Option<usize>,
    counts: Counts,
    /// Whether the spec reporter is listing the failures again.
    is_repeating: bool,
}

pub(super) fn is_routine(line: &str) -> bool {
    let text = line.trim_start();
    let starts = ["# Subtest: ", "duration_ms: ", "type: '", "✔ "];
    matches!(text, "---" | "...") && text.len() < line.len()
        || starts.iter().any(|start| text.starts_with(start))
        || Point::parse(line).is_some_and(|point| point.status == Status::Passed)
}

impl Parser for NodeTest {
    fn line(&mut self, line: &str, run: &Run) {
        let text = line.trim_start_matches(' ');
        let indent = line.len() - text.len();
        match text.as_bytes().first() {
            Some(b'#' | b'o' | b'n' | b't') => self.read_tap(line, text, indent, run),
            Some(0xe2 | 0xef) => self.read_spec(text, indent, run),
            _ => {}
        }
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        for (test, _) in self.tests.drain(..) {
            self.tally.note(test);
        }
        self.tally.finish(run)
    }
}

impl NodeTest {
    fn read_tap(&mut self, line: &str, text: &str, indent: usize, run: &Run) {
        if let Some(name) = text.strip_prefix("# Subtest: ") {
            self.tally.begin();
            self.enter(indent, &name.replace("\\#", "#"));
        } else if let Some(count) = line.strip_prefix("# ") {
            self.read_count(count, run);
        } else if text == "type: 'suite'" {
            // A suite that is skipped whole, or whose hook fails, stands for its tests.
            self.tests.pop_if(|(test, _)| test.status == Status::Passed);
        } else if let Some(point) = Point::parse(line)
            && self.open.iter().any(|(open, _)| *open == indent)
        {
            self.leave(indent, &point.name, point.status, point.directive);
        }
    }

    fn read_spec(&mut self, text: &str, indent: usize, run: &Run) {
        let Some((symbol, rest)) = text.split_once(' ') else { return };
        let timed =
            rest.rsplit_once("ms)").and_then(|(it, after)| Some((it.rsplit_once(" (")?.0, after)));
        match (symbol, timed) {
            ("ℹ", _) if indent == 0 => self.read_count(rest, run),
            ("✖", None) if rest == "failing tests:" => self.is_repeating = true,
            ("▶", None) => self.enter(indent, rest),
            ("✖" | "⚠", Some(_)) if self.is_repeating => {}
            ("✔" | "✖" | "﹣" | "⚠", Some((name, directive))) => {
                self.is_repeating = false;
                let status = match symbol {
                    _ if !directive.is_empty() => Status::Skipped,
                    "✔" => Status::Passed,
                    "✖" => Status::Failed,
                    _ => Status::Skipped,
                };
                let has_members = self.last_indent.is_some_and(|last| last > indent);
                self.leave(indent, name, status, directive);
                // This reporter does not tell a suite from a test with subtests.
                self.tests.pop_if(|(test, _)| has_members && test.status != Status::Skipped);
            }
            _ => {}
        }
    }

    fn enter(&mut self, indent: usize, name: &str) {
        self.open.retain(|(outer, _)| *outer < indent);
        self.open.push((indent, name.to_owned()));
    }

    fn leave(&mut self, indent: usize, name: &str, status: Status, directive: &str) {
        self.open.retain(|(outer, _)| *outer < indent);
        let path: Vec<_> = self.open.iter().map(|(_, it)| it.as_str()).chain([name]).collect();
        let is_filtered =
            directive.contains("does not match pattern") || directive.contains("'only' option");
        self.tests.push((Test::new(path.join(" > "), name, status), is_filtered));
        self.last_indent = Some(indent);
    }

    fn read_count(&mut self, text: &str, run: &Run) {
        let Some((label, number)) = text.split_once(' ') else { return };
        let count = number_after(number, "");
        match label {
            "tests" => self.counts = Counts::default(),
            "pass" => self.counts.passed = count,
            "fail" | "cancelled" => self.counts.failed = self.counts.failed.saturating_add(count),
            "skipped" | "todo" => self.counts.skipped = self.counts.skipped.saturating_add(count),
            "duration_ms" => self.end(run),
            _ => {}
        }
    }

    fn end(&mut self, run: &Run) {
        let mut counts = std::mem::take(&mut self.counts);
        let mut is_complete = true;
        let tests = std::mem::take(&mut self.tests);
        let failing: Vec<_> = tests
            .iter()
            .filter(|(it, _)| it.status == Status::Failed)
            .map(|(it, _)| it.id.clone())
            .collect();
        for (mut test, is_filtered) in tests {
            // A file that reports no test is reported as one.
            let is_file = ecosystem_of(&test.id).is_some();
            test.file = if is_file { run.locate(&test.id) } else { None };
            let members = format!("{} > ", test.id);
            match (&test.file, test.status) {
                _ if is_filtered => {
                    counts.skipped = counts.skipped.saturating_sub(1);
                    counts.filtered = counts.filtered.saturating_add(1);
                }
                (Some(file), Status::Passed) => {
                    counts.passed = counts.passed.saturating_sub(1);
                    let source = Folder::new(&Disk(&run.root), "").read(file).unwrap_or_default();
                    let declared = declared_tests(file, &source).len();
                    if run
                        .route
                        .starts_of(run.runner)
                        .flat_map(|it| &it.arguments)
                        .any(|it| it.contains("-pattern") || it == "--test-only")
                    {
                        counts.filtered =
                            counts.filtered.saturating_add(u32::try_from(declared).unwrap_or(0));
                    } else {
                        is_complete &= declared == 0;
                    }
                }
                (Some(file), _) => {
                    self.tally.note(Test { id: file.clone(), name: file.clone(), ..test.clone() })
                }
                (None, Status::Failed) if failing.iter().any(|id| id.starts_with(&members)) => {}
                (None, _) => self.tally.note(test),
            }
        }
        self.open.clear();
        self.tally.end(counts);
        if let Some(report) = self.tally.last() {
            // The summary counts neither a suite that is skipped whole nor one whose hook fails.
            let listed = TestReport::of(report.tests.clone());
            report.skipped = report.skipped.max(listed.skipped);
            report.is_complete = is_complete;
        }
    }
}
