//! Finds the files of a work tree without asking git, which can be told to overlook an edit.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::ignores::Ignores;
use super::listing::{FolderListing, Listing};
use super::names::{join, name_of, path_of};
use super::{FileKind, parallel};
use crate::Stamp;

/// The most files that are neither in git nor known from the start.
const MAX_NEW_FILES: usize = 250_000;
/// How many entries of an ignored folder are looked at for a repository.
const MAX_PROBES: usize = 100;

/// What belongs to a work tree, beyond git's own rules.
pub trait Scope: Sync {
    /// Whether the folder at `path` is written by a tool, though no rule may ignore it.
    fn is_generated(&self, path: &Path) -> bool;

    /// Whether `path` is no part of the work, such as Tenter's own state.
    fn is_foreign(&self, path: &Path) -> bool;

    /// Whether `path`, from the root, counts even where git ignores it.
    fn always_counts(&self, path: &str, is_folder: bool) -> bool;
}

/// A file as its folder lists it.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub kind: FileKind,
    pub size: u64,
    pub stamp: Stamp,
}

/// One folder that has been read.
pub(crate) struct Folder {
    pub path: String,
    pub listing: FolderListing<Found>,
    /// The folders in it that tools have written.
    pub generated: Vec<String>,
}

/// One work tree that has been read, up to the repositories nested in it.
#[derive(Default)]
pub(crate) struct Walked {
    pub folders: Vec<Folder>,
    pub nested_repositories: Vec<String>,
}

pub(crate) struct Walk<'a, T> {
    root: &'a Path,
    scope: &'a dyn Scope,
    /// What is listed here counts, whatever the rules say by now.
    known: &'a Listing<T>,
    /// A file that was written after this has an unsettled stamp.
    began: SystemTime,
    new_files: AtomicUsize,
}

struct Pending {
    path: String,
    ignores: Arc<Ignores>,
}

enum Subfolder {
    Counts,
    Repository,
    Generated,
    Ignored,
    Foreign,
}

impl<'a, T: Sync> Walk<'a, T> {
    pub fn new(
        root: &'a Path,
        scope: &'a dyn Scope,
        known: &'a Listing<T>,
        began: SystemTime,
    ) -> Self {
        Self { root, scope, known, began, new_files: AtomicUsize::new(0) }
    }

    /// Reads the work trees at `tops`, and every repository in them.
    pub fn all(&self, mut tops: Vec<String>) -> Result<Vec<Folder>> {
        let mut folders = Vec::new();
        while let Some(top) = tops.pop() {
            let walked = self.work_tree(&top)?;
            folders.extend(walked.folders);
            tops.extend(walked.nested_repositories);
        }
        Ok(folders)
    }

    /// Reads the work tree at `top`, one level of folders at a time.
    pub fn work_tree(&self, top: &str) -> Result<Walked> {
        let mut walked = Walked::default();
        let mut level =
            vec![Pending { path: top.into(), ignores: Ignores::new(self.full(top), None) }];
        while !level.is_empty() {
            let read = |pending: &Pending| {
                let place = || format!("cannot read {}", self.full(&pending.path).display());
                let read = self.folder(pending).with_context(place)?;
                ensure!(
                    self.new_files.load(Ordering::Relaxed) <= MAX_NEW_FILES,
                    "{} holds over {MAX_NEW_FILES} files outside git; start Claude in the project's own folder",
                    self.full(top).display()
                );
                Ok(read)
            };
            let results = parallel::map(&level, read)?;
            level.clear();
            for (folder, subfolders, repositories) in results {
                walked.folders.push(folder);
                walked.nested_repositories.extend(repositories);
                level.extend(subfolders);
            }
        }
        Ok(walked)
    }

    /// The folder, the folders in it, and the repositories in it.
    fn folder(&self, pending: &Pending) -> io::Result<(Folder, Vec<Pending>, Vec<String>)> {
        let known = self.known.0.get(&pending.path);
        let mut listing = FolderListing::default();
        let mut generated = Vec::new();
        let mut subfolders = Vec::new();
        let mut repositories = Vec::new();
        for entry in
            unless_out_of_reach(fs::read_dir(self.full(&pending.path)))?.into_iter().flatten()
        {
            let entry = entry?;
            let name = name_of(&entry.file_name());
            if name == ".git" {
                continue;
            }
            let is_folder = entry.file_type()?.is_dir();
            let is_known_file =
                !is_folder && known.is_some_and(|known| known.file(&name).is_some());
            if is_known_file {
                listing.files.extend(self.found(&entry)?.map(|found| (name, found)));
                continue;
            }
            let (path, full) = (join(&pending.path, &name), entry.path());
            let is_ignored = || {
                !self.scope.always_counts(&path, is_folder)
                    && (known.is_some_and(|known| known.is_ignored(&name))
                        || pending.ignores.ignores(&full, is_folder))
            };
            if is_folder {
                match self.subfolder(&path, &full, is_ignored) {
                    Subfolder::Counts => {
                        let ignores = Ignores::new(full, Some(pending.ignores.clone()));
                        subfolders.push(Pending { path, ignores });
                    }
                    Subfolder::Repository => repositories.push(path),
                    Subfolder::Generated => generated.push(name),
                    Subfolder::Ignored => {
                        repositories.extend(repositories_in(&full).map(|name| join(&path, &name)));
                        listing.ignored.push(name);
                    }
                    Subfolder::Foreign => {}
                }
            } else if self.scope.is_foreign(&full) {
                // It is neither compared nor copied.
            } else if is_ignored() {
                listing.ignored.push(name);
            } else {
                self.new_files.fetch_add(1, Ordering::Relaxed);
                listing.files.extend(self.found(&entry)?.map(|found| (name, found)));
            }
        }
        listing.files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        listing.ignored.sort_unstable();
        Ok((Folder { path: pending.path.clone(), listing, generated }, subfolders, repositories))
    }

    fn subfolder(&self, path: &str, full: &Path, is_ignored: impl Fn() -> bool) -> Subfolder {
        let is_known = self.known.0.contains_key(path);
        if self.scope.is_foreign(full) {
            Subfolder::Foreign
        } else if !is_known && self.scope.is_generated(full) {
            Subfolder::Generated
        } else if full.join(".git").exists() {
            if is_linked_worktree(full) { Subfolder::Foreign } else { Subfolder::Repository }
        } else if !is_known && is_ignored() {
            Subfolder::Ignored
        } else {
            Subfolder::Counts
        }
    }

    fn found(&self, entry: &DirEntry) -> io::Result<Option<Found>> {
        let Some(metadata) = unless_out_of_reach(entry.metadata())? else { return Ok(None) };
        let stamp = Stamp::as_of(&metadata, self.began);
        Ok(FileKind::of(&metadata).map(|kind| Found { kind, size: metadata.len(), stamp }))
    }

    fn full(&self, path: &str) -> PathBuf {
        self.root.join(path_of(path))
    }
}

/// Another session's checkout, which is no part of this one.
fn is_linked_worktree(folder: &Path) -> bool {
    crate::main_work_tree(folder).is_some()
}

/// A project may keep its parts as repositories in a folder that it ignores.
fn repositories_in(ignored: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(ignored).into_iter().flatten().flatten().take(MAX_PROBES);
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter(|entry| entry.path().join(".git").is_dir())
        .map(|entry| name_of(&entry.file_name()))
}

/// What has just been deleted, or belongs to another user, is not there.
pub(crate) fn unless_out_of_reach<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    match result {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | PermissionDenied) => {
            Ok(None)
        }
        result => result.map(Some),
    }
}
