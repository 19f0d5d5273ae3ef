//! A session ends or starts, and its loop pauses, ends or follows the conversation to a new id.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use hook_contract::events::EndReason;
use serde::{Deserialize, Serialize};
use tenter_client::Conversation;
use tenter_engine::Departure;
use tenter_store::{Record, Tick};

use super::host::Host;
use crate::checkpoint::Checkpoint;
use crate::{OpenSession, SessionState};

pub(crate) const CLEARED: &str = "you cleared the conversation";
/// The session after a clearing starts at once. An older note is not meant for the one that finds it.
const NOTE_LIFETIME: Duration = Duration::from_secs(30);
/// How the names of the files and folders that move with a loop begin. The others hold places in
/// the old transcript, or what the old conversation was told.
const BELONGINGS: [&str; 7] = [
    "loop-",
    "cancel-",
    "tests.json",
    "agents.json",
    "scheduled.json",
    "checkpoint.json",
    "overflow.json",
];

/// What a cleared session leaves for the next one, since it can show nothing itself.
#[derive(Default, Serialize, Deserialize)]
struct Note {
    session: String,
    client: Option<u32>,
    written: Tick,
}

impl Record for Note {
    const NAME: &'static str = "cleared-session";
}

/// The session that has taken this one's loop.
#[derive(Default, Serialize, Deserialize)]
struct Successor(Option<String>);

impl Record for Successor {
    const NAME: &'static str = "successor";
}

/// What a session that starts after a clearing finds.
pub enum AfterClear {
    /// There was no loop.
    Nothing,
    /// The user ran `/clear`. This is the last line of the loop that it ended.
    Ended(String),
    /// The user approved a plan, and the loop goes on here.
    Followed,
}

impl SessionState<'_> {
    /// The id under which this session's loop goes on, if it has moved.
    pub fn successor(&self) -> Result<Option<String>> {
        Ok(self.read::<Successor>()?.0)
    }
}

impl<'a> OpenSession<'a> {
    /// The turn was cut short, so the loop pauses. Gives whether there was one.
    pub fn interrupt_loop(&self, why: &str) -> Result<bool> {
        let paused = self.state.update_loop(|stored| {
            stored.host.has_proposed_plan = false;
            stored.run.pause(why, self.state.now());
        })?;
        Ok(paused.is_some())
    }

    /// The client leaves this session for `reason`.
    pub fn leave_loop(&self, reason: EndReason) -> Result<()> {
        let state = &self.state;
        let Some(stored) = state.live_loop()? else { return Ok(()) };
        let is_cleared = reason == EndReason::Clear;
        // A typed `/clear` waits for the turn to end, so in mid-turn it is the plan's dialog.
        let goes_on =
            if is_cleared { stored.host.has_proposed_plan } else { self.conversation.has_moved() };
        if goes_on {
            state.update_loop(|stored| stored.host.is_handing_over = true)?;
        } else if is_cleared {
            state.cancel_loop(CLEARED, Some(self.conversation))?;
        } else {
            let departure = match reason {
                EndReason::PromptInputExit | EndReason::Resume | EndReason::Logout => {
                    Departure::ByUser
                }
                _ => Departure::Unattended,
            };
            state.update_loop(|stored| stored.run.leave(departure, state.now()))?;
        }
        if is_cleared {
            let note = Note { session: state.id(), client: client_id(), written: state.now() };
            self.workspace.project_state()?.write(&note)?;
        }
        Ok(())
    }

    /// A client resumes this session. Gives the line on how its loop stands, unless that is old news.
    pub fn reopen_loop(&self) -> Result<Option<String>> {
        let state = &self.state;
        let line = state.update_loop(|stored| {
            stored.run.leave(Departure::Crash, state.now());
            // Whoever resumes a session is there to read this.
            stored.run.take_call();
            stored.host = Host::current();
            stored.take_end_message(state.now()).unwrap_or_else(|| stored.run.headline(state.now()))
        })?;
        if state.live_loop()?.is_some() {
            state.start_watching_client();
        }
        Ok(line)
    }

    /// This session has started as a copy of another. Takes that one's loop if the conversation
    /// has moved here, and gives whether it did.
    pub fn follow_fork(&self) -> Result<bool> {
        let Some((state, conversation)) = self.predecessor()? else { return Ok(false) };
        self.take_over(state, &conversation)?;
        Ok(true)
    }

    /// This session has started empty, in place of another.
    pub fn follow_clear(&self) -> Result<AfterClear> {
        let project = self.workspace.project_state()?;
        let note: Note = project.read()?;
        let is_fresh = self.state.now().since(note.written) < NOTE_LIFETIME;
        if note.session.is_empty() || note.client != client_id() || !is_fresh {
            return Ok(AfterClear::Nothing);
        }
        project.remove::<Note>()?;
        let state = SessionState::named(self.workspace, &note.session)?;
        match state.latest_loop()? {
            Some(stored) if stored.run.is_live() => {
                let transcript = self.conversation.transcript_path.as_ref();
                let conversation = Conversation {
                    transcript_path: transcript
                        .map(|own| own.with_file_name(format!("{}.jsonl", note.session))),
                    id: Some(note.session),
                    ..self.conversation.clone()
                };
                self.take_over(state, &conversation)?;
                Ok(AfterClear::Followed)
            }
            Some(stored) => Ok(AfterClear::Ended(stored.run.headline(state.now()))),
            None => Ok(AfterClear::Nothing),
        }
    }

    /// The session with a live loop whose conversation has moved to this one.
    pub(super) fn predecessor(&self) -> Result<Option<(SessionState<'a>, Conversation)>> {
        let all = SessionState::all(self.workspace)?.into_iter();
        let mut live = all.filter(|state| state.live_loop().is_ok_and(|live| live.is_some()));
        Ok(live.find_map(|state| {
            let conversation = self.conversation.moved_from(&state.id())?;
            Some((state, conversation))
        }))
    }

    fn take_over(&self, state: SessionState<'a>, conversation: &Conversation) -> Result<()> {
        let old = OpenSession { state, workspace: self.workspace, conversation };
        self.workspace.store.attempt(Checkpoint::save(&old));
        old.state.write(&Successor(Some(self.state.id())))?;
        let cursor = self.conversation.transcript_end();
        old.state.hand_loops_to(&self.state, |stored| {
            move_belongings(&old.state, &self.state)?;
            stored.cursor = cursor;
            stored.host = Host::current();
            stored.run.close_dialog(self.state.now());
            Ok(())
        })?;
        self.state.start_watching_client();
        Checkpoint::start_new_transcript(&self.state)
    }
}

fn client_id() -> Option<u32> {
    tenter_client::client_process().map(|client| client.id)
}

fn move_belongings(from: &SessionState, to: &SessionState) -> Result<()> {
    for entry in fs::read_dir(from.path())? {
        let name = entry?.file_name();
        if BELONGINGS.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            fs::rename(from.path().join(&name), to.path().join(&name))
                .with_context(|| format!("cannot move {} to the new session", name.display()))?;
        }
    }
    Ok(())
}
