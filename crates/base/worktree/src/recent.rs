//! The files that were written lately, for a session that has no saved start.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use crate::{Project, Scope, git, history, slashed};

impl Project {
    /// The uncommitted files that were last written at or after `time`.
    pub fn written_since(&self, time: SystemTime, scope: &dyn Scope) -> Result<Vec<String>> {
        let status = self.is_git().then(|| git::status(&self.root, &["--untracked-files=all"]));
        let paths = match status {
            Some(Ok(mut status)) => {
                status.untracked.retain(|path| !self.is_in_generated_folder(path, scope));
                [status.changed, status.untracked].concat()
            }
            _ => history::files_under(&self.root, scope)?,
        };
        let modified = |path: &Path| fs::symlink_metadata(self.root.join(path))?.modified();
        let recent = paths.iter().filter(|path| modified(path).is_ok_and(|at| at >= time));
        Ok(recent.map(|path| slashed(path)).collect())
    }

    fn is_in_generated_folder(&self, path: &Path, scope: &dyn Scope) -> bool {
        let mut folders = path.ancestors().skip(1).filter(|folder| *folder != Path::new(""));
        folders.any(|folder| scope.is_generated(&self.root.join(folder)))
    }
}
