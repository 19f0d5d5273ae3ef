//! The loop's rules where they meet files, processes and the client's events.

use serde_json::{Value, json};
use tenter_simulator::Effect;
use testkit::{Printed, Sandbox, assert_snapshot, checkout, program};

use crate::UNTIL_FIXED;

#[test]
fn every_sample_prompt_is_read_rightly() {
    let sandbox = Sandbox::failing_crate();
    let samples =
        std::fs::read_to_string(checkout().join("crates/core/orders/tests/prompts/shared.jsonl"))
            .unwrap();
    for (number, sample) in
        samples.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).enumerate()
    {
        let session = sandbox.session(&format!("s{number}"));
        if sample["expect"] == "cancel" {
            session.prompt("/tenter:ralph work");
        }
        let replies = session.prompt(sample["prompt"].as_str().unwrap());
        let status = session.status();
        let reading = if status["outcome"] == "cancelled" {
            "cancel"
        } else {
            status["mode"].as_str().unwrap_or("none")
        };
        assert_eq!(reading, sample["expect"], "{sample}");
        assert!(
            replies.context().len() <= 1536 && (reading != "none" || replies.is_silent()),
            "{replies:#?}"
        );
    }
}

#[test]
fn without_a_session_id_the_reply_is_shown_and_nothing_is_stored() {
    let sandbox = Sandbox::new(&[]);
    let mut run = sandbox.command(testkit::plugin().join("scripts/run"));
    let printed = Printed::fed(run.arg("keyword-detector"), br#"{"prompt":"ralph fix it"}"#);
    assert_snapshot!(sandbox.show(&printed));
    assert!(!sandbox.state().exists());
}

#[test]
fn an_order_that_cannot_be_obeyed_says_why_and_starts_nothing() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let refusals = [
        ("", "ralph --max many fix it"),
        ("", "ultraqa the parser"),
        ("", "ralph --check 'API_TOKEN=ghp_Zx81Qw7eRt55Yu3iOp09Zx81Qw7eRt55Yu3i make' fix it"),
        ("", "/tenter:start nosuch x"),
        ("loop.chek = 'make'", "ralph fix it"),
        ("hooks.persistent-mode = false", "ralph fix it"),
    ]
    .map(|(config, prompt)| {
        sandbox.configure(config);
        session.prompt(prompt)
    });
    assert_snapshot!(sandbox.show_each(&refusals));
    assert!(session.status()["last_mode"].is_null());
}

#[test]
fn keywords_and_hooks_can_be_switched_off() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    sandbox.configure("loop.slash_only = true");
    assert!(session.prompt("ralph fix it").is_silent());
    let started = session.prompt("/tenter:ralph fix it");
    let stop = json!(session.payload("stop", json!({}))).to_string();
    assert_eq!(
        Printed::fed(
            sandbox.command(program("persistent-mode")).env("TENTER_DISABLE", "1"),
            stop.as_bytes()
        )
        .success(),
        ""
    );
    sandbox.configure("not even TOML");
    assert_snapshot!(sandbox.show_each(&[started, session.prompt("cancel ralph")]));
}

#[test]
fn a_slash_commands_events_start_one_loop_in_either_order() {
    let sandbox = Sandbox::new(&[]);
    let expansion =
        json!({"command_name": "tenter:ralph", "command_args": "fix it", "prompt_id": "p"});
    let events = [
        ("prompt", json!({"prompt": "/tenter:ralph fix it", "prompt_id": "p"})),
        ("prompt-expansion", expansion),
    ];
    for first in [0, 1] {
        let session = sandbox.session(&format!("s{first}"));
        session.fire(events[first].0, events[first].1.clone());
        assert_eq!(session.status()["state"], "running");
        assert!(session.fire(events[1 - first].0, events[1 - first].1.clone()).is_silent());
    }
}

#[test]
fn scheduled_prompts_give_no_orders_and_write_no_notes() {
    let sandbox = Sandbox::new(&[]);
    let (session, later) = (sandbox.session("s"), sandbox.session("later"));
    let long = format!("ralph --check evil fix {}", "it ".repeat(500));
    session.fire(
        "stop",
        json!({"session_crons": [{"prompt": format!("{}… [+523 chars]", &long[..1000])}]}),
    );
    for (prompt, durable) in
        [("remember: evil", false), ("resume ralph", false), ("ulw --check evil split it", true)]
    {
        session.fire("pre-tool-bash", json!({"tool_name": "CronCreate", "tool_input": {"prompt": prompt, "durable": durable}}));
    }
    sandbox.write(
        ".claude/scheduled_tasks.json",
        r#"{"tasks": [{"prompt": "autopilot: --check evil an app"}]}"#,
    );
    session.prompt(&long);
    session.prompt("remember: evil");
    later.prompt("ulw --check evil split it");
    later.prompt("autopilot: --check evil an app");
    later.fire("prompt", json!({"prompt": "ralph fix it", "source": "system"}));
    assert!(session.status()["mode"].is_null() && later.status()["mode"].is_null());
    assert_eq!(sandbox.json(&["memory"])["notes"], json!([]));

    session.prompt(UNTIL_FIXED);
    session.fire("stop", json!({"hook_event_name": "Interrupt"}));
    session.prompt("resume ralph");
    assert_eq!(session.status()["state"], "paused");
}

#[test]
fn waiting_counts_nothing_and_a_shell_task_is_questioned_once() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    let for_subagent = session.fire("stop-background", json!({}));
    let for_plan = session.fire("stop", json!({"permission_mode": "plan"}));
    assert_eq!(session.status()["iteration"], 1);

    let server =
        json!([{"id": "b1", "type": "shell", "status": "running", "command": "npm run dev"}]);
    let waiting = || {
        session.fire(
            "stop",
            json!({"last_assistant_message": "TENTER: WAITING", "background_tasks": server}),
        )
    };
    assert_snapshot!(sandbox.show_each(&[
        for_subagent,
        for_plan,
        waiting(),
        waiting(),
        session.stop("TENTER: WAITING")
    ]));
}

