//! Dialogs, API errors, moves, repeated failures and calls to the user.

use serde_json::{Value, json};
use tenter_simulator::Effect;
use testkit::{Printed, Replies, SOON, Sandbox, Session, assert_snapshot, eventually, program};

use crate::UNTIL_FIXED;

/// Only the hook that records the error: the other one would wait out the backoff.
fn api_error(sandbox: &Sandbox, session: &Session, error: &str) {
    let event = json!(
        session.payload("stop-failure", json!({"error": error, "last_assistant_message": ""}))
    );
    Printed::fed(&mut sandbox.command(program("persistent-mode")), event.to_string().as_bytes())
        .success();
}

fn call_tool(session: &Session, tool: &str, more: Value) -> Replies {
    let mut fields = more;
    fields["tool_name"] = tool.into();
    session.fire("pre-tool-bash", fields)
}

#[test]
fn what_would_open_a_dialog_is_sent_back_only_while_a_loop_drives() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("README", "Not committed.");
    let session = sandbox.session("s");
    let discard =
        || call_tool(&session, "Bash", json!({"tool_input": {"command": "git reset --hard"}}));
    let ask = |more| call_tool(&session, "AskUserQuestion", more);
    assert!(ask(json!({})).is_silent() && discard().has(Effect::Ask));

    session.prompt(UNTIL_FIXED);
    assert_snapshot!(sandbox.show_each(&[
        ask(json!({})),
        ask(json!({"agent_id": "a1", "agent_type": "general-purpose"})),
        call_tool(&session, "EnterPlanMode", json!({})),
        discard(),
    ]));
    assert!(ask(json!({"permission_mode": "plan"})).is_silent());

    session.fire("stop", json!({"hook_event_name": "Interrupt"}));
    assert!(ask(json!({})).is_silent() && discard().has(Effect::Ask));
}

#[test]
fn claude_is_judged_whatever_woke_it_after_an_error() {
    for (error, is_woken_by_prompt) in
        [("server_error", true), ("billing_error", true), ("rate_limit", false)]
    {
        let sandbox = Sandbox::new(&[]);
        let session = sandbox.session("s");
        session.prompt(UNTIL_FIXED);
        api_error(&sandbox, &session, error);
        assert_eq!(session.status()["state"], "waiting");
        if is_woken_by_prompt {
            session.fire("prompt-task-notification", json!({}));
            assert_eq!(session.status()["state"], "running");
        }
        sandbox.write("fixed", "");
        session.done();
        assert_eq!(session.status()["outcome"], "verified", "{error}");
    }
}

#[test]
fn a_cancel_or_a_prompt_ends_the_wait_and_wakes_nobody() {
    for prompt in ["cancel ralph", "try again"] {
        let sandbox = Sandbox::new(&[]);
        let session = sandbox.session("s");
        session.prompt(UNTIL_FIXED);
        // By the eighth error the wait is ten minutes.
        (0..7).for_each(|_| api_error(&sandbox, &session, "server_error"));
        let errors_logged = || sandbox.tenter(&["log"]).stdout.matches("API error").count();
        std::thread::scope(|scope| {
            let waiting =
                scope.spawn(|| session.fire("stop-failure", json!({"error": "server_error"})));
            eventually("the error is recorded", SOON, || errors_logged() == 8);
            session.prompt(prompt);
            assert!(waiting.join().unwrap().is_silent());
        });
    }
}

#[test]
fn the_user_is_called_once_for_each_thing_that_needs_them() {
    let sandbox = Sandbox::new(&[]);
    sandbox.record_calls();
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    let dialog = json!({"hook_event_name": "Notification", "notification_type": "permission_prompt", "message": "Claude needs your permission"});
    session.fire("stop", dialog);
    sandbox.calls(1);
    session.stop("TENTER: BLOCKED is DB_PASSWORD=hunter2hunter2 still right?");
    sandbox.calls(2);
    session.prompt("It is.");
    api_error(&sandbox, &session, "server_error");
    api_error(&sandbox, &session, "authentication_failed");
    sandbox.calls(3);
    session.fire("prompt-task-notification", json!({}));
    api_error(&sandbox, &session, "authentication_failed");
    session.prompt("I have logged in.");
    session.fire("stop", json!({"hook_event_name": "Interrupt"}));
    session.prompt("resume ralph");
    session.fire("session-end", json!({"reason": "other"}));
    sandbox.calls(4);
    sandbox.tenter(&["cancel"]).success();
    session.stop("ok");
    assert_snapshot!(sandbox.calls(5));
}

