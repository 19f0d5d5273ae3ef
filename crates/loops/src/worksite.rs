//! What a loop remembers of the work tree. It can be large, so it is kept apart from the loop.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_project::{Census, Project, Snapshot};
use tenter_state::{Folder, Record};

/// The work tree at the last stop that counted.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Worksite {
    pub snapshot: Snapshot,
    /// What the check has written since, when Claude ran it. That is not progress.
    pub check_writes: BTreeSet<String>,
}

impl Record for Worksite {
    const NAME: &'static str = "worksite";
}

/// The tests at the start.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Baseline(pub Census);

impl Record for Baseline {
    const NAME: &'static str = "tests";
}

impl Worksite {
    pub fn survey(project: &Project) -> Result<(Self, Baseline)> {
        let snapshot = Snapshot::take(project, &Snapshot::default())?;
        let baseline = Baseline(Census::take(project, &snapshot));
        Ok((Self { snapshot, ..Self::default() }, baseline))
    }

    pub fn remove(session: &Folder) -> Result<()> {
        session.remove::<Self>()?;
        session.remove::<Baseline>()
    }

    /// Whether `now` shows progress. A file that Claude `edited` counts though the check wrote it
    /// too.
    pub fn has_changed(&self, now: &Snapshot, edited: &BTreeSet<String>) -> bool {
        let is_claudes = |path: &str| edited.contains(path) || !self.check_writes.contains(path);
        now.has_new_head(&self.snapshot)
            || now.changes_since(&self.snapshot).into_iter().any(is_claudes)
    }
}
