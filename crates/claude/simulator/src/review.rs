//! Reads a hook's [`Answer`] as the client would, whatever language the hook is in.

use std::fmt;

use hook_contract::can::Ability;
use hook_contract::{Answer, events};
use serde::Serialize;
use serde_json::{Map, Value};

const MAX_CONTEXT: usize = 10_000;
const COMMON_FIELDS: [&str; 10] = [
    "continue",
    "suppressOutput",
    "stopReason",
    "decision",
    "reason",
    "systemMessage",
    "terminalSequence",
    "hookSpecificOutput",
    "async",
    "asyncTimeout",
];

/// The fields of `hookSpecificOutput`. For an event that is not listed, the client rejects it.
const SPECIFIC_FIELDS: [(&[&str], &[&str]); 14] = [
    (
        &["PreToolUse"],
        &["permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext"],
    ),
    (
        &["PreModelSwitch", "PreSkillShellCommand"],
        &["permissionDecision", "permissionDecisionReason"],
    ),
    (&["PermissionRequest"], &["decision"]),
    (&["PermissionDenied"], &["retry"]),
    (
        &["PostToolUse"],
        &["additionalContext", "classifierContext", "updatedToolOutput", "updatedMCPToolOutput"],
    ),
    (&["UserPromptSubmit"], &["additionalContext", "sessionTitle", "suppressOriginalPrompt"]),
    (&["UserPromptExpansion"], &["additionalContext", "suppressOriginalPrompt"]),
    (
        &["SessionStart"],
        &["additionalContext", "initialUserMessage", "sessionTitle", "watchPaths", "reloadSkills"],
    ),
    (
        &[
            "Setup",
            "PostModelSwitch",
            "SubagentStart",
            "PostToolUseFailure",
            "PostToolBatch",
            "Notification",
        ],
        &["additionalContext"],
    ),
    (&["Stop", "SubagentStop"], &["additionalContext"]),
    (&["Elicitation", "ElicitationResult"], &["action", "content"]),
    (&["CwdChanged", "FileChanged"], &["watchPaths"]),
    (&["WorktreeCreate"], &["worktreePath"]),
    (&["MessageDisplay"], &["displayContent"]),
];

/// What a reply does. Among the replies to one event, the earliest decision in this order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Ends the turn.
    Halt,
    /// Refuses the action.
    Block,
    /// Asks the user.
    Ask,
    /// Approves the action.
    Allow,
    /// Sends the agent back to work.
    KeepWorking,
    /// Changes the tool's input.
    Rewrite,
    /// Gives Claude text later, also if it has stopped.
    Wake,
    /// Gives Claude text.
    AddContext,
    /// Shows the user text.
    TellUser,
}

impl Effect {
    /// Whether it excludes the other decisions.
    fn is_decision(self) -> bool {
        self <= Self::KeepWorking
    }

    /// Whether it needs the client to wait for the hook.
    fn needs_waiting(self) -> bool {
        self.is_decision() || matches!(self, Self::Rewrite | Self::TellUser)
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Halt => "ends the turn",
            Self::Block => "blocks",
            Self::Ask => "asks the user",
            Self::Allow => "approves",
            Self::KeepWorking => "keeps Claude working",
            Self::Rewrite => "rewrites the input",
            Self::Wake => "wakes Claude",
            Self::AddContext => "tells Claude",
            Self::TellUser => "tells the user",
        })
    }
}

/// One answer, understood.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Review {
    /// What it does, each with its text.
    pub effects: Vec<(Effect, String)>,
    /// What the client rejects or ignores, or what does the opposite of what it seems to.
    pub faults: Vec<String>,
}

impl Review {
    /// What `answer` does on the event called `event`.
    pub fn of(event: &str, answer: &Answer) -> Self {
        let mut reader = Reader { event, review: Self::default(), is_rejected: false };
        let stderr = answer.stderr.trim();
        let late_reply = reply_after_async_line(answer.stdout.trim());
        let stdout = late_reply.unwrap_or(answer.stdout.trim());
        match answer.exit_code {
            0 if stdout.starts_with('{') => match serde_json::from_str(stdout) {
                Ok(fields) => reader.json(&fields),
                Err(error) => reader.fault(format!("stdout is not one JSON object: {error}")),
            },
            0 if stdout.is_empty() => {}
            0 => reader.text(stdout),
            2 => reader.refusal("exit code 2", stderr),
            code => reader.fault(format!(
                "exit code {code} blocks nothing: the client shows an error and goes on. {stderr}"
            )),
        }
        if reader.is_rejected {
            reader.review.effects.clear();
        }
        if late_reply.is_some() { reader.review.in_background() } else { reader.review }
    }

