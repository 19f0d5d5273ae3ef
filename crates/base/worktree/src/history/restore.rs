//! Writes saved versions back into a work tree. Each file is replaced whole by a rename, so a kill
//! leaves it as it was or as it should be.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::copy::symlink;
use super::names::{join, path_of, split};
use super::reader::Reader;
use super::walk::{Found, unless_out_of_reach};
use super::{Change, Changes, FileKind, History, Obstacle, Scope};
use crate::{Stamp, git};

/// What a file is called, in its own folder, until it is whole.
const DRAFT: &str = ".tenter-undo-draft";

impl History {
    /// Makes `changes` in the work tree at `root`, and gives those that could not be made. A file
    /// that no longer holds its `before` is left alone.
    pub fn restore(
        &self,
        root: &Path,
        scope: &dyn Scope,
        changes: &Changes,
    ) -> BTreeMap<String, Obstacle> {
        // Deletions go first: a file may be where a folder must be, or the reverse.
        let (deletions, writes): (Vec<_>, Vec<_>) =
            changes.0.iter().partition(|(_, change)| change.after.is_none());
        let mut obstacles = BTreeMap::new();
        for (path, change) in deletions.into_iter().chain(writes) {
            let obstacle = self
                .restore_file(root, scope, path, *change)
                .unwrap_or_else(|error| Some(Obstacle::Failed(error.root_cause().to_string())));
            obstacles.extend(obstacle.map(|obstacle| (path.clone(), obstacle)));
        }
        self.tidy_up(root, changes);
        obstacles
    }

    /// Removes the drafts that a [`restore`](Self::restore) of `changes` may have left, and the
    /// folders that it has emptied.
    pub fn tidy_up(&self, root: &Path, changes: &Changes) {
        let folders: BTreeSet<&str> =
            changes.paths().flat_map(|path| self.folders_above(path)).collect();
        let tops = self.tops();
        for folder in folders.into_iter().rev().chain(tops.iter().map(String::as_str)) {
            let draft = join(folder, DRAFT);
            if self.first_non_folder(root, &draft).is_none() {
                let _ = fs::remove_file(root.join(path_of(&draft)));
                if !tops.iter().any(|top| top == folder) && !self.start.listing.is_empty_at(folder)
                {
                    let _ = fs::remove_dir(root.join(path_of(folder)));
                }
            }
        }
    }

    /// The files and folders that were ignored at the start, and are no longer there.
    pub fn lost_ignored_paths(&self, root: &Path) -> impl Iterator<Item = String> {
        let folders = self.start.listing.0.iter();
        folders
            .flat_map(|(path, folder)| folder.ignored.iter().map(|name| join(path, name)))
            .filter(|path| fs::symlink_metadata(root.join(path_of(path))).is_err())
    }

    fn restore_file(
        &self,
        root: &Path,
        scope: &dyn Scope,
        path: &str,
        Change { before, after }: Change,
    ) -> Result<Option<Obstacle>> {
        // A link on the way could lead anywhere.
        if self.first_non_folder(root, path).is_some_and(|it| fs::symlink_metadata(it).is_ok()) {
            return Ok(Some(Obstacle::InTheWay));
        }
        let place = root.join(path_of(path));
        let on_disk = match unless_out_of_reach(fs::symlink_metadata(&place))? {
            None => None,
            Some(metadata) => match FileKind::of(&metadata) {
                Some(kind) => {
                    let found = Found { kind, size: metadata.len(), stamp: Stamp::of(&metadata) };
                    let reader = Reader::new(root, scope, None);
                    Some(reader.sight(path, found, self.at_start(path), None)?.version)
                }
                None if metadata.is_dir() && remove_empty_folders(&place).is_ok() => None,
                None => return Ok(Some(Obstacle::InTheWay)),
            },
        };
        match after {
            _ if on_disk == after => {}
            _ if on_disk != before => return Ok(Some(Obstacle::InTheWay)),
            None => fs::remove_file(place)?,
            Some(version) => {
                let content = self.contents.get(version)?.context("its saved copy is gone")?;
                replace(&place, version.kind, &content)?;
            }
        }
        Ok(None)
    }

    /// The folders between the top of its work tree and `path`, outermost first.
    fn folders_above<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_above =
            |top: &&String| path.strip_prefix(*top).is_some_and(|it| it.starts_with('/'));
        let top = self.start.added_folders.iter().find(is_above).map_or(0, String::len);
        let folder = split(path).0;
        let ends = folder.match_indices('/').map(|(end, _)| end).chain([folder.len()]);
        ends.filter(move |&end| end > top).map(move |end| &folder[..end])
    }

    /// The outermost of the folders above `path` that is missing, or is a file or a link.
    fn first_non_folder(&self, root: &Path, path: &str) -> Option<PathBuf> {
        let mut places = self.folders_above(path).map(|folder| root.join(path_of(folder)));
        places.find(|place| !fs::symlink_metadata(place).is_ok_and(|found| found.is_dir()))
    }
}

fn replace(place: &Path, kind: FileKind, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(place.parent().unwrap_or(place))?;
    let draft = place.with_file_name(DRAFT);
    unless_out_of_reach(fs::remove_file(&draft))?;
    match kind {
        FileKind::Link => symlink(&git::path(content), &draft)?,
        FileKind::Regular(mode) => {
            let mut file = super::copy::create(&draft, mode)?;
            file.write_all(content)?;
            // The umask has had its say in the mode that the file was created with.
            #[cfg(unix)]
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))?;
        }
    }
    fs::rename(draft, place)
}

/// Fails at the first thing in `folder` that is no folder.
fn remove_empty_folders(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        remove_empty_folders(&entry.path())?;
    }
    fs::remove_dir(folder)
}
