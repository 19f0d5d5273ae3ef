//! What happens to a loop between stops.

use tenter_store::Tick;
use tenter_text::Redacted;

use crate::{CheckRun, Loop, Outcome, State, Wait};

/// What to say of a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// One line for the user.
    pub user: String,
    /// What Claude must know.
    pub claude: String,
}

impl Loop {
    /// A prompt that gives no order has arrived: the user's, or a notification or wake-up.
    pub fn prompt(&mut self, is_users: bool, now: Tick) -> Option<Notice> {
        match &mut self.state {
            State::Waiting(Wait::Background(_) | Wait::Plan) => {
                self.enter(State::Running, now);
                None
            }
            State::Waiting(Wait::Blocked(_) | Wait::ApiError(_)) if is_users => self.resume(now),
            State::Paused { announced: announced @ false, .. } if is_users => {
                *announced = true;
                Some(Notice { user: self.headline(now), claude: self.reminder() })
            }
            _ => None,
        }
    }

    /// The user says to go on. A loop that has ended stays ended.
    pub fn resume(&mut self, now: Tick) -> Option<Notice> {
        if !self.is_driving() && self.is_live() {
            self.stalls = 0;
        }
        self.enter(State::Running, now);
        self.is_live().then(|| self.resumption())
    }

    /// Holds the loop until [`resume`](Self::resume).
    pub fn pause(&mut self, why: &str, now: Tick) {
        if !matches!(self.state, State::Paused { .. }) {
            self.enter(State::Paused { why: why.into(), announced: false }, now);
        }
    }

    /// The client has left the session. A loop that awaits the user's answer keeps waiting for
    /// it, because `claude -p --resume` is how a script gives one.
    pub fn leave(&mut self, now: Tick) {
        if self.is_driving() {
            self.pause("the session was closed", now);
        }
    }

    /// The session is resumed with the loop still driving: the client died, nobody knows when.
    pub fn recover(&mut self, now: Tick) {
        if self.is_driving() {
            self.since = now;
            self.leave(now);
        }
    }

    /// The API failed, so pushing on would only fail again.
    pub fn api_error(&mut self, error: &str, now: Tick) {
        if self.is_driving() {
            self.enter(State::Waiting(Wait::ApiError(Redacted::new(error, 80))), now);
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
}
