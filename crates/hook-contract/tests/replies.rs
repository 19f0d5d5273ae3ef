//! What the client gets for every reply.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::path::Path;
use std::time::Duration;

use hook_contract::events::{
    ConfigChange, CwdChanged, Elicitation, ElicitationResult, Event, Interrupt, MessageDisplay,
    PermissionDenied, PermissionRequest, PostToolBatch, PostToolUse, PreCompact, PreModelSwitch,
    PreToolUse, SessionStart, Stop, StopFailure, SubagentStop, TaskCompleted, TaskCreated,
    TeammateIdle, UserPromptExpansion, UserPromptSubmit, WorktreeCreate,
};
use hook_contract::{Answer, FinalReply, Hook, Input, Reply};
use serde_json::{Map, Value, json};

/// What a hook that gives `reply` leaves behind.
fn answer<E: Event>(reply: impl Into<FinalReply<E>>) -> Answer {
    let reply = std::cell::Cell::new(Some(reply));
    Hook::new("test").on(|_: &Input<E>| Ok(reply.take().unwrap())).answer("{}")
}

#[track_caller]
fn printed<E: Event>(reply: impl Into<FinalReply<E>>) -> Value {
    let Answer { exit_code, stdout, stderr } = answer(reply);
    assert_eq!((exit_code, stderr.as_str()), (0, ""));
    serde_json::from_str(&stdout).unwrap()
}

/// The `hookSpecificOutput` of a reply that has nothing else, without the event's name.
#[track_caller]
fn specific<E: Event>(reply: Reply<E>) -> Value {
    let mut fields = object(printed(reply));
    let mut specific = object(fields.remove("hookSpecificOutput").unwrap());
    assert_eq!(fields, Map::new());
    assert_eq!(specific.remove("hookEventName").unwrap(), E::NAME);
    specific.into()
}

fn object(value: Value) -> Map<String, Value> {
    serde_json::from_value(value).unwrap()
}

fn left(exit_code: u8, stdout: &str, stderr: &str) -> Answer {
    Answer { exit_code, stdout: stdout.into(), stderr: stderr.into() }
}

#[test]
fn silent() {
    assert_eq!(answer(Reply::<Stop>::silent()), left(0, "", ""));
    assert_eq!(answer(FinalReply::<Stop>::silent()), left(0, "", ""));
}

#[test]
fn tell_user() {
    assert_eq!(
        printed(Reply::<Stop>::keep_working("go").tell_user("one").tell_user("two")),
        json!({
            "hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "go"},
            "systemMessage": "one\ntwo",
        })
    );
}

#[test]
fn notify_sends_only_text() {
    assert_eq!(
        printed(Reply::<Stop>::silent().notify("4;done\x07\x1b[2J").notify("more")),
        json!({"terminalSequence": "\x1b]9;done  [2J\x07\x07\x1b]9;more\x07\x07"})
    );
}

#[test]
fn context() {
    assert_eq!(specific(Reply::<SessionStart>::context("a")), json!({"additionalContext": "a"}));
    assert_eq!(
        specific(Reply::<PostToolUse>::context("a").and_context("b")),
        json!({"additionalContext": "a\nb"})
    );
    assert_eq!(
        specific(Reply::<PreToolUse>::deny("no").and_context("a")),
        json!({"permissionDecision": "deny", "permissionDecisionReason": "no", "additionalContext": "a"})
    );
}

const IN_BACKGROUND: &str = r#"{"async":true,"asyncTimeout":1500}"#;

fn later(result: hook_contract::Result<Option<String>>) -> FinalReply<PostToolUse> {
    Reply::context_later(Duration::from_millis(1500), || result)
}

fn late_context(text: &str) -> Answer {
    let reply = Answer::from(Reply::<PostToolUse>::context(text));
    left(0, &format!("{IN_BACKGROUND}\n{}", reply.stdout), "")
}

#[test]
fn context_later() {
    assert_eq!(answer(later(Ok(Some("a".into())))), late_context("a"));
    assert_eq!(answer(later(Ok(None))), left(0, IN_BACKGROUND, ""));
    assert_eq!(answer(later(Err("broken".into()))), left(1, IN_BACKGROUND, "test: broken"));
}

#[test]
fn keep_working() {
    assert_eq!(
        specific(Reply::<SubagentStop>::keep_working("go")),
        json!({"additionalContext": "go"})
    );
}

#[test]
fn block() {
    let blocked = json!({"decision": "block", "reason": "no"});
    assert_eq!(printed(Reply::<UserPromptSubmit>::block("no")), blocked);
    assert_eq!(printed(Reply::<PreCompact>::block("no")), blocked);
    assert_eq!(printed(Reply::<ConfigChange>::block("no")), blocked);
    assert_eq!(answer(Reply::<TeammateIdle>::block("no")), left(2, "", "no"));
    assert_eq!(answer(Reply::<TaskCreated>::block("no")), left(2, "", "no"));
    assert_eq!(answer(Reply::<TaskCompleted>::block("no")), left(2, "", "no"));
}

