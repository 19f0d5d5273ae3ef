//! The folders outside the project that the user has opened to Claude.

use std::path::{Path, PathBuf};

use super::Settings;

impl Settings {
    /// Those of `--add-dir` and of `permissions.additionalDirectories`.
    pub fn added_folders(&self, starting_folder: &Path, home: Option<&Path>) -> Vec<PathBuf> {
        let given = self.command_line.added_folders.iter().map(String::as_str);
        let folders = given.chain(
            self.layers
                .iter()
                .flat_map(|layer| layer.strings("/permissions/additionalDirectories")),
        );
        let located = folders.map(|folder| match folder.strip_prefix("~/").zip(home) {
            Some((rest, home)) => home.join(rest),
            None => starting_folder.join(folder),
        });
        located.map(|folder| tenter_worktree::resolve(&folder)).collect()
    }
}
