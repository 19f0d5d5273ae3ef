//! The client's own trust in a folder, without which a repository's settings grant nothing.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tenter_worktree::{Project, ask_git};

use super::Level;
use crate::variables;

/// The part of `.claude.json` that matters here.
#[derive(Deserialize)]
struct ClientState {
    projects: HashMap<PathBuf, ProjectState>,
}

#[derive(Deserialize)]
struct ProjectState {
    #[serde(default, rename = "hasTrustDialogAccepted")]
    is_trusted: bool,
}

/// Whether the client holds back what `file` grants.
pub(super) fn withholds(
    level: Level,
    file: &Path,
    starting_folder: &Path,
    client_folder: Option<&Path>,
) -> bool {
    let is_trusted = || client_folder.is_some_and(|folder| is_trusted(starting_folder, folder));
    match level {
        Level::Project => !is_trusted(),
        Level::Local => !is_trusted() && may_come_with_the_repository(file),
        Level::User | Level::CommandLine | Level::Managed => false,
    }
}

fn is_trusted(starting_folder: &Path, client_folder: &Path) -> bool {
    let repository = Project::discover(starting_folder).repository;
    let state = fs::read(variables::client_state_file(client_folder)).unwrap_or_default();
    serde_json::from_slice::<ClientState>(&state)
        .is_ok_and(|state| state.projects.get(&repository).is_some_and(|it| it.is_trusted))
}

fn may_come_with_the_repository(file: &Path) -> bool {
    let Some(folder) = file.parent() else { return true };
    if folder.is_symlink() || file.is_symlink() || folder.join(".git").exists() {
        return true;
    }
    let list_if_tracked = ["ls-files", "--", ":(icase)settings.local.json"];
    Project::discover(folder).is_git()
        && ask_git(folder, &list_if_tracked).is_none_or(|tracked| !tracked.is_empty())
}
