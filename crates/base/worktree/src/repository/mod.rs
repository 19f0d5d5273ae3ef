//! Makes branches, merges and commits without touching any checkout. None of git's hooks runs.

mod installed;
mod linked;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use anyhow::{Context, Result, bail, ensure};

pub use installed::{copy_installed, mentions_of};
pub use linked::{LinkedWorktree, Snapshot};

use crate::ask_git;

/// The first git whose `merge-tree` merges.
const OLDEST_GIT: (u32, u32) = (2, 38);

/// A git repository. Commits and trees are known by their ids.
#[derive(Debug)]
pub struct Repository {
    root: PathBuf,
    has_identity: OnceLock<bool>,
    /// A git that lists the worktrees fails on one that is half made.
    worktrees: Mutex<()>,
}

/// What came of a merge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merge {
    /// The merged files, with git's markers where they conflict.
    pub tree: String,
    /// The files that conflict.
    pub conflicts: Vec<String>,
}

impl Repository {
    /// The repository of the work tree at `root`.
    pub fn open(root: &Path) -> Result<Self> {
        let printed = ask_git(Path::new("."), &["--version"]).context("git is not on the PATH")?;
        let mut numbers = printed.split([' ', '.']).filter_map(|word| word.parse::<u32>().ok());
        let (major, minor) = OLDEST_GIT;
        ensure!(
            numbers.next().zip(numbers.next()) >= Some(OLDEST_GIT),
            "this needs git {major}.{minor} or later, not {printed}"
        );
        Ok(Self { root: root.into(), has_identity: OnceLock::new(), worktrees: Mutex::default() })
    }

