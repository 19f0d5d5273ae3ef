//! Caches that would make a run test other code than the files hold.

use std::fs;
use std::path::{Path, PathBuf};

/// Python knows a module again by its size and the second in which it was written, so it misses an
/// edit of one character that comes quickly after another.
pub(super) fn stale_caches(source: &Path) -> Vec<PathBuf> {
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    let Some(module) = name.strip_suffix(".py") else { return Vec::new() };
    let cached = fs::read_dir(source.with_file_name("__pycache__")).into_iter().flatten().flatten();
    cached
        .filter(|entry| entry.file_name().to_string_lossy().split('.').next() == Some(module))
        .map(|entry| entry.path())
        .filter(|cache| modified(cache) <= modified(source))
        .collect()
}
