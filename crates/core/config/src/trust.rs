//! Whether the user has vouched for a repository's configuration as it is now.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_store::{Folder, Record, Store};
use tenter_worktree::Project;

use crate::Config;

/// A repository's standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// Never trusted.
    Absent,
    /// Trusted, but its configuration has changed since.
    Revoked,
    /// Trusted as it is.
    Granted,
}

#[derive(Default, Serialize, Deserialize)]
struct Grant {
    digest: Option<String>,
}

impl Record for Grant {
    const NAME: &'static str = "trust";
    const FSYNC: bool = true;
}

impl Trust {
    /// Whether a repository's state may hold a grant, valid or not.
    pub fn is_recorded_in(project: &Folder) -> bool {
        !project.read::<Grant>().is_ok_and(|grant| grant.digest.is_none())
    }

    /// What cannot be read grants nothing.
    pub(crate) fn of(project: &Project, digest: &str, store: &Store) -> Self {
        match store.project(&project.repository).and_then(|folder| folder.read::<Grant>()) {
            Ok(Grant { digest: Some(trusted) }) if trusted == digest => Self::Granted,
            Ok(Grant { digest: Some(_) }) => Self::Revoked,
            _ => Self::Absent,
        }
    }
}

impl Config {
    /// Trusts the project's files as this configuration read them, or withdraws trust.
    pub fn set_trust(&self, project: &Project, store: &Store, is_trusted: bool) -> Result<()> {
        let digest = is_trusted.then(|| self.project_digest.clone());
        store.project(&project.repository)?.update(|grant: &mut Grant| grant.digest = digest)
    }
}
