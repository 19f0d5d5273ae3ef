//! Reads the output of `go test`, which lists its tests only when it is verbose.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;

use crate::files::Folder;
use crate::report::{Parser, Run};
use crate::scratch::{Inherited, extended};
use crate::{Disk, Status, Test, TestReport};

/// Unlike `-v`, this flag changes no other command of Go's.
const VERBOSE: &str = "-test.v";

/// The output of one package.
#[derive(Default)]
struct Package {
    tests: Vec<(String, Status)>,
    has_begun: bool,
    /// Whether its test binary printed its last word.
    has_ended: bool,
}

#[derive(Default)]
pub(super) struct GoTest {
    /// By the name that `-json` gives. Plain output has one package at a time, without a name.
    open: HashMap<String, Package>,
    reports: Vec<TestReport>,
}

/// A line of `go test -json`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    package: String,
    output: String,
}

pub(super) fn is_routine(line: &str) -> bool {
    let starts = ["=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME ", "--- PASS: "];
    starts.iter().any(|start| line.trim_start().starts_with(start))
}

/// The flags that `go env -w` stored, which the variable would hide.
fn stored_flags(inherited: Inherited) -> Option<String> {
    let under = |variable, path| inherited(variable).map(|it| PathBuf::from(it).join(path));
    let files = [
        inherited("GOENV").map(PathBuf::from),
        under("XDG_CONFIG_HOME", "go/env"),
        under("APPDATA", "go/env"),
        under("HOME", ".config/go/env"),
        under("HOME", "Library/Application Support/go/env"),
    ];
    let text = files.into_iter().flatten().find_map(|file| std::fs::read_to_string(file).ok())?;
    text.lines().find_map(|line| line.strip_prefix("GOFLAGS=")).map(str::to_owned)
}

impl Parser for GoTest {
    fn environment(&self, run: &Run, inherited: Inherited) -> Vec<(String, String)> {
        if run.has_argument(|it| it == "-json") {
            return Vec::new();
        }
        let flags = |name: &str| {
            inherited(name).filter(|it| !it.is_empty()).or_else(|| stored_flags(inherited))
        };
        vec![extended("GOFLAGS", VERBOSE, &flags)]
    }

    fn line(&mut self, line: &str, run: &Run) {
        if !line.starts_with("{\"Time\":") {
            self.read("", line, run);
        } else if let Ok(event) = serde_json::from_str::<Event>(line) {
            self.read(&event.package, event.output.trim_end(), run);
        }
    }

    fn finish(&mut self, _: &Run) -> Vec<TestReport> {
        let unended = self.open.drain().filter(|(_, package)| package.has_begun);
        let unended = unended.map(|(name, package)| TestReport::cut_short(package.tests(&name)));
        self.reports.drain(..).chain(unended).collect()
    }
}

impl GoTest {
    fn read(&mut self, key: &str, line: &str, run: &Run) {
        if let Some(outcome) = line.strip_prefix("ok  \t") {
            self.close(key, outcome, Status::Passed, run);
        } else if let Some(outcome) = line.strip_prefix("FAIL\t") {
            self.close(key, outcome, Status::Failed, run);
        } else if line.starts_with("=== RUN ") {
            self.open.entry(key.to_owned()).or_default().has_begun = true;
        } else if line == "PASS" || line == "FAIL" {
            self.open.entry(key.to_owned()).or_default().has_ended = true;
        } else if line.ends_with("s)") {
            self.note(key, line);
        }
    }

    /// Reads `--- PASS: TestName (0.00s)`, which may follow a test's unfinished line.
    fn note(&mut self, key: &str, line: &str) -> Option<()> {
        let (label, rest) = line.rsplit_once("--- ")?.1.split_once(": ")?;
        let status = match label {
            "PASS" => Status::Passed,
            "FAIL" => Status::Failed,
            "SKIP" => Status::Skipped,
            _ => return None,
        };
        let name = rest.rsplit_once(" (")?.0.to_owned();
        self.open.entry(key.to_owned()).or_default().tests.push((name, status));
        Some(())
    }

    fn close(&mut self, key: &str, outcome: &str, status: Status, run: &Run) {
        let mut package = self.open.remove(key).unwrap_or_default();
        let name = outcome.split(['\t', ' ']).next().unwrap_or(outcome);
        // A failure in a package that passes was printed by a test.
        package.tests.retain(|(_, it)| *it != Status::Failed || status == Status::Failed);
        let is_verbose = package.has_begun
            || !(run.route.sets("GOFLAGS") || run.is_piped() || run.route.details.is_opaque);
        let mut tests = package.tests(name);
        add_files(&mut tests, name, run);
        let stands_for_its_tests = match status {
            Status::Failed => tests.iter().all(|test| test.status != Status::Failed),
            _ => !is_verbose && tests.is_empty() && !outcome.contains("[no tests to run]"),
        };
        if stands_for_its_tests {
            tests.push(Test::new(name, name, status));
        }
        self.reports.push(TestReport {
            is_complete: package.has_ended || !is_verbose || status == Status::Failed,
            // A panic ends the binary, and a package that does not build has none.
            stopped_early: status == Status::Failed && !package.has_ended,
            ..TestReport::of(tests)
        });
    }
}

impl Package {
    fn tests(&self, package: &str) -> Vec<Test> {
        let tests = self.tests.iter().map(|(name, status)| {
            Test::new(format!("{package} {name}"), name.split('/').next().unwrap_or(name), *status)
        });
        tests.collect()
    }
}

/// Finds the files that declare the `tests` of the package with the path `package`.
fn add_files(tests: &mut [Test], package: &str, run: &Run) -> Option<()> {
    let disk = Disk(&run.root);
    let folders = run.folders().into_iter().map(|folder| Folder::new(&disk, folder));
    let folder = folders.flat_map(|it| it.ancestors().collect::<Vec<_>>()).find_map(|folder| {
        let manifest = folder.read("go.mod")?;
        let module = manifest.lines().find_map(|line| line.strip_prefix("module "))?;
        Some(folder.child(package.strip_prefix(module.trim())?))
    })?;
    let mut files = HashMap::new();
    for name in folder.matching("*_test.go") {
        let source = folder.read(name).unwrap_or_default();
        let functions = source.lines().filter_map(|it| it.strip_prefix("func ")?.split('(').next());
        files.extend(functions.map(|function| (function.to_owned(), name)));
    }
    for test in tests {
        test.file = files.get(&test.name).map(|name| folder.path_of(name));
    }
    Some(())
}
