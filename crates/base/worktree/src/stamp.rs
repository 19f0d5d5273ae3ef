//! Tells that a file is unchanged without reading it.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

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
        // Unlike the modification time, no program can set the change time back.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = metadata.created().ok();
        let modified = metadata.modified().ok();
        let distance = modified.map(|at| at.elapsed().unwrap_or_else(|ahead| ahead.duration()));
        Self {
            value: hash((metadata.len(), modified, changed)),
            is_settled: distance > Some(SETTLING_TIME),
        }
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
