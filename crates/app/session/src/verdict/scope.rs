//! Which files of a work tree are the work.

use std::path::{Path, PathBuf};

use tenter_config::Workspace;
use tenter_text::listed;
use tenter_toolchains::{Role, is_generated_on_disk, is_settings_folder, role};
use tenter_verify::Part;
use tenter_worktree::{Scope, resolve};

/// Git's view of a work tree, without what tools and the client write, and with the check's files
/// even where they are ignored.
pub struct WorkScope {
    own_folders: Vec<PathBuf>,
    home: Option<PathBuf>,
    named: Vec<String>,
}

impl WorkScope {
    /// The scope for work that `parts` check.
    pub fn new(workspace: &Workspace, parts: &[Part]) -> Self {
        let folders = &workspace.folders;
        let named =
            parts.iter().flat_map(|part| part.route.scripts.iter().chain(&part.route.named_files));
        Self {
            own_folders: folders
                .state
                .iter()
                .chain(&folders.client)
                .map(|folder| resolve(folder))
                .collect(),
            home: folders.home.as_deref().map(resolve),
            named: named.cloned().collect(),
        }
    }
}

impl Scope for WorkScope {
    fn is_generated(&self, path: &Path) -> bool {
        is_generated_on_disk(path)
    }

    fn is_foreign(&self, path: &Path) -> bool {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        // With the home as the working folder, these are the caches and histories of every program.
        let is_a_programs = self.home.is_some()
            && path.parent() == self.home.as_deref()
            && (is_hidden || path.ends_with("Library"));
        is_a_programs
            || self.own_folders.iter().any(|own| own == path)
            || tenter_client::is_clients_own(path)
    }

    fn always_counts(&self, path: &str, is_folder: bool) -> bool {
        if is_folder {
            let name = path.rsplit('/').next().unwrap_or(path);
            let holds =
                |named: &String| named.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
            is_settings_folder(name)
                || listed("test tests spec __tests__ __mocks__", name)
                || self.named.iter().any(holds)
        } else {
            matches!(role(path), Role::Test | Role::Data | Role::Settings)
                || self.named.iter().any(|named| named == path)
        }
    }
}
