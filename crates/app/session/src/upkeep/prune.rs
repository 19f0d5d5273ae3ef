//! Removes what old sessions have left. Live loops, notes and trust are never touched.

use std::cmp::Reverse;
use std::time::{Duration, Instant, SystemTime};
use std::{fmt, fs};

use crate::SessionState;
use anyhow::Result;
use serde::Serialize;
use tenter_config::{Trust, Workspace};
use tenter_knowledge::memory::Memory;
use tenter_store::Folder;

/// Past this many sessions the oldest go early, once they have been quiet for [`QUIET`].
const MAX_SESSIONS: usize = 300;
const QUIET: Duration = Duration::from_hours(24);
/// A project that is used only now and then should still know its commands.
const PROJECT_AGE: Duration = Duration::from_hours(365 * 24);

/// What to keep.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// Sessions that have been quiet for longer go.
    pub age: Duration,
    /// What is not done in this time waits for the next run.
    pub time_limit: Duration,
}

impl Retention {
    /// At the end of each session.
    pub const AUTOMATIC: Self =
        Self { age: Duration::from_hours(30 * 24), time_limit: Duration::from_millis(200) };
    /// For `tenter prune` and `claude --maintenance`.
    pub const ON_REQUEST: Self =
        Self { age: Duration::from_hours(7 * 24), time_limit: Duration::MAX };
}

/// What was done.
#[derive(Debug, Default, Serialize)]
pub struct Pruned {
    /// Sessions removed.
    pub sessions: usize,
    /// Old sessions kept because their loop has not ended.
    pub live_loops: usize,
}

impl fmt::Display for Pruned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "removed the data of {}",
            tenter_text::count(self.sessions, "old session")
        )?;
        if self.live_loops > 0 {
            write!(formatter, ", and kept {} with a live loop", self.live_loops)?;
        }
        formatter.write_str(".")
    }
}

/// Removes old sessions, and long-unused projects that hold nothing of the user's.
pub fn prune(workspace: &Workspace, retention: Retention) -> Result<Pruned> {
    let began = Instant::now();
    let now = SystemTime::from(workspace.clock.date());
    let mut pruned = Pruned::default();
    let age = |folder: &Folder| now.duration_since(folder.modified()).unwrap_or_default();
    let mut sessions: Vec<_> =
        SessionState::all(workspace)?.into_iter().map(|session| (age(&session), session)).collect();
    sessions.sort_by_key(|(age, _)| Reverse(*age));
    let surplus = sessions.len().saturating_sub(MAX_SESSIONS);
    for (rank, (age, session)) in sessions.into_iter().enumerate() {
        let kept_for = if rank < surplus { QUIET.min(retention.age) } else { retention.age };
        if age < kept_for || began.elapsed() > retention.time_limit {
            break;
        }
        // What cannot be read may be a newer release's live loop.
        match session.live_loop() {
            Ok(None) => pruned.sessions += usize::from(fs::remove_dir_all(session.path()).is_ok()),
            Ok(Some(_)) | Err(_) => pruned.live_loops += 1,
        }
    }
    for project in workspace.store.projects()?.iter().filter(|project| age(project) > PROJECT_AGE) {
        let has_no_notes = project.read::<Memory>().is_ok_and(|memory| memory.notes.is_empty());
        if has_no_notes && !Trust::is_recorded_in(project) && project.damaged_files().is_empty() {
            fs::remove_dir_all(project.path())?;
        }
    }
    Ok(pruned)
}
