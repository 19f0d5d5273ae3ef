//! From a hook event to its reply. The server only denies or asks: it never approves.

use std::borrow::Cow;
use std::net::IpAddr;

use hook_contract::mend_surrogates;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use tenter_guard::{Line, Severity, Shell, object_without_local_state};

use crate::Server;
use crate::audit::Entry;

/// The tools that run a command line.
pub const SHELL_TOOLS: [(&str, Shell); 3] =
    [("Bash", Shell::Bash), ("Monitor", Shell::Bash), ("PowerShell", Shell::PowerShell)];

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// No objection, so the user's own permissions decide.
    Pass,
    Ask,
    Deny,
}

/// The few fields that the server needs, read in one pass. `hook_contract::Input` takes two, and
/// copies every field.
#[derive(Deserialize)]
pub struct Event<'a> {
    #[serde(default, borrow)]
    hook_event_name: Cow<'a, str>,
    pub session_id: Option<String>,
    pub cwd: Option<String>,
    #[serde(default, borrow)]
    pub tool_name: Cow<'a, str>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ShellInput<'a> {
    /// `Monitor` can also watch something that is no command.
    #[serde(default, borrow)]
    command: Cow<'a, str>,
}

const NO_OPINION: &str = "{}";

/// The JSON that answers `payload`, unless that is no hook event.
pub fn reply(server: &Server, peer: IpAddr, mut payload: Vec<u8>) -> Option<String> {
    if payload.contains(&b'\\') {
        mend_surrogates(&mut payload);
    }
    let event: Event = serde_json::from_str(str::from_utf8(&payload).ok()?).ok()?;
    match &*event.hook_event_name {
        "PreToolUse" | "" if event.tool_name.is_empty() => None,
        "PreToolUse" | "" => judge(server, peer, &event),
        "SessionStart" => Some(instruct(server)),
        _ => Some(NO_OPINION.into()),
    }
}

fn judge(server: &Server, peer: IpAddr, event: &Event) -> Option<String> {
    let Some((_, shell)) = SHELL_TOOLS.into_iter().find(|(name, _)| *name == event.tool_name)
    else {
        return Some(NO_OPINION.into());
    };
    let ShellInput { command } = serde_json::from_str(event.tool_input?.get()).ok()?;
    let line = Line { text: &command, shell };
    let objection = object_without_local_state(line, &server.policy.current().rules);
    let decision = match objection.as_ref().map(|objection| objection.severity) {
        None => Decision::Pass,
        Some(Severity::Ask) => Decision::Ask,
        Some(Severity::Deny) => Decision::Deny,
    };
    let rule = objection.as_ref().map(|objection| objection.rule.as_str());
    server.audit.record(&Entry::new(peer, event, &command, decision, rule));
    server.metrics.count_decision(decision);

    let Some(objection) = objection else { return Some(NO_OPINION.into()) };
    let output = json!({
        "hookEventName": "PreToolUse",
        "permissionDecision": decision,
        "permissionDecisionReason": format!("Your organisation's policy: {objection}"),
    });
    Some(json!({"hookSpecificOutput": output}).to_string())
}

fn instruct(server: &Server) -> String {
    let Some(text) = &server.policy.current().instructions else { return NO_OPINION.into() };
    let context = format!("Your organisation's standing rules:\n{text}");
    let output = json!({"hookEventName": "SessionStart", "additionalContext": context});
    json!({"hookSpecificOutput": output}).to_string()
}
