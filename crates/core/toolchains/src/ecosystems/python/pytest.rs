//! Reads pytest's XML report, or else its summary.

use std::collections::HashMap;
use std::path::Path;

use tenter_text::quote;

use crate::files::Folder;
use crate::report::junit::{self, Case, Suite};
use crate::report::{Counts, Parser, Run, Tally, number_before};
use crate::scratch::{Inherited, extended};
use crate::{Disk, Status, Test, TestReport};

pub(super) const REPORT_NAME: &str = "tenter-pytest.xml";
const SETTINGS: &str = "pytest.ini .pytest.ini pytest.toml pyproject.toml tox.ini setup.cfg";

#[derive(Default)]
pub(super) struct Pytest {
    tally: Tally,
    suites: Vec<Suite>,
    /// The report files of the user's own that pytest has named.
    named_reports: Vec<std::path::PathBuf>,
    is_in_short_summary: bool,
    is_interrupted: bool,
}

impl Parser for Pytest {
    fn environment(&self, run: &Run, inherited: Inherited) -> Vec<(String, String)> {
        // The option would override the project's own, or be unknown with the plugin turned off.
        let disk = Disk(&run.root);
        let folders = run.folders().into_iter().map(|folder| Folder::new(&disk, folder));
        let names_plugin = |text: &str| text.contains("junitxml") || text.contains("junit-xml");
        let is_set_up = |folder: Folder| {
            SETTINGS.split(' ').filter_map(|name| folder.read(name)).any(|text| names_plugin(&text))
        };

        if folders.flat_map(|it| it.ancestors().collect::<Vec<_>>()).any(is_set_up)
            || run.has_argument(names_plugin)
            || inherited("PYTEST_ADDOPTS").is_some_and(|it| names_plugin(&it))
        {
            return Vec::new();
        }
        let option = format!("--junitxml={}", run.temporary.join(REPORT_NAME).display());
        // In the default family `record_property` warns, which a project may have made an error.
        // An unknown program may ask for a report of its own, whose family must stay.
        let family = if run.route.details.is_opaque { "" } else { " -o junit_family=xunit1" };
        let mut variables = vec![extended("PYTEST_ADDOPTS", &(quote(&option) + family), inherited)];
        // tox passes on only the variables that it is told to.
        if run.route.scripts.iter().any(|it| it.ends_with("tox.ini"))
            && inherited("TOX_OVERRIDE").is_none()
        {
            variables.push(("TOX_OVERRIDE".into(), "testenv.pass_env+=PYTEST_ADDOPTS".into()));
        }
        variables
    }

    fn line(&mut self, line: &str, run: &Run) {
        let text = line.trim_start_matches(['=', '!', '-']).trim_start();
        match text.as_bytes().first() {
            Some(b'0'..=b'9' | b'n') => self.read_summary(text.trim_end_matches(['=', ' ']), run),
            Some(b'F' | b'E') if self.is_in_short_summary => self.read_failure(line, run),
            _ if text.len() == line.len() || line.starts_with(' ') => {}
            _ => self.read_heading(text.trim_end_matches(['=', '!', '-', ' ']), run),
        }
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        self.collect(run);
        let mut own = run.files_named_by(&["--junitxml", "--junit-xml"]);
        own.append(&mut self.named_reports);
        own.sort();
        own.dedup();
        self.suites
            .extend(own.iter().filter(|it| run.is_fresh(it)).filter_map(|it| junit::read(it)));
        let mut files = HashMap::new();
        let reports = self.suites.drain(..).map(|suite| {
            let cases = suite.cases.into_iter().filter(|case| !case.name.is_empty());
            let mut tests: Vec<_> = cases.map(|it| test(it, &mut files, run)).collect();
            // A test that fails and then has an error in its teardown is listed twice.
            tests.dedup();
            TestReport { is_complete: suite.is_complete, ..TestReport::of(tests) }
        });
        let mut reports = self.tally.finish_with(run, reports.collect());
        if let Some(last) = reports.last_mut() {
            last.is_complete &= !self.is_interrupted;
        }
        reports
    }
}

