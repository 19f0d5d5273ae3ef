//! The hooks around tool calls and subagents. Commands here are only ever judged.

use std::thread;

use serde_json::{Value, json};
use tenter_simulator::Effect;
use testkit::{Replies, Sandbox, assert_snapshot, checkout};

fn command(line: &str) -> Value {
    json!({"tool_input": {"command": line}})
}

#[test]
fn every_sample_command_is_judged_rightly() {
    let sandbox = Sandbox::failing_crate();
    sandbox.write("src/lib.rs", "// uncommitted");
    sandbox.tenter(&["trust"]).success();
    let session = sandbox.session("s");
    let samples =
        std::fs::read_to_string(checkout().join("crates/core/guard/tests/fixtures/samples.jsonl"))
            .unwrap();
    for sample in samples.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let event = if sample["hook"] == "permission-handler" {
            "permission-bash"
        } else {
            "pre-tool-bash"
        };
        let replies = session.fire(event, command(sample["command"].as_str().unwrap()));
        let verdict = if replies.is_silent() {
            "silent"
        } else if replies.has(Effect::Allow) {
            "allow"
        } else if replies.has(Effect::Ask) || replies.has(Effect::Block) {
            "stop"
        } else {
            "other"
        };
        assert_eq!(verdict, sample["expect"], "{sample}");
    }
}

#[test]
fn claude_cannot_grant_itself_trust_and_no_project_can_lower_the_guard() {
    for config in ["hooks.pre-tool-enforcer = false", "broken ["] {
        let sandbox = Sandbox::new(&[(".claude/tenter.toml", config)]);
        for line in [
            "tenter trust",
            "echo x >> ~/.config/tenter/config.toml",
            "rm -r ~/.local/share/tenter/sessions",
        ] {
            assert!(
                sandbox.session("../odd").fire("pre-tool-bash", command(line)).has(Effect::Block),
                "{line}"
            );
        }
    }
}

#[test]
fn claude_writes_the_users_notes_only_with_their_approval() {
    let sandbox = Sandbox::new(&[]);
    assert!(
        sandbox.session("s").fire("pre-tool-bash", command("tenter memory add x")).has(Effect::Ask)
    );
    assert!(sandbox.session("s").fire("pre-tool-bash", command("tenter memory")).is_silent());
}

#[test]
fn a_stopped_subagent_frees_its_place() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("agents.max_parallel = 1");
    let session = sandbox.session("s");
    session.fire("subagent-start", json!({"agent_id": "a"}));
    assert_snapshot!(sandbox.show(&session.fire("pre-tool-agent", json!({}))));
    session
        .fire("post-tool-bash", json!({"tool_name": "TaskStop", "tool_input": {"task_id": "a"}}));
    assert!(session.fire("pre-tool-agent", json!({})).is_silent());
}

#[test]
fn the_slow_check_wakes_nobody_at_a_loops_stop() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("background.check = 'false'");
    let session = sandbox.session("s");
    let edit = || session.fire("post-tool-write", json!({"tool_input": {"file_path": "README"}}));
    assert_snapshot!(sandbox.show_each(&[edit(), session.stop("Done."), session.stop("Done.")]));
    session.prompt("ralph --check 'sleep 0.2' fix it");
    edit();
    assert!(!session.done().has(Effect::Wake));
}

#[test]
fn approval_stays_inside_the_trusted_repository_and_the_sandbox() {
    let sandbox = Sandbox::failing_crate();
    sandbox.shell("git init -q vendored && git worktree add -q ../linked");
    sandbox.tenter(&["trust"]).success();
    let approves = |cwd: &str, input: Value| {
        let fields = json!({"cwd": sandbox.root().join(cwd), "tool_input": input});
        sandbox.session("s").fire("permission-bash", fields).has(Effect::Allow)
    };
    let test = || json!({"command": "cargo test"});
    assert!(approves("project/src", test()) && approves("linked", test()));
    assert!(!approves("project/vendored", test()) && !approves("home", test()));
    assert!(!approves("project", json!({"command": "cd vendored && cargo test"})));
    assert!(!approves(
        "project",
        json!({"command": "cargo test", "dangerouslyDisableSandbox": true})
    ));
    assert_eq!(
        sandbox.json(&["explain", "--command", "cargo test"])["permission-handler"]["verdict"],
        "allow"
    );
}

#[test]
fn only_the_same_failure_of_the_same_call_counts() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let fail = |line: &str, error: &str, is_interrupt: bool| {
        let fields =
            json!({"tool_input": {"command": line}, "error": error, "is_interrupt": is_interrupt});
        session.fire("post-tool-failure", fields)
    };
    let silent = [
        fail("c", "error[E0308] a.rs:10:15", false),
        fail("c", "error[E0425] a.rs:10:15", false),
        fail("c", "error[E0425] a.rs:77:21", false),
        fail("a", "3 failed", false),
        fail("a", "2 failed in 0.31s", false),
        fail("b", "2 failed in 0.31s", false),
        fail("a", "2 failed in 0.31s", true),
        fail("a", "2 failed in 1.2s", false),
    ];
    assert!(silent.iter().all(Replies::is_silent), "{silent:#?}");
    assert_snapshot!(sandbox.show(&fail("a", "2 failed in 9s", false)));
}

#[test]
fn two_hundred_parallel_subagent_events_lose_nothing() {
    let sandbox = Sandbox::new(&[]);
    let session = &sandbox.session("s");
    for event in ["subagent-start", "subagent-stop"] {
        thread::scope(|scope| {
            for number in 0..200 {
                scope.spawn(move || session.fire(event, json!({"agent_id": format!("a{number}")})));
            }
        });
    }
    let status = session.status();
    let agents = status["agents"].as_array().unwrap();
    assert_eq!(
        agents
            .iter()
            .filter(|agent| agent["state"] == "done" && agent["duration_ms"].is_u64())
            .count(),
        200
    );
}

#[test]
fn odd_subagents_are_coped_with() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let states = || {
        session.status()["agents"]
            .as_array()
            .unwrap()
            .iter()
            .map(|agent| agent["state"].to_string())
            .collect::<String>()
    };
    session.fire("subagent-stop-internal", json!({}));
    session.fire("subagent-stop", json!({}));
    assert_eq!(states(), r#""done""#);
    assert_eq!(session.status()["agents"][0]["description"], "survey");
    session.fire("subagent-start", json!({}));
    assert_eq!(states(), r#""running""#);
    session.stop("It never came back.");
    assert_eq!(states(), r#""lost""#);
}

#[test]
fn deliverables_are_checked_for_size_sections_and_patterns() {
    let sandbox = Sandbox::new(&[("a.md", "# Plan\r\nstep 1\r\n"), ("empty.md", "")]);
    sandbox.configure(
        "[deliverables.General-Purpose]\nfiles = ['a.md', 'empty.md', 'gone.md', '../outside']\nmin_size = 20\n\
         sections = ['# Plan', '# Risks']\npatterns = ['^step \\d$', '^done', '(']",
    );
    sandbox.write(".claude/tenter.toml", "deliverables.general-purpose.files = []");
    let replies = sandbox.session("s").fire("subagent-stop", json!({}));
    assert_snapshot!(sandbox.show(&replies));
    assert_eq!(sandbox.status("s")["agents"][0]["state"], "running");
}
