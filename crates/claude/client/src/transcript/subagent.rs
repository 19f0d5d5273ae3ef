//! The files that the client keeps for a subagent, beside the session's transcript.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

/// Where a subagent's files are.
#[derive(Clone, Debug)]
pub struct AgentFiles {
    /// Its own transcript.
    pub transcript: PathBuf,
}

/// How a subagent was launched.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AgentMeta {
    /// A few words on the job.
    pub description: String,
    /// The name by which the lead addresses it.
    pub name: Option<String>,
    /// The `Agent` call that launched it.
    pub tool_use_id: Option<String>,
    request_shape: String,
}

impl AgentFiles {
    /// The files of the subagent `id` in the session whose transcript is `session`.
    pub fn beside(session: &Path, id: &str) -> Self {
        let name = format!("agent-{}.jsonl", id.replace(['/', '\\'], "_"));
        Self { transcript: Self::folder_beside(session).join(name) }
    }

    /// Where all the subagents' files are.
    pub(super) fn folder_beside(session: &Path) -> PathBuf {
        session.with_extension("").join("subagents")
    }

    /// How it was launched, if the client has written that down.
    pub fn meta(&self) -> Option<AgentMeta> {
        let path =
            Some(self.transcript.with_extension("meta.json")).filter(|path| path.is_file())?;
        let mut json = fs::read(path).ok()?;
        hook_contract::mend_surrogates(&mut json);
        serde_json::from_slice(&json).ok()
    }
}

impl AgentMeta {
    /// Whether it dies with the turn that launched it.
    pub fn is_foreground(&self) -> bool {
        self.request_shape == "foreground"
    }
}