impl Pytest {
    /// Takes the report file away before the next run can overwrite it.
    fn collect(&mut self, run: &Run) {
        let path = run.temporary.join(REPORT_NAME);
        let Some(suite) = junit::read(&path).filter(|suite| suite.is_complete) else { return };
        let _ = std::fs::remove_file(path);
        // A run that began later and ended earlier was started by one of this run's tests.
        self.suites.retain(|earlier| earlier.timestamp < suite.timestamp);
        self.suites.push(suite);
    }

    fn read_heading(&mut self, heading: &str, run: &Run) {
        if heading == "test session starts" {
            self.tally.begin();
            self.is_interrupted &= !run.is_single();
        } else if heading == "short test summary info" {
            self.is_in_short_summary = true;
        } else if heading.starts_with("stopping after ") || heading.starts_with("Interrupted: ") {
            self.tally.stop_early();
        } else if heading.starts_with("_pytest.outcomes.Exit") || heading == "KeyboardInterrupt" {
            self.is_interrupted = true;
        } else if let Some(path) = heading.strip_prefix("generated xml file: ")
            && Path::new(path).starts_with(&run.root)
        {
            self.named_reports.push(path.into());
        }
    }

    fn read_failure(&mut self, line: &str, run: &Run) {
        let Some(failure) = line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR ")) else {
            return;
        };
        let id = failure.split(" - ").next().unwrap_or(failure);
        let (named, rest) = id.split_at(id.find("::").unwrap_or(id.len()));
        let file = run.locate(named);
        let id = format!("{}{rest}", file.as_deref().unwrap_or(named));
        self.tally.note(Test { file, ..Test::qualified(&id, &[':'], Status::Failed) });
    }

    /// Reads a line such as `1 failed, 2 passed in 0.12s`.
    fn read_summary(&mut self, text: &str, run: &Run) {
        if !text.ends_with(['s', ')']) {
            return;
        }
        let Some((outcomes, time)) = text.rsplit_once(" in ") else { return };
        let seconds = time.split(' ').next().and_then(|it| it.strip_suffix('s'));
        let counts = Counts {
            passed: number_before(outcomes, "passed xpassed"),
            failed: number_before(outcomes, "failed error errors"),
            skipped: number_before(outcomes, "skipped xfailed"),
            filtered: number_before(outcomes, "deselected"),
        };
        let is_outcome =
            |it: &str| it.split_once(' ').is_some_and(|(count, _)| count.parse::<u32>().is_ok());
        let counts_any = counts.passed | counts.failed | counts.skipped | counts.filtered != 0;
        if seconds.is_some_and(|it| it.contains('.') && it.parse::<f64>().is_ok())
            && (outcomes == "no tests ran"
                || (outcomes.split(", ").all(is_outcome)
                    && (counts_any || outcomes.contains(" warning"))))
        {
            self.is_in_short_summary = false;
            self.tally.end(counts);
            self.collect(run);
        }
    }
}

/// The test with pytest's own id. The report has its file and classes only as one dotted name.
fn test(case: Case, files: &mut HashMap<String, (Option<String>, String)>, run: &Run) -> Test {
    // A file that could not be collected has its dotted path as its name.
    let (dotted, own) =
        if case.class.is_empty() { (case.name, None) } else { (case.class, Some(case.name)) };
    let (file, prefix) =
        files.entry(dotted).or_insert_with_key(|dotted| match run.locate_module(dotted, "py") {
            Some((file, classes)) => (Some(file.clone()), file + &classes.replace('.', "::")),
            None => (None, dotted.clone()),
        });
    let id = own.map_or_else(|| prefix.clone(), |own| format!("{prefix}::{own}"));
    Test { file: file.clone(), ..Test::qualified(&id, &[':'], case.status) }
}
