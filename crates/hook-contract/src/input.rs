//! What every event carries.

use std::path::PathBuf;

use serde::Deserialize;

use crate::events::choice;

/// One payload.
#[derive(Clone, Debug, Default)]
pub struct Input<E> {
    /// The fields that all events share.
    pub session: Session,
    /// The fields of this event.
    pub event: E,
}

/// Where an event happened. A payload typed by hand may lack any of it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(expecting = "a JSON object")]
pub struct Session {
    /// The event's name. Without it, a hook's first handler gets the payload.
    pub hook_event_name: Option<String>,
    /// Survives compaction and `--resume`; `/clear` and `--fork-session` give a new one.
    #[serde(rename = "session_id")]
    pub id: Option<String>,
    /// The file may not exist yet, and never does under `--no-session-persistence`.
    pub transcript_path: Option<PathBuf>,
    /// Follows Claude's `cd`. After a Bash call it is where that call ended.
    pub cwd: Option<PathBuf>,
    /// Names the turn: a prompt typed during a turn has the id of the one that began it.
    pub prompt_id: Option<String>,
    /// How tool calls are approved.
    pub permission_mode: Option<PermissionMode>,
    /// Set inside a subagent, and on SubagentStart and SubagentStop.
    pub agent_id: Option<String>,
    /// Empty for the client's internal agents.
    pub agent_type: Option<String>,
    /// The model in use; inside a subagent, the subagent's.
    pub model: Option<String>,
    /// The reasoning effort of this turn.
    pub effort: Option<Effort>,
    /// The context window of `model`.
    pub context_window: Option<ContextWindow>,
}

/// Reasoning effort.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Effort {
    /// Such as `low` or `high`.
    pub level: String,
}

/// A model's context window.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ContextWindow {
    /// In tokens.
    pub context_window_size: u64,
}

choice! {
    /// How tool calls are approved.
    PermissionMode as "camelCase": Default, AcceptEdits, BypassPermissions, Plan, DontAsk, Auto;
}
