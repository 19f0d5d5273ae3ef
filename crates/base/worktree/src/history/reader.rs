//! Works out which version a file holds, reading it only if its stamp does not say.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};

use super::contents::Contents;
use super::listing::{FolderListing, Listing, Sighting};
use super::names::{join, path_of};
use super::walk::{Folder, Found, unless_out_of_reach};
use super::{ContentId, FileKind, FileVersion, Scope};

/// A larger file is neither read nor saved.
pub const MAX_SAVED_FILE: u64 = 32 << 20;
/// The most that one look reads, beyond the files that always count.
const MAX_READ_IN_ALL: u64 = 1 << 30;

pub(crate) struct Reader<'a> {
    root: &'a Path,
    scope: &'a dyn Scope,
    /// Where to save what is read, if anywhere.
    contents: Option<&'a Contents>,
    bytes_read: AtomicU64,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path, scope: &'a dyn Scope, contents: Option<&'a Contents>) -> Self {
        Self { root, scope, contents, bytes_read: AtomicU64::new(0) }
    }

    /// The listing of `folder` at the start. `tracked` has the ids of the files that git holds as
    /// they are.
    pub fn list(
        &self,
        folder: &Folder,
        tracked: &Listing<Option<ContentId>>,
    ) -> Result<(String, FolderListing<Sighting>)> {
        let tracked = tracked.0.get(&folder.path);
        let files = folder.listing.files.iter().map(|(name, found)| {
            let sighting = match tracked.and_then(|tracked| *tracked.file(name)?) {
                Some(id) if found.stamp.is_settled => found.holding(id),
                _ => self.sight(&join(&folder.path, name), *found, None, None)?,
            };
            Ok((name.clone(), sighting))
        });
        let files = files.collect::<Result<_>>()?;
        Ok((folder.path.clone(), FolderListing { files, ignored: folder.listing.ignored.clone() }))
    }

    /// What the file at `path` holds now.
    pub fn sight(
        &self,
        path: &str,
        found: Found,
        at_start: Option<FileVersion>,
        last: Option<&Sighting>,
    ) -> Result<Sighting> {
        let needs_saving = |version: FileVersion| {
            let is_as_at_start =
                at_start.is_some_and(|it| it.id == version.id && it.size == version.size);
            self.contents.filter(|contents| !is_as_at_start && !contents.has(version))
        };
        if let Some(last) = last
            && last.stamp == Some(found.stamp.value)
            && needs_saving(last.version).is_none()
        {
            return Ok(*last);
        }
        let Some(content) = self.content(path, found)? else {
            return Ok(found.holding(ContentId::of(&found.stamp.value.to_le_bytes())));
        };
        let mut id = ContentId::of(&content);
        // Git may keep a file with other line endings than the work tree has.
        if let Some(at_start) = at_start
            && at_start.id != id
            && at_start.size == found.size
            && without_carriage_returns(&content)
                .is_some_and(|it| ContentId::of(&it) == at_start.id)
        {
            id = at_start.id;
        }
        let sighting = Found { size: content.len() as u64, ..found }.holding(id);
        if let Some(contents) = needs_saving(sighting.version) {
            contents.put(sighting.version, &content)?;
        }
        Ok(sighting)
    }

    /// `None` if the file is too large or may not be read.
    fn content(&self, path: &str, found: Found) -> Result<Option<Vec<u8>>> {
        if found.size > MAX_SAVED_FILE {
            return Ok(None);
        }
        let read_before = self.bytes_read.fetch_add(found.size, Ordering::Relaxed);
        if read_before > MAX_READ_IN_ALL && !self.scope.always_counts(path, false) {
            return Ok(None);
        }
        content_of(&self.root.join(path_of(path)), found.kind)
    }
}

/// `None` if the file is gone or may not be read.
pub(crate) fn content_of(file: &Path, kind: FileKind) -> Result<Option<Vec<u8>>> {
    let content = match kind {
        FileKind::Link => {
            fs::read_link(file).map(|target| target.into_os_string().into_encoded_bytes())
        }
        FileKind::Regular(_) => fs::read(file),
    };
    unless_out_of_reach(content).with_context(|| format!("cannot read {}", file.display()))
}

impl Found {
    fn holding(self, id: ContentId) -> Sighting {
        let version = FileVersion { id, kind: self.kind, size: self.size };
        Sighting { version, stamp: self.stamp.is_settled.then_some(self.stamp.value) }
    }
}

fn without_carriage_returns(content: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(content).ok()?;
    text.contains("\r\n").then(|| text.replace("\r\n", "\n").into_bytes())
}
