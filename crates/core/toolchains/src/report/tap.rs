//! Reads the Test Anything Protocol.

use super::{Counts, Parser, Run, Status, Test, TestReport};

/// A line such as `not ok 3 - name # TODO reason`.
pub(crate) struct Point {
    pub indent: usize,
    pub name: String,
    pub status: Status,
}

impl Point {
    pub fn parse(line: &str) -> Option<Self> {
        let text = line.trim_start_matches(' ');
        let (rest, status) = match text.strip_prefix("not ok ") {
            Some(rest) => (rest, Status::Failed),
            None => (text.strip_prefix("ok ")?, Status::Passed),
        };
        let (number, _) = rest.split_once(' ').unwrap_or((rest, ""));
        number.parse::<u32>().ok()?;
        let rest = &rest[number.len()..];
        let (name, directive) = rest.split_once(" # ").unwrap_or((rest, ""));
        let is_excused = directive.get(..4).is_some_and(|word| {
            word.eq_ignore_ascii_case("skip") || word.eq_ignore_ascii_case("todo")
        });
        let name = name.trim_start();
        Some(Self {
            indent: line.len() - text.len(),
            name: name.strip_prefix("- ").unwrap_or(name).replace("\\#", "#").replace("\\\\", "\\"),
            status: if is_excused { Status::Skipped } else { status },
        })
    }
}

/// The parser for runners other than Node's, such as bats and tape.
#[derive(Default)]
pub(crate) struct Tap {
    tests: Vec<Test>,
    planned: Option<usize>,
    has_header: bool,
    has_bailed_out: bool,
    /// Whether the stream is that of Node's runner, which has its own parser.
    is_nodes: bool,
    summary: Option<Counts>,
}

impl Parser for Tap {
    fn line(&mut self, line: &str, _: &Run) {
        if let Some(point) = Point::parse(line).filter(|point| point.indent == 0) {
            self.tests.push(Test::new(&point.name, &point.name, point.status));
        } else if let Some(plan) = line.strip_prefix("1..") {
            let count = super::number_after(plan, "") as usize;
            self.planned = Some(self.planned.unwrap_or(0) + count);
        } else if let Some(count) = line.strip_prefix("# pass  ") {
            self.summary.get_or_insert_default().passed = super::number_after(count, "");
        } else if let Some(count) = line.strip_prefix("# fail  ") {
            self.summary.get_or_insert_default().failed = super::number_after(count, "");
        } else {
            self.has_header |= line.starts_with("TAP version ");
            self.has_bailed_out |= line.starts_with("Bail out!");
            self.is_nodes |=
                line.starts_with("# duration_ms ") || line.starts_with("  duration_ms");
        }
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        let tests = std::mem::take(&mut self.tests);
        let is_complete = !self.has_bailed_out && self.planned == Some(tests.len());
        match self.summary {
            _ if self.is_nodes => Vec::new(),
            Some(counts) if !is_complete && run.is_piped() => vec![counts.report(tests)],
            _ if self.has_header || (self.planned.is_some() && !tests.is_empty()) => {
                vec![TestReport { is_complete, ..TestReport::of(tests) }]
            }
            _ => Vec::new(),
        }
    }
}
