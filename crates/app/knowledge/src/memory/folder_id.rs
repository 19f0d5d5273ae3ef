//! What stays the same when a folder is renamed.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// One folder on one disk. Nothing in a copy or a clone can give it another folder's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FolderId {
    inode: u64,
    /// Seconds and nanoseconds. A new folder often gets the inode of one that was just deleted.
    created: (i64, u32),
}

impl FolderId {
    /// The id of `folder`, if its file system records when it was created.
    // The standard library does not ask for that time under musl.
    #[cfg(target_os = "linux")]
    pub fn of(folder: &Path) -> Option<Self> {
        use rustix::fs::{AtFlags, CWD, StatxFlags, statx};

        let wanted = StatxFlags::INO | StatxFlags::BTIME;
        let found = statx(CWD, folder, AtFlags::empty(), wanted).ok()?;
        let created = (found.stx_btime.tv_sec, found.stx_btime.tv_nsec);
        let is_known = StatxFlags::from_bits_retain(found.stx_mask).contains(wanted);
        (is_known && created.0 != 0).then_some(Self { inode: found.stx_ino, created })
    }

    /// The id of `folder`, if its file system records when it was created.
    #[cfg(not(target_os = "linux"))]
    pub fn of(folder: &Path) -> Option<Self> {
        let metadata = folder.metadata().ok()?;
        let created = metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0;
        Some(Self { inode, created: (created.as_secs().try_into().ok()?, created.subsec_nanos()) })
    }
}
