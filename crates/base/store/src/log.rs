//! The journals of what hooks decided and of what Claude called.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tenter_text::Redacted;

use crate::Entry;

/// One decision or failure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    /// When.
    pub at: DateTime<Utc>,
    /// Which hook.
    pub hook: String,
    /// On which event, if the input could be read.
    pub event: Option<String>,
    /// In which session.
    pub session: Option<String>,
    /// Whether the hook could not do its job.
    pub error: bool,
    /// What it decided, and why.
    pub message: Redacted,
}

impl LogEntry {
    /// A decision made now, outside any session.
    pub fn new(hook: &str, message: &str) -> Self {
        let message = Redacted::new(message, 600);
        Self {
            at: Utc::now(),
            hook: hook.into(),
            event: None,
            session: None,
            error: false,
            message,
        }
    }
}

impl Entry for LogEntry {
    const JOURNAL: &'static str = "log";
    const GENERATION_BYTES: u64 = 512 << 10;
}

/// One tool call, for those who register the `audit-log` hook.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditEntry {
    /// When.
    pub at: DateTime<Utc>,
    /// In which session.
    pub session: String,
    /// By which subagent, if not by the lead.
    pub agent: Option<Redacted>,
    /// In which folder.
    pub cwd: Redacted,
    /// The tool.
    pub tool: Redacted,
    /// Its input as `name=value` pairs, each cut short.
    pub input: Redacted,
}

impl Entry for AuditEntry {
    const JOURNAL: &'static str = "audit";
    const GENERATION_BYTES: u64 = 8 << 20;
}
