//! The format of the cases: sections that each start with a line `-- KIND ARGUMENT`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tenter_toolchains::Files;

#[derive(Clone)]
pub struct Section {
    pub kind: String,
    pub argument: String,
    pub body: String,
}

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

/// The files of recorded runs.
pub fn runs() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder().join("runs")).expect("the runs");
    entries.flatten().map(|entry| entry.path()).collect()
}

pub fn read(path: impl AsRef<Path>) -> Vec<Section> {
    let text = std::fs::read_to_string(folder().join(path)).expect("a file of cases");
    let mut sections: Vec<Section> = Vec::new();
    for line in text.lines() {
        if let Some(heading) = line.strip_prefix("-- ") {
            let (kind, argument) = heading.split_once(' ').unwrap_or((heading, ""));
            sections.push(Section {
                kind: kind.into(),
                argument: argument.into(),
                body: String::new(),
            });
        } else if let Some(section) = sections.last_mut() {
            section.body = format!("{}{line}\n", section.body);
        }
    }
    sections
}

/// Files in memory.
#[derive(Default)]
pub struct Tree(pub BTreeMap<String, String>);

impl Tree {
    /// Takes in a section `file`, whose argument is one or more paths.
    pub fn add(&mut self, section: &Section) {
        self.0.extend(section.argument.split(' ').map(|path| (path.into(), section.body.clone())));
    }
}

impl Files for Tree {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.0.get(path).map(|text| text.clone().into_bytes())
    }

    fn exists(&self, path: &str) -> bool {
        self.0.contains_key(path) || !self.list(path).is_empty()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inner = self
            .0
            .keys()
            .filter_map(|path| Path::new(path).strip_prefix(folder).ok()?.iter().next());
        let mut names: Vec<String> = inner.map(|name| name.to_string_lossy().into()).collect();
        names.dedup();
        names
    }
}

/// Collects the cases whose result is not the expected one, and fails with all of them.
#[derive(Default)]
pub struct Mismatches(Vec<String>);

impl Mismatches {
    pub fn compare(&mut self, case: &str, expected: &str, actual: &str) {
        if expected.trim() != actual.trim() {
            self.0.push(format!(
                "{case}\n  expected:\n{}\n  actual:\n{}",
                expected.trim(),
                actual.trim()
            ));
        }
    }

    pub fn assert_none(self) {
        assert!(self.0.is_empty(), "{}", self.0.join("\n\n"));
    }
}
