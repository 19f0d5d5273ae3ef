//! What a hook may answer, event by event.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::can;
use crate::events::{
    self, Event, MessageDisplay, PermissionDenied, PermissionRequest, PostToolUse, PreCompact,
    PreToolUse, WorktreeCreate,
};

/// What the process leaves behind: all that the client sees of a hook.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// 0 for a reply, 1 for a failure, 2 to block or wake.
    pub exit_code: u8,
    /// The reply.
    pub stdout: String,
    /// The reason, when the exit code is not 0.
    pub stderr: String,
}

/// A reply to the event `E`. Each constructor is one decision, so two cannot contradict each other.
#[must_use]
pub struct Reply<E> {
    decision: Decision,
    messages: Vec<String>,
    notification: Option<String>,
    pub(crate) later: Option<Later>,
    event: PhantomData<E>,
}

/// Work for after the client has stopped waiting.
pub(crate) type Later = Box<dyn FnOnce() -> Result<Answer>>;

enum Decision {
    Json(Map<String, Value>),
    Text(String),
    ExitTwo(String),
}

impl<E: Event> Reply<E> {
    /// Prints nothing.
    pub fn silent() -> Self {
        Self::new(Decision::Json(Map::new()))
    }

    /// Reports a fault that the hook worked around. Where the event shows no messages and the
    /// reply is otherwise silent, the hook fails with it.
    pub fn warn(mut self, message: impl Into<String>) -> Self {
        self.messages.push(message.into());
        self
    }

    fn new(decision: Decision) -> Self {
        Self { decision, messages: Vec::new(), notification: None, later: None, event: PhantomData }
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        if let Decision::Json(fields) = &mut self.decision {
            fields.insert(key.into(), value.into());
        }
        self
    }

    fn with_specific(mut self, key: &str, value: impl Into<Value>) -> Self {
        if let Decision::Json(fields) = &mut self.decision {
            let specific = fields
                .entry("hookSpecificOutput")
                .or_insert_with(|| json!({"hookEventName": E::NAME}));
            specific[key] = value.into();
        }
        self
    }
}

impl<E: Event> From<Reply<E>> for Answer {
    fn from(reply: Reply<E>) -> Self {
        let message = reply.messages.join("\n");
        let mut fields = match reply.decision {
            Decision::Json(fields) => fields,
            Decision::Text(stdout) => return Self { stdout, ..Self::default() },
            Decision::ExitTwo(stderr) => return Self { exit_code: 2, stderr, ..Self::default() },
        };
        if !message.is_empty() {
            if fields.is_empty() && !events::abilities(E::NAME).contains(&"TellUser") {
                return Self { exit_code: 1, stderr: message, ..Self::default() };
            }
            fields.insert("systemMessage".into(), message.into());
        }
        if let Some(text) = reply.notification {
            fields.insert("terminalSequence".into(), format!("\x1b]9;{text}\x07\x07").into());
        }
        let stdout =
            if fields.is_empty() { String::new() } else { Value::Object(fields).to_string() };
        Self { stdout, ..Self::default() }
    }
}

impl<E: can::TellUser> Reply<E> {
    /// Shows the user a message. Claude does not see it, and `claude -p` does not print it.
    pub fn tell_user(self, message: impl Into<String>) -> Self {
        self.warn(message)
    }

    /// Raises a desktop notification (OSC 9) and rings the bell.
    pub fn notify(mut self, text: &str) -> Self {
        // A leading digit would be read as one of OSC 9's numbered commands.
        let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
        self.notification = Some(text.replace(char::is_control, " "));
        self
    }
}

impl<E: can::AddContext> Reply<E> {
    /// Gives Claude text with its next request. Past 10,000 characters the client cuts it.
    pub fn context(text: impl Into<String>) -> Self {
        Self::silent().and_context(text)
    }

    /// Lets the client go on at once, and runs `work` for at most `limit`. Its text reaches Claude
    /// with the next request, if there is one: unlike [`wake`](Self::wake), it starts none.
    pub fn context_later(
        limit: Duration,
        work: impl FnOnce() -> Result<Option<String>> + 'static,
    ) -> Self {
        let later: Later = Box::new(|| Ok(work()?.map_or_else(Self::silent, Self::context).into()));
        let first_line = Self::silent()
            .with("async", true)
            .with("asyncTimeout", limit.as_secs().saturating_mul(1000));
        Self { later: Some(later), ..first_line }
    }

    /// Adds [`context`](Self::context) to another decision.
    pub fn and_context(self, text: impl Into<String>) -> Self {
        self.with_specific("additionalContext", text.into())
    }
}

