//! `hooks.json`, and the `hooks` key of a settings file.

use std::collections::BTreeMap;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Which hooks run on which event. All of one event's hooks start at the same time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Registry {
    /// By event name. The client passes over a name that it does not know.
    pub hooks: BTreeMap<String, Vec<Group>>,
}

/// Hooks that share a matcher.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Names joined by `|`, or a regular expression. Absent, empty and `*` match everything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matcher: Option<String>,
    /// The hooks.
    pub hooks: Vec<Registration>,
}

/// One hook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Registration {
    /// What runs.
    #[serde(flatten)]
    pub executor: Executor,
    /// A permission rule, such as `Bash(git *)`, that a tool call must match. It misses other
    /// spellings of a command, so use it only where a miss does no harm.
    #[serde(rename = "if", default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// Seconds, after which the hook is killed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// Shown beside the spinner while it runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status_message: Option<String>,
    /// What the client does when the hook cannot start, times out, fails or answers badly. It is
    /// ignored for `async`, `prompt` and `agent` hooks, and on Stop and SubagentStop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<OnFailure>,
}

/// What a hook's failure does to the action that its event guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnFailure {
    /// The failure is shown, and the action goes ahead. This is the client's default.
    Continue,
    /// The action is refused, as by exit code 2.
    Block,
}

/// How a hook is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Executor {
    /// A program, which gets the event on stdin.
    Command {
        /// With `args`, the program itself; without, a line for the shell.
        command: String,
        /// Even when empty, these make the client start the program without a shell.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        args: Option<Vec<String>>,
        /// The client does not wait, and the reply can decide nothing.
        #[serde(rename = "async", default, skip_serializing_if = "std::ops::Not::not")]
        is_async: bool,
        /// Like `async`, but exit code 2 wakes Claude with stderr. `claude -p` waits for it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        async_rewake: bool,
    },
    /// One call to a model, which answers `{"ok": …, "reason": …}`.
    Prompt {
        /// The question. `$ARGUMENTS` stands for the event.
        prompt: String,
        /// By default a small, fast one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// A subagent that may use tools before it gives the same answer.
    Agent {
        /// What to verify. `$ARGUMENTS` stands for the event.
        prompt: String,
        /// By default a small, fast one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// A POST of the event, whose response is the reply.
    Http {
        /// Where to.
        url: String,
        /// Values may name the variables in `allowed_env_vars`.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        headers: BTreeMap<String, String>,
        /// The only variables that headers may use.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        allowed_env_vars: Vec<String>,
    },
    /// Newer than this crate.
    #[serde(other)]
    Unknown,
}

/// The field that a matcher is held against, and the events that have it. Others ignore matchers.
const SUBJECTS: [(&str, &[&str]); 10] = [
    (
        "tool_name",
        &[
            "PreToolUse",
            "PostToolUse",
            "PostToolUseFailure",
            "PermissionRequest",
            "PermissionDenied",
        ],
    ),
    ("source", &["SessionStart", "ConfigChange", "DirectoryAdded"]),
    ("trigger", &["Setup", "PreCompact", "PostCompact"]),
    ("command_name", &["UserPromptExpansion"]),
    ("agent_type", &["SubagentStart", "SubagentStop"]),
    ("reason", &["SessionEnd"]),
    ("error", &["StopFailure"]),
    ("notification_type", &["Notification"]),
    ("mcp_server_name", &["Elicitation", "ElicitationResult"]),
    ("load_reason", &["InstructionsLoaded"]),
];

impl Registry {
    /// The hooks that the client would run for `payload`.
    pub fn matching(&self, payload: &Map<String, Value>) -> Vec<&Registration> {
        let text = |field: &str| payload.get(field).and_then(Value::as_str).unwrap_or_default();
        let event = text("hook_event_name");
        let subject = SUBJECTS
            .iter()
            .find(|(_, events)| events.contains(&event))
            .map(|(field, _)| text(field));
        let groups = self.hooks.get(event).into_iter().flatten();
        let hooks = groups
            .filter(|group| subject.is_none_or(|subject| group.matches(subject)))
            .flat_map(|group| &group.hooks);
        let command = payload.get("tool_input").and_then(|input| input["command"].as_str());
        hooks
            .filter(|hook| {
                hook.condition
                    .as_ref()
                    .is_none_or(|rule| rule_matches(rule, text("tool_name"), command))
            })
            .collect()
    }
}

impl Group {
    fn matches(&self, subject: &str) -> bool {
        match self.matcher.as_deref() {
            None | Some("" | "*") => true,
            Some(names)
                if names.chars().all(|c| c.is_ascii_alphanumeric() || "_-|".contains(c)) =>
            {
                names.split('|').any(|name| name == subject)
            }
            Some(pattern) => Regex::new(pattern).is_ok_and(|regex| regex.is_match(subject)),
        }
    }
}

/// Close to the client for Bash; a rule on another tool's input is taken to match.
fn rule_matches(rule: &str, tool: &str, command: Option<&str>) -> bool {
    let (name, pattern) =
        rule.strip_suffix(')').and_then(|rule| rule.split_once('(')).unwrap_or((rule, "*"));
    let Some(command) = command.filter(|_| name == tool) else { return name == tool };
    let pattern = regex::escape(&pattern.replace(":*", "*")).replace(r"\*", ".*");
    Regex::new(&format!("^{pattern}$")).is_ok_and(|regex| {
        command.split([';', '&', '|', '\n']).any(|part| regex.is_match(part.trim()))
    })
}
