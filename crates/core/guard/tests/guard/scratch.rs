//! A scratch project to judge lines in. No line is ever run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use tenter_guard::{
    Activity, Commit, Files, Repository, RuleSet, State, Surroundings, Uncommitted,
};

/// On `main`, with changes in `src/lib.rs` and nothing stashed.
pub struct ChangedLibrary {
    file: PathBuf,
}

impl Repository for ChangedLibrary {
    fn uncommitted(&self, folder: &Path, paths: &[&str], _: Files) -> Option<Vec<Uncommitted>> {
        let changed = Uncommitted { path: self.file.clone(), state: State::Changed };
        Some(if folder.ends_with("docs") || paths == ["docs"] { Vec::new() } else { vec![changed] })
    }

    fn committed_text(&self, _: &Path) -> Option<String> {
        None
    }

    fn commits_only_on(&self, _: &Path, _: &[String]) -> Option<Vec<Commit>> {
        Some(Vec::new())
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
    repository: ChangedLibrary,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().expect("a scratch folder");
        let home = tenter_worktree::resolve(folder.path()).join("me");
        let project = home.join("code/app");
        let protected = [home.join(".local/state/tenter"), home.join(".config/tenter")];
        let repository = ChangedLibrary { file: project.join("src/lib.rs") };
        let scratch = Self {
            repository,
            _folder: folder,
            home,
            project,
            protected,
            rules: RuleSet::default(),
        };
        for file in [".git", "src/lib.rs", "docs/a.md", "target/a", "node_modules/.bin/eslint"] {
            scratch.write(file, "");
        }
        std::os::unix::fs::symlink(&scratch.home, scratch.project.join("outside")).expect("a link");
        scratch
    }

    /// In a real repository, with everything committed.
    pub fn committed() -> Self {
        let scratch = Self::new();
        fs::remove_file(scratch.project.join(".git")).expect("the stand-in to go");
        scratch.write(".gitignore", "target\nnode_modules\n.env\n/data\n/tmp\n");
        for step in ["init -b main", "add .", "commit -m first"] {
            scratch.git(step);
        }
        scratch
    }

    pub fn git(&self, arguments: &str) {
        let output = Command::new("git")
            .args(["-c", "user.name=me", "-c", "user.email=me@example.com"])
            .args(arguments.split(' '))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .current_dir(&self.project)
            .output()
            .expect("git to run");
        assert!(output.status.success(), "git {arguments}: {output:?}");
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
            repository: &self.repository,
            activity: &Activity::default,
            is_saved: &|_| false,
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
