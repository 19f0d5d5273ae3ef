//! Every file of a work tree at the start, by folder.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::FileVersion;
use super::names::{join, split};

/// A file, and the stamp under which it is known to hold that version.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub version: FileVersion,
    pub stamp: Option<u64>,
}

/// What one folder holds, each list sorted by name.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FolderListing<T> {
    pub files: Vec<(String, T)>,
    /// Ignored files and folders.
    pub ignored: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Listing<T>(pub BTreeMap<String, FolderListing<T>>);

impl<T> Default for FolderListing<T> {
    fn default() -> Self {
        Self { files: Vec::new(), ignored: Vec::new() }
    }
}

impl<T> Default for Listing<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> FolderListing<T> {
    pub fn file(&self, name: &str) -> Option<&T> {
        let index = self.files.binary_search_by(|(listed, _)| listed.as_str().cmp(name)).ok()?;
        Some(&self.files[index].1)
    }

    pub fn is_ignored(&self, name: &str) -> bool {
        self.ignored.binary_search_by(|listed| listed.as_str().cmp(name)).is_ok()
    }
}

impl<T> Listing<T> {
    /// Lists `files`, with every folder above them.
    pub fn of(files: impl IntoIterator<Item = (String, T)>) -> Self {
        let mut listing = Self::default();
        for (path, file) in files {
            let (folder, name) = split(&path);
            if let Some(known) = listing.0.get_mut(folder) {
                known.files.push((name.into(), file));
                continue;
            }
            listing.0.entry(folder.into()).or_default().files.push((name.into(), file));
            for (end, _) in folder.match_indices('/') {
                listing.0.entry(folder[..end].into()).or_default();
            }
        }
        for folder in listing.0.values_mut() {
            folder.files.sort_by(|a, b| a.0.cmp(&b.0));
        }
        listing
    }

    pub fn file(&self, path: &str) -> Option<&T> {
        let (folder, name) = split(path);
        self.0.get(folder)?.file(name)
    }

    /// Whether `folder` is listed, with no file in it at any depth.
    pub fn is_empty_at(&self, folder: &str) -> bool {
        // `0` is the character after `/`.
        let mut inside = self.0.range(format!("{folder}/")..format!("{folder}0"));
        self.0.get(folder).is_some_and(|listing| listing.files.is_empty())
            && inside.all(|(_, listing)| listing.files.is_empty())
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        let folders = self.0.iter();
        folders.flat_map(|(path, folder)| folder.files.iter().map(|(name, _)| join(path, name)))
    }
}
