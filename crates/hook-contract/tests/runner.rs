//! What the client sees of a hook, for good and bad input.

use hook_contract::events::{
    Interrupt, PermissionRequest, PostToolUse, PreCompact, SessionStart, StartSource, Stop,
    TaskCompleted, UserPromptSubmit,
};
use hook_contract::{Answer, Hook, Input, Reply};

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
fn replies_take_the_form_that_their_event_needs() {
    assert_eq!(
        Answer::from(Reply::<Stop>::keep_working("go").tell_user("on")).stdout,
        r#"{"hookSpecificOutput":{"additionalContext":"go","hookEventName":"Stop"},"systemMessage":"on"}"#
    );
    assert_eq!(
        Answer::from(Reply::<PermissionRequest>::approve()).stdout,
        r#"{"hookSpecificOutput":{"decision":{"behavior":"allow"},"hookEventName":"PermissionRequest"}}"#
    );
    assert_eq!(
        Answer::from(Reply::<PreCompact>::instruct_summary("{keep}")).stdout,
        "Note: {keep}"
    );
    assert_eq!(Answer::from(Reply::<PostToolUse>::wake("failed")).exit_code, 2);
    assert_eq!(Answer::from(Reply::<TaskCompleted>::block("not yet")).exit_code, 2);
    assert_eq!(Answer::from(Reply::<Interrupt>::silent().warn("set aside")).exit_code, 1);
}

#[test]
fn a_notification_stays_text() {
    let answer = Answer::from(Reply::<Stop>::silent().notify("4;done\x07\x1b[2J"));
    assert_eq!(answer.stdout, r#"{"terminalSequence":"\u001b]9;done  [2J\u0007\u0007"}"#);
}
