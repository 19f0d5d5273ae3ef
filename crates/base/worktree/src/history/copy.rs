//! A copy of a work tree in which a check can run without touching the user's files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::names::path_of;
use super::walk::{Folder, Walk, unless_out_of_reach};
use super::{FileKind, History, Scope, parallel};
use crate::git;

/// Past this, ignored files are left out.
const MAX_IGNORED_BYTES: u64 = 1 << 30;
/// How many of the folders beside the work tree are linked, for paths such as `../library`.
const MAX_NEIGHBOURS: usize = 200;

/// What the copy holds at a path in place of the work tree's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    /// From the root.
    pub path: String,
    /// The file's kind and contents; `None` to leave it out.
    pub file: Option<(FileKind, Vec<u8>)>,
}

/// Copies the work tree at `root` into the empty folder `parent`, and gives the copy's root.
///
/// Ignored files come along, since a check may need them. Folders of installed packages
/// (`is_shared`) are linked, and other generated folders are left to be made again.
pub fn copy_work_tree(
    history: &History,
    root: &Path,
    scope: &dyn Scope,
    is_shared: &(dyn Fn(&str) -> bool + Sync),
    parent: &Path,
    replacements: &[Replacement],
) -> Result<PathBuf> {
    let target = parent.join(root.file_name().unwrap_or("project".as_ref()));
    let copier = Copier { root, target: &target, is_shared, ignored_bytes: AtomicU64::new(0) };
    let walk = Walk::new(root, scope, &history.start.listing, SystemTime::now());
    let folders = walk.all(vec![String::new()])?;
    let place = || format!("cannot make a scratch copy in {}", parent.display());
    parallel::map(&folders, |folder| Ok(copier.folder(folder)?)).with_context(place)?;
    for replacement in replacements {
        copier.replace(replacement).with_context(place)?;
    }
    link_neighbours(root, parent);
    if root.join(".git").exists() {
        // Only a check that asks git something needs this, and that one fails without it.
        let _ = git::share_repository(root, &target);
    }
    Ok(target)
}

struct Copier<'a> {
    root: &'a Path,
    target: &'a Path,
    is_shared: &'a (dyn Fn(&str) -> bool + Sync),
    ignored_bytes: AtomicU64,
}

impl Copier<'_> {
    fn folder(&self, folder: &Folder) -> io::Result<()> {
        let path = path_of(&folder.path);
        fs::create_dir_all(self.target.join(&path))?;
        for (name, found) in &folder.listing.files {
            self.file(&path.join(path_of(name)), found.kind)?;
        }
        for name in folder.listing.ignored.iter().chain(&folder.generated) {
            let path = path.join(path_of(name));
            if (self.is_shared)(name) && self.root.join(&path).is_dir() {
                self.share(&path)?;
            } else if folder.listing.is_ignored(name) {
                self.ignored(&path)?;
            }
        }
        Ok(())
    }

    /// Times are kept, so that `make` sees what is up to date as it would in the work tree.
    fn file(&self, path: &Path, kind: FileKind) -> io::Result<()> {
        let (from, to) = (self.root.join(path), self.target.join(path));
        let FileKind::Regular(mode) = kind else {
            let Some(link) = unless_out_of_reach(fs::read_link(from))? else { return Ok(()) };
            let inside = link.strip_prefix(self.root).map(|rest| self.target.join(rest));
            return symlink(inside.as_ref().unwrap_or(&link), &to);
        };
        let Some(mut source) = unless_out_of_reach(File::open(from))? else { return Ok(()) };
        let mut copy = create(&to, mode)?;
        io::copy(&mut source, &mut copy)?;
        copy.set_modified(source.metadata()?.modified()?)
    }

    fn ignored(&self, path: &Path) -> io::Result<()> {
        let from = self.root.join(path);
        let Some(metadata) = unless_out_of_reach(fs::symlink_metadata(&from))? else {
            return Ok(());
        };
        if self.ignored_bytes.fetch_add(metadata.len().max(4096), Ordering::Relaxed)
            > MAX_IGNORED_BYTES
        {
            return Ok(());
        }
        if let Some(kind) = FileKind::of(&metadata) {
            return self.file(path, kind);
        }
        // A repository in it is copied as a work tree of its own.
        if metadata.is_dir() && !from.join(".git").exists() {
            fs::create_dir_all(self.target.join(path))?;
            for entry in unless_out_of_reach(fs::read_dir(from))?.into_iter().flatten() {
                self.ignored(&path.join(entry?.file_name()))?;
            }
        }
        Ok(())
    }

    /// Links each package by itself. A workspace's link to one of its own packages is copied
    /// instead, so that it leads into the copy.
    fn share(&self, path: &Path) -> io::Result<()> {
        let (from, to) = (self.root.join(path), self.target.join(path));
        fs::create_dir_all(&to)?;
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            if kind.is_symlink() {
                self.file(&path.join(name), FileKind::Link)?;
            } else if kind.is_dir() && name.as_encoded_bytes().starts_with(b"@") {
                self.share(&path.join(name))?;
            } else if kind.is_dir() {
                symlink(&entry.path(), &to.join(name))?;
            } else {
                self.ignored(&path.join(name))?;
            }
        }
        Ok(())
    }

    fn replace(&self, Replacement { path, file }: &Replacement) -> io::Result<()> {
        let path = path_of(path);
        if path.is_absolute() {
            return Err(io::Error::other(format!("{} is outside the project", path.display())));
        }
        // A link on the way could lead to the user's own files.
        let mut place = self.target.to_owned();
        for part in path.parent().into_iter().flatten() {
            place.push(part);
            if !fs::symlink_metadata(&place).is_ok_and(|found| found.is_dir()) {
                if file.is_none() {
                    return Ok(());
                }
                unless_out_of_reach(fs::remove_file(&place))?;
                fs::create_dir(&place)?;
            }
        }
        let place = self.target.join(path);
        match unless_out_of_reach(fs::symlink_metadata(&place))? {
            Some(found) if found.is_dir() && file.is_none() => {}
            Some(found) if found.is_dir() => fs::remove_dir_all(&place)?,
            Some(_) => fs::remove_file(&place)?,
            None => {}
        }
        match file {
            Some((FileKind::Link, target)) => symlink(&git::path(target), &place),
            Some((FileKind::Regular(mode), content)) => {
                io::Write::write_all(&mut create(&place, *mode)?, content)
            }
            None => Ok(()),
        }
    }
}

pub(crate) fn link_neighbours(root: &Path, parent: &Path) {
    let neighbours = root.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let folders = neighbours.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()));
    for neighbour in folders.filter(|entry| entry.file_name() != ".git").take(MAX_NEIGHBOURS) {
        // The copy itself has taken the work tree's name.
        let _ = symlink(&neighbour.path(), &parent.join(neighbour.file_name()));
    }
}

pub(crate) fn create(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    options.write(true).create_new(true).open(path)
}

/// Makes a symbolic link at `place`.
pub(crate) fn symlink(target: &Path, place: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, place);
    #[cfg(windows)]
    if place.with_file_name("").join(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, place)
    } else {
        std::os::windows::fs::symlink_file(target, place)
    }
}
