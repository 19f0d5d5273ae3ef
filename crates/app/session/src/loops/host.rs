//! What ties a loop to the client that runs it, and the calls that go out to its user.

use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::transcript::Cursor;
use tenter_config::Workspace;
use tenter_engine::{Call, Departure};
use tenter_process::ProcessIdentity;

use super::{Status, StoredLoop};
use crate::{SessionState, notify};

/// Where a client cannot be asked whether it runs, it is taken for dead after this long a silence.
const LONGEST_SILENCE: Duration = Duration::from_hours(24);
const WATCH_INTERVAL: Duration = Duration::from_secs(1);
/// After `/bg` the old client is gone before the new one has started.
const HANDOVER_TIME: Duration = Duration::from_secs(30);

/// The client's side of a loop.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Host {
    pub client: Option<ProcessIdentity>,
    /// Claude has put a plan before the user in this turn.
    pub has_proposed_plan: bool,
    /// The session has ended, and another is about to take the loop over.
    pub is_handing_over: bool,
    /// The transcript at the last API error.
    pub last_error: Option<Cursor>,
    /// `tenter work` has started the client, and speaks for the loop.
    pub is_task_of_plan: bool,
}

impl Host {
    /// The client that has started this hook.
    pub fn current() -> Self {
        Self { client: tenter_client::client_process(), ..Self::default() }
    }
}

impl SessionState<'_> {
    /// The latest loop as people are to see it: paused, if its client has died. That is not
    /// stored, so a wrong guess about a process stops no loop.
    pub fn shown_loop(&self) -> Result<Option<StoredLoop>> {
        let Some(mut stored) = self.latest_loop()? else { return Ok(None) };
        let is_running = stored.host.client.as_ref().and_then(ProcessIdentity::is_running);
        let is_running = is_running.unwrap_or_else(|| {
            let now = SystemTime::from(self.workspace().clock.date());
            now.duration_since(self.modified()).unwrap_or_default() < LONGEST_SILENCE
        });
        if !is_running {
            stored.run.leave(Departure::Crash, self.now());
        }
        Ok(Some(stored))
    }

    /// Waits until the loop ends or has another client, and pauses it if its client dies first.
    pub fn watch_client(&self) -> Result<()> {
        let Some(client) = self.live_loop()?.and_then(|stored| stored.host.client) else {
            return Ok(());
        };
        let is_watched = |stored: &StoredLoop| stored.host.client.as_ref() == Some(&client);
        while client.is_running() == Some(true) {
            thread::sleep(WATCH_INTERVAL);
            if !self.live_loop()?.is_some_and(|stored| is_watched(&stored)) {
                return Ok(());
            }
        }
        if self.live_loop()?.is_some_and(|stored| stored.host.is_handing_over) {
            thread::sleep(HANDOVER_TIME);
        }
        self.update_loop(|stored| {
            if is_watched(stored) && client.is_running() == Some(false) {
                stored.run.leave(Departure::Crash, self.now());
            }
        })?;
        Ok(())
    }

    /// No hook runs when a client dies. So for a user who wants calls, a process waits for that.
    pub(super) fn start_watching_client(&self) {
        let workspace = self.workspace();
        let wants_calls = workspace.config.settings.notify_command.is_some() && !is_task_of_plan();
        if wants_calls && tenter_client::client_process().is_some() {
            workspace
                .store
                .attempt(notify::start_in_background(workspace, &["--watch", &self.id()]));
        }
    }

    /// Runs the `notify.command` of the loop's own project, which `tenter cancel` need not be in.
    pub(super) fn call_user(&self, call: Call, stored: &StoredLoop) {
        if is_task_of_plan() || stored.is_task_of_plan() {
            return;
        }
        let here = self.workspace();
        let elsewhere = (stored.repository != here.project.repository && stored.root.is_dir())
            .then(|| Workspace::open(&stored.root, &stored.root, here.folders.clone(), here.clock));
        let status = Status { session: Some(self.id()), ..Status::of_loop(stored, self.now()) };
        let message = stored.run.headline(self.now());
        notify::call_user(elsewhere.as_ref().unwrap_or(here), call, &message, &status);
    }
}

/// `tenter work` looks after its tasks, and calls the user about the plan as a whole.
fn is_task_of_plan() -> bool {
    std::env::var_os("TENTER_TASK").is_some()
}
