//! Tells that a file is unchanged without reading it.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, SystemTime};

/// File times are coarse: a file written this recently may change again and look the same.
const SETTLING_TIME: Duration = Duration::from_millis(50);

/// A file's size and times.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// Their hash.
    pub value: u64,
    /// Whether any later write is sure to change them.
    pub is_settled: bool,
}

impl Stamp {
    /// The stamp of the file that has this `metadata`.
    pub fn of(metadata: &Metadata) -> Self {
        Self::as_of(metadata, SystemTime::now())
    }

    /// Like [`of`](Self::of), but settled only if it already was at `moment`.
    pub(crate) fn as_of(metadata: &Metadata, moment: SystemTime) -> Self {
        let modified = metadata.modified().ok();
        // Unlike the modification time, no program can set the change time back.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let nanoseconds = metadata.ctime_nsec().try_into().unwrap_or_default();
            let since_epoch = Duration::new(metadata.ctime().unsigned_abs(), nanoseconds);
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)
        };
        #[cfg(not(unix))]
        let changed = modified.max(metadata.created().ok());
        let mut hasher = DefaultHasher::new();
        (metadata.len(), modified, changed, metadata.permissions().readonly()).hash(&mut hasher);
        let age = changed.and_then(|changed| moment.duration_since(changed).ok());
        Self { value: hasher.finish(), is_settled: age > Some(SETTLING_TIME) }
    }
}
