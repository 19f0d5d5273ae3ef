//! Each file in `runs` has a tiny project and some runs of a real runner on it.
//!
//! A section `run COMMAND` holds the expected reports. The `output` after it is what the command
//! printed, and each `wrote` a report file. `$ROOT` and `$TEMPORARY` stand for the two folders.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use tenter_toolchains::{Disk, Reader, TestReport, declared_tests, route};

use crate::archive::{self, Mismatches, Section};

struct Project {
    root: TempDir,
    temporary: TempDir,
}

impl Project {
    fn new(sections: &[Section]) -> Self {
        let folder = || tempfile::Builder::new().prefix("project").tempdir().expect("a folder");
        let project = Self { root: folder(), temporary: folder() };
        for file in sections.iter().filter(|section| section.kind == "file") {
            write(&project.root.path().join(&file.argument), &file.body);
        }
        project
    }

    fn reader(&self, command: &str) -> Reader {
        let root = self.root.path();
        Reader::new(self.temporary.path(), root, "", &route(command, "", &Disk(root)))
    }

    fn folders(&self) -> [(&str, String); 2] {
        [("$ROOT", &self.root), ("$TEMPORARY", &self.temporary)]
            .map(|(name, it)| (name, it.path().display().to_string()))
    }

    fn expand(&self, text: &str) -> String {
        self.folders().iter().fold(text.to_owned(), |text, (name, path)| text.replace(name, path))
    }

    fn abbreviate(&self, text: &str) -> String {
        self.folders().iter().fold(text.to_owned(), |text, (name, path)| text.replace(path, name))
    }

    /// What the reader makes of `recorded`, with `line_end` after each line of the output.
    fn replay(&self, command: &str, recorded: &[Section], line_end: &str) -> String {
        let mut reader = self.reader(command);
        for file in recorded.iter().filter(|section| section.kind == "wrote") {
            write(Path::new(&self.expand(&file.argument)), &self.expand(&file.body));
        }
        for output in recorded.iter().filter(|section| section.kind == "output") {
            for line in self.expand(&output.body).lines() {
                reader.line(format!("{line}{line_end}").as_bytes());
            }
        }
        describe(&reader.finish())
    }

    /// Runs `command`, and gives its output and its report files.
    fn record(&self, command: &str) -> Vec<Section> {
        let variables = self.reader(command).environment(&|name| std::env::var(name).ok());
        let output = Command::new("bash")
            .args(["-c", &format!("exec 2>&1; {command}")])
            .current_dir(&self.root)
            .env_remove("CARGO_TARGET_DIR")
            .envs(variables)
            .output()
            .expect("bash");
        let section = |kind: &str, argument: &str, body: &[u8]| Section {
            kind: kind.into(),
            argument: self.abbreviate(argument),
            body: self.abbreviate(&String::from_utf8_lossy(body)),
        };
        let folders = ["target/surefire-reports", "build/test-results/test", "reports"];
        let folders = folders
            .map(|it| self.root.path().join(it))
            .into_iter()
            .chain([self.temporary.path().into()]);
        let files =
            folders.flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let reports =
            files.filter(|it| it.extension().is_some_and(|it| it == "xml" || it == "json"));
        let reports = reports.map(|it| {
            section("wrote", &it.to_string_lossy(), &std::fs::read(&it).expect("a report"))
        });
        [section("output", "", &output.stdout)].into_iter().chain(reports).collect()
    }
}

fn write(path: &Path, content: &str) {
    std::fs::create_dir_all(path.parent().expect("a folder")).expect("a folder");
    std::fs::write(path, content).expect("a file");
    // A file's clock is coarser than the one that the reader asks.
    let file = std::fs::File::options().write(true).open(path).expect("a file");
    file.set_modified(SystemTime::now() + Duration::from_secs(1)).expect("a time");
}

fn describe(reports: &[TestReport]) -> String {
    let mut text = String::new();
    for report in reports {
        let TestReport { runner, passed, failed, skipped, filtered, .. } = report;
        let _ = write!(
            text,
            "{runner}: {passed} passed, {failed} failed, {skipped} skipped, {filtered} filtered"
        );
        text += if report.is_complete { "" } else { ", cut short" };
        text += if report.stopped_early { ", stopped early\n" } else { "\n" };
        let mut tests: Vec<_> = report.tests.iter().collect();
        tests.sort_by_key(|test| &test.id);
        for test in tests {
            let file = test.file.as_deref().unwrap_or("-");
            let _ = writeln!(text, "  {:?} {} | {} | {file}", test.status, test.id, test.name);
        }
    }
    text
}

/// Each section `run`, with those that were recorded for it.
fn runs(sections: &[Section]) -> impl Iterator<Item = &[Section]> {
    sections.chunk_by(|_, next| next.kind != "run").filter(|chunk| chunk[0].kind == "run")
}

#[test]
fn recorded_runs_give_their_reports() {
    let mut mismatches = Mismatches::default();
    for sections in archive::runs().iter().map(archive::read) {
        for run in runs(&sections) {
            for line_end in ["\n", "\x1b[0m\r\n"] {
                let actual = Project::new(&sections).replay(&run[0].argument, run, line_end);
                mismatches.compare(&run[0].argument, &run[0].body, &actual);
            }
        }
    }
    mismatches.assert_none();
}

#[test]
fn declared_tests_have_the_names_that_their_runners_report() {
    let mut count = 0;
    for sections in archive::runs().iter().map(archive::read) {
        let reported: String = runs(&sections).map(|run| run[0].body.as_str()).collect();
        for file in sections.iter().filter(|section| section.kind == "file") {
            for test in declared_tests(&file.argument, &file.body) {
                let is_listed = reported.contains(&format!("| {} |", test.name));
                assert!(
                    is_listed || !reported.contains("  Passed "),
                    "{} in {}",
                    test.name,
                    file.argument
                );
                count += 1;
            }
        }
    }
    assert!(count > 40, "{count}");
}

/// `TENTER_RUNNERS="pytest go"` names the files. `TENTER_RECORD=1` rewrites them.
#[test]
#[ignore = "needs the runners"]
fn real_runners_give_the_same_reports() {
    let mut mismatches = Mismatches::default();
    for name in std::env::var("TENTER_RUNNERS").expect("TENTER_RUNNERS").split(' ') {
        let path = archive::folder().join(format!("runs/{name}.txt"));
        let sections = archive::read(&path);
        let mut rewritten: Vec<_> =
            sections.iter().take_while(|it| it.kind != "run").cloned().collect();
        for run in runs(&sections) {
            let command = &run[0].argument;
            let recorded = Project::new(&sections).record(command);
            let actual = Project::new(&sections).replay(command, &recorded, "\n");
            mismatches.compare(command, &run[0].body, &actual);
            rewritten.push(Section { body: actual, ..run[0].clone() });
            rewritten.extend(recorded);
        }
        if std::env::var_os("TENTER_RECORD").is_some() {
            let texts = rewritten.iter().map(|it| {
                format!("-- {} {}", it.kind, it.argument).trim_end().to_owned() + "\n" + &it.body
            });
            write(&path, &texts.map(|text| text.trim_end().to_owned() + "\n").collect::<String>());
        }
    }
    mismatches.assert_none();
}
