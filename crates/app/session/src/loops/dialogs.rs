//! No dialog waits for a sleeper: those that Tenter can prevent it does, and the others call the user.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use hook_contract::PermissionMode;
use tenter_client::ClientActivity;
use tenter_engine::{State, Wait};
use tenter_process::Parent;

use crate::OpenSession;

const POLL: Duration = Duration::from_millis(200);

const CHOOSE: &str = "Choose the most reasonable answer yourself, say which, and go on.";
const PLAN_WITHOUT_APPROVAL: &str = "Plan mode ends in a dialog that only they can answer. Write \
                                     your plan in a message or a file, and carry it out.";
const SAY_BLOCKED: &str = "If you cannot go on without the user, end your message with TENTER: \
                           BLOCKED <why>, and they are called.";
const REPORT_BACK: &str = "If you cannot go on without the user, say so in your report.";

impl OpenSession<'_> {
    /// Claude calls `tool`. Gives why that is refused, if its purpose is to open a dialog.
    pub fn refusal_of_dialog_tool(&self, tool: &str) -> Result<Option<String>> {
        // Only the user can have put a loop into plan mode, and they are there to shape the plan.
        let is_planning = self.conversation.permission_mode == Some(PermissionMode::Plan);
        match tool {
            "AskUserQuestion" if !is_planning => self.instead_of_asking(CHOOSE),
            "EnterPlanMode" => self.instead_of_asking(PLAN_WITHOUT_APPROVAL),
            "ExitPlanMode" if self.conversation.agent_id.is_none() => {
                self.state.update_loop(|stored| stored.host.has_proposed_plan = true)?;
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    /// What Claude is told, around the `way_on`, where the user would be asked if no loop were
    /// driving the session.
    pub fn instead_of_asking(&self, way_on: &str) -> Result<Option<String>> {
        let driving = self.state.latest_loop()?.filter(|stored| stored.run.is_driving());
        let last_resort =
            if self.conversation.agent_id.is_some() { REPORT_BACK } else { SAY_BLOCKED };
        Ok(driving.map(|stored| {
            let mode = &stored.run.terms.mode;
            format!("The {mode} loop is on and the user may be away, so this is refused without asking them. {way_on} {last_resort}")
        }))
    }

    /// The client shows a dialog. Holds the loop until it is answered, if the client tells that;
    /// otherwise the next prompt or stop does.
    pub fn wait_for_dialog(&self, about: &str) -> Result<()> {
        let state = &self.state;
        state.update_loop(|stored| stored.run.open_dialog(about, state.now()))?;
        let client = Parent::current();
        let is_held =
            || {
                let live = state.live_loop()?;
                anyhow::Ok(live.is_some_and(|it| {
                    matches!(it.run.state(), State::Waiting(Wait::Dialog { .. }))
                }))
            };
        while is_held()? && !client.is_gone() {
            match self.client_activity() {
                Some(ClientActivity::Waiting) => thread::sleep(POLL),
                Some(_) => drop(state.update_loop(|stored| stored.run.close_dialog(state.now()))?),
                None => break,
            }
        }
        Ok(())
    }

    pub(super) fn client_activity(&self) -> Option<ClientActivity> {
        ClientActivity::read(self.workspace.folders.client.as_deref()?)
    }
}
