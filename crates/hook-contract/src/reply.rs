//! What a hook may answer, event by event.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::can::{self, Ability};
use crate::events::{
    self, Event, MessageDisplay, PermissionDenied, PermissionRequest, PostToolUse, PreCompact,
    PreToolUse, TaskCompleted, TaskCreated, TeammateIdle, WorktreeCreate,
};

/// The fields of a reply that hold words for the user or for Claude.
const MESSAGE_FIELDS: [&str; 5] = [
    "/systemMessage",
    "/reason",
    "/hookSpecificOutput/additionalContext",
    "/hookSpecificOutput/permissionDecisionReason",
    "/hookSpecificOutput/decision/message",
];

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
/// Each method adds to what is there, and replaces nothing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Reply<E> {
    /// The JSON object for stdout.
    fields: Map<String, Value>,
    /// What is said without JSON. Events that are answered so have no methods that add fields.
    plain: Answer,
    event: PhantomData<E>,
}

impl<E: Event> Reply<E> {
    /// Prints nothing.
    pub fn silent() -> Self {
        Self::plain(Answer::default())
    }

    /// Reports a fault that the hook worked around, on any event. Where the client shows messages,
    /// this is [`tell_user`](Self::tell_user). Elsewhere it goes to stderr, and a reply that is
    /// otherwise silent becomes a failure, so that the client reports it.
    pub fn warn(mut self, message: impl Into<String>) -> Self {
        if events::abilities(E::NAME).contains(&Ability::TellUser) {
            append_line(self.field("systemMessage"), message.into());
            return self;
        }
        if self.fields.is_empty() && self.plain == Answer::default() {
            self.plain.exit_code = 1;
        }
        self.plain.stderr = join_lines(&self.plain.stderr, message.into());
        self
    }

    pub(crate) fn map_messages(mut self, change: fn(&str) -> String) -> Self {
        let mut reply = Value::Object(self.fields);
        for pointer in MESSAGE_FIELDS {
            if let Some(Value::String(text)) = reply.pointer_mut(pointer) {
                *text = change(text);
            }
        }
        self.fields = reply.as_object_mut().map(std::mem::take).unwrap_or_default();
        self.plain.stderr = change(&self.plain.stderr);
        if E::NAME == PreCompact::NAME {
            self.plain.stdout = change(&self.plain.stdout);
        }
        self
    }

    pub(crate) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        *self.field(key) = value.into();
        self
    }

    pub(crate) fn with_specific(mut self, key: &str, value: impl Into<Value>) -> Self {
        *self.specific(key) = value.into();
        self
    }

    fn plain(plain: Answer) -> Self {
        Self { fields: Map::new(), plain, event: PhantomData }
    }

    fn field(&mut self, key: &str) -> &mut Value {
        self.fields.entry(key).or_insert(Value::Null)
    }

    /// A field of `hookSpecificOutput`.
    fn specific(&mut self, key: &str) -> &mut Value {
        let specific = self.field("hookSpecificOutput");
        specific["hookEventName"] = E::NAME.into();
        &mut specific[key]
    }
}

pub(crate) fn join_lines(earlier: &str, line: String) -> String {
    if earlier.is_empty() { line } else { format!("{earlier}\n{line}") }
}

fn append_line(field: &mut Value, line: String) {
    *field = join_lines(field.as_str().unwrap_or_default(), line).into();
}

impl<E: Event> From<Reply<E>> for Answer {
    fn from(reply: Reply<E>) -> Self {
        if reply.fields.is_empty() {
            return reply.plain;
        }
        Self { stdout: Value::Object(reply.fields).to_string(), ..reply.plain }
    }
}

impl<E: can::TellUser> Reply<E> {
    /// Shows the user a message. Claude does not see it, and `claude -p` does not print it. One
    /// from SubagentStart or SubagentStop does not appear in the main conversation.
    pub fn tell_user(self, message: impl Into<String>) -> Self {
        self.warn(message)
    }

    /// Raises a desktop notification (OSC 9) and rings the bell.
    pub fn notify(mut self, text: &str) -> Self {
        // A leading digit would be read as one of OSC 9's numbered commands.
        let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
        let text = text.replace(char::is_control, " ");
        let sequence = self.field("terminalSequence");
        let earlier = sequence.as_str().unwrap_or_default();
        *sequence = format!("{earlier}\x1b]9;{text}\x07\x07").into();
        self
    }
}

impl<E: can::AddContext> Reply<E> {
    /// Gives Claude text with its next request. Past 10,000 characters the client cuts it.
    pub fn context(text: impl Into<String>) -> Self {
        Self::silent().with_specific("additionalContext", text.into())
    }
}

impl<E: can::AddContextToDecision> Reply<E> {
    /// Adds [`context`](Self::context) to another decision, or to earlier context.
    pub fn and_context(mut self, text: impl Into<String>) -> Self {
        append_line(self.specific("additionalContext"), text.into());
        self
    }
}

impl<E: can::Block> Reply<E> {
    /// Refuses what is about to happen. A blocked prompt shows `reason` and calls no model.
    pub fn block(reason: impl Into<String>) -> Self {
        match E::NAME {
            TeammateIdle::NAME | TaskCreated::NAME | TaskCompleted::NAME => {
                Self::plain(Answer { exit_code: 2, stderr: reason.into(), ..Answer::default() })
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

impl<E: can::Watch> Reply<E> {
    /// Makes changes to these absolute paths fire FileChanged.
    pub fn watch(mut self, paths: &[PathBuf]) -> Self {
        let watched = self.specific("watchPaths");
        let earlier = watched.as_array().into_iter().flatten().cloned();
        *watched = earlier.chain(paths.iter().map(|path| path.to_string_lossy().into())).collect();
        self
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
        Self::plain(Answer { stdout: format!("{lead}{text}"), ..Answer::default() })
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
        Self::plain(Answer { stdout: path.display().to_string(), ..Answer::default() })
    }
}
