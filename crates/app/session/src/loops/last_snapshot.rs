//! What a loop remembers of the work tree. It can be large, so it is kept apart from the loop.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_store::{Folder, Record};
use tenter_worktree::{Census, Project, Snapshot};

/// The work tree at the last stop that counted.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastSnapshot {
    pub snapshot: Snapshot,
}

impl Record for LastSnapshot {
    const NAME: &'static str = "worksite";
}

/// The tests at the start.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Baseline(pub Census);

impl Record for Baseline {
    const NAME: &'static str = "tests";
}

impl Baseline {
    /// The tests that have been deleted or skipped since the start.
    pub fn losses(session: &Folder, project: &Project, now: &Snapshot) -> Result<Vec<String>> {
        session.read::<Self>()?.0.losses(project, now)
    }
}

impl LastSnapshot {
    pub fn survey(project: &Project) -> Result<(Self, Baseline)> {
        let snapshot = Snapshot::take(project, &Snapshot::default())?;
        let baseline = Baseline(Census::take(project, &snapshot));
        Ok((Self { snapshot }, baseline))
    }

    pub fn remove(session: &Folder) -> Result<()> {
        session.remove::<Self>()?;
        session.remove::<Baseline>()
    }
}
