//! The loop, as a pure function from state and event to new state and reply.
//!
//! Nothing here reads a file, a clock or a process: callers bring the facts. These always hold,
//! and `tests/properties.rs` checks them:
//!
//! - A loop continues at most `max - 1` times.
//! - [`State::Ended`] is final.
//! - [`Outcome::Verified`] comes only from a [`Verdict::Passed`] without concerns.
//! - The waits of one outage add up to at most [`LONGEST_OUTAGE`].
//! - An end calls the user exactly once.

mod events;
mod outage;
mod progress;
mod push;
mod signal;
mod stop;
mod weigh;
mod wording;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tenter_config::{Goal, Mode};
use tenter_store::Tick;
use tenter_text::Redacted;
use tenter_verify::{Concern, Evidence};

pub use events::{Call, Departure, Notice};
pub use outage::{ApiError, LONGEST_OUTAGE};
pub use signal::Signal;
pub use stop::{Findings, Need, Step, Task, Turn};
pub use weigh::Verdict;

use crate::outage::Outage;
use crate::progress::Progress;

/// What decides whether the work is done. It is fixed when the loop starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Check {
    /// The user chose it, so Tenter runs it.
    Given {
        /// The command line.
        command: String,
        /// The longest that one run may take.
        limit: Duration,
        /// Where it runs, from the root of the work tree.
        #[serde(default)]
        folder: PathBuf,
    },
    /// The project's files suggest it, so it runs only as far as the user's permissions allow.
    Detected {
        /// The command; for several stacks, a line that runs them all.
        command: String,
        /// Where, from the root of the work tree.
        folder: PathBuf,
    },
    /// There is none.
    None,
}

impl Check {
    /// The command, if there is one.
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::Given { command, .. } | Self::Detected { command, .. } => Some(command),
            Self::None => None,
        }
    }

    /// Where it runs, from the root of the work tree.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Given { folder, .. } | Self::Detected { folder, .. } => folder,
            Self::None => Path::new(""),
        }
    }
}

/// Where a loop stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Claude is at work.
    Running,
    /// It goes on by itself once what it awaits has come.
    Waiting(Wait),
    /// It goes on only at `resume`.
    Paused {
        /// Why, as in "you interrupted Claude".
        why: String,
        /// Whether the user has been told.
        announced: bool,
    },
    /// It is over.
    Ended {
        /// How.
        outcome: Outcome,
        /// Why, in a sentence.
        reason: String,
    },
}

/// What a loop awaits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    /// Work that will wake Claude.
    Background(Redacted),
    /// The end of plan mode.
    Plan,
    /// The user, whom Claude needs for this reason.
    Blocked(Redacted),
    /// The user, after this API error.
    ApiError(Redacted),
    /// The time to wake Claude after an API error that should pass.
    Retry {
        /// The error.
        error: Redacted,
        /// The length of this wait.
        delay: Duration,
    },
    /// The user's answer to a dialog of the client's.
    Dialog {
        /// What the client says of it.
        about: Redacted,
        /// The wait that goes on behind it, if the dialog is a subagent's.
        behind: Option<Box<Wait>>,
    },
}

/// How a loop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The check passed, and nothing casts doubt on that.
    Verified,
    /// There is no check, or there are concerns.
    Unverified,
    /// The user ended it.
    Cancelled,
    /// Nothing changed for too long.
    Stalled,
    /// It ran out of iterations or time.
    Limit,
}

/// One run of the check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckRun {
    /// The command that ran.
    #[serde(default)]
    pub command: Option<Redacted>,
    /// What went wrong, as in "exit code 1"; nothing for a pass.
    pub failure: Option<Redacted>,
    /// The part of a failure's output that matters.
    pub output: Redacted,
}

/// A longer task keeps its start and its end.
const MAX_TASK_BYTES: usize = 100_000;

/// What the user ordered. It never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The mode's name.
    pub mode: String,
    /// Steps that DONE closes one at a time.
    pub phases: Vec<String>,
    /// What ends it.
    pub until: Goal,
    /// Whether subagents owe the files that their briefs name.
    pub team: bool,
    /// The user's words.
    pub task: Redacted,
    /// The check.
    pub check: Check,
    /// The line with which Claude runs the check so that it counts.
    #[serde(default)]
    pub check_line: Option<String>,
    /// Whether Tenter may not run the check itself, as far as was known at the start.
    #[serde(default)]
    pub must_claude_check: bool,
    /// Globs of the check's files that Claude may change.
    #[serde(default)]
    pub may_edit: Vec<String>,
    /// The most iterations.
    pub max: u32,
    /// The longest running time.
    pub timeout: Duration,
}