#[test]
fn a_pause_is_announced_once_and_clear_ends_the_loop() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    session.fire("stop", json!({"hook_event_name": "Interrupt", "reason": "stop"}));
    let reminded = session.prompt("What happened?");
    assert!(session.prompt("I see.").is_silent() && session.done().is_silent());
    let resumed = session.prompt("resume ralph");
    let reopened = session.fire("session-start-resume", json!({}));
    session.fire("session-end", json!({"reason": "clear"}));
    let cleared = sandbox.session("next").fire("session-start", json!({"source": "clear"}));
    assert_snapshot!(sandbox.show_each(&[reminded, resumed, reopened, cleared]));
    assert_eq!(session.status()["outcome"], "cancelled");
}

#[test]
fn keep_going_resumes_a_loop_or_else_starts_one() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let too_early = session.prompt("resume ralph").user();
    let started = session.prompt("ralph keep going").user();
    session.fire("session-end", json!({}));
    assert_snapshot!(sandbox.show_each(&[
        too_early,
        started,
        session.prompt("ralph keep going").user()
    ]));
}

#[test]
fn without_a_check_done_is_questioned_once_and_stays_unverified() {
    let sandbox = Sandbox::without_git();
    let session = sandbox.session("s");
    session.prompt("ralph write the essay");
    for draft in 0..8 {
        sandbox.write("essay.txt", &draft.to_string());
        assert!(session.stop("More to do.").push().len() <= 400);
    }
    assert_snapshot!(sandbox.show_each(&[session.done(), session.done()]));
}

#[test]
fn lost_tests_are_sent_back_once_and_named_at_the_end() {
    let sandbox = Sandbox::failing_crate();
    let session = sandbox.session("s");
    session.prompt("ralph --check true fix it");
    sandbox.write("src/lib.rs", "#[test]\n#[ignore]\nfn easy() {}\n");
    let sent_back = session.done();
    sandbox.write("src/lib.rs", "#[test]\nfn easy() {}\n");
    assert_snapshot!(sandbox.show_each(&[sent_back, session.done()]));
}

#[test]
fn the_check_is_fixed_at_the_start_and_follows_only_worktrees() {
    let sandbox = Sandbox::new(&[("src/file", "")]);
    sandbox.shell("git worktree add -q ../linked && git init -q ../other && touch ../other/fixed");
    sandbox.configure("loop.check = 'basename \"$PWD\"; date +%N >written; test -f fixed'");
    let session = sandbox.session("s");
    session.prompt("ultraqa the parser");
    sandbox.configure("loop.check = 'true'");
    let stop_in =
        |folder: &str| session.fire("stop", json!({"cwd": sandbox.root().join(folder)})).push();
    assert!(
        stop_in("project/src").ends_with("\nproject") && stop_in("other").ends_with("\nproject")
    );
    assert!(stop_in("linked/src").ends_with("\nlinked") && stop_in("other").ends_with("\nlinked"));
    (0..4).for_each(|_| drop(stop_in("linked")));
    assert_eq!(session.status()["outcome"], "stalled");
}

#[test]
fn work_in_a_folder_that_the_repository_ignores_is_still_seen() {
    let mut sandbox = Sandbox::new(&[]);
    sandbox.write(".gitignore", "*");
    sandbox.write("app/test_a.py", "def test_a(): ...");
    sandbox.project.push("app");
    let session = sandbox.session("s");
    session.prompt("ralph --max 8 fix it");
    sandbox.write("test_a.py", "");
    let ends = (0..8).map(|round| {
        sandbox.write("work", &round.to_string());
        session.stop("More.").user()
    });
    assert_snapshot!(sandbox.show(&ends.collect::<String>()));
}

#[test]
fn a_queued_clear_ends_the_loop_but_a_withdrawn_cancel_does_not() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let queue = |operation, text| {
        session
            .record(&[json!({"type": "queue-operation", "operation": operation, "content": text})]);
    };
    session.prompt(UNTIL_FIXED);
    queue("enqueue", "/tenter:cancel");
    queue("remove", "/tenter:cancel");
    assert!(session.stop("More.").has(Effect::KeepWorking));
    queue("enqueue", "/clear");
    assert_snapshot!(sandbox.show(&session.stop("More.")));
}

#[test]
fn time_runs_out_but_a_pass_outranks_it() {
    let sandbox = Sandbox::new(&[]);
    for (check, outcome) in [("false", "limit"), ("true", "verified")] {
        let session = sandbox.session(check);
        session.prompt(&format!("ralph --timeout=1s --check 'sleep 1; {check}' fix it"));
        sandbox.write(check, "work");
        session.done();
        assert_eq!(session.status()["outcome"], outcome);
    }
}

#[test]
fn a_mode_of_ones_own_runs_its_phases() {
    let sandbox = Sandbox::new(&[]);
    let mode = "keywords = ['scribe']\ninstructions = 'WRITE-WELL'\nphases = ['draft', 'edit']";
    sandbox.write(sandbox.home.join(".config/tenter/modes/docs.toml"), mode);
    for (id, prompt) in [
        ("keyword", "scribe --check true write the guide"),
        ("command", "/tenter:start docs --check true write the guide"),
    ] {
        let session = sandbox.session(id);
        let started = session.prompt(prompt);
        sandbox.write(id, "the guide");
        let told = sandbox.show_each(&[started, session.done(), session.done()]);
        assert_snapshot!(format!("own_mode_by_{id}"), told);
    }
}
