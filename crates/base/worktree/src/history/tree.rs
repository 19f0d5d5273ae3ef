//! The contents of a work tree at one moment, as its differences from the start.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::Metadata;

use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// Names a file's contents. It is git's id of the blob, so that what git has need not be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentId([u8; 20]);

impl ContentId {
    /// The id of `content`.
    pub fn of(content: &[u8]) -> Self {
        let header = format!("blob {}\0", content.len());
        Self(Sha1::new().chain_update(header).chain_update(content).finalize().into())
    }

    pub(crate) fn parse(hex: &[u8]) -> Option<Self> {
        let mut bytes = [0; 20];
        hex::decode_to_slice(hex, &mut bytes).ok()?;
        Some(Self(bytes))
    }
}

impl fmt::Display for ContentId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

/// What stands at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    /// A regular file, with its permission bits.
    Regular(u32),
    /// A symbolic link, whose content is its target.
    Link,
}

impl FileKind {
    /// `None` for a folder, a socket, a device or a pipe.
    pub(crate) fn of(metadata: &Metadata) -> Option<Self> {
        #[cfg(unix)]
        let mode = std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777;
        #[cfg(not(unix))]
        let mode = 0o644;
        if metadata.is_symlink() {
            Some(Self::Link)
        } else {
            metadata.is_file().then_some(Self::Regular(mode))
        }
    }
}

/// One version of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileVersion {
    /// Its contents. For a file that is too large to read, its size and times stand in.
    pub id: ContentId,
    /// Its kind and permissions.
    pub kind: FileKind,
    /// Its length in bytes.
    pub size: u64,
}

/// The paths that differ from the start, each with what it holds; `None` where it is deleted.
///
/// Paths are from the root, or absolute in a folder that was added to the session. Only contents
/// count, so a commit changes no tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tree(pub BTreeMap<String, Option<FileVersion>>);

impl Tree {
    /// The paths that differ from the start.
    pub fn changed_paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The paths that differ from `other`.
    pub fn differences<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a str> {
        let paths = self.changed_paths().chain(other.changed_paths());
        paths.filter(|path| self.0.get(*path) != other.0.get(*path)).collect()
    }
}
