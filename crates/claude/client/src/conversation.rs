//! One conversation with Claude, as far as an event shows it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hook_contract::{PermissionMode, Session};
use tenter_config::Workspace;
use tenter_store::Folder;

use crate::transcript::{AgentFiles, Cursor, Transcript};

/// Who is speaking, and where the client keeps what was said.
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    /// The session id. Without one, nothing may be stored.
    pub id: Option<String>,
    /// The id of the turn.
    pub turn: Option<String>,
    /// Where the transcript is, or would be.
    pub transcript_path: Option<PathBuf>,
    /// The subagent's id, unless it is the lead that speaks.
    pub agent_id: Option<String>,
    /// The subagent's type.
    pub agent_type: Option<String>,
    /// How the client decides on tool calls.
    pub permission_mode: Option<PermissionMode>,
    /// The size of the model's context window, in tokens.
    pub window: Option<u64>,
}

impl From<&Session> for Conversation {
    fn from(session: &Session) -> Self {
        let window = session.context_window.map(|window| window.context_window_size);
        Self {
            id: session.id.clone(),
            turn: session.prompt_id.clone(),
            transcript_path: session.transcript_path.clone(),
            agent_id: session.agent_id.clone(),
            agent_type: session.agent_type.clone(),
            permission_mode: session.permission_mode,
            window: window.filter(|&size| size > 0),
        }
    }
}

impl Conversation {
    /// The session's folder in the store, if it has an id.
    pub fn folder<'a>(&self, workspace: &'a Workspace) -> Result<Option<Folder<'a>>> {
        self.id.as_deref().map(|id| workspace.store.session(id)).transpose()
    }

    /// The transcript, if there is one.
    pub fn transcript(&self) -> Option<Transcript> {
        Transcript::open(self.transcript_path.as_deref()?)
    }

    /// Where the transcript ends now, or its start if there is none.
    pub fn transcript_end(&self) -> Cursor {
        self.transcript().map(|transcript| transcript.end()).unwrap_or_default()
    }

    /// The id and type of the subagent that speaks, unless it is one of the client's own.
    pub fn subagent(&self) -> Option<(&str, &str)> {
        let named = self.agent_id.as_deref().zip(self.agent_type.as_deref());
        named.filter(|(id, kind)| !id.is_empty() && !kind.is_empty())
    }

    /// The files of the subagent `id`: at `transcript` where the event says so, else in their usual
    /// place.
    pub fn agent_files(&self, id: &str, transcript: Option<&Path>) -> Option<AgentFiles> {
        let usual = || Some(AgentFiles::beside(self.transcript_path.as_deref()?, id));
        transcript.map(|path| AgentFiles { transcript: path.into() }).or_else(usual)
    }

    /// A folder of this session's, outside the project, in which Claude may read without asking.
    /// The client keeps long tool results there. It need not exist yet.
    pub fn readable_folder(&self) -> Option<PathBuf> {
        let transcript = self.transcript_path.as_ref().filter(|path| path.is_absolute())?;
        Some(transcript.with_extension("").join("tool-results"))
    }
}
