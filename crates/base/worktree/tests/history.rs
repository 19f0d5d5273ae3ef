//! Saved trees of real folders and real repositories.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use tenter_worktree::{Commits, FileKind, History, Replacement, Scope, copy_work_tree};

struct Python;

impl Scope for Python {
    fn is_generated(&self, path: &Path) -> bool {
        path.ends_with("__pycache__") || path.ends_with(".venv")
    }

    fn is_foreign(&self, _: &Path) -> bool {
        false
    }

    fn always_counts(&self, path: &str, _: bool) -> bool {
        path.ends_with("conftest.py")
    }
}

struct Site(TempDir);

const COMMIT: &str = "git init -q -b main && git add -A && git commit -qm work";

impl Site {
    /// A project that `script` has made, long enough ago for git's word on its files to be taken.
    fn new(script: &str) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        fs::create_dir(site.root()).unwrap();
        site.run(&format!("{script} && sleep 0.1"));
        site
    }

    fn root(&self) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("project")
    }

    fn run(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.root()).env("HOME", self.0.path());
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "t@example.com");
        }
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
    }

    fn begin(&self) -> History {
        let folder = self.0.path().join("history");
        History::begin(&folder, &self.root(), &[self.root().with_file_name("added")], &Python)
            .unwrap();
        History::open(&folder).unwrap().unwrap()
    }

    fn changes(&self, history: &mut History) -> Vec<String> {
        let tree = history.save(&self.root(), &Python).unwrap();
        let parent = self.root().with_file_name("").display().to_string();
        tree.changed_paths().map(|path| path.replace(&parent, "../")).collect()
    }

    fn saved_files(&self) -> usize {
        fs::read_dir(self.0.path().join("history/contents")).map_or(0, Iterator::count)
    }
}

fn at_start(history: &History, path: &str) -> String {
    String::from_utf8(history.read(path, history.at_start(path).unwrap()).unwrap().unwrap())
        .unwrap()
}

#[test]
fn only_contents_count_in_and_outside_git() {
    for commit in [COMMIT, ":"] {
        let site = Site::new(&format!(
            "echo '*.tmp' > .gitignore; echo 1 > 'a b'; echo 1 > gone; {commit}"
        ));
        let mut history = site.begin();
        site.run("echo 1 > 'a b'; echo x > new.tmp; mkdir __pycache__; echo x > __pycache__/c");
        assert_eq!(site.changes(&mut history), [""; 0]);
        site.run(&format!("echo 2 > 'a b'; rm gone; ln -s nowhere link; {commit}"));
        assert_eq!(site.changes(&mut history), ["a b", "gone", "link"]);
        assert_eq!(at_start(&history, "a b"), "1\n");
    }
}

#[test]
fn what_git_is_told_to_overlook_is_seen() {
    let site = Site::new(&format!(
        "mkdir -p ../added child repos/a ../origin; echo 1 | tee a child/b repos/a/c ../origin/d ../added/e
         (cd child && {COMMIT}); (cd repos/a && {COMMIT}); (cd ../origin && {COMMIT})
         printf 'child\\nrepos\\n' > .gitignore; {COMMIT}
         git -c protocol.file.allow=always submodule add -q ../origin module
         git config submodule.module.ignore dirty; git update-index --assume-unchanged a"
    ));
    let mut history = site.begin();
    site.run(
        "echo 2 | tee a child/b repos/a/c module/d ../added/e conftest.py
         echo conftest.py >> .git/info/exclude",
    );
    let changed = ["../added/e", "a", "child/b", "conftest.py", "module/d", "repos/a/c"];
    assert_eq!(site.changes(&mut history), changed);
    assert_eq!(at_start(&history, "module/d"), "1\n");
}

#[test]
fn another_worktree_is_no_part_of_this_one() {
    let site = Site::new(&format!("echo 1 > a; {COMMIT}"));
    let mut history = site.begin();
    site.run("git worktree add -q trees/other; echo 2 > trees/other/a");
    assert_eq!(site.changes(&mut history), [""; 0]);
}

#[test]
fn only_what_changes_is_copied_and_it_then_outlives_the_repository() {
    let site =
        Site::new(&format!("for n in 1 2 3 4 5; do echo $n > $n; done; {COMMIT}; echo dirty > 1"));
    let mut history = site.begin();
    assert_eq!(site.saved_files(), 1);
    site.run("echo new > 2");
    site.changes(&mut history);
    assert_eq!(site.saved_files(), 3);
    site.run("rm -rf .git");
    assert_eq!([at_start(&history, "1"), at_start(&history, "2")], ["dirty\n", "2\n"]);
}

#[test]
fn line_endings_are_those_of_the_work_tree() {
    let site = Site::new(&format!(
        "echo '* text eol=crlf' > .gitattributes; printf 'a\\r\\n' > a; {COMMIT}"
    ));
    let mut history = site.begin();
    site.run("touch a");
    assert_eq!(site.changes(&mut history), [""; 0]);
    site.run("printf 'b\\r\\n' > a");
    assert_eq!(site.changes(&mut history), ["a"]);
    assert_eq!(at_start(&history, "a"), "a\r\n");
}

#[test]
fn a_copy_never_writes_to_the_users_files() {
    let site = Site::new(&format!(
        "mkdir -p tests .venv/lib __pycache__; printf '.env\\n.venv\\n__pycache__' > .gitignore; echo old | tee tests/t .env .venv/lib/p __pycache__/c; {COMMIT}"
    ));
    let history = site.begin();
    site.run(
        "mv tests moved; ln -s \"$PWD/../project/moved\" tests; echo new > moved/t; mkdir ../copy",
    );
    let replacement = Replacement {
        path: "tests/t".into(),
        file: Some((FileKind::Regular(0o644), "old\n".into())),
    };
    let parent = site.root().with_file_name("copy");
    copy_work_tree(
        &history,
        &site.root(),
        &Python,
        &|name| name == ".venv",
        &parent,
        &[replacement],
    )
    .unwrap();
    site.run(
        "grep -q new moved/t; cd ../copy/project; grep -q old tests/t; grep -q old .env; grep -q old .venv/lib/p
         test ! -e __pycache__; test \"$(git rev-parse --show-toplevel)\" = \"$PWD\"; test -z \"$(git remote)\"",
    );
}

#[test]
fn only_other_peoples_commits_count_as_merged() {
    let site = Site::new(&format!(
        "echo 1 | tee a b c d; {COMMIT}; git checkout -qb theirs; git rm -q a; git commit -qm a; git checkout -q main
         git clone -q . ../remote; git remote add origin ../remote"
    ));
    let commits = Commits::of(&site.root());
    let merged =
        || commits.merged_since(&site.root()).unwrap_or_default().into_keys().collect::<Vec<_>>();
    site.run("git checkout -qb mine; git rm -q b; git commit -qm b; git checkout -q main; git merge -q mine");
    assert_eq!(merged(), [""; 0]);
    site.run("git merge -q --no-edit theirs; (cd ../remote; git rm -q c; git commit -qm c); git pull -q --no-rebase --no-edit origin main");
    assert_eq!(merged(), ["a", "c"]);
}