impl Terms {
    /// The terms of `mode`, with limits that the caller has already settled.
    pub fn new(mode: &Mode, task: &str, check: Check, max: u32, timeout: Duration) -> Self {
        Self {
            mode: mode.name.clone(),
            phases: mode.phases.clone(),
            until: mode.until,
            team: mode.team,
            task: Redacted::lightly(task, MAX_TASK_BYTES),
            check,
            check_line: None,
            must_claude_check: false,
            may_edit: Vec::new(),
            max,
            timeout,
        }
    }
}

/// One loop, from its start to its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    /// What was ordered.
    pub terms: Terms,
    /// When.
    pub started: DateTime<Utc>,
    state: State,
    iteration: u32,
    phase: usize,
    #[serde(flatten)]
    progress: Progress,
    #[serde(default)]
    outage: Outage,
    /// Whether the user has yet to be called about the state.
    #[serde(default)]
    is_call_due: bool,
    /// Running time up to `since`, the last change of state.
    ran: Duration,
    since: Tick,
    checks: u32,
    last_check: Option<CheckRun>,
    asked: Asked,
    /// What the latest pass showed, and what stood in the way of `verified`.
    #[serde(default)]
    evidence: Option<Evidence>,
    #[serde(default)]
    concerns: Vec<Concern>,
}

/// What Claude is sent back for only once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Asked {
    to_reread: bool,
    for_a_test: bool,
    /// Digests of the concerns that have been put to Claude.
    about_concerns: BTreeSet<String>,
    about_tasks: Vec<String>,
}

impl Loop {
    /// A loop in its first iteration.
    pub fn start(terms: Terms, started: DateTime<Utc>, now: Tick) -> Self {
        Self {
            terms,
            started,
            state: State::Running,
            iteration: 1,
            phase: 0,
            progress: Progress::default(),
            outage: Outage::default(),
            is_call_due: false,
            ran: Duration::ZERO,
            since: now,
            checks: 0,
            last_check: None,
            asked: Asked::default(),
            evidence: None,
            concerns: Vec::new(),
        }
    }

    /// Where it stands.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Whether it has yet to end.
    pub fn is_live(&self) -> bool {
        !matches!(self.state, State::Ended { .. })
    }

    /// Whether it drives the session: it is neither over nor held for the user.
    pub fn is_driving(&self) -> bool {
        matches!(self.state, State::Running | State::Waiting(_)) && !self.awaits_user()
    }

    /// Whether it waits for the user's next prompt.
    pub fn awaits_user(&self) -> bool {
        matches!(self.state, State::Waiting(Wait::Blocked(_) | Wait::ApiError(_)))
    }

    /// Whether the user has ended it.
    pub fn was_cancelled(&self) -> bool {
        matches!(self.state, State::Ended { outcome: Outcome::Cancelled, .. })
    }

    /// The iteration under way, from 1.
    pub fn iteration(&self) -> u32 {
        self.iteration
    }

    /// The phase under way, in a mode that has phases.
    pub fn phase(&self) -> Option<&str> {
        self.terms.phases.get(self.phase).map(String::as_str)
    }

    /// How often the check has run.
    pub fn checks(&self) -> u32 {
        self.checks
    }

    /// The check's latest run.
    pub fn last_check(&self) -> Option<&CheckRun> {
        self.last_check.as_ref()
    }

    /// What the check's latest pass showed.
    pub fn evidence(&self) -> Option<&Evidence> {
        self.evidence.as_ref()
    }

    /// What stood in the way of `verified` at the latest verdict, the worst first.
    pub fn concerns(&self) -> &[Concern] {
        &self.concerns
    }

    /// The time spent running, without waits and pauses.
    pub fn running_time(&self, now: Tick) -> Duration {
        match self.state {
            State::Running => self.ran.saturating_add(now.since(self.since)),
            _ => self.ran,
        }
    }

    /// The one place where the state changes.
    fn enter(&mut self, state: State, now: Tick) {
        if self.is_live() {
            self.ran = self.running_time(now);
            self.since = now;
            self.is_call_due = state.call().is_some();
            self.state = state;
        }
    }
}
