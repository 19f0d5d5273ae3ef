//! The saves of one loop, as stored. Each holds only what changed since the one before.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tenter_client::transcript::{Tally, Transcript};
use tenter_store::Record;
use tenter_text::Redacted;
use tenter_toolchains::Status;
use tenter_verify::Attempt;
use tenter_worktree::{Changes, History, Tree};

use super::Goal;
use crate::SessionState;
use crate::loops::StoredLoop;

const MAX_NAMED_FAILURES: usize = 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Timeline {
    /// Oldest first.
    pub saves: Vec<Save>,
    pub meter: TokenMeter,
}

impl Record for Timeline {
    const NAME: &'static str = "timeline";
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Save {
    pub cause: Cause,
    /// The iteration that was under way.
    pub iteration: u32,
    /// The loop's running time so far.
    pub running_time: Duration,
    /// The tokens since the save before.
    pub tokens: u64,
    pub changes: Changes,
}

/// Why the tree was saved, which also says whose the changes are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cause {
    Start,
    /// Claude stopped, with these closing words.
    Stop {
        words: Redacted,
        tests: Option<Tests>,
    },
    /// The loop was cancelled, paused or blocked in mid-iteration.
    Interruption,
    /// The loop was not at work, so the changes are not its own.
    OtherEdits,
    Undo {
        goal: Goal,
        progress: Progress,
    },
}

/// How far an undo has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    /// Its changes are written down, and any of them may have been made.
    Planned,
    /// Its changes were made, but there was more to do.
    Partial,
    Complete,
}

/// How the check's latest run in an iteration went.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tests {
    /// Whether the check passed.
    pub check_passed: bool,
    /// How many tests passed. A check that is no test runner has none.
    pub passed: u32,
    /// How many failed.
    pub failed: u32,
    /// The first of those.
    pub failing: Vec<Redacted>,
}

/// Counts the tokens of a session and its subagents from one save to the next.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct TokenMeter {
    transcript: Option<PathBuf>,
    tally: Tally,
    subagent_tokens: u64,
    /// Those that an earlier transcript held after the last reading.
    #[serde(default)]
    left_behind: u64,
}

impl Timeline {
    /// Adds `save`, with what has changed up to `now`.
    pub fn add(&mut self, mut save: Save, trees: &History, now: &Tree) {
        // Without its start, nothing shows whose the first changes are.
        if self.saves.is_empty() {
            save.cause = Cause::OtherEdits;
        }
        let earlier = Changes::total(self.saves.iter().map(|save| &save.changes));
        save.changes = trees.changes_after(&earlier, now);
        self.saves.push(save);
    }

    /// The saves whose changes are the loop's.
    pub fn work(&self) -> impl Iterator<Item = &Save> {
        self.saves.iter().filter(|save| save.is_work())
    }

    /// The first iteration whose work is on record.
    pub fn first_iteration(&self) -> Option<u32> {
        let has_start = matches!(self.saves.first()?.cause, Cause::Start);
        if has_start { Some(1) } else { self.work().next().map(|save| save.iteration) }
    }
}

impl Save {
    pub fn new(cause: Cause, state: &SessionState, stored: &StoredLoop) -> Self {
        Self {
            cause,
            iteration: stored.run.iteration(),
            running_time: stored.run.running_time(state.now()),
            tokens: 0,
            changes: Changes::default(),
        }
    }

    pub fn is_work(&self) -> bool {
        matches!(self.cause, Cause::Stop { .. } | Cause::Interruption)
    }
}

impl Tests {
    /// The sum of the latest of `attempts` for each stack; `None` if there are none.
    pub(super) fn of(attempts: &[Attempt]) -> Option<Self> {
        let stack = |attempt: &Attempt| format!("{} {:?}", attempt.folder, attempt.route.runners);
        let latest: BTreeMap<_, _> = attempts.iter().map(|it| (stack(it), &it.run)).collect();
        let runs = || latest.values();
        let failing = runs().flat_map(|run| run.tests_that(Status::Failed));
        (!attempts.is_empty()).then(|| Self {
            check_passed: runs().all(|run| run.is_pass()),
            passed: runs().map(|run| run.passed()).sum(),
            failed: runs().map(|run| run.failed()).sum(),
            failing: failing
                .take(MAX_NAMED_FAILURES)
                .map(|it| Redacted::new(&it.id, 200))
                .collect(),
        })
    }
}

impl TokenMeter {
    /// Counts on in `transcript`, from where `stored` has read it to, if that is another file.
    pub fn follow(&mut self, transcript: Option<&PathBuf>, stored: &StoredLoop) {
        if self.transcript.as_ref() != transcript {
            self.left_behind += self.read_transcript();
            self.transcript = transcript.cloned();
            self.tally = Tally::after(stored.cursor);
        }
    }

    /// The tokens since the last reading. Those that cannot be read now come with the next.
    pub fn read(&mut self, state: &SessionState) -> u64 {
        let earlier_subagent_tokens = self.subagent_tokens;
        if let Ok(roster) = state.roster() {
            (_, self.subagent_tokens) = roster.totals();
        }
        self.read_transcript()
            + std::mem::take(&mut self.left_behind)
            + self.subagent_tokens.saturating_sub(earlier_subagent_tokens)
    }

    fn read_transcript(&mut self) -> u64 {
        let before = self.tally.tokens();
        if let Some(transcript) = self.transcript.as_deref().and_then(Transcript::open) {
            let _ = transcript.count_tokens(&mut self.tally);
        }
        self.tally.tokens().saturating_sub(before)
    }
}
