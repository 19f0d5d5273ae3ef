//! What happens to a loop between stops.

use serde::Serialize;
use tenter_store::Tick;
use tenter_text::Redacted;

use crate::outage::Outage;
use crate::progress::Progress;
use crate::{CheckRun, Loop, Outcome, State, Wait};

/// What to say of a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// One line for the user.
    pub user: String,
    /// What Claude must know.
    pub claude: String,
}

/// Why a user who has walked away is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// The work is over.
    Ended,
    /// Claude cannot go on without an answer.
    Blocked,
    /// The client shows a dialog.
    Dialog,
    /// An API error will not pass by itself.
    ApiError,
    /// The loop was paused, and not by the user.
    Paused,
}

/// How the client came to leave a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    /// The user quit, or went to another session.
    ByUser,
    /// It exited for another reason, such as a closed terminal or the end of `claude -p`.
    Unattended,
    /// It died, nobody knows when.
    Crash,
}

impl Loop {
    /// A prompt that gives no order has arrived: the user's, or a notification or wake-up.
    pub fn prompt(&mut self, is_users: bool, now: Tick) -> Option<Notice> {
        match &mut self.state {
            State::Waiting(Wait::Blocked(_) | Wait::ApiError(_) | Wait::Retry { .. })
                if is_users =>
            {
                self.resume(now)
            }
            State::Waiting(Wait::Blocked(_)) => None,
            State::Waiting(_) => {
                self.enter(State::Running, now);
                None
            }
            State::Paused { announced: announced @ false, .. } if is_users => {
                *announced = true;
                Some(Notice { user: self.headline(now), claude: self.reminder() })
            }
            _ => None,
        }
    }

    /// Claude is seen at work, so no error or dialog holds it up any more. A teammate's message
    /// wakes it without a prompt.
    pub fn see_claude_at_work(&mut self, now: Tick) {
        if let State::Waiting(Wait::ApiError(_) | Wait::Retry { .. } | Wait::Dialog { .. }) =
            self.state
        {
            self.enter(State::Running, now);
        }
    }

    /// The user says to go on. A loop that has ended stays ended.
    pub fn resume(&mut self, now: Tick) -> Option<Notice> {
        if !self.is_live() {
            return None;
        }
        if !self.is_driving() {
            self.progress = Progress::default();
        }
        self.outage = Outage::default();
        self.enter(State::Running, now);
        Some(self.resumption())
    }

    /// Holds the loop, at the user's wish, until [`resume`](Self::resume).
    pub fn pause(&mut self, why: &str, now: Tick) {
        if self.is_live() && !matches!(self.state, State::Paused { .. }) {
            self.enter(State::Paused { why: why.into(), announced: false }, now);
            self.is_call_due = false;
        }
    }

    /// The client has left the session. A loop that awaits the user's answer keeps waiting for
    /// it, because `claude -p --resume` is how a script gives one.
    pub fn leave(&mut self, departure: Departure, now: Tick) {
        if !self.is_driving() {
            return;
        }
        let paused = |why: &str| State::Paused { why: why.into(), announced: false };
        let state = match (&self.state, departure) {
            (State::Waiting(Wait::Retry { error, .. }), _) => {
                State::Waiting(Wait::ApiError(error.clone()))
            }
            (_, Departure::Crash) => paused("Claude Code ended without closing the session"),
            _ => paused("the session was closed"),
        };
        if departure == Departure::Crash {
            self.since = now;
        }
        self.enter(state, now);
        self.is_call_due = departure != Departure::ByUser;
    }

    /// The client shows a dialog, `about` which it has notified the user.
    pub fn open_dialog(&mut self, about: &str, now: Tick) {
        self.close_dialog(now);
        if self.is_driving() {
            let behind = match &self.state {
                State::Waiting(wait @ Wait::Background(_)) => Some(Box::new(wait.clone())),
                _ => None,
            };
            self.enter(
                State::Waiting(Wait::Dialog { about: Redacted::new(about, 160), behind }),
                now,
            );
        }
    }

    /// The dialog is answered, and the loop is as it was before.
    pub fn close_dialog(&mut self, now: Tick) {
        if let State::Waiting(Wait::Dialog { behind, .. }) = &self.state {
            self.enter(behind.clone().map_or(State::Running, |wait| State::Waiting(*wait)), now);
        }
    }

    /// Ends the loop at the user's word.
    pub fn cancel(&mut self, reason: &str, now: Tick) {
        self.enter(State::Ended { outcome: Outcome::Cancelled, reason: reason.into() }, now);
    }

    /// The check has run.
    pub fn record(&mut self, run: CheckRun) {
        self.checks = self.checks.saturating_add(1);
        self.last_check = Some(run);
    }

    /// Why the user is to be called, the first time that it is asked after the cause arose.
    pub fn take_call(&mut self) -> Option<Call> {
        if std::mem::take(&mut self.is_call_due) { self.state.call() } else { None }
    }
}

impl State {
    pub(crate) fn call(&self) -> Option<Call> {
        match self {
            Self::Ended { .. } => Some(Call::Ended),
            Self::Paused { .. } => Some(Call::Paused),
            Self::Waiting(Wait::Blocked(_)) => Some(Call::Blocked),
            Self::Waiting(Wait::Dialog { .. }) => Some(Call::Dialog),
            Self::Waiting(Wait::ApiError(_)) => Some(Call::ApiError),
            Self::Running
            | Self::Waiting(Wait::Background(_) | Wait::Plan | Wait::Retry { .. }) => None,
        }
    }
}
