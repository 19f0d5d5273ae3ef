//! Events in the life of a session: prompts, stops, subagents, compaction.

use std::path::PathBuf;

use crate::payload::{choice, payload};

payload! {
    /// A session begins, is resumed, or goes on after compaction. The first prompt waits for it.
    SessionStart {
        /// Why it starts. A matcher is held against this.
        source: StartSource,
        /// The session's title, if it has one.
        session_title: Option<String>,
        /// On a resume or a fork, the age of Claude's last reply.
        seconds_since_last_response: Option<f64>,
        /// On a resume or a fork, the size of the conversation so far.
        context_tokens: Option<u64>,
        /// On a resume or a fork, whether the first request will have to fill the cache again.
        prompt_cache_likely_expired: Option<bool>,
        /// What filling it again would cost, in US dollars.
        estimated_cache_write_usd: Option<f64>,
    }
    /// The client exits or leaves the session. Hooks are killed after 1.5 s.
    SessionEnd {
        /// Why it ends. A matcher is held against this. Any session may be resumed later.
        reason: EndReason,
    }
    /// `claude -p` with `--init` or `--maintenance`. Replies show only in `stream-json` output.
    Setup {
        /// Which of the flags was given. A matcher is held against this.
        trigger: SetupTrigger,
    }
    /// A prompt arrives: typed, scheduled by Claude, or a notification.
    UserPromptSubmit {
        /// The whole text. News of a background task begins with `<task-notification>`.
        prompt: String,
        /// Who wrote it. Often absent, also for scheduled prompts.
        source: PromptSource,
        /// The session's title, if it has one.
        session_title: Option<String>,
        /// What was sent along. A file that the prompt only names is not listed.
        attachments: Vec<Attachment>,
    }
    /// An image or document sent with a prompt.
    Attachment {
        /// `image` or `document`.
        #[serde(rename = "type")]
        kind: String,
        /// Such as `image/png`.
        media_type: Option<String>,
        /// Where the client saved an image. A document has none.
        file_path: Option<PathBuf>,
    }
    /// A slash command is about to be expanded. UserPromptSubmit fires for it too.
    UserPromptExpansion {
        /// Where the text will come from.
        expansion_type: ExpansionType,
        /// Without the slash, as `plugin:skill`. A matcher is held against this.
        command_name: String,
        /// All that follows the name.
        command_args: String,
        /// Where the command is defined, such as `plugin`.
        command_source: Option<String>,
        /// The line as it was typed.
        prompt: String,
    }
    /// Claude has finished a reply and would end its turn.
    Stop {
        /// True on every stop after the first continuation: a loop that yields to it runs once.
        stop_hook_active: bool,
        /// The text of that reply, which the transcript may not have yet.
        last_assistant_message: Option<String>,
        /// The session's work that is still under way.
        background_tasks: Vec<BackgroundTask>,
        /// The prompts that Claude has scheduled.
        session_crons: Vec<SessionCron>,
    }
    /// Work that goes on while Claude is stopped.
    BackgroundTask {
        /// What `TaskStop` takes. For a subagent, its `agent_id`.
        id: String,
        /// What runs.
        #[serde(rename = "type")]
        kind: TaskKind,
        /// How far it is.
        status: TaskStatus,
        /// Claude's few words on it, cut at 1,000 characters.
        description: String,
        /// For a shell task, the command line, cut likewise.
        command: Option<String>,
        /// For a subagent, its type.
        agent_type: Option<String>,
        /// For a task of an MCP server, the server's name.
        server: Option<String>,
        /// For a task of an MCP server, the tool's name.
        tool: Option<String>,
        /// For a workflow, its name.
        name: Option<String>,
    }
    /// A prompt that will wake the session.
    SessionCron {
        /// Tells it from the session's others.
        id: String,
        /// When, as a cron expression.
        schedule: String,
        /// Whether it fires again after the first time.
        recurring: bool,
        /// What will be submitted, cut at 1,000 characters.
        prompt: String,
    }
    /// An API error ended the turn, in place of Stop.
    StopFailure {
        /// The kind, such as `rate_limit`, `server_error`, `authentication_failed` or
        /// `billing_error`. A matcher is held against this.
        error: String,
        /// More about the error, where the client has it.
        error_details: Option<String>,
        /// The error as the user was shown it. Only this says when a usage limit resets.
        last_assistant_message: Option<String>,
    }
    /// The turn was cut short, as by Esc. A running Stop hook gets SIGTERM.
    Interrupt {
        /// Who did it.
        source: InterruptSource,
        /// By what means.
        reason: InterruptReason,
        /// `terminal`, or `client` for a request from an app or a program.
        via: Option<String>,
    }
    /// A subagent starts or is resumed. Its id and type are in the [`Session`](crate::Session).
    SubagentStart {}
    /// A subagent would finish. Internal agents have an empty type and no SubagentStart.
    SubagentStop {
        /// True once a hook has sent this subagent back to work.
        stop_hook_active: bool,
        /// The subagent's own transcript. The session's `transcript_path` is the lead's.
        agent_transcript_path: Option<PathBuf>,
        /// The subagent's report.
        last_assistant_message: Option<String>,
        /// The whole session's work that is under way, which may include this subagent.
        background_tasks: Vec<BackgroundTask>,
        /// The prompts that Claude has scheduled.
        session_crons: Vec<SessionCron>,
    }
    /// The conversation is about to be summarised.
    PreCompact {
        /// Who asked for it. A matcher is held against this.
        trigger: CompactTrigger,
        /// What the user typed after `/compact`.
        custom_instructions: Option<String>,
    }
    /// The conversation has been summarised. SessionStart has fired just before.
    PostCompact {
        /// Who asked for it. A matcher is held against this.
        trigger: CompactTrigger,
        /// What now stands in the conversation's place.
        compact_summary: String,
    }
    /// Lines of Claude's reply are about to be shown.
    MessageDisplay {
        /// The turn that the reply is part of.
        turn_id: String,
        /// The same for all parts of one reply. It is the client's id, not the API's.
        message_id: String,
        /// Counts the parts of the reply, from 0.
        index: u64,
        /// Whether this is the last part.
        #[serde(rename = "final")]
        is_final: bool,
        /// The new text: whole lines, except in the last part, which may also be empty.
        delta: String,
    }
    /// The client notifies the user.
    Notification {
        /// The notification's text.
        message: String,
        /// Its heading.
        title: Option<String>,
        /// The occasion, such as `permission_prompt`. A matcher is held against this.
        notification_type: String,
    }
}

