//! API errors: which are waited out, and for how long.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tenter_store::Tick;
use tenter_text::Redacted;

use crate::{Loop, State, Wait};

const FIRST_DELAY: Duration = Duration::from_secs(5);
const LONGEST_DELAY: Duration = Duration::from_mins(10);
/// The waits of one outage add up to no more than this, which outlasts a five-hour usage limit.
pub const LONGEST_OUTAGE: Duration = Duration::from_hours(12);

/// An error that has ended Claude's turn.
#[derive(Clone, Debug)]
pub struct ApiError {
    /// What it is, in a few words.
    pub description: String,
    /// Whether it passes by itself, as an overload does and an expired login does not.
    pub is_temporary: bool,
    /// Whether Claude has got anything done since the error before.
    pub follows_work: bool,
}

/// Errors in a row, with no work of Claude's between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outage {
    last_delay: Duration,
    waited: Duration,
    has_called_user: bool,
}

impl Loop {
    /// The API failed. The loop waits, for a time or for the user, and counts nothing.
    pub fn api_error(&mut self, error: &ApiError, now: Tick) {
        if !self.is_driving() {
            return;
        }
        if error.follows_work {
            self.outage = Outage::default();
        }
        let description = Redacted::new(&error.description, 80);
        let delay = self.outage.last_delay.saturating_mul(2).clamp(FIRST_DELAY, LONGEST_DELAY);
        if error.is_temporary && self.outage.waited.saturating_add(delay) <= LONGEST_OUTAGE {
            self.outage.last_delay = delay;
            self.outage.waited += delay;
            self.enter(State::Waiting(Wait::Retry { error: description, delay }), now);
        } else {
            self.enter(State::Waiting(Wait::ApiError(description)), now);
            // A scheduled prompt may meet the same error every minute.
            self.is_call_due = !std::mem::replace(&mut self.outage.has_called_user, true);
        }
    }

    /// How long until Claude is to be woken, if the loop waits for that.
    pub fn time_to_retry(&self, now: Tick) -> Option<Duration> {
        let State::Waiting(Wait::Retry { delay, .. }) = &self.state else { return None };
        Some(delay.saturating_sub(now.since(self.since)))
    }

    /// Ends a wait whose time is up, and gives what to wake Claude with.
    pub fn retry(&mut self, now: Tick) -> Option<String> {
        if !self.time_to_retry(now)?.is_zero() {
            return None;
        }
        self.enter(State::Running, now);
        Some(self.wake_up("An API error cut your turn short."))
    }
}
