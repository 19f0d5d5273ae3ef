//! Every event, read and written again, says what the client said.

use std::fs;

use hook_contract::Input;
use hook_contract::events::{self, Event};
use serde_json::{Value, json};
use testkit::{captured_events, checkout};

fn rewrite_as<E: Event>(payload: &Value) -> Value {
    let input: Input<E> = payload.to_string().parse().unwrap();
    let written = serde_json::to_string(&input).unwrap();
    let read_again: Input<E> = written.parse().unwrap();
    assert_eq!(serde_json::to_string(&read_again).unwrap(), written);
    serde_json::from_str(&written).unwrap()
}

/// Reads `payload` as the event that it names, and writes it again.
fn rewrite(payload: &Value) -> Value {
    macro_rules! as_one_of {
        ($($event:ident)*) => {
            match payload["hook_event_name"].as_str().unwrap() {
                $(events::$event::NAME => rewrite_as::<events::$event>(payload),)*
                other => panic!("add {other} to this list"),
            }
        };
    }
    as_one_of! {
        SessionStart SessionEnd Setup UserPromptSubmit UserPromptExpansion Stop StopFailure
        Interrupt SubagentStart SubagentStop PreCompact PostCompact MessageDisplay Notification
        PreToolUse PermissionRequest PermissionDenied PostToolUse PostToolUseFailure PostToolBatch
        PreSkillShellCommand Elicitation ElicitationResult PreModelSwitch PostModelSwitch
        TeammateIdle TaskCreated TaskCompleted ConfigChange InstructionsLoaded CwdChanged
        FileChanged DirectoryAdded WorktreeCreate WorktreeRemove
    }
}

/// Without the differences that mean nothing: 3 against 3.0, and null or `[]` against no field.
fn normalise(value: Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.into_iter().map(normalise).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null() && *value != json!([]))
            .map(|(key, value)| (key, normalise(value)))
            .collect(),
        other => other,
    }
}

#[track_caller]
fn assert_survives(payload: Value) {
    assert_eq!(normalise(rewrite(&payload)), normalise(payload));
}

#[test]
fn every_captured_payload_survives() {
    for name in captured_events() {
        let file = checkout().join(format!("crates/dev/testkit/fixtures/events/{name}.json"));
        assert_survives(serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap());
    }
}

#[test]
fn every_event_has_a_sample_that_survives() {
    for name in events::NAMES {
        let mut sample = tenter_simulator::sample(name, "/a \"b\"").unwrap();
        assert_eq!(sample["cwd"], "/a \"b\"");
        // The client has deprecated it, so the contract leaves it out.
        sample.remove("team_name");
        assert_survives(sample.into());
    }
}
