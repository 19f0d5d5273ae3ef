//! The contents of a work tree's files at the start and now, for the verdict to read.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tenter_verify::Versions;
use tenter_worktree::{Commits, FileKind, FileVersion, History, MAX_SAVED_FILE, Tree, path_of};

pub(super) struct TreeVersions<'a> {
    history: &'a History,
    commits: &'a Commits,
    root: &'a Path,
    now: &'a Tree,
    merged: OnceCell<BTreeMap<String, Option<FileVersion>>>,
}

impl<'a> TreeVersions<'a> {
    pub fn new(history: &'a History, commits: &'a Commits, root: &'a Path, now: &'a Tree) -> Self {
        Self { history, commits, root, now, merged: OnceCell::new() }
    }
}

impl Versions for TreeVersions<'_> {
    fn starting_paths(&self) -> Vec<String> {
        self.history.starting_paths().collect()
    }

    fn existed(&self, path: &str) -> bool {
        self.history.at_start(path).is_some()
    }

    fn starting(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if !self.now.0.contains_key(path) {
            return self.current(path);
        }
        let merged =
            self.merged.get_or_init(|| self.commits.merged_since(self.root).unwrap_or_default());
        let version = merged.get(path).copied().unwrap_or_else(|| self.history.at_start(path));
        let read = |version| {
            self.history.read(path, version)?.context("its starting version was not saved")
        };
        version.map(read).transpose()
    }

    fn current(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let Some(version) = self.history.in_tree(self.now, path) else { return Ok(None) };
        ensure!(version.size <= MAX_SAVED_FILE, "it is over {} MiB", MAX_SAVED_FILE >> 20);
        let file = self.root.join(path_of(path));
        Ok(Some(match version.kind {
            FileKind::Link => fs::read_link(file)?.into_os_string().into_encoded_bytes(),
            FileKind::Regular(_) => fs::read(file)?,
        }))
    }
}
