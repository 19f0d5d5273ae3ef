//! What makes a run test the code that it is meant to: its variables, and no stale cache.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::ecosystems::TOOLCHAINS;
use crate::files::{Disk, Folder, ancestors, fits_any};

/// Looks up a variable that the check would inherit.
pub(crate) type Inherited<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A copy of a tree, in which a check is to run.
pub(crate) struct Scratch<'a> {
    pub real_root: &'a Path,
    pub copy_root: &'a Path,
    /// Where the check runs, in the real tree.
    pub folder: Folder<'a>,
    pub inherited: Inherited<'a>,
}

impl Scratch<'_> {
    /// The same place in the copy, if `path` lies in the real tree.
    pub fn repointed(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.real_root).map_or_else(|_| path.into(), |it| self.copy_root.join(it))
    }

    /// The entries of the inherited list of paths `variable`, pointing at the copy.
    pub fn repointed_list(&self, variable: &str) -> Vec<PathBuf> {
        let value = (self.inherited)(variable).filter(|value| !value.is_empty());
        value.iter().flat_map(std::env::split_paths).map(|path| self.repointed(&path)).collect()
    }

    /// The inherited lists of paths among `variables`, pointing at the copy.
    pub fn repointed_variables(&self, variables: &str) -> Vec<(String, String)> {
        let inherited = variables.split(' ').filter(|name| (self.inherited)(name).is_some());
        inherited.filter_map(|name| path_list(name, self.repointed_list(name))).collect()
    }

    /// The check's folder and those above it.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        ancestors(&self.folder.path)
    }
}

/// `variable` set to a list of paths.
pub(crate) fn path_list(
    variable: &str,
    paths: impl IntoIterator<Item: AsRef<OsStr>>,
) -> Option<(String, String)> {
    Some((variable.to_owned(), std::env::join_paths(paths).ok()?.into_string().ok()?))
}

/// `variable` with `addition` after the value that it inherits.
pub(crate) fn extended(variable: &str, addition: &str, inherited: Inherited) -> (String, String) {
    let value = format!("{} {addition}", inherited(variable).unwrap_or_default());
    (variable.to_owned(), value.trim_start().to_owned())
}

/// Whether `variable` can change which tests run, or how they are built or judged.
pub fn steers_tests(variable: &str) -> bool {
    TOOLCHAINS.iter().any(|toolchain| fits_any(toolchain.variables, variable))
}

/// The variables under which a check that runs in `folder` of the copy tests the copy, and writes
/// nothing into the real tree or its environments.
pub fn scratch_environment(
    real_root: &Path,
    copy_root: &Path,
    folder: &str,
    inherited: &dyn Fn(&str) -> Option<String>,
) -> Vec<(String, String)> {
    let disk = Disk(real_root);
    let scratch = Scratch { real_root, copy_root, folder: Folder::new(&disk, folder), inherited };
    TOOLCHAINS.iter().flat_map(|toolchain| (toolchain.scratch_environment)(&scratch)).collect()
}

/// What has been compiled from an earlier version of `source`, and may be taken for current.
pub fn stale_caches(source: &Path) -> Vec<PathBuf> {
    TOOLCHAINS.iter().flat_map(|toolchain| (toolchain.stale_caches)(source)).collect()
}
