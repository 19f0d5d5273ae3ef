//! What the client sees of a hook, for good and bad input.

use std::io;

use hook_contract::events::{PostToolUse, SessionStart, StartSource, Stop, UserPromptSubmit};
use hook_contract::{Answer, Hook, Input, InputError, Reply, Result};

fn echo() -> Hook<'static> {
    Hook::new("echo")
        .on(|input: &Input<UserPromptSubmit>| {
            assert!(input.event.prompt != "panic", "asked\nto");
            Ok(Reply::context(&input.event.prompt))
        })
        .on(|input: &Input<SessionStart>| {
            assert_eq!(input.event.source, StartSource::Unknown);
            Ok(Reply::silent())
        })
        .on(|_: &Input<PostToolUse>| Ok(Reply::silent()))
}

#[test]
fn a_payload_without_an_event_name_goes_to_the_first_handler() {
    let expected =
        r#"{"hookSpecificOutput":{"additionalContext":"hi","hookEventName":"UserPromptSubmit"}}"#;
    assert_eq!(echo().answer(r#"{"prompt":"hi"}"#).stdout, expected);
}

#[test]
fn unknown_events_fields_and_values_pass() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for payload in [
        r#"{"hook_event_name":"Teleport","prompt":7}"#,
        r#"{"hook_event_name":"SessionStart","source":"dream","permission_mode":"new","extra":{"a":[1]}}"#,
        &format!(r#"{{"hook_event_name":"PostToolUse","tool_response":{deep},"extra":{deep}}}"#),
    ] {
        assert_eq!(echo().answer(payload), Answer::default());
    }
}

#[test]
fn every_failure_is_exit_code_one_and_one_line() {
    for (payload, cause) in [
        ("[]", "not a JSON object"),
        (r#"{"prompt":"#, "EOF"),
        (r#"{"prompt":7}"#, "bad UserPromptSubmit event"),
        (r#"{"prompt":"panic"}"#, "internal error: asked to"),
    ] {
        let Answer { exit_code, stdout, stderr } = echo().answer(payload);
        assert_eq!((exit_code, stdout.as_str(), stderr.lines().count()), (1, "", 1));
        assert!(stderr.starts_with("echo: ") && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn a_handler_may_fail_with_any_error_and_its_causes_are_shown() {
    #[derive(Debug, thiserror::Error)]
    #[error("cannot save")]
    struct Unsaved(#[source] io::Error);

    let stderr = |handler: fn(&Input<Stop>) -> Result<Reply<Stop>>| {
        Hook::new("saver").on(handler).answer("{}").stderr
    };
    assert_eq!(
        stderr(|_| Err(Unsaved(io::Error::other("disk full")))?),
        "saver: cannot save: disk full"
    );
    assert_eq!(stderr(|_| Err("no such task".into())), "saver: no such task");
}

#[test]
fn a_payload_does_not_parse_as_another_event() {
    let parsed = r#"{"hook_event_name":"SubagentStop"}"#.parse::<Input<Stop>>();
    assert!(matches!(parsed, Err(InputError::OtherEvent { expected: "Stop", .. })), "{parsed:?}");
}
