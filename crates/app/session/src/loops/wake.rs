//! Wakes Claude where the client would leave it idle in mid-loop: after an API error, or a move.
//!
//! These functions wait, in a hook that the client runs in the background beside the one that
//! records the event.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use hook_contract::events::StopFailure;
use tenter_client::ClientActivity;
use tenter_engine::{ApiError, State, Wait};
use tenter_process::Parent;
use tenter_text::listed;

use super::StoredLoop;
use super::activity::Activity;
use crate::OpenSession;

const POLL: Duration = Duration::from_millis(200);
/// How long the other hook may take to record the event.
const RECORDING_TIME: Duration = Duration::from_secs(10);
/// A client that has taken over a turn shows it well within this time.
const IDLE_TIME: Duration = Duration::from_secs(3);

/// The client's names for errors that pass.
const TEMPORARY_ERRORS: &str = "rate_limit overloaded server_error max_output_tokens unknown";

impl OpenSession<'_> {
    /// An API error has ended the turn. Gives the line on what the loop does about it.
    pub fn record_api_error(&self, event: &StopFailure) -> Result<Option<String>> {
        let Some(stored) = self.state.live_loop()? else { return Ok(None) };
        let transcript = self.conversation.transcript();
        let follows_work = match stored.host.last_error {
            Some(cursor) if transcript.is_some() => Activity::since(cursor, self)?.used_tools,
            _ => false,
        };
        let error = ApiError {
            description: description(event),
            is_temporary: is_temporary(event),
            follows_work,
        };
        self.state.update_loop(|stored| {
            stored.host.last_error = transcript.map(|transcript| transcript.end());
            stored.host.has_proposed_plan = false;
            stored.run.api_error(&error, self.state.now());
            stored.run.headline(self.state.now())
        })
    }

    /// Waits out the delay after an API error, and gives what to wake Claude with; nothing if a
    /// prompt, a cancel or the client's exit comes first.
    pub fn wake_after_api_error(&self) -> Result<Option<String>> {
        let client = Parent::current();
        let is_recorded = |stored: Option<&StoredLoop>| {
            stored.is_none_or(|it| !it.run.is_driving() || self.time_to_retry(it).is_some())
        };
        self.wait_until(client, is_recorded)?;
        self.wake_when_due(client)
    }

    /// A move to the background cuts a running check short and ends the wait after an API error,
    /// and the new client then sits idle. Gives what to wake Claude with in that case.
    pub fn wake_after_move(&self) -> Result<Option<String>> {
        let client = Parent::current();
        // In this order, since the loop may move between the two looks.
        if self.predecessor()?.is_none() && self.state.live_loop()?.is_none() {
            return Ok(None);
        }
        self.wait_until(client, |stored| stored.is_some())?;
        let started = Instant::now();
        while started.elapsed() < IDLE_TIME {
            if self.client_activity().is_some_and(|activity| activity != ClientActivity::Idle) {
                return Ok(None);
            }
            thread::sleep(POLL);
        }
        let Some(stored) = self.state.live_loop()? else { return Ok(None) };
        match stored.run.state() {
            State::Waiting(Wait::Retry { .. }) => self.wake_when_due(client),
            State::Running | State::Waiting(Wait::Background(_)) => {
                Ok(Some(stored.run.wake_up("The session has moved to the background.")))
            }
            _ => Ok(None),
        }
    }

    fn wake_when_due(&self, client: Parent) -> Result<Option<String>> {
        while let Some(left) = self.state.live_loop()?.and_then(|it| self.time_to_retry(&it)) {
            if client.is_gone() {
                break;
            } else if left.is_zero() {
                let state = &self.state;
                return Ok(state.update_loop(|stored| stored.run.retry(state.now()))?.flatten());
            }
            thread::sleep(left.min(POLL));
        }
        Ok(None)
    }

    fn wait_until(
        &self,
        client: Parent,
        holds: impl Fn(Option<&StoredLoop>) -> bool,
    ) -> Result<()> {
        let started = Instant::now();
        while !holds(self.state.live_loop()?.as_ref())
            && started.elapsed() < RECORDING_TIME
            && !client.is_gone()
        {
            thread::sleep(POLL);
        }
        Ok(())
    }

    fn time_to_retry(&self, stored: &StoredLoop) -> Option<Duration> {
        stored.run.time_to_retry(self.state.now())
    }
}

/// The client calls a request that the API has rejected `unknown` too, and that would fail again.
fn is_temporary(event: &StopFailure) -> bool {
    let message = event.last_assistant_message.as_deref().unwrap_or_default();
    let is_rejected = event.error == "unknown" && message.starts_with("API Error: 400");
    listed(TEMPORARY_ERRORS, &event.error) && !is_rejected
}

/// The client's own first sentence, which is the only place that says when a usage limit resets.
fn description(event: &StopFailure) -> String {
    let message = event.last_assistant_message.as_deref().unwrap_or_default();
    let message = message.trim().trim_start_matches("API Error: ");
    match message.split(". ").next() {
        Some(sentence) if !sentence.is_empty() => format!("{}: {sentence}", event.error),
        _ => event.error.clone(),
    }
}