#[test]
fn a_notify_command_that_hangs_or_fails_harms_no_stop() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure(
        "notify.command = 'until [ -f ~/go ]; do sleep 0.05; done; echo no signal; exit 7'",
    );
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    sandbox.write("fixed", "");
    let end = sandbox.show(&session.done());
    sandbox.write(sandbox.home.join("go"), "");
    let errors = || sandbox.show_tenter(&["log", "--errors"]);
    eventually("the failure is logged", SOON, || errors().contains("notify"));
    assert_snapshot!([end, errors(), sandbox.show_tenter(&["notify"])].join("\n"));
}

#[test]
fn a_loop_follows_a_move_with_its_start_and_ignores_a_copy() {
    let sandbox = Sandbox::new(&[("test.sh", "test -f fixed")]);
    let [old, copy, new] = ["old", "copy", "new"].map(|id| sandbox.session(id));
    old.record_prompt("Never touch the README.");
    old.prompt("ralph --check 'sh test.sh' fix it");
    old.done();
    old.record(&[json!({"type": "continued-in", "continuedInSessionId": "new"})]);
    old.fire("session-end", json!({"reason": "prompt_input_exit"}));
    assert!(copy.fire("session-start", json!({"source": "fork"})).is_silent());

    let moved = new.fire("session-start", json!({"source": "fork"}));
    let recap = new.fire("session-start-compact", json!({}));
    sandbox.write("test.sh", "true");
    let told = sandbox.show_each(&[moved, recap, new.done()]);
    let commands = [["status", "--session", "old"], ["cancel", "--session", "old"]];
    assert_snapshot!(told + &commands.map(|arguments| sandbox.show_tenter(&arguments)).concat());
}

#[test]
fn one_failure_repeated_is_no_progress_however_the_files_change() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt(
        "ralph --check 'echo \"no luck at 0x$RANDOM after 0.$RANDOM s\" >&2; false' fix it",
    );
    let mut first_lines = Vec::new();
    while session.status()["outcome"].is_null() {
        sandbox.write("work", &first_lines.len().to_string());
        let replies = session.done();
        first_lines.extend((replies.push() + &replies.user()).lines().next().map(String::from));
    }
    assert_snapshot!(sandbox.show(&first_lines.join("\n")));
}

#[test]
fn the_same_failing_tests_are_the_same_failure() {
    let sandbox = Sandbox::failing_crate();
    let session = sandbox.session("s");
    session.prompt("ralph --check 'cargo test' fix it");
    let pushes = ["a * b", "a / b"].map(|guess| {
        sandbox.write("src/lib.rs", &Sandbox::FIXED.replace("a + b", guess));
        session.done().push().contains("Try another approach")
    });
    assert_eq!(pushes, [false, true]);
}

#[test]
fn failures_that_shrink_keep_a_loop_going() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt("ralph --check 'echo \"$(cat count) errors\"; grep -qx 0 count' fix it");
    for errors in (0..12).rev() {
        sandbox.write("count", &(errors * 500).to_string());
        assert!(!session.done().push().contains("another approach"));
    }
    assert_eq!(session.status()["outcome"], "verified");
}

#[test]
fn with_the_home_as_its_folder_a_loop_without_work_stalls() {
    let mut sandbox = Sandbox::without_git();
    sandbox.project = sandbox.home.clone();
    let mut session = sandbox.session("s");
    session.transcript = sandbox.home.join(".claude/s.jsonl");
    session.prompt(UNTIL_FIXED);
    for round in 0..5 {
        sandbox.write(".claude/history.jsonl", &round.to_string());
        sandbox.write(".bash_history", &round.to_string());
        session.record_call("Bash", &json!({"command": "ls"}), false);
        session.stop("Still looking.");
    }
    assert_eq!(session.status()["outcome"], "stalled");
}

#[test]
fn cancel_takes_the_running_loop_and_not_one_that_is_paused_or_has_lost_its_client() {
    let sandbox = Sandbox::new(&[]);
    let [running, paused, crashed] = ["running", "paused", "crashed"].map(|id| sandbox.session(id));
    running.prompt(UNTIL_FIXED);
    paused.prompt(UNTIL_FIXED);
    paused.fire("stop", json!({"hook_event_name": "Interrupt"}));
    let mut client = sandbox.command("sh");
    client.args(["-c", "CLAUDE_PID=$$ \"$0\""]).arg(program("keyword-detector"));
    let order = json!(crashed.payload("prompt", json!({"prompt": UNTIL_FIXED})));
    Printed::fed(&mut client, order.to_string().as_bytes()).success();

    assert_snapshot!(
        sandbox.show_tenter(&["status", "--session", "crashed"])
            + &sandbox.show_tenter(&["cancel"])
    );
    assert_eq!(running.status()["outcome"], "cancelled");
    sandbox.tenter(&["cancel"]).failure();
}
