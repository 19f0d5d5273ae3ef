//! A session's loops, as stored.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::Conversation;
use tenter_client::transcript::Cursor;
use tenter_config::Workspace;
use tenter_engine::{Call, Check, Loop, Notice, Outcome, State};
use tenter_store::{Folder, Record, Tick};
use tenter_worktree::Project;

use crate::loops::Origin;
use crate::loops::host::Host;
use crate::{OpenSession, SessionState};

/// The usual reason for a cancel.
pub const CANCELLED: &str = "you told it to stop";
const MAX_PAST: usize = 200;
const CANCEL_LOCK_TIMEOUT: Duration = Duration::from_millis(300);

#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    latest: Option<StoredLoop>,
    past: Vec<Summary>,
}

impl Record for Ledger {
    const NAME: &'static str = "loop";
}

/// A session's latest loop, with what ties it to the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredLoop {
    /// The loop.
    #[serde(rename = "loop")]
    pub run: Loop,
    /// The work tree that Claude was last seen in.
    pub root: PathBuf,
    /// The repository that it began in.
    pub repository: PathBuf,
    /// Its place among the session's loops, which names its folder.
    #[serde(default)]
    pub number: u64,
    /// The latest turn in which it drove the session.
    pub turn: Option<String>,
    /// Whether the user has been told of its end.
    pub(crate) is_end_told: bool,
    pub(crate) origin: Origin,
    /// The transcript at the last stop that counted.
    pub(crate) cursor: Cursor,
    #[serde(default)]
    pub(crate) host: Host,
}

/// What is kept of a loop for `tenter stats`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// The mode.
    pub mode: String,
    /// How it ended, if it has.
    pub outcome: Option<Outcome>,
    /// Its iterations.
    pub iterations: u32,
    /// Runs of its check.
    pub checks: u32,
    /// Its running time.
    pub seconds: u64,
}

impl StoredLoop {
    /// The work tree that holds `cwd`, if it is one of the loop's repository; else the last one.
    pub fn project(&self, cwd: &Path) -> Project {
        let root = if self.root.is_dir() { &self.root } else { &self.repository };
        Project { root: root.clone(), repository: self.repository.clone() }.following(cwd)
    }

    /// The longest that one run of its check may take.
    pub fn check_limit(&self, workspace: &Workspace) -> Duration {
        match self.run.terms.check {
            Check::Given { limit, .. } => limit,
            _ => workspace.config.settings.check_limit(),
        }
    }

    pub(crate) fn is_same_loop(&self, other: &Self) -> bool {
        self.run.started == other.run.started
    }

    /// The line that tells of its end, the first time that it is asked for after the end.
    pub fn take_end_message(&mut self, now: Tick) -> Option<String> {
        let is_due = !self.run.is_live() && !std::mem::replace(&mut self.is_end_told, true);
        is_due.then(|| self.run.headline(now))
    }

    fn cancel_flag(&self) -> String {
        format!("cancel-{}", self.run.started.timestamp_micros())
    }

    fn summary(&self, now: Tick) -> Summary {
        let run = &self.run;
        Summary {
            mode: run.terms.mode.clone(),
            outcome: if let State::Ended { outcome, .. } = run.state() {
                Some(*outcome)
            } else {
                None
            },
            iterations: run.iteration(),
            checks: run.checks(),
            seconds: run.running_time(now).as_secs(),
        }
    }
}

impl<'a> SessionState<'a> {
    /// The latest loop, live or ended.
    pub fn latest_loop(&self) -> Result<Option<StoredLoop>> {
        Ok(self.ledger()?.latest)
    }

    /// The loop that has yet to end, if there is one.
    pub fn live_loop(&self) -> Result<Option<StoredLoop>> {
        Ok(self.latest_loop()?.filter(|stored| stored.run.is_live()))
    }

    /// Whether a loop is at work, or has been in `turn`. That holds too for one that another hook
    /// ends at this very stop, whichever of the two is first.
    pub fn has_loop_in_turn(&self, turn: Option<&str>) -> Result<bool> {
        let latest = self.latest_loop()?;
        Ok(latest.is_some_and(|stored| stored.run.is_driving() || stored.turn.as_deref() == turn))
    }

    /// Every loop of the session, oldest first.
    pub fn loop_summaries(&self) -> Result<Vec<Summary>> {
        let Ledger { latest, mut past } = self.ledger()?;
        if latest.as_ref().is_some_and(|stored| stored.host.is_handing_over) {
            // They are counted for the session that takes them over.
            return Ok(Vec::new());
        }
        past.extend(latest.as_ref().map(|stored| stored.summary(self.now())));
        Ok(past)
    }

    /// Applies `change` to the latest loop, unless that has ended and said so. If the loop has come
    /// to an end or to need the user, they are called.
    pub fn update_loop<T>(&self, change: impl FnOnce(&mut StoredLoop) -> T) -> Result<Option<T>> {
        let Some(before) = self.latest_loop()?.filter(|stored| !stored.is_end_told) else {
            return Ok(None);
        };
        let changed = self.update(|ledger: &mut Ledger| {
            let stored = ledger.latest.as_mut()?;
            self.heed_cancel(stored);
            Some((change(stored), stored.run.take_call(), stored.clone()))
        })?;
        let Some((result, due_call, after)) = changed else { return Ok(None) };
        if let Some(call) = due_call {
            self.call_user(call, &after);
        }
        self.record_handover(before.run.is_driving(), &after);
        Ok(Some(result))
    }