    /// What is left of this when the client does not wait for the hook.
    pub(crate) fn in_background(mut self) -> Self {
        let too_late = self.effects.extract_if(.., |(effect, _)| effect.needs_waiting());
        self.faults.extend(too_late.map(|(effect, _)| {
            format!("the client does not wait for an async hook, so it never {effect}")
        }));
        self
    }

    /// What happens when `reviews` are of all the hooks of one event.
    pub fn combine<'a>(reviews: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut effects: Vec<Effect> = reviews
            .into_iter()
            .flat_map(|review| &review.effects)
            .map(|(effect, _)| *effect)
            .collect();
        effects.sort();
        effects.dedup();
        let is_halted = effects.contains(&Effect::Halt);
        let after_first = 1.min(effects.len())..;
        let overridden: Vec<Effect> =
            effects.extract_if(after_first, |effect| effect.is_decision()).collect();
        let mut faults = Vec::new();
        if is_halted {
            for effect in overridden {
                faults.push(format!("`continue: false` overrides the reply that {effect}"));
            }
        }
        Self {
            effects: effects.into_iter().map(|effect| (effect, String::new())).collect(),
            faults,
        }
    }
}

/// What follows a first line of `{"async": true}`, which sends the hook to the background.
fn reply_after_async_line(stdout: &str) -> Option<&str> {
    let (first, reply) = stdout.split_once('\n')?;
    let first: Value = serde_json::from_str(first).ok()?;
    (first["async"] == true).then_some(reply)
}

struct Reader<'a> {
    event: &'a str,
    review: Review,
    /// One invalid field makes the client discard the whole reply.
    is_rejected: bool,
}

