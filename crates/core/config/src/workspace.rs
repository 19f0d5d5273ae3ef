//! Where work happens, and what applies there.

use std::path::{Path, PathBuf};

use anyhow::Result;
use tenter_store::{Clock, Folder, Store};
use tenter_worktree::Project;

use crate::Config;

/// The user's folders. A library looks into no other, so a test can give it its own, or none.
#[derive(Clone, Debug, Default)]
pub struct UserFolders {
    /// The home folder.
    pub home: Option<PathBuf>,
    /// Tenter's settings, modes and skills.
    pub settings: Option<PathBuf>,
    /// Tenter's state.
    pub state: Option<PathBuf>,
    /// Claude Code's user settings.
    pub client: Option<PathBuf>,
    /// Tenter's binaries.
    pub programs: Option<PathBuf>,
    /// The policy files that bind the user, the machine's first. They need not exist.
    pub policies: Vec<PathBuf>,
}

/// A project, with the configuration, the state folder and the clock that go with it.
#[derive(Debug)]
pub struct Workspace {
    /// The working folder.
    pub cwd: PathBuf,
    /// The folder in which the session began.
    pub starting_folder: PathBuf,
    /// The work tree that holds `cwd`. A `cd` out of the starting repository does not change it.
    pub project: Project,
    /// The configuration in effect there.
    pub config: Config,
    /// Tenter's state folder.
    pub store: Store,
    /// The user's folders.
    pub folders: UserFolders,
    /// The time.
    pub clock: Clock,
}

impl Workspace {
    /// The workspace of a session that began in `starting_folder` and is now in `cwd`.
    pub fn open(starting_folder: &Path, cwd: &Path, folders: UserFolders, clock: Clock) -> Self {
        let project = Project::discover(starting_folder).following(cwd);
        let store = Store::new(folders.state.clone());
        Self {
            cwd: cwd.into(),
            starting_folder: starting_folder.into(),
            config: Config::load(&folders, &project, &store),
            project,
            store,
            folders,
            clock,
        }
    }

    /// The repository's state.
    pub fn project_state(&self) -> Result<Folder<'_>> {
        self.store.project(&self.project.repository)
    }
}
