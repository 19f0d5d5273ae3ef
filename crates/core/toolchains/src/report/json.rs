//! Reads reports in the JSON format of Jest, which Vitest and Tenter's own listeners also write.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;

use serde::Deserialize;

use super::{Parser, ReadLine, Run, Status, Tally, Test, TestReport};
use crate::files::{Folder, fits};
use crate::scratch::Inherited;
use crate::{Disk, declared_tests};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Results {
    test_results: Vec<FileResults>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileResults {
    name: String,
    #[serde(default)]
    status: Outcome,
    assertion_results: Vec<TestResult>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TestResult {
    ancestor_titles: Vec<String>,
    title: String,
    status: Outcome,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Passed,
    Failed,
    Filtered,
    #[default]
    #[serde(other)]
    Skipped,
}

/// The parser of a runner that is asked to write `RUNNER-*.json` into the temporary folder. Where
/// it has not, its summary counts.
pub(crate) struct JsonReports {
    ask: Ask,
    read_summary: ReadLine,
    tally: Tally,
}

/// Gives the variable that asks for the reports.
type Ask = fn(&Run, Inherited) -> Option<(String, String)>;

impl JsonReports {
    pub fn parser(ask: Ask, read_summary: ReadLine) -> Box<dyn Parser> {
        Box::new(Self { ask, read_summary, tally: Tally::default() })
    }
}

impl Parser for JsonReports {
    fn environment(&self, run: &Run, inherited: Inherited) -> Vec<(String, String)> {
        Vec::from_iter((self.ask)(run, inherited))
    }

    fn line(&mut self, line: &str, _: &Run) {
        (self.read_summary)(line, &mut self.tally);
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        self.tally.finish_with(run, reports(run))
    }
}

/// The reports that the runner has left in the temporary folder.
pub(crate) fn reports(run: &Run) -> Vec<TestReport> {
    let files = std::fs::read_dir(&run.temporary).into_iter().flatten().flatten();
    let pattern = format!("{}-*.json", run.runner);
    let files = files.filter(|file| fits(&pattern, &file.file_name().to_string_lossy()));
    let reports = files.map(|file| {
        let file = File::open(file.path()).ok();
        let results = file.and_then(|it| serde_json::from_reader(BufReader::new(it)).ok());
        results.map_or_else(|| TestReport::cut_short(Vec::new()), |it| report(it, run))
    });
    reports.collect()
}

fn report(results: Results, run: &Run) -> TestReport {
    let mut tests = Vec::new();
    let mut filtered = 0;
    for results in results.test_results {
        let file = run.locate(&results.name);
        let path = file.clone().unwrap_or(results.name);
        let has = |outcome| results.assertion_results.iter().any(|it| it.status == outcome);
        if results.status == Outcome::Failed && !has(Outcome::Failed) {
            tests.push(Test { file: file.clone(), ..Test::new(&path, &path, Status::Failed) });
        }
        let unmarked = if has(Outcome::Skipped) { filterable(&path, run) } else { HashSet::new() };
        for result in results.assertion_results {
            let status = match result.status {
                Outcome::Passed => Status::Passed,
                Outcome::Failed => Status::Failed,
                Outcome::Skipped if !unmarked.contains(&result.title) => Status::Skipped,
                Outcome::Skipped | Outcome::Filtered => {
                    filtered += 1;
                    continue;
                }
            };
            let parts = [&path].into_iter().chain(&result.ancestor_titles).chain([&result.title]);
            let parts: Vec<_> = parts.map(String::as_str).filter(|it| !it.is_empty()).collect();
            let id = parts.join(" > ");
            tests.push(Test { id, name: result.title, file: file.clone(), status });
        }
    }
    TestReport { filtered, ..TestReport::of(tests) }
}

/// The names of the tests at `path` that only a filter would keep from running. The format has
/// one status for those and for skipped ones.
fn filterable(path: &str, run: &Run) -> HashSet<String> {
    let source = Folder::new(&Disk(&run.root), "").read(path).unwrap_or_default();

    let has_filter = run.has_argument(|it| it == "-t" || it.starts_with("--testNamePattern"));
    if !has_filter && !source.contains(".only") {
        return HashSet::new();
    }
    let declared = declared_tests(path, &source).into_iter();
    declared.filter(|test| !test.has_skip_mark).map(|test| test.name).collect()
}
