//! A worktree of Tenter's own, which is on no branch.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result};

use super::{Repository, git, text};
use crate::slashed;

/// Removing a file mostly waits for the disk, so this is not the number of cores.
const REMOVING_THREADS: usize = 16;

/// A worktree that is linked to a [`Repository`].
#[derive(Debug)]
pub struct LinkedWorktree {
    /// Its top.
    pub root: PathBuf,
}

/// The files of a worktree as a git tree.
#[derive(Debug)]
pub struct Snapshot {
    /// The tree's id.
    pub tree: String,
    /// The paths in which it differs from the base.
    pub paths: Vec<String>,
    /// The new files that are not in it.
    pub left_out: Vec<String>,
}

impl Repository {
    /// Adds a worktree at `root`, still without files. The folders beside this work tree are linked
    /// beside it, for paths such as `../library`.
    pub fn add_worktree(&self, root: &Path, commit: &str) -> Result<LinkedWorktree> {
        let _listing = self.lock_worktrees();
        let arguments =
            ["worktree", "add", "--quiet", "--force", "--force", "--detach", "--no-checkout"];
        text(git(&self.root).args(arguments).arg(root).arg(commit), b"")
            .context("cannot add a worktree")?;
        crate::history::link_neighbours(&self.root, root.parent().unwrap_or(root));
        Ok(LinkedWorktree { root: root.into() })
    }

    /// Removes `worktree` with all that is in it, also if it is half made or half removed.
    pub fn remove_worktree(&self, worktree: &LinkedWorktree) {
        remove_folder(&worktree.root);
        let _listing = self.lock_worktrees();
        let _ = text(
            git(&self.root).args(["worktree", "remove", "--force", "--force"]).arg(&worktree.root),
            b"",
        );
    }
}

impl LinkedWorktree {
    /// Makes the tracked files those of `commit`. Other files stay.
    pub fn check_out(&self, commit: &str) -> Result<()> {
        self.ask(&["checkout", "--quiet", "--force", "--detach", commit]).map(drop)
    }

    /// Makes the files those of `tree`, as changes that are not committed.
    pub fn apply(&self, tree: &str) -> Result<()> {
        self.ask(&["read-tree", "--reset", "-u", tree]).map(drop)
    }

    /// The ignored files and folders. A folder ends with `/`.
    pub fn ignored(&self) -> Result<Vec<String>> {
        self.others(&["--ignored", "--directory"])
    }

    /// The files that are neither tracked nor ignored.
    pub fn untracked(&self) -> Result<Vec<String>> {
        self.others(&[])
    }

    /// The files now, whatever has been staged or committed since `base`. `is_work` is asked about
    /// each path that differs, and told whether it is new.
    pub fn snapshot(&self, base: &str, is_work: impl Fn(&str, bool) -> bool) -> Result<Snapshot> {
        // Whoever held this lock has been killed.
        let _ = fs::remove_file(self.root.join(self.ask(&[
            "rev-parse",
            "--git-path",
            "index.lock",
        ])?));
        self.ask(&["update-ref", "--no-deref", "HEAD", base])?;
        self.ask(&["read-tree", "--reset", base])?;
        let status =
            crate::status(&self.root, &["--untracked-files=all", "--ignore-submodules=dirty"])?;
        let changed = status.changed.iter().filter(|path| is_work(&slashed(path), false));
        let (new, left_out): (Vec<_>, Vec<_>) =
            status.untracked.iter().partition(|path| is_work(&slashed(path), true));
        let work: Vec<_> = changed.chain(new).collect();
        let listed: Vec<&[u8]> =
            work.iter().flat_map(|path| [path.as_os_str().as_encoded_bytes(), b"\0"]).collect();
        text(
            git(&self.root).args([
                "update-index",
                "--add",
                "--remove",
                "--replace",
                "-z",
                "--stdin",
            ]),
            &listed.concat(),
        )?;
        let names = |paths: Vec<&PathBuf>| paths.into_iter().map(|path| slashed(path)).collect();
        Ok(Snapshot {
            tree: self.ask(&["write-tree"])?,
            paths: names(work),
            left_out: names(left_out),
        })
    }

    fn others(&self, more: &[&str]) -> Result<Vec<String>> {
        let listed =
            self.ask(&[&["ls-files", "-z", "--others", "--exclude-standard"], more].concat())?;
        Ok(listed.split_terminator('\0').map(String::from).collect())
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        text(git(&self.root).args(arguments), b"")
    }
}

/// Removes `top`, the deepest folders first and many at a time. No link is followed.
fn remove_folder(top: &Path) {
    let subfolders = |folder: &PathBuf| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path())
    };
    let mut levels: Vec<Vec<PathBuf>> = Vec::new();
    let mut level = vec![top.to_owned()];
    while !level.is_empty() {
        let next =
            level.iter().filter(|folder| !folder.is_symlink()).flat_map(subfolders).collect();
        levels.push(std::mem::replace(&mut level, next));
    }
    for level in levels.iter().rev() {
        thread::scope(|scope| {
            for share in level.chunks(level.len().div_ceil(REMOVING_THREADS)) {
                scope.spawn(move || {
                    for folder in share {
                        let _ = fs::remove_dir_all(folder);
                    }
                });
            }
        });
    }
}
