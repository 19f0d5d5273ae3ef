//! Removes what old sessions have left. Running loops, notes and trust are never touched.

use std::cmp::Reverse;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};
use std::{fmt, fs};

use anyhow::Result;
use serde::Serialize;
use tenter_config::{Trust, Workspace};
use tenter_knowledge::memory::Memory;
use tenter_store::{Folder, Store};

use crate::SessionState;
use crate::checkpoint::Checkpoint;

/// Past this many sessions the oldest go early, once they have been quiet for [`QUIET`].
const MAX_SESSIONS: usize = 300;
const QUIET: Duration = Duration::from_hours(24);
/// A loop that has waited this long for its user is not coming back.
const ABANDONED_AGE: Duration = Duration::from_hours(90 * 24);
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
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pruned {
    /// Sessions removed.
    pub sessions: usize,
    /// Old sessions kept because their loop has not ended.
    pub live_loops: usize,
}

impl fmt::Display for Pruned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sessions = tenter_text::count(self.sessions, "old session");
        write!(formatter, "removed the data of {sessions}")?;
        if self.live_loops > 0 {
            write!(formatter, ", and kept {} with a live loop", self.live_loops)?;
        }
        formatter.write_str(".")
    }
}

/// Removes old sessions with their saved trees, long-unused projects that hold nothing of the
/// user's, and links to releases that are gone.
pub fn prune(workspace: &Workspace, retention: Retention) -> Result<Pruned> {
    let began = Instant::now();
    let has_time = || began.elapsed() <= retention.time_limit;
    let now = SystemTime::from(workspace.clock.date());
    let age = |folder: &Folder| now.duration_since(folder.modified()).unwrap_or_default();
    let trash = workspace.store.root()?.join("trash");

    let mut sessions: Vec<_> =
        SessionState::all(workspace)?.into_iter().map(|session| (age(&session), session)).collect();
    sessions.sort_by_key(|(age, _)| Reverse(*age));
    let surplus = sessions.len().saturating_sub(MAX_SESSIONS);
    let mut pruned = Pruned::default();
    for (rank, (age, session)) in sessions.into_iter().enumerate() {
        let kept_for = if rank < surplus { QUIET.min(retention.age) } else { retention.age };
        if age < kept_for || !has_time() {
            break;
        }
        if has_loop_to_keep(&session, age) {
            pruned.live_loops += 1;
        } else if discard(&session, &trash).is_ok() {
            pruned.sessions += 1;
        }
    }
    for project in workspace.store.projects()?.iter().filter(|project| age(project) > PROJECT_AGE) {
        let has_no_notes = project.read::<Memory>().is_ok_and(|memory| memory.notes.is_empty());
        if has_no_notes && !Trust::is_recorded_in(project) && project.damaged_files().is_empty() {
            fs::remove_dir_all(project.path())?;
        }
    }
    remove_dead_links(&workspace.store)?;
    remove_while(&trash, &has_time);
    Ok(pruned)
}

fn has_loop_to_keep(session: &SessionState, age: Duration) -> bool {
    match session.live_loop() {
        Ok(None) => false,
        Ok(Some(stored)) => stored.run.is_driving() || age < ABANDONED_AGE,
        // What cannot be read may be a newer release's live loop.
        Err(_) => true,
    }
}

/// Saved trees may take longer to delete than a hook has, so the session first goes in one step.
fn discard(session: &SessionState, trash: &Path) -> Result<()> {
    Checkpoint::remove(session)?;
    fs::create_dir_all(trash)?;
    Ok(fs::rename(session.path(), trash.join(session.id()))?)
}

/// Deletes as much of `folder` as there is time for. The next run goes on with what is left.
fn remove_while(folder: &Path, has_time: &impl Fn() -> bool) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten().take_while(|_| has_time()) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_while(&entry.path(), has_time);
        } else {
            let _ = fs::remove_file(entry.path());
        }
    }
    let _ = fs::remove_dir(folder);
}

/// Each folder in `bin` holds a link to the `tenter` of one installed release.
fn remove_dead_links(store: &Store) -> Result<()> {
    for folder in fs::read_dir(store.root()?.join("bin")).into_iter().flatten().flatten() {
        let link = folder.path().join("tenter");
        if link.is_symlink() && link.try_exists().is_ok_and(|exists| !exists) {
            // Another session may be pruning too.
            let _ = fs::remove_dir_all(folder.path());
        }
    }
    Ok(())
}
