//! Events in the life of a session: prompts, stops, subagents, compaction.

use std::path::PathBuf;

use super::{choice, payload};

payload! {
    /// A session begins, is resumed, or goes on after compaction. The first prompt waits for it.
    SessionStart {
        source: StartSource,
        session_title: Option<String>,
        seconds_since_last_response: Option<f64>,
        context_tokens: Option<u64>,
        prompt_cache_likely_expired: Option<bool>,
        estimated_cache_write_usd: Option<f64>,
    }
    /// The client exits or leaves the session. Hooks are killed after 1.5 s.
    SessionEnd { reason: EndReason }
    /// `claude -p` with `--init` or `--maintenance`. Replies show only in `stream-json` output.
    Setup { trigger: SetupTrigger }
    /// A prompt arrives: typed, scheduled by Claude, or a notification.
    UserPromptSubmit {
        prompt: String,
        /// Often absent, also for scheduled prompts.
        source: PromptSource,
        session_title: Option<String>,
        attachments: Vec<Attachment>,
    }
    /// An image or document sent with a prompt.
    Attachment {
        #[serde(rename = "type")]
        kind: String,
        media_type: Option<String>,
        file_path: Option<PathBuf>,
    }
    /// A slash command is about to be expanded. UserPromptSubmit fires for it too.
    UserPromptExpansion {
        expansion_type: ExpansionType,
        command_name: String,
        command_args: String,
        command_source: Option<String>,
        prompt: String,
    }
    /// Claude has finished a reply and would end its turn.
    Stop {
        /// True on every stop after the first continuation: a loop that yields to it runs once.
        stop_hook_active: bool,
        last_assistant_message: Option<String>,
        background_tasks: Vec<BackgroundTask>,
        session_crons: Vec<SessionCron>,
    }
    /// Work that goes on while Claude is stopped.
    BackgroundTask {
        id: String,
        #[serde(rename = "type")]
        kind: TaskKind,
        status: TaskStatus,
        description: String,
        command: Option<String>,
        agent_type: Option<String>,
        server: Option<String>,
        tool: Option<String>,
        name: Option<String>,
    }
    /// A prompt that will wake the session.
    SessionCron {
        id: String,
        schedule: String,
        recurring: bool,
        /// Cut at 1,000 characters.
        prompt: String,
    }
    /// An API error ended the turn, in place of Stop.
    StopFailure {
        error: String,
        error_details: Option<String>,
        last_assistant_message: Option<String>,
    }
    /// The turn was cut short, as by Esc. A running Stop hook gets SIGTERM.
    Interrupt { source: InterruptSource, reason: InterruptReason, via: Option<String> }
    /// A subagent starts or is resumed. Its id and type are in the [`Session`](crate::Session).
    SubagentStart {}
    /// A subagent would finish. Internal agents have an empty type and no SubagentStart.
    SubagentStop {
        stop_hook_active: bool,
        agent_transcript_path: Option<PathBuf>,
        last_assistant_message: Option<String>,
        background_tasks: Vec<BackgroundTask>,
        session_crons: Vec<SessionCron>,
    }
    /// The conversation is about to be summarised.
    PreCompact { trigger: CompactTrigger, custom_instructions: Option<String> }
    /// The conversation has been summarised.
    PostCompact { trigger: CompactTrigger, compact_summary: String }
    /// Lines of Claude's reply are about to be shown.
    MessageDisplay {
        turn_id: String,
        message_id: String,
        index: u64,
        #[serde(rename = "final")]
        is_final: bool,
        delta: String,
    }
    /// The client notifies the user.
    Notification { message: String, title: Option<String>, notification_type: String }
}

choice! {
    /// Why a session starts.
    StartSource as "snake_case": Startup, Resume, Clear, Compact, Fork;
    /// Why a session ends.
    EndReason as "snake_case": Clear, Resume, Logout, PromptInputExit, Other;
    /// Which flag asked for setup.
    SetupTrigger as "snake_case": Init, Maintenance;
    /// Who wrote a prompt.
    PromptSource as "snake_case": User, Sdk, System, LoopWakeup, ScheduleWakeup, PollEvent;
    /// What is being expanded.
    ExpansionType as "snake_case": SlashCommand, McpPrompt;
    /// What runs in the background.
    TaskKind as "snake_case": Shell, Subagent, Monitor, Workflow, Teammate;
    /// How far a background task is.
    TaskStatus as "snake_case": Pending, Running, Completed, Failed, Killed;
    /// Who cut the turn short.
    InterruptSource as "snake_case": User, Session, System;
    /// What cut the turn short.
    InterruptReason as "snake_case": Stop, PermissionDenied, Rewind, Other;
    /// Who asked for compaction.
    CompactTrigger as "snake_case": Manual, Auto;
}

impl BackgroundTask {
    /// Whether it has yet to finish.
    pub fn is_live(&self) -> bool {
        !matches!(self.status, TaskStatus::Completed | TaskStatus::Failed | TaskStatus::Killed)
    }

    /// Whether it is other agents' work, which ends by itself and then wakes Claude.
    pub fn is_delegated(&self) -> bool {
        matches!(self.kind, TaskKind::Subagent | TaskKind::Workflow)
    }
}
