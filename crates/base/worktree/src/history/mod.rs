//! A work tree's contents at the start of a loop and since, kept in Tenter's own folder.
//!
//! The start is listed once. Files that git already has are not copied until they change, so time
//! and space follow the size of the change. Each later [`Tree`] holds only its differences.

mod changes;
mod contents;
mod copy;
mod ignores;
mod lines;
mod listing;
mod names;
pub(crate) mod parallel;
mod patch;
mod reader;
mod restore;
mod tree;
mod undo;
mod walk;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use changes::{Change, Changes};
pub use copy::{Replacement, copy_work_tree};
pub(crate) use copy::{link_neighbours, symlink};
pub use lines::put_back_like;
pub use names::{path_of, quoted};
pub use patch::{LineKind, Patch, SavedFile};
pub use reader::MAX_SAVED_FILE;
pub use tree::{ContentId, FileKind, FileVersion, Tree};
pub use undo::{Obstacle, OtherEdits, UndoPlan};
pub use walk::Scope;

use self::contents::{Contents, write_whole};
use self::listing::{FolderListing, Listing, Sighting};
use self::names::join;
use self::reader::Reader;
use self::walk::{Folder, Walk, unless_out_of_reach};
use crate::git;

const START_FILE: &str = "start-1";
const SIGHTINGS_FILE: &str = "sightings-1";

/// The saved trees of one loop.
pub struct History {
    folder: PathBuf,
    contents: Contents,
    start: Start,
    /// The files whose stamp is no longer that of the start, as last seen.
    sightings: BTreeMap<String, Sighting>,
}

#[derive(Default, Serialize, Deserialize)]
struct Start {
    listing: Listing<Sighting>,
    /// The absolute paths of the folders outside the root.
    added_folders: Vec<String>,
    /// The work trees whose git objects hold contents, by their path in the listing.
    repositories: Vec<(String, PathBuf)>,
}

impl History {
    /// Saves the work tree at `root`, and `added_folders` outside it, as the start of a history in
    /// `folder`.
    pub fn begin(
        folder: &Path,
        root: &Path,
        added_folders: &[PathBuf],
        scope: &dyn Scope,
    ) -> Result<Self> {
        contents::create_private_folder(folder)
            .with_context(|| format!("cannot write {}", folder.display()))?;
        let mut history = Self::empty(folder);
        let outside =
            added_folders.iter().filter(|it| !it.starts_with(root) && !root.starts_with(it));
        history.start.added_folders = outside.map(|folder| crate::slashed(folder)).collect();
        let reader = Reader::new(root, scope, Some(&history.contents));
        let mut tops = history.tops();
        while let Some(top) = tops.pop() {
            let began = SystemTime::now();
            let work_tree = root.join(path_of(&top));
            // Where git cannot say what it has, everything is copied.
            let tracked = git::tracked(&work_tree).unwrap_or_default();
            if !tracked.is_empty() {
                history.start.repositories.push((top.clone(), work_tree));
            }
            let tracked =
                tracked.into_iter().map(|(path, id)| (join(&top, &names::text_of(&path)), id));
            let tracked = Listing::of(tracked);
            let walked = Walk::new(root, scope, &tracked, began).work_tree(&top)?;
            let listed = parallel::map(&walked.folders, |folder| reader.list(folder, &tracked))?;
            history.start.listing.0.extend(listed);
            tops.extend(walked.nested_repositories);
        }
        write_whole(&folder.join(START_FILE), &postcard::to_stdvec(&history.start)?)?;
        Ok(history)
    }

    /// Like [`begin`](Self::begin), but each file of `commit` is taken to have been at the start
    /// as it is there.
    pub fn begin_at(folder: &Path, root: &Path, commit: &str, scope: &dyn Scope) -> Result<Self> {
        let mut history = Self::empty(folder);
        let files = git::files_of(root, commit)?.into_iter();
        history.start.listing = Listing::of(
            files.map(|(path, version)| (names::text_of(&path), Sighting { version, stamp: None })),
        );
        history.start.repositories.push((String::new(), root.into()));
        history.save(root, scope)?;
        write_whole(&folder.join(START_FILE), &postcard::to_stdvec(&history.start)?)?;
        Ok(history)
    }