impl Reader<'_> {
    fn can(&self, ability: Ability) -> bool {
        events::abilities(self.event).contains(&ability)
    }

    fn effect(&mut self, effect: Effect, text: &str) {
        self.review.effects.push((effect, text.into()));
    }

    fn fault(&mut self, fault: impl Into<String>) {
        self.review.faults.push(fault.into().trim_end().into());
    }

    fn reject(&mut self, what: &str) {
        self.is_rejected = true;
        self.fault(format!("the client rejects {what}"));
    }

    fn text(&mut self, text: &str) {
        match self.event {
            "SessionStart" | "UserPromptSubmit" | "UserPromptExpansion" | "PreCompact" => {
                self.effect(Effect::AddContext, text);
            }
            "WorktreeCreate" => {}
            event => self.fault(format!("plain text from {event} reaches nobody")),
        }
    }

    fn refusal(&mut self, form: &str, reason: &str) {
        match self.event {
            _ if self.can(Ability::KeepWorking) => self.effect(Effect::KeepWorking, reason),
            _ if self.can(Ability::Block)
                || self.can(Ability::Decide)
                || self.can(Ability::Elicit) =>
            {
                self.effect(Effect::Block, reason);
            }
            // The tool has already run, so the reason is all that is left.
            "PostToolUse" | "PostToolUseFailure" | "PostToolBatch" => {
                self.effect(Effect::AddContext, reason);
            }
            event => self.fault(format!("{form} blocks nothing on {event}")),
        }
    }

    fn json(&mut self, fields: &Map<String, Value>) {
        let event = self.event;
        let text = |key: &str| fields.get(key).and_then(Value::as_str).unwrap_or_default();
        for (key, value) in fields {
            match (key.as_str(), value) {
                ("continue", Value::Bool(false)) if event == "PostToolUseFailure" => {
                    self.fault(format!("`continue: false` does not end the turn on {event}"));
                }
                ("continue", Value::Bool(false)) => {
                    self.effect(Effect::Halt, text("stopReason"));
                    if self.can(Ability::KeepWorking) {
                        self.fault(
                            "`continue: false` ends the turn, even beside `decision: \"block\"`",
                        );
                    }
                }
                ("continue", Value::Bool(true))
                    if self.can(Ability::KeepWorking) && fields.len() == 1 =>
                {
                    self.fault(
                        "`continue: true` does not keep Claude working; send `additionalContext`",
                    );
                }
                ("decision", Value::String(word)) if word == "block" => {
                    self.refusal("`decision: \"block\"`", text("reason"));
                }
                ("decision", Value::String(word)) if word == "approve" => {
                    if self.can(Ability::Decide) {
                        self.effect(Effect::Allow, text("reason"));
                    }
                }
                ("systemMessage", Value::String(message)) if self.can(Ability::TellUser) => {
                    self.effect(Effect::TellUser, message);
                }
                ("systemMessage", Value::String(_)) => {
                    self.fault(format!("a `systemMessage` from {event} may never be shown"));
                }
                ("hookSpecificOutput", Value::Object(specific)) => self.specific(specific),
                ("continue" | "suppressOutput" | "async", Value::Bool(_))
                | ("reason" | "stopReason" | "terminalSequence", Value::String(_))
                | ("asyncTimeout", Value::Number(_)) => {}
                _ if COMMON_FIELDS.contains(&key.as_str()) => {
                    self.reject(&format!("`{key}: {value}`"));
                }
                _ => self.fault(format!(
                    "the client ignores `{key}` here; does it belong in `hookSpecificOutput`?"
                )),
            }
        }
    }

    fn specific(&mut self, fields: &Map<String, Value>) {
        let event = self.event;
        let Some((_, known)) = SPECIFIC_FIELDS.iter().find(|(events, _)| events.contains(&event))
        else {
            return self.reject(&format!("`hookSpecificOutput` from {event}"));
        };
        if fields.get("hookEventName").is_none_or(|name| name != event) {
            return self
                .reject(&format!("`hookSpecificOutput` without `hookEventName: \"{event}\"`"));
        }
        let reason =
            fields.get("permissionDecisionReason").and_then(Value::as_str).unwrap_or_default();
        for (key, value) in fields.iter().filter(|(key, _)| *key != "hookEventName") {
            match (key.as_str(), value.as_str().or(value["behavior"].as_str())) {
                _ if !known.contains(&key.as_str()) => {
                    self.fault(format!("the client ignores `{key}` from {event}"));
                }
                ("additionalContext", Some(text)) => {
                    self.effect(
                        if self.can(Ability::KeepWorking) {
                            Effect::KeepWorking
                        } else {
                            Effect::AddContext
                        },
                        text,
                    );
                    if text.chars().count() > MAX_CONTEXT {
                        self.fault(format!(
                            "context over {MAX_CONTEXT} characters does not arrive whole"
                        ));
                    }
                }
                ("decision", _) if !value.is_object() => {
                    self.reject("a `decision` without `behavior`");
                }
                ("permissionDecision" | "decision", Some("allow")) => {
                    self.effect(Effect::Allow, reason);
                }
                ("permissionDecision" | "decision", Some("deny")) => {
                    self.effect(Effect::Block, value["message"].as_str().unwrap_or(reason));
                }
                ("permissionDecision", Some("ask" | "defer")) => self.effect(Effect::Ask, reason),
                ("updatedInput", _) if value.is_object() => {
                    self.effect(Effect::Rewrite, &value.to_string());
                }
                ("additionalContext" | "permissionDecision" | "decision" | "updatedInput", _) => {
                    self.reject(&format!("`{key}: {value}`"));
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(event: &str, stdout: &str) -> Review {
        Review::of(event, &Answer { stdout: stdout.into(), ..Answer::default() })
    }

    #[test]
    fn known_traps_are_named() {
        for (event, stdout, fault) in [
            ("Stop", r#"{"continue":false,"decision":"block","reason":"go on"}"#, "ends the turn"),
            ("Stop", r#"{"continue":true}"#, "does not keep Claude working"),
            ("PreCompact", r#"{"hookSpecificOutput":{"hookEventName":"PreCompact"}}"#, "rejects"),
            (
                "PreToolUse",
                r#"{"hookSpecificOutput":{"permissionDecision":"deny"}}"#,
                "hookEventName",
            ),
            ("PreToolUse", r#"{"decision":"deny"}"#, "rejects"),
            ("PreToolUse", r#"{"permissionDecision":"deny"}"#, "ignores"),
            ("PostToolUse", "note to Claude", "reaches nobody"),
            ("Interrupt", r#"{"systemMessage":"paused"}"#, "never be shown"),
            ("TaskCompleted", r#"{"systemMessage":"done"}"#, "never be shown"),
            (
                "PostToolUse",
                "{\"async\":true}\n{\"systemMessage\":\"late\"}",
                "never tells the user",
            ),
            ("PostToolUseFailure", r#"{"continue":false}"#, "does not end the turn"),
            ("Stop", "{} {}", "not one JSON object"),
        ] {
            let faults = review(event, stdout).faults;
            assert!(faults.len() == 1 && faults[0].contains(fault), "{stdout}: {faults:?}");
        }
    }

    #[test]
    fn the_strictest_decision_wins() {
        let decision = |word| {
            format!(
                r#"{{"hookSpecificOutput":{{"hookEventName":"PreToolUse","permissionDecision":"{word}"}}}}"#
            )
        };
        let reviews = ["allow", "deny", "ask"].map(|word| review("PreToolUse", &decision(word)));
        assert_eq!(Review::combine(&reviews).effects, [(Effect::Block, String::new())]);
    }
}
