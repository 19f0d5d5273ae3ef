//! `hooks.json`, read and written.

use std::collections::BTreeMap;

use hook_contract::registry::{Executor, OnFailure, Registration, Registry};
use serde_json::json;

#[test]
fn every_executor_is_written_as_it_was_read() {
    let file = json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
        {"type": "command", "command": "a", "args": [], "if": "Bash(git *)", "timeout": 1.5, "onFailure": "block"},
        {"type": "command", "command": "a | b", "shell": "powershell", "async": true, "asyncRewake": true},
        {"type": "prompt", "prompt": "a", "model": "haiku", "once": true},
        {"type": "agent", "prompt": "a", "statusMessage": "Checking"},
        {"type": "http", "url": "a", "headers": {"b": "$C"}, "allowedEnvVars": ["C"], "onFailure": "continue"},
        {"type": "mcp_tool", "server": "a", "tool": "b", "input": {"c": 1}},
    ]}]}});
    let registry: Registry = serde_json::from_value(file.clone()).unwrap();
    assert_eq!(json!(registry), file);
}

#[test]
fn a_registry_can_be_built_in_code() {
    let mut policy = Registration::new(Executor::http("a", BTreeMap::new(), Vec::new()));
    policy.on_failure = Some(OnFailure::Block);
    let mut registry = Registry::default();
    registry.add("PreToolUse", Some("Bash"), policy);
    registry.add("Stop", None, Registration::new(Executor::command("b", Vec::new())));
    assert_eq!(
        json!(registry),
        json!({"hooks": {
            "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "http", "url": "a", "onFailure": "block"}]}],
            "Stop": [{"hooks": [{"type": "command", "command": "b", "args": []}]}],
        }})
    );
}
