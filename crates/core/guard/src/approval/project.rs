//! Keeps folders and paths within the project.

use std::path::{Path, PathBuf};

use tenter_bash::{Command, normalise};

use super::{Doubt, require};

pub(super) struct Project {
    real_root: PathBuf,
}

impl Project {
    pub fn new(root: &Path) -> Self {
        Self { real_root: real(root) }
    }

    /// Checks that `path` stays inside, both as `cd` reads `..` and as the system does.
    pub fn check(&self, command: &Command, path: &str) -> Result<(), Doubt> {
        // A repository within the project is somebody else's, and has not been trusted.
        let is_inside = |path: &Path| {
            let top = |folder: &&Path| *folder == self.real_root || folder.join(".git").exists();
            real(path).ancestors().find(top) == Some(&self.real_root)
        };
        let stays_inside = command.folder.as_ref().is_some_and(|folder| {
            let joined = folder.join(path);
            is_inside(&joined) && (!path.contains("..") || is_inside(&normalise(&joined)))
        });
        require(stays_inside, || Doubt::Outside(path.to_owned()))
    }
}

fn real(path: &Path) -> PathBuf {
    normalise(&tenter_worktree::resolve(path))
}
