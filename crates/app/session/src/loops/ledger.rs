//! A session's loops, as stored.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::transcript::Cursor;
use tenter_engine::{Loop, Notice, Outcome, State};
use tenter_runtime::Context;
use tenter_store::{Folder, Record, Tick};
use tenter_worktree::Project;

use crate::loops::Origin;
use crate::loops::evidence::Evidence;
use crate::loops::worksite::Worksite;

/// The usual reason for a cancel.
pub const CANCELLED: &str = "you told it to stop";
const MAX_PAST: usize = 200;

#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    latest: Option<Active>,
    past: Vec<Summary>,
}

impl Record for Ledger {
    const NAME: &'static str = "loop";
}

/// A session's latest loop, with what ties it to the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Active {
    /// The loop.
    #[serde(rename = "loop")]
    pub run: Loop,
    /// The work tree that Claude was last seen in.
    pub root: PathBuf,
    /// The repository that it began in.
    pub repository: PathBuf,
    /// The latest turn in which it drove the session.
    pub turn: Option<String>,
    /// Whether the user has been told of its end.
    pub(crate) is_end_told: bool,
    pub(crate) origin: Origin,
    /// The transcript at the last stop that counted.
    pub(crate) cursor: Cursor,
    pub(crate) evidence: Evidence,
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

impl Active {
    /// The work tree that holds `cwd`, if it is one of the loop's repository; else the last one.
    pub(crate) fn project(&self, cwd: &Path) -> Project {
        let root = if self.root.is_dir() { &self.root } else { &self.repository };
        Project { root: root.clone(), repository: self.repository.clone() }.following(cwd)
    }

    pub(crate) fn is_same_loop(&self, other: &Self) -> bool {
        self.run.started == other.run.started
    }

    /// The line that tells of its end, the first time that it is asked for after the end.
    pub fn farewell(&mut self) -> Option<String> {
        let is_due = !self.run.is_live() && !std::mem::replace(&mut self.is_end_told, true);
        is_due.then(|| self.run.headline(Tick::now()))
    }

    fn cancel_flag(&self) -> String {
        format!("cancel-{}", self.run.started.timestamp_micros())
    }

    fn summary(&self) -> Summary {
        let outcome =
            if let State::Ended { outcome, .. } = self.run.state() { Some(*outcome) } else { None };
        let (run, mode) = (&self.run, self.run.terms.mode.clone());
        let seconds = run.running_time(Tick::now()).as_secs();
        Summary { mode, outcome, iterations: run.iteration(), checks: run.checks(), seconds }
    }
}

/// The loops of one session.
pub struct Loops<'a>(pub Folder<'a>);

impl<'a> Loops<'a> {
    /// The loops of the session that `context` is in, if it has an id.
    pub fn of(context: &'a Context) -> Result<Option<Self>> {
        Ok(context.state()?.map(Self))
    }

    /// Like [`of`](Self::of), but none inside a subagent, whose stops and compactions are its own.
    pub fn of_lead(context: &'a Context) -> Result<Option<Self>> {
        Ok(Self::of(context)?.filter(|_| context.session.agent_id.is_none()))
    }

    /// The latest loop, live or ended.
    pub fn latest(&self) -> Result<Option<Active>> {
        Ok(self.read()?.latest)
    }

    /// The loop that has yet to end, if there is one.
    pub fn live(&self) -> Result<Option<Active>> {
        Ok(self.latest()?.filter(|active| active.run.is_live()))
    }

    /// Every loop of the session, oldest first.
    pub fn summaries(&self) -> Result<Vec<Summary>> {
        let Ledger { latest, mut past } = self.read()?;
        past.extend(latest.as_ref().map(Active::summary));
        Ok(past)
    }

    /// Applies `change` to the latest loop, unless that has ended and said so.
    pub fn update<T>(&self, change: impl FnOnce(&mut Active) -> T) -> Result<Option<T>> {
        if self.latest()?.is_none_or(|active| active.is_end_told) {
            return Ok(None);
        }
        self.0.update(|ledger: &mut Ledger| {
            let active = ledger.latest.as_mut()?;
            self.heed_cancel(active);
            Some(change(active))
        })
    }

    /// Ends the live loop, and gives it. The flag alone makes that final, so neither a held lock
    /// nor a full disk can prevent it. With `told_in`, the caller tells the session's user;
    /// without, the next stop does.
    pub fn cancel(&self, reason: &str, told_in: Option<&Context>) -> Result<Option<Loop>> {
        let Some(mut cancelled) = self.live()? else { return Ok(None) };
        self.0.raise(&cancelled.cancel_flag())?;
        let end = |active: &mut Active| {
            active.run.cancel(reason, Tick::now());
            if let Some(context) = told_in {
                (active.is_end_told, active.turn) = (true, context.session.prompt_id.clone());
            }
            active.run.clone()
        };
        let written = self.0.clone().with_patience(Duration::from_millis(300)).update(
            |ledger: &mut Ledger| {
                ledger.latest.as_mut().filter(|active| active.is_same_loop(&cancelled)).map(end)
            },
        );
        Ok(Some(written.ok().flatten().unwrap_or_else(|| end(&mut cancelled))))
    }

    /// Sets a paused or waiting loop going again.
    pub fn resume(&self, context: &Context) -> Result<Option<Notice>> {
        let resumed = self.update(|active| {
            // A refusal from before the pause must not pause it again.
            if !active.run.is_driving() {
                active.cursor =
                    context.transcript().map(|transcript| transcript.end()).unwrap_or_default();
            }
            active.turn.clone_from(&context.session.prompt_id);
            active.run.resume(Tick::now())
        })?;
        Ok(resumed.flatten())
    }

    /// Deletes what only a live loop needs, if there is none.
    pub fn tidy(&self) -> Result<()> {
        if self.live()?.is_none() { Worksite::remove(&self.0) } else { Ok(()) }
    }

    /// Makes `new` the latest loop, and gives the mode of a live one that it replaces.
    pub(crate) fn begin(&self, new: Active) -> Result<Option<String>> {
        self.0.update(|ledger: &mut Ledger| {
            let mut old = ledger.latest.replace(new)?;
            self.heed_cancel(&mut old);
            let replaced = old.run.is_live().then(|| old.run.terms.mode.clone());
            old.run.cancel("another loop replaced it", Tick::now());
            ledger.past.drain(..ledger.past.len().saturating_sub(MAX_PAST));
            ledger.past.push(old.summary());
            replaced
        })
    }

    fn read(&self) -> Result<Ledger> {
        let mut ledger: Ledger = self.0.read()?;
        if let Some(active) = &mut ledger.latest {
            self.heed_cancel(active);
        }
        Ok(ledger)
    }

    fn heed_cancel(&self, active: &mut Active) {
        if active.run.is_live() && self.0.is_raised(&active.cancel_flag()) {
            active.run.cancel(CANCELLED, Tick::now());
        }
    }
}
