//! Saved contents: one file for each, named by its id, for the owner alone.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::FileVersion;

pub(crate) struct Contents {
    folder: PathBuf,
}

impl Contents {
    pub fn in_folder(history: &Path) -> Self {
        Self { folder: history.join("contents") }
    }

    pub fn has(&self, version: FileVersion) -> bool {
        self.file(version).exists()
    }

    pub fn get(&self, version: FileVersion) -> Result<Option<Vec<u8>>> {
        let file = self.file(version);
        let content = super::walk::unless_out_of_reach(fs::read(&file));
        content.with_context(|| format!("cannot read {}", file.display()))
    }

    pub fn put(&self, version: FileVersion, content: &[u8]) -> Result<()> {
        if self.has(version) { Ok(()) } else { write_whole(&self.file(version), content) }
    }

    /// The id alone is not enough: git gives a file the same one with either line ending.
    fn file(&self, version: FileVersion) -> PathBuf {
        self.folder.join(format!("{}-{}", version.id, version.size))
    }
}

/// Writes a file that only its owner can read, so that a kill leaves all of it or none.
pub(crate) fn write_whole(file: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = file.parent().unwrap_or(file);
        let mut draft = tempfile::NamedTempFile::new_in(folder).or_else(|_| {
            create_private_folder(folder)?;
            tempfile::NamedTempFile::new_in(folder)
        })?;
        draft.write_all(content)?;
        draft.persist(file).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

pub(super) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)
}
