//! Reads the report files that Maven and Gradle write during a run.

use crate::files::Folder;
use crate::report::{Counts, Parser, Run, Tally, junit, number_after};
use crate::{Disk, Status, Test, TestReport};

const MAX_MODULES: usize = 2000;

pub(super) struct Build {
    /// Where in a module its reports are.
    patterns: &'static [&'static str],
    tally: Tally,
    /// The Gradle tasks, such as `:app:test`, whose earlier results are still those of their inputs.
    current_tasks: Vec<String>,
    has_crashed: bool,
    has_failed: bool,
    /// The task or goal that could not compile the sources.
    broken: Option<String>,
}

impl Build {
    pub fn maven() -> Self {
        Self::new(&["target/surefire-reports", "target/failsafe-reports"])
    }

    pub fn gradle() -> Self {
        Self::new(&["build/test-results/*"])
    }

    fn new(patterns: &'static [&'static str]) -> Self {
        let tally = Tally::default();
        Self {
            patterns,
            tally,
            current_tasks: Vec::new(),
            has_crashed: false,
            has_failed: false,
            broken: None,
        }
    }

    fn read_maven(&mut self, line: &str) {
        let text = line.split_once("] ").map_or(line, |(_, text)| text);
        if text.starts_with("Tests run: ") && !text.contains("Time elapsed") {
            let failed =
                number_after(text, "Failures:").saturating_add(number_after(text, "Errors:"));
            self.tally.end(Counts::of_total(
                number_after(text, "run:"),
                failed,
                number_after(text, "Skipped:"),
            ));
        } else if text.starts_with("COMPILATION ERROR") {
            self.broken = Some("compile".to_owned());
        }
        self.has_crashed |= text.contains("forked VM terminated without");
        self.has_failed |= text.ends_with(" SKIPPED") && text.contains("...");
    }

    fn read_gradle(&mut self, line: &str) {
        let Some((task, outcome)) = line.strip_prefix("> Task ").unwrap_or(line).split_once(' ')
        else {
            return;
        };
        match outcome {
            "UP-TO-DATE" | "FROM-CACHE" => self.current_tasks.push(task.to_owned()),
            "FAILED" if task.contains(":compile") => self.broken = Some(task.to_owned()),
            "FAILED" => self.has_failed = true,
            _ => {}
        }
    }

    fn reports_of(&self, module: &Folder, top: &Folder, run: &Run) -> Vec<TestReport> {
        let folders: Vec<_> = self.patterns.iter().flat_map(|it| module.expand(it)).collect();
        let within = module.path[top.path.len()..].trim_start_matches('/');
        let reports = folders.iter().flat_map(|folder| {
            let task = format!(":{}", crate::files::join(within, folder.name()).replace('/', ":"));
            let is_current = self.current_tasks.contains(&task);
            let files =
                folder.matching("TEST-*.xml").map(|name| run.root.join(folder.path_of(name)));
            files
                .filter(move |file| is_current || run.is_fresh(file))
                .filter_map(|file| junit::read(&file))
        });
        let reports = reports.map(|suite| {
            let tests = suite.cases.into_iter().map(|case| {
                let class = case.class.split('$').next().unwrap_or_default().replace('.', "/");
                let places = ["java", "kotlin"].into_iter().zip(["java", "kt"]);
                let mut files =
                    places.map(|(language, it)| format!("src/test/{language}/{class}.{it}"));
                let name = case.name.split(['(', '[', '{']).next().unwrap_or_default();
                Test {
                    file: files.find(|file| module.holds(file)).map(|file| module.path_of(&file)),
                    ..Test::new(format!("{}.{}", case.class, case.name), name, case.status)
                }
            });
            TestReport { is_complete: suite.is_complete, ..TestReport::of(tests.collect()) }
        });
        Vec::from_iter(reports.reduce(TestReport::merged))
    }
}

/// `top` and the folders under it that may be modules.
fn modules<'a>(top: &Folder<'a>) -> Vec<Folder<'a>> {
    let mut modules = vec![top.clone()];
    let mut position = 0;
    while position < modules.len().min(MAX_MODULES) {
        let folders =
            modules[position].subfolders().filter(|it| !matches!(it.name(), "src" | "build"));
        modules.extend(folders.collect::<Vec<_>>());
        position += 1;
    }
    modules
}

impl Parser for Build {
    fn line(&mut self, line: &str, run: &Run) {
        match (run.runner, line.as_bytes().first()) {
            (super::MAVEN, Some(b'[' | b'T')) => self.read_maven(line),
            (super::GRADLE, Some(b'>' | b':')) => self.read_gradle(line),
            _ => {}
        }
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        let disk = Disk(&run.root);
        let tops = run.folders().into_iter().map(|folder| Folder::new(&disk, folder));
        let tops = tops.filter(|top| top.has("pom.xml") || top.has(super::GRADLE_FILES));
        let mut seen = std::collections::HashSet::new();
        let mut reports = Vec::new();
        for top in tops {
            for module in modules(&top).iter().filter(|module| seen.insert(module.path.clone())) {
                reports.extend(self.reports_of(module, &top, run));
            }
        }
        if reports.is_empty() {
            reports = self.tally.all();
        }
        if self.has_crashed {
            reports.push(TestReport::cut_short(Vec::new()));
        }
        if let Some(task) = &self.broken
            && run.is_on_route()
        {
            reports.push(TestReport::of(vec![Test::new(task, task, Status::Failed)]));
            self.has_failed = true;
        }
        if let Some(last) = reports.last_mut() {
            last.stopped_early = self.has_failed;
        }
        reports
    }
}
