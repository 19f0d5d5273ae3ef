//! What the transcript shows of the turn so far.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::ops::RangeInclusive;
use std::time::SystemTime;

use anyhow::Result;
use tenter_client::transcript::{Cursor, Entry, Outcome, Topic};
use tenter_engine::Check;
use tenter_orders::Order;
use tenter_toolchains::{proves, runs_only};
use tenter_worktree::{Project, Snapshot};

use crate::OpenSession;
use crate::loops::StoredLoop;
use crate::loops::cleared::CLEARED;
use crate::loops::ledger::CANCELLED;

const TOPICS: [Topic; 4] = [Topic::Calls, Topic::Queue, Topic::Edits, Topic::Commands];

#[derive(Default)]
pub(crate) struct Activity {
    pub cursor: Cursor,
    pub used_tools: bool,
    /// Claude left a command running.
    pub used_background: bool,
    /// The latest attempt to run a detected check was not allowed.
    pub was_refused: bool,
    /// The files that Claude wrote with its own tools, from the root.
    edited: BTreeSet<String>,
    /// When Claude was running nothing but the check.
    check_runs: Vec<RangeInclusive<SystemTime>>,
    /// Why the loop is over, by a command that waits for the turn to end.
    queued_end: Option<&'static str>,
}

impl Activity {
    /// What has happened since `cursor`.
    pub fn since(cursor: Cursor, session: &OpenSession, stored: &StoredLoop) -> Result<Self> {
        let Some(transcript) = session.conversation.transcript() else {
            // Without a transcript, changed files must speak for themselves.
            return Ok(Self { cursor, used_tools: true, ..Self::default() });
        };
        let project = stored.project(&session.workspace.cwd);
        let check = &stored.run.terms.check;
        let program = check.command().and_then(|command| command.split_whitespace().next());
        let (mut activity, mut queue) = (Self::default(), VecDeque::new());
        activity.cursor = transcript.scan_recent(cursor, &TOPICS, |entry| match entry {
            Entry::Called => activity.used_tools = true,
            Entry::Ran { outcome: Outcome::Background, .. } => activity.used_background = true,
            Entry::Edited(path) => drop(activity.edited.insert(project.relative(path))),
            Entry::Ran { command: line, cwd, outcome, during }
                if program.is_some_and(|name| line.contains(name)) =>
            {
                let (cwd, command) =
                    (cwd.unwrap_or(&session.workspace.cwd), check.command().unwrap_or_default());
                if let Check::Detected { folder, .. } = check
                    && proves(line, cwd, command, &project.root.join(folder)).is_ok()
                {
                    activity.was_refused = outcome == Outcome::Refused;
                }
                if let Some((start, end)) =
                    during.filter(|_| runs_only(line, cwd, command, &project.root))
                {
                    activity.check_runs.push(start.into()..=end.into());
                }
            }
            Entry::Queued(text) => queue.push_back(text.to_owned()),
            Entry::Dequeued => drop(queue.pop_front()),
            Entry::Withdrawn(text) => queue.retain(|waiting| waiting != text),
            _ => {}
        })?;
        activity.queued_end = queue.iter().find_map(|text| {
            match tenter_orders::read(text, &session.workspace.config.triggers()).order {
                Some(Order::Cancel { .. }) => Some(CANCELLED),
                _ => (text.trim() == "/clear").then_some(CLEARED),
            }
        });
        Ok(activity)
    }

    /// Ends the loop if the user has asked to, with a command that the loop would keep waiting for
    /// ever. Gives whether it did.
    pub fn obey_queue(&self, session: &OpenSession) -> Result<bool> {
        self.queued_end
            .map(|reason| session.state.cancel_loop(reason, None))
            .transpose()
            .map(|ended| ended.is_some())
    }

    /// Whether anything changed that the check did not write. A file that Claude edited counts
    /// though the check wrote it too.
    pub fn shows_progress(&self, project: &Project, before: &Snapshot, now: &Snapshot) -> bool {
        let is_checks = |path: &str| {
            let written =
                fs::symlink_metadata(project.root.join(path)).and_then(|file| file.modified());
            !self.edited.contains(path)
                && written.is_ok_and(|at| self.check_runs.iter().any(|run| run.contains(&at)))
        };
        now.has_new_head(before) || !now.changes_since(before).into_iter().all(is_checks)
    }
}
