//! Which of a registry's hooks the client runs for a payload.

use hook_contract::registry::{Registration, Registry};
use regex::Regex;
use serde_json::{Map, Value};
use tenter_client::permissions::Rule;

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

/// The hooks that the client would run for `payload`.
pub fn matching<'a>(registry: &'a Registry, payload: &Map<String, Value>) -> Vec<&'a Registration> {
    let text = |field: &str| payload.get(field).and_then(Value::as_str).unwrap_or_default();
    let event = text("hook_event_name");
    let subject =
        SUBJECTS.iter().find(|(_, events)| events.contains(&event)).map(|(field, _)| text(field));
    let command = payload.get("tool_input").and_then(|input| input["command"].as_str());

    let groups = registry.hooks.get(event).into_iter().flatten();
    groups
        .filter(|group| {
            subject.is_none_or(|subject| matcher_matches(group.matcher.as_deref(), subject))
        })
        .flat_map(|group| &group.hooks)
        .filter(|hook| {
            hook.condition
                .as_ref()
                .is_none_or(|rule| Rule::parse(rule).selects(text("tool_name"), command))
        })
        .collect()
}

fn matcher_matches(matcher: Option<&str>, subject: &str) -> bool {
    match matcher {
        None | Some("" | "*") => true,
        Some(names) if names.chars().all(|c| c.is_ascii_alphanumeric() || "_-|".contains(c)) => {
            names.split('|').any(|name| name == subject)
        }
        Some(pattern) => Regex::new(pattern).is_ok_and(|regex| regex.is_match(subject)),
    }
}
