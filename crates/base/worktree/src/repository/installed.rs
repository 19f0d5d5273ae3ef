//! Copies installed packages from one work tree to another, so that they lead into the other.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::history::{parallel, symlink};

/// Given a file's path and a way to read it, gives the text to write in its place, if any.
type Relocate<'a> = &'a (dyn Fn(&Path, &dyn Fn() -> Option<String>) -> Option<String> + Sync);

/// Copies the files and folders at `paths` from the root `from` to the root `to`, with their times.
/// Links into `from` come to lead into `to`.
pub fn copy_installed(from: &Path, to: &Path, paths: &[PathBuf], relocate: Relocate) -> Result<()> {
    let copy = |path: &Path| -> io::Result<Vec<PathBuf>> {
        let source = from.join(path);
        let target = to.join(path);
        let metadata = fs::symlink_metadata(&source)?;
        if metadata.is_dir() {
            fs::create_dir_all(&target)?;
            return fs::read_dir(source)?.map(|entry| Ok(path.join(entry?.file_name()))).collect();
        }
        if metadata.is_symlink() {
            let link = fs::read_link(source)?;
            symlink(
                &link.strip_prefix(from).map_or_else(|_| link.clone(), |inside| to.join(inside)),
                &target,
            )?;
        } else if let Some(text) = relocate(path, &|| crate::read_text(&source).ok()?) {
            fs::write(&target, text)?;
            fs::set_permissions(&target, metadata.permissions())?;
        } else if metadata.is_file() {
            fs::copy(source, &target)?;
            // Compiled caches are valid only for a source of the same time.
            let _ = File::open(target).and_then(|copy| copy.set_modified(metadata.modified()?));
        }
        Ok(Vec::new())
    };
    let mut level = paths.to_vec();
    while !level.is_empty() {
        let copied = parallel::map(&level, |path| {
            copy(path).with_context(|| format!("cannot copy {}", path.display()))
        });
        level = copied?.concat();
    }
    Ok(())
}

/// Where `text` names the folder `root` or something in it, and not just a longer name.
pub fn mentions_of<'a>(text: &'a str, root: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let places = text.match_indices(root).map(|(at, _)| at);
    places.filter(move |at| {
        !text[at + root.len()..].starts_with(is_in_name) && !text[..*at].ends_with(is_in_name)
    })
}