choice! {
    /// Why a session starts.
    StartSource as "snake_case" {
        /// It is new.
        Startup,
        /// An earlier one goes on, under its own id.
        Resume,
        /// `/clear` left an empty one, under a new id.
        Clear,
        /// It has been compacted, and keeps its id.
        Compact,
        /// A copy goes on under a new id: `--fork-session`, `/bg` or the left arrow. Only the
        /// copied rows of the transcript name the old id.
        Fork,
    }
    /// Why a session ends.
    EndReason as "snake_case" {
        /// The user cleared it.
        Clear,
        /// The user switched to another.
        Resume,
        /// The user logged out.
        Logout,
        /// The user quit at the prompt.
        PromptInputExit,
        /// Anything else, such as the end of `claude -p`.
        Other,
    }
    /// Which flag asked for setup.
    SetupTrigger as "snake_case" {
        /// `--init`.
        Init,
        /// `--maintenance`.
        Maintenance,
    }
    /// Who wrote a prompt.
    PromptSource as "snake_case" {
        /// A person at the terminal.
        User,
        /// Whoever runs `claude -p` or the Agent SDK.
        Sdk,
        /// The client itself, to pass on a notification or a message, or to go on.
        System,
        /// The next round of `/loop`.
        LoopWakeup,
        /// A scheduled task that is due.
        ScheduleWakeup,
        /// A program that hosts the client and has submitted an event.
        PollEvent,
    }
    /// What is being expanded.
    ExpansionType as "snake_case" {
        /// A skill or a custom command.
        SlashCommand,
        /// A prompt that an MCP server offers.
        McpPrompt,
    }
    /// What runs in the background.
    TaskKind as "snake_case" {
        /// A command, which may never end.
        Shell,
        /// An agent with one job.
        Subagent,
        /// A watch that reports to Claude as things happen.
        Monitor,
        /// A script that directs several agents.
        Workflow,
        /// A member of an agent team. It counts as running while it is idle.
        Teammate,
    }
    /// How far a background task is.
    TaskStatus as "snake_case" {
        /// It waits to start.
        Pending,
        /// It has started.
        Running,
        /// It ended well.
        Completed,
        /// It ended with an error.
        Failed,
        /// It was stopped.
        Killed,
    }
    /// Who cut the turn short.
    InterruptSource as "snake_case" {
        /// A person, or a program that does not say who it is.
        User,
        /// Claude in another session.
        Session,
        /// A hook, a plugin, a permission check or a service.
        System,
    }
    /// What cut the turn short.
    InterruptReason as "snake_case" {
        /// Esc, Ctrl-C or a request to interrupt.
        Stop,
        /// A permission was refused.
        PermissionDenied,
        /// The user went back to an earlier message.
        Rewind,
        /// Anything else.
        Other,
    }
    /// Who asked for compaction.
    CompactTrigger as "snake_case" {
        /// The user, with `/compact`.
        Manual,
        /// The client, because the context is nearly full.
        Auto,
    }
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
