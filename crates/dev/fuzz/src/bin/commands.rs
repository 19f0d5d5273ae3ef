//! Any line is judged without a panic, and none is both objected to and approved. Nothing is run.
#![no_main]

use std::path::Path;

use tenter_guard::{AskRules, Files, Repository, Surroundings, approve, object};

/// Knows nothing, so that no `git` is started.
struct Unknown;

impl Repository for Unknown {
    fn uncommitted(&self, _: &Path, _: &[&str], _: Files) -> Option<Vec<String>> {
        None
    }

    fn has_stashes(&self, _: &Path) -> Option<bool> {
        None
    }

    fn current_branch(&self, _: &Path) -> Option<String> {
        None
    }

    fn default_branch(&self, _: &Path) -> Option<String> {
        None
    }

    fn is_revision(&self, _: &Path, _: &str) -> bool {
        false
    }
}

libfuzzer_sys::fuzz_target!(|line: &str| {
    let (root, home) = (Path::new("/home/user/project"), Some(Path::new("/home/user")));
    let around = Surroundings {
        cwd: root,
        project_root: root,
        home,
        protected: &[],
        deny: &[],
        ask: &[],
        repository: &Unknown,
    };
    let (objection, approval) =
        (object(line, &around), approve(line, &around, &AskRules::default()));
    assert!(objection.is_none() || approval.is_err());
    let _ = tenter_toolchains::proves(line, root, "cargo test", root);
});