    /// The history in `folder`, if one has begun there.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let Some(start) = load(&folder.join(START_FILE))? else { return Ok(None) };
        // These only spare reading files again.
        let sightings = load(&folder.join(SIGHTINGS_FILE)).ok().flatten().unwrap_or_default();
        Ok(Some(Self { start, sightings, ..Self::empty(folder) }))
    }

    /// The work tree at `root` as it is now. Nothing is written.
    pub fn look(&mut self, root: &Path, scope: &dyn Scope) -> Result<Tree> {
        let (tree, sightings) = self.compare(root, scope, None)?;
        self.sightings = sightings;
        Ok(tree)
    }

    /// Like [`look`](Self::look), and saves each changed file, as it is and as it was at the start.
    pub fn save(&mut self, root: &Path, scope: &dyn Scope) -> Result<Tree> {
        let (tree, sightings) = self.compare(root, scope, Some(&self.contents))?;
        let at_start = tree.changed_paths().filter_map(|path| Some((path, self.at_start(path)?)));
        let only_in_git: Vec<_> = at_start
            .filter(|(_, version)| version.size <= MAX_SAVED_FILE && !self.contents.has(*version))
            .collect();
        self.read_from_git(&only_in_git, |version, content| self.contents.put(version, content))?;
        if sightings != self.sightings {
            write_whole(&self.folder.join(SIGHTINGS_FILE), &postcard::to_stdvec(&sightings)?)?;
            self.sightings = sightings;
        }
        Ok(tree)
    }

    /// What stood at `path` at the start.
    pub fn at_start(&self, path: &str) -> Option<FileVersion> {
        self.start.listing.file(path).map(|sighting| sighting.version)
    }

    /// What stands at `path` in `tree`.
    pub fn in_tree(&self, tree: &Tree, path: &str) -> Option<FileVersion> {
        tree.0.get(path).copied().unwrap_or_else(|| self.at_start(path))
    }

    /// Whether `file` holds what was saved of `path` at the start.
    pub fn can_restore(&self, path: &str, file: &Path) -> bool {
        self.at_start(path).is_some_and(|version| {
            self.contents.has(version)
                && fs::read(file).is_ok_and(|now| ContentId::of(&now) == version.id)
        })
    }

    /// Every file of the start.
    pub fn starting_paths(&self) -> impl Iterator<Item = String> {
        self.start.listing.paths()
    }

    /// The contents of `version`, which stood at `path`; `None` if they were not saved.
    pub fn read(&self, path: &str, version: FileVersion) -> Result<Option<Vec<u8>>> {
        let mut content = self.contents.get(version)?;
        if content.is_none() && version.size <= MAX_SAVED_FILE {
            self.read_from_git(&[(path, version)], |_, found| {
                content = Some(found.into());
                Ok(())
            })?;
        }
        Ok(content)
    }

    /// Like [`read`](Self::read), but it also finds a version that has only been looked at, as long
    /// as the work tree at `root` holds it.
    pub fn file(&self, root: &Path, path: &str, version: FileVersion) -> Result<Option<SavedFile>> {
        let content = match self.read(path, version)? {
            None if version.size <= MAX_SAVED_FILE => {
                let on_disk = reader::content_of(&root.join(path_of(path)), version.kind)?;
                on_disk.filter(|content| ContentId::of(content) == version.id)
            }
            saved => saved,
        };
        Ok(content.map(|content| (version.kind, content)))
    }

    fn empty(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            contents: Contents::in_folder(folder),
            start: Start::default(),
            sightings: BTreeMap::new(),
        }
    }

    fn tops(&self) -> Vec<String> {
        [String::new()].into_iter().chain(self.start.added_folders.iter().cloned()).collect()
    }

    fn compare(
        &self,
        root: &Path,
        scope: &dyn Scope,
        contents: Option<&Contents>,
    ) -> Result<(Tree, BTreeMap<String, Sighting>)> {
        let start = &self.start.listing;
        let folders = Walk::new(root, scope, start, SystemTime::now()).all(self.tops())?;
        let reader = Reader::new(root, scope, contents);
        let mut tree = Tree::default();
        let mut touched = Vec::new();
        let mut gone: BTreeMap<&String, _> = start.0.iter().collect();
        let nothing = FolderListing::default();
        for Folder { path, listing, .. } in &folders {
            let before = gone.remove(path).unwrap_or(&nothing);
            for (name, found) in &listing.files {
                let at_start = before.file(name);
                if at_start.is_none_or(|at_start| at_start.stamp != Some(found.stamp.value)) {
                    touched.push((join(path, name), *found, at_start.map(|it| it.version)));
                }
            }
            let deleted = before.files.iter().filter(|(name, _)| listing.file(name).is_none());
            tree.0.extend(deleted.map(|(name, _)| (join(path, name), None)));
        }
        for (path, folder) in gone {
            tree.0.extend(folder.files.iter().map(|(name, _)| (join(path, name), None)));
        }

        let sightings = parallel::map(&touched, |(path, found, at_start)| {
            let sighting = reader.sight(path, *found, *at_start, self.sightings.get(path))?;
            Ok((path.clone(), sighting))
        })?;
        let changed =
            sightings.iter().filter(|(path, now)| self.at_start(path) != Some(now.version));
        tree.0.extend(changed.map(|(path, now)| (path.clone(), Some(now.version))));
        Ok((tree, sightings.into_iter().collect()))
    }

    /// Visits those of `files` that git has, each with the very bytes that the work tree held.
    fn read_from_git(
        &self,
        files: &[(&str, FileVersion)],
        mut visit: impl FnMut(FileVersion, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut by_repository = BTreeMap::<&Path, Vec<_>>::new();
        for &(path, version) in files {
            let holders = self.start.repositories.iter().filter_map(|(top, work_tree)| {
                let inside = if top.is_empty() {
                    path
                } else {
                    path.strip_prefix(top)?.strip_prefix('/')?
                };
                Some((inside, work_tree))
            });
            if let Some((inside, work_tree)) = holders.min_by_key(|(inside, _)| inside.len()) {
                by_repository.entry(work_tree).or_default().push((path_of(inside), version));
            }
        }
        by_repository
            .into_iter()
            .try_for_each(|(work_tree, files)| git::each_checked_out(work_tree, &files, &mut visit))
    }
}

/// The files under `root` that git would not ignore, for a folder that git does not manage.
pub(crate) fn files_under(root: &Path, scope: &dyn Scope) -> Result<Vec<PathBuf>> {
    let nothing = Listing::<()>::default();
    let folders = Walk::new(root, scope, &nothing, SystemTime::now()).all(vec![String::new()])?;
    let listing =
        Listing(folders.into_iter().map(|folder| (folder.path, folder.listing)).collect());
    Ok(listing.paths().map(|path| path_of(&path)).collect())
}

fn load<T: DeserializeOwned>(file: &Path) -> Result<Option<T>> {
    let place = || format!("cannot read {}", file.display());
    let bytes = unless_out_of_reach(fs::read(file)).with_context(place)?;
    bytes.map(|bytes| postcard::from_bytes(&bytes).with_context(place)).transpose()
}