impl<E: can::Block> Reply<E> {
    /// Refuses what is about to happen. A blocked prompt shows `reason` and calls no model.
    pub fn block(reason: impl Into<String>) -> Self {
        match E::NAME {
            // These read only the exit code.
            "TeammateIdle" | "TaskCreated" | "TaskCompleted" => {
                Self::new(Decision::ExitTwo(reason.into()))
            }
            _ => Self::silent().with("decision", "block").with("reason", reason.into()),
        }
    }
}

impl<E: can::Block + can::AddContext> Reply<E> {
    /// Answers a prompt in Claude's place: a [`block`](Self::block) that does not repeat the
    /// prompt.
    pub fn answer(text: impl Into<String>) -> Self {
        Self::block(text).with_specific("suppressOriginalPrompt", true)
    }
}

impl<E: can::KeepWorking> Reply<E> {
    /// Continues the turn with `instruction`, which the user sees too. The client ends the turn
    /// after 8 continuations in a row without a tool call.
    pub fn keep_working(instruction: impl Into<String>) -> Self {
        Self::silent().with_specific("additionalContext", instruction.into())
    }
}

impl<E: can::Decide> Reply<E> {
    /// Goes ahead without asking.
    pub fn allow(reason: impl Into<String>) -> Self {
        Self::decide("allow", reason.into())
    }

    /// Asks the user, showing `reason`.
    pub fn ask(reason: impl Into<String>) -> Self {
        Self::decide("ask", reason.into())
    }

    /// Refuses, giving Claude `reason`.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self::decide("deny", reason.into())
    }

    fn decide(decision: &str, reason: String) -> Self {
        Self::silent()
            .with_specific("permissionDecision", decision)
            .with_specific("permissionDecisionReason", reason)
    }
}

impl<E: can::Halt> Reply<E> {
    /// Ends the turn (`continue: false`), showing the user `reason`.
    pub fn halt(reason: impl Into<String>) -> Self {
        Self::silent().with("continue", false).with("stopReason", reason.into())
    }
}

impl<E: can::Wake> Reply<E> {
    /// From a hook registered with `asyncRewake`: gives Claude `text`, also if it has stopped.
    pub fn wake(text: impl Into<String>) -> Self {
        Self::new(Decision::ExitTwo(text.into()))
    }
}

impl<E: can::Watch> Reply<E> {
    /// Makes changes to these absolute paths fire FileChanged.
    pub fn watch(self, paths: &[PathBuf]) -> Self {
        self.with_specific(
            "watchPaths",
            paths.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
        )
    }
}

impl<E: can::Elicit> Reply<E> {
    /// Fills in the server's form.
    pub fn accept(content: Map<String, Value>) -> Self {
        Self::silent().with_specific("action", "accept").with_specific("content", content)
    }

    /// Turns the server down.
    pub fn decline() -> Self {
        Self::silent().with_specific("action", "decline")
    }
}

impl Reply<PreToolUse> {
    /// Replaces the tool's whole input, and leaves approval to the client.
    pub fn rewrite(input: Map<String, Value>) -> Self {
        Self::silent().with_specific("updatedInput", input)
    }
}

impl Reply<PermissionRequest> {
    /// Approves for the user. This overrides the user's own `ask` rules.
    pub fn approve() -> Self {
        Self::silent().with_specific("decision", json!({"behavior": "allow"}))
    }

    /// Refuses for the user, giving Claude `message`.
    pub fn refuse(message: impl Into<String>) -> Self {
        Self::silent()
            .with_specific("decision", json!({"behavior": "deny", "message": message.into()}))
    }
}

impl Reply<PermissionDenied> {
    /// Tells Claude that it may try the call again.
    pub fn retry() -> Self {
        Self::silent().with_specific("retry", true)
    }
}

impl Reply<PostToolUse> {
    /// Replaces what Claude sees of the result. It must have the shape of the tool's own.
    pub fn replace_output(output: Value) -> Self {
        Self::silent().with_specific("updatedToolOutput", output)
    }
}

impl Reply<PreCompact> {
    /// Adds instructions to the summarising request. After `/compact` the user sees them too.
    pub fn instruct_summary(text: &str) -> Self {
        // Output that begins with a brace would be read as JSON.
        let lead = if text.trim_start().starts_with('{') { "Note: " } else { "" };
        Self::new(Decision::Text(format!("{lead}{text}")))
    }
}

impl Reply<MessageDisplay> {
    /// Shows `text` in place of the lines.
    pub fn display(text: impl Into<String>) -> Self {
        Self::silent().with_specific("displayContent", text.into())
    }
}

impl Reply<WorktreeCreate> {
    /// Names the worktree that the hook made.
    pub fn created(path: &Path) -> Self {
        Self::new(Decision::Text(path.display().to_string()))
    }
}