#[test]
fn answer_a_prompt() {
    assert_eq!(
        printed(Reply::<UserPromptExpansion>::answer("42")),
        json!({
            "decision": "block",
            "reason": "42",
            "hookSpecificOutput": {"hookEventName": "UserPromptExpansion", "suppressOriginalPrompt": true},
        })
    );
}

#[test]
fn allow_ask_and_deny() {
    let decision = |word| json!({"permissionDecision": word, "permissionDecisionReason": "why"});
    assert_eq!(specific(Reply::<PreToolUse>::allow("why")), decision("allow"));
    assert_eq!(specific(Reply::<PreToolUse>::ask("why")), decision("ask"));
    assert_eq!(specific(Reply::<PreModelSwitch>::deny("why")), decision("deny"));
}

#[test]
fn rewrite() {
    assert_eq!(
        specific(Reply::<PreToolUse>::rewrite(object(json!({"command": "ls"})))),
        json!({"updatedInput": {"command": "ls"}})
    );
}

#[test]
fn approve_refuse_and_retry() {
    assert_eq!(
        specific(Reply::<PermissionRequest>::approve()),
        json!({"decision": {"behavior": "allow"}})
    );
    assert_eq!(
        specific(Reply::<PermissionRequest>::refuse("no")),
        json!({"decision": {"behavior": "deny", "message": "no"}})
    );
    assert_eq!(specific(Reply::<PermissionDenied>::retry()), json!({"retry": true}));
}

#[test]
fn halt() {
    assert_eq!(
        printed(Reply::<PostToolBatch>::halt("enough")),
        json!({"continue": false, "stopReason": "enough"})
    );
}

#[test]
fn wake() {
    assert_eq!(answer(Reply::<PostToolUse>::wake("failed")), left(2, "", "failed"));
    assert_eq!(answer(Reply::<StopFailure>::wake("go on")), left(2, "", "go on"));
}

#[test]
fn watch() {
    assert_eq!(
        specific(Reply::<CwdChanged>::silent().watch(&["/a".into()]).watch(&["/b".into()])),
        json!({"watchPaths": ["/a", "/b"]})
    );
}

#[test]
fn accept_and_decline() {
    assert_eq!(
        specific(Reply::<Elicitation>::accept(object(json!({"name": "x"})))),
        json!({"action": "accept", "content": {"name": "x"}})
    );
    assert_eq!(specific(Reply::<ElicitationResult>::decline()), json!({"action": "decline"}));
}

#[test]
fn replace_output() {
    assert_eq!(
        specific(Reply::<PostToolUse>::replace_output(json!({"stdout": ""}))),
        json!({"updatedToolOutput": {"stdout": ""}})
    );
}

#[test]
fn instruct_summary_is_never_read_as_json() {
    assert_eq!(answer(Reply::<PreCompact>::instruct_summary("keep")), left(0, "keep", ""));
    assert_eq!(answer(Reply::<PreCompact>::instruct_summary("{a}")), left(0, "Note: {a}", ""));
}

#[test]
fn display() {
    assert_eq!(specific(Reply::<MessageDisplay>::display("a")), json!({"displayContent": "a"}));
}

#[test]
fn created() {
    assert_eq!(answer(Reply::<WorktreeCreate>::created(Path::new("/w"))), left(0, "/w", ""));
}

#[test]
fn a_warning_is_kept_beside_every_kind_of_reply() {
    assert_eq!(printed(Reply::<Stop>::silent().warn("w")), json!({"systemMessage": "w"}));
    assert_eq!(answer(Reply::<Interrupt>::silent().warn("v").warn("w")), left(1, "", "v\nw"));
    assert_eq!(answer(Reply::<PreCompact>::instruct_summary("a").warn("w")), left(0, "a", "w"));
    assert_eq!(answer(Reply::<TaskCreated>::block("no").warn("w")), left(2, "", "no\nw"));
    assert_eq!(
        answer(Reply::<ConfigChange>::block("no").warn("w")),
        left(0, r#"{"decision":"block","reason":"no"}"#, "w")
    );
    assert_eq!(printed(Reply::<PostToolUse>::halt("a").warn("w"))["stopReason"], "a\nw");
    assert_eq!(answer(Reply::<Stop>::wake("a").warn("w")), left(2, "", "a\nTell the user: w"));
    assert_eq!(answer(later(Ok(None)).warn("w")), late_context("Tell the user: w"));
}