    /// Ends the live loop, and gives it. The flag alone makes that final, so neither a held lock
    /// nor a full disk can prevent it. With `told_in`, the caller tells the session's user;
    /// without, the next stop does.
    pub fn cancel_loop(
        &self,
        reason: &str,
        told_in: Option<&Conversation>,
    ) -> Result<Option<Loop>> {
        let cancelled = self.cancel_with(reason, |stored| {
            stored.run.take_call();
            if let Some(conversation) = told_in {
                stored.is_end_told = true;
                stored.turn.clone_from(&conversation.turn);
            }
        })?;
        Ok(cancelled.inspect(|stored| self.call_user(Call::Ended, stored)).map(|stored| stored.run))
    }

    /// Like [`cancel_loop`](Self::cancel_loop), but the stop that is under way calls the user: a
    /// process that is started during a check would be killed with it.
    pub(super) fn end_loop_at_next_stop(&self, reason: &str) -> Result<bool> {
        Ok(self.cancel_with(reason, |_| {})?.is_some())
    }

    fn cancel_with(
        &self,
        reason: &str,
        also: impl Fn(&mut StoredLoop),
    ) -> Result<Option<StoredLoop>> {
        let Some(mut cancelled) = self.live_loop()? else { return Ok(None) };
        self.raise(&cancelled.cancel_flag())?;
        let was_driving = cancelled.run.is_driving();
        let end = |stored: &mut StoredLoop| {
            stored.run.cancel(reason, self.now());
            also(stored);
            stored.clone()
        };
        let impatient = self.clone().with_lock_timeout(CANCEL_LOCK_TIMEOUT);
        let written = impatient.update(|ledger: &mut Ledger| {
            ledger.latest.as_mut().filter(|stored| stored.is_same_loop(&cancelled)).map(end)
        });
        let ended = written.ok().flatten().unwrap_or_else(|| end(&mut cancelled));
        impatient.record_handover(was_driving, &ended);
        Ok(Some(ended))
    }

    /// Gives all of this session's loops to `successor`, after `prepare` has seen the latest.
    pub(super) fn hand_loops_to(
        &self,
        successor: &Self,
        prepare: impl FnOnce(&mut StoredLoop) -> Result<()>,
    ) -> Result<()> {
        self.update(|ledger: &mut Ledger| {
            let Some(mut stored) = ledger.latest.clone() else { return Ok(()) };
            self.heed_cancel(&mut stored);
            successor.update(|theirs: &mut Ledger| {
                prepare(&mut stored)?;
                *theirs = Ledger { latest: Some(stored), past: ledger.past.clone() };
                anyhow::Ok(())
            })??;
            *ledger = Ledger::default();
            Ok(())
        })?
    }

    /// The folder of one loop's saved trees and attempts.
    pub fn folder_of(&self, stored: &StoredLoop) -> Folder<'a> {
        self.loop_folder(stored.number)
    }

    /// The first number that no loop of the session has had.
    pub(crate) fn next_loop_number(&self) -> u64 {
        (1..u64::MAX).find(|&number| !self.loop_folder(number).path().exists()).unwrap_or_default()
    }

    fn loop_folder(&self, number: u64) -> Folder<'a> {
        self.child(&format!("loop-{number}"))
    }

    /// Makes `new` the latest loop, and gives the mode of a live one that it replaces.
    pub(crate) fn begin_loop(&self, new: StoredLoop) -> Result<Option<String>> {
        let client = new.host.client.clone();
        let replaced = self.update(|ledger: &mut Ledger| {
            let mut old = ledger.latest.replace(new)?;
            self.heed_cancel(&mut old);
            let was_live = old.run.is_live();
            old.run.cancel("another loop replaced it", self.now());
            ledger.past.drain(..ledger.past.len().saturating_sub(MAX_PAST));
            ledger.past.push(old.summary(self.now()));
            was_live.then_some(old)
        })?;
        if replaced.as_ref().is_none_or(|old| old.host.client != client) {
            self.start_watching_client();
        }
        Ok(replaced.inspect(|old| self.call_user(Call::Ended, old)).map(|old| old.run.terms.mode))
    }

    fn ledger(&self) -> Result<Ledger> {
        let mut ledger: Ledger = self.read()?;
        if let Some(stored) = &mut ledger.latest {
            self.heed_cancel(stored);
        }
        Ok(ledger)
    }

    fn heed_cancel(&self, stored: &mut StoredLoop) {
        if stored.run.is_live() && self.is_raised(&stored.cancel_flag()) {
            stored.run.cancel(CANCELLED, self.now());
        }
    }
}

/// Sets a paused or waiting loop going again.
pub fn resume(session: &OpenSession) -> Result<Option<Notice>> {
    let resumed = session.state.update_loop(|stored| {
        // A refusal from before the pause must not pause it again.
        if !stored.run.is_driving() {
            stored.cursor = session.conversation.transcript_end();
        }
        stored.turn.clone_from(&session.conversation.turn);
        stored.run.resume(session.state.now())
    })?;
    Ok(resumed.flatten())
}