    /// The commit that `revision` names, if there is one.
    pub fn find(&self, revision: &str) -> Option<String> {
        self.ask(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
        .ok()
    }

    /// The commit at the tip of `branch`, if that exists.
    pub fn tip(&self, branch: &str) -> Option<String> {
        self.find(&format!("refs/heads/{branch}"))
    }

    /// Whether a branch can be called `name`.
    pub fn is_branch_name(&self, name: &str) -> bool {
        !name.starts_with('-')
            && self.ask(&["check-ref-format", "--branch", name]).is_ok_and(|it| it == name)
    }

    /// The latest commit that both have, if any.
    pub fn common_ancestor(&self, one: &str, other: &str) -> Option<String> {
        self.ask(&["merge-base", one, other]).ok()
    }

    /// Fails if `branch` is checked out anywhere, since to move it would change that checkout.
    pub fn ensure_free(&self, branch: &str) -> Result<()> {
        let _listing = self.lock_worktrees();
        let place = self.ask(&[
            "for-each-ref",
            "--format=%(worktreepath)",
            &format!("refs/heads/{branch}"),
        ])?;
        ensure!(place.is_empty(), "the branch {branch} is checked out in {place}");
        Ok(())
    }

    /// Moves `branch` to `commit`, only if it is at `from` and is free. Without `from` it must be new.
    pub fn move_branch(&self, branch: &str, from: Option<&str>, commit: &str) -> Result<()> {
        if from.is_some() {
            self.ensure_free(branch)?;
        }
        let name = format!("refs/heads/{branch}");
        let moved =
            self.ask(&["update-ref", "-m", "tenter work", &name, commit, from.unwrap_or_default()]);
        moved.map(drop).with_context(|| format!("cannot write the branch {branch}"))
    }

    /// Deletes `branch`, only if it is at `commit` and is free.
    pub fn delete_branch(&self, branch: &str, commit: &str) -> Result<()> {
        self.ensure_free(branch)?;
        self.ask(&["update-ref", "-d", &format!("refs/heads/{branch}"), commit]).map(drop)
    }

    /// Removes the lock that a killed git has left on `branch`. Nobody else may be writing it.
    pub fn unlock_branch(&self, branch: &str) -> Result<()> {
        let lock = self.ask(&["rev-parse", "--git-path", &format!("refs/heads/{branch}.lock")])?;
        let _ = std::fs::remove_file(self.root.join(lock));
        Ok(())
    }

    /// Each commit of `tip` that `base` lacks, oldest first, with the value of each of `keys` among
    /// its trailers.
    pub fn trailers<const N: usize>(
        &self,
        base: &str,
        tip: &str,
        keys: [&str; N],
    ) -> Result<Vec<(String, [String; N])>> {
        let fields = keys
            .map(|key| format!("%x09%(trailers:key={key},valueonly,unfold,separator=%x20)"))
            .concat();
        let format = format!("--format=%H{fields}");
        let listed = self.ask(&[
            "rev-list",
            "--reverse",
            "--no-commit-header",
            &format,
            tip,
            "--not",
            base,
            "--",
        ])?;
        let commits = listed.lines().map(|line| {
            let mut fields = line.split('\t').map(String::from);
            (fields.next().unwrap_or_default(), keys.map(|_| fields.next().unwrap_or_default()))
        });
        Ok(commits.collect())
    }

    /// Merges the commit `theirs` into the commit `ours`.
    pub fn merge(&self, ours: &str, theirs: &str) -> Result<Merge> {
        let arguments =
            ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
        let merged = output(git(&self.root).args(arguments), b"")?;
        let printed = String::from_utf8_lossy(&merged.stdout);
        let mut fields = printed.split_terminator('\0').map(String::from);
        let Some(tree) = fields.next() else { bail!("git cannot merge: {}", complaint(&merged)) };
        let mut conflicts: Vec<String> = fields.collect();
        if conflicts.is_empty() && !merged.status.success() {
            conflicts.push("a folder that was renamed".into());
        }
        Ok(Merge { tree, conflicts })
    }

    /// The files of `commit` that hold markers from [`merge`](Self::merge), and did not in `base`.
    pub fn unresolved_files(&self, base: &str, commit: &str) -> Result<Vec<String>> {
        let listed = self.ask(&[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "-G^(<{7}|>{7}) [0-9a-f]{40}",
            base,
            commit,
        ])?;
        Ok(listed.split_terminator('\0').map(String::from).collect())
    }

    /// `tree` with `content` at `path`, as `git add` would store it.
    pub fn with_file(&self, tree: &str, path: &str, content: &[u8]) -> Result<String> {
        let blob =
            text(git(&self.root).args(["hash-object", "-w", "--stdin", "--path", path]), content)?;
        self.with_blob(Some(tree), path, &blob)
    }

    /// A commit of `tree` on top of `parent`. Where git knows no user, it is Tenter's.
    pub fn commit(&self, tree: &str, parent: &str, message: &str) -> Result<String> {
        let mut command = git(&self.root);
        if !self.has_identity.get_or_init(|| self.ask(&["var", "GIT_COMMITTER_IDENT"]).is_ok()) {
            command.args(["-c", "user.name=Tenter", "-c", "user.email=tenter@localhost"]);
        }
        text(command.args(["commit-tree", tree, "-p", parent]), message.as_bytes())
    }

    fn with_blob(&self, tree: Option<&str>, path: &str, blob: &str) -> Result<String> {
        let listed = tree
            .map(|tree| bytes(git(&self.root).args(["ls-tree", "--full-tree", "-z", tree]), b""))
            .transpose()?;
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        let rows = listed.iter().flat_map(|listed| listed.split_inclusive(|byte| *byte == 0));
        let is_named = |row: &&[u8]| {
            row.splitn(2, |byte| *byte == b'\t').nth(1) == Some(format!("{name}\0").as_bytes())
        };
        let (old, others): (Vec<&[u8]>, Vec<&[u8]>) = rows.partition(is_named);
        let row = if rest.is_empty() {
            format!("100644 blob {blob}\t{name}\0")
        } else {
            let old = String::from_utf8_lossy(old.first().copied().unwrap_or_default());
            let inner = old.strip_prefix("040000 tree ").and_then(|rest| rest.split('\t').next());
            format!("040000 tree {}\t{name}\0", self.with_blob(inner, rest, blob)?)
        };
        text(
            git(&self.root).args(["mktree", "-z", "--missing"]),
            &[others.concat(), row.into_bytes()].concat(),
        )
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        text(git(&self.root).args(arguments), b"")
    }

    fn lock_worktrees(&self) -> MutexGuard<'_, ()> {
        self.worktrees.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It has a process group of its own, so that Ctrl-C lets it finish.
fn git(folder: &Path) -> Command {
    let mut git = crate::git::git(folder);
    git.args(["-c", "core.hooksPath=/dev/null", "-c", "submodule.recurse=false"]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut git, 0);
    git
}

fn output(git: &mut Command, input: &[u8]) -> Result<Output> {
    let piped = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().context("cannot run git")?;
    let mut stdin = child.stdin.take().context("git has no input")?;
    thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        Ok(child.wait_with_output()?)
    })
}

fn bytes(git: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let output = output(git, input)?;
    ensure!(output.status.success(), "git failed: {}", complaint(&output));
    Ok(output.stdout)
}

fn text(git: &mut Command, input: &[u8]) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes(git, input)?).trim_end_matches('\n').into())
}

fn complaint(output: &Output) -> String {
    tenter_text::one_line(&String::from_utf8_lossy(&output.stderr), 400)
}
