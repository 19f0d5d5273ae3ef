//! A scratch project to judge lines in. No line is ever run.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tenter_guard::{Files, Repository, RuleSet, Surroundings};

/// On `main`, with changes in `src/lib.rs` and nothing stashed.
pub struct ChangedLibrary;

impl Repository for ChangedLibrary {
    fn uncommitted(&self, folder: &Path, paths: &[&str], _: Files) -> Option<Vec<String>> {
        let is_other_kind = |path: &&str| path.contains("/*.") && !path.ends_with("*.rs");
        let is_elsewhere =
            folder.ends_with("docs") || paths == ["docs"] || paths.iter().any(is_other_kind);
        Some(if is_elsewhere { Vec::new() } else { vec!["src/lib.rs".to_owned()] })
    }

    fn has_stashes(&self, _: &Path) -> Option<bool> {
        Some(false)
    }

    fn current_branch(&self, _: &Path) -> Option<String> {
        Some("main".to_owned())
    }

    fn default_branch(&self, _: &Path) -> Option<String> {
        None
    }

    fn is_revision(&self, _: &Path, name: &str) -> bool {
        name == "feature"
    }
}

pub struct Scratch {
    _folder: TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    protected: [PathBuf; 2],
    rules: RuleSet,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().expect("a scratch folder");
        let home = folder.path().join("me");
        let project = home.join("code/app");
        let protected = [home.join(".local/state/tenter"), home.join(".config/tenter")];
        let scratch = Self { _folder: folder, home, project, protected, rules: RuleSet::default() };
        for file in ["src/lib.rs", "docs/a.md", "target/a", "node_modules/.bin/eslint"] {
            scratch.write(file, "");
        }
        std::os::unix::fs::symlink(&scratch.home, scratch.project.join("outside")).expect("a link");
        scratch
    }

    pub fn write(&self, file: impl AsRef<Path>, text: &str) {
        let path = self.project.join(file);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        fs::write(path, text).expect("a file");
    }

    pub fn around(&self) -> Surroundings<'_> {
        Surroundings {
            cwd: &self.project,
            project_root: &self.project,
            home: Some(&self.home),
            protected: &self.protected,
            rules: &self.rules,
            repository: &ChangedLibrary,
        }
    }
}

/// The verdicts and lines of a fixture.
pub fn cases(fixture: &'static str) -> Vec<(&'static str, String)> {
    let mut verdict = "";
    let rows = fixture.lines().skip_while(|row| !row.starts_with('[')).filter(|it| !it.is_empty());
    let cases = rows.filter_map(|row| {
        let heading = row.strip_prefix('[').and_then(|row| row.strip_suffix(']'));
        verdict = heading.unwrap_or(verdict);
        heading.is_none().then(|| (verdict, row.replace('⏎', "\n")))
    });
    cases.collect()
}
