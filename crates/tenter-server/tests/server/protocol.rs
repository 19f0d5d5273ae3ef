//! Requests made by hand. No line is ever run.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};
use testkit::{Printed, SOON, Sandbox, assert_has, eventually};

use crate::{PROGRAM, Server, TOKEN, event, head, response};

#[test]
fn it_judges_by_the_policy_and_by_the_rules_that_need_no_disk() {
    let sandbox = Sandbox::without_git();
    let server = Server::start(&sandbox, "a");
    for (tool, line, decision) in [
        ("Bash", "cargo test", "pass"),
        ("Bash", "echo 'launch rockets'", "pass"),
        ("Bash", "git reset --hard", "pass"),
        ("Bash", "cd a && sh -c 'launch rockets now'", "deny"),
        ("Bash", "tenter check -- A=1 launch rockets", "deny"),
        ("Monitor", "launch rockets", "deny"),
        ("PowerShell", "& launch rockets", "deny"),
        ("Bash", &format!("echo {}; launch rockets", "a".repeat(100_000)), "deny"),
        ("Bash", "deploy", "ask"),
        ("Bash", "terraform destroy", "ask"),
        ("Read", "launch rockets", "pass"),
    ] {
        assert_eq!(server.decision(tool, line), decision, "{tool}: {line:.80}");
    }
    assert_has(&server.get("/healthz"), &["200 OK"]);
    assert_has(
        &server.get("/metrics"),
        &["tenter_decisions_total{decision=\"deny\"} 5\n", "\ntenter_policy_rules 2\n"],
    );
}

#[test]
fn it_does_not_start_without_a_token_or_a_sound_policy() {
    let sandbox = Sandbox::without_git();
    sandbox.write("good.toml", "");
    sandbox.write("bad.toml", "[commands]\ndenny = []");
    for (token, policy, complaint) in [
        (" ", "good.toml", "set TENTER_POLICY_TOKEN"),
        (TOKEN, "bad.toml", "bad.toml:2: unknown key `commands.denny`"),
        (TOKEN, "missing.toml", "there is no missing.toml"),
    ] {
        let mut server = sandbox.command(PROGRAM);
        server.args(["--listen", "0", "--policy", policy]).env("TENTER_POLICY_TOKEN", token);
        assert_has(&Printed::of(&mut server).failure(), &[complaint]);
    }
    let settings = Printed::of(Command::new(PROGRAM).args(["settings", "--url", "example.com"]));
    assert_has(&settings.failure(), &["a whole address"]);
}

#[test]
fn it_takes_up_a_change_and_keeps_the_last_good_policy() {
    let sandbox = Sandbox::without_git();
    let server = Server::start(&sandbox, "a");
    sandbox.write(&server.policy, "\u{feff}[commands]\r\ndeny = ['deploy']\r\n");
    server.wait_for_report("reloaded");
    assert_eq!(server.decision("Bash", "launch rockets"), "pass");

    for (text, complaint) in
        [(Some("[commands"), ":1:"), (Some(""), "empty"), (None, "there is no")]
    {
        match text {
            Some(text) => sandbox.write(&server.policy, text),
            None => fs::remove_file(&server.policy).unwrap(),
        }
        server.wait_for_report(complaint);
        assert_eq!(server.decision("Bash", "deploy"), "deny");
    }
    assert_has(&server.get("/metrics"), &["\ntenter_policy_stale 1\n", "{result=\"failed\"} 3"]);
}

#[test]
fn bad_requests_are_refused_and_hold_up_no_others() {
    let sandbox = Sandbox::without_git();
    let server = Server::start(&sandbox, "a");
    let slow_bodies: Vec<_> = (0..50).map(|_| server.begin(&(head(TOKEN, 100) + "{"))).collect();
    let slow_head = server.begin("POST / HTTP/1.1\r\n");
    assert_eq!(server.decision("Bash", "deploy"), "ask");

    for token in ["", "test-toke", "test-token2"] {
        assert_has(&server.post(token, &event("Bash", "ls")), &["401"]);
    }
    let mistyped = json!({"tool_name": "Bash", "tool_input": {"command": ["ls"]}}).to_string();
    for body in ["", "nonsense", "[]", "{}", &mistyped, &"[".repeat(100_000)] {
        assert_has(&server.post(TOKEN, body), &["400"]);
    }
    assert_has(&response(server.begin(&head(TOKEN, 1 << 30))), &["413"]);
    assert_has(&response(server.begin("nonsense\r\n\r\n")), &["400"]);
    assert_has(&server.get("/other"), &["404"]);
    for slow in slow_bodies {
        assert_has(&response(slow), &["408"]);
    }
    assert!(!response(slow_head).contains("200"));
}

#[test]
fn on_sigterm_it_finishes_its_requests_and_its_masked_audit_log() {
    let sandbox = Sandbox::without_git();
    let mut server = Server::start(&sandbox, "a");
    let body = event("Bash", "DB_PASSWORD=hunter2 launch rockets");
    let head = head(TOKEN, body.len()).replace("\r\n\r\n", "\r\nexpect: 100-continue\r\n\r\n");
    let mut begun = server.begin(&head);
    begun.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    server.terminate();
    eventually("it stops listening", SOON, || TcpStream::connect(&server.address).is_err());
    begun.write_all(body.as_bytes()).unwrap();
    assert_has(&response(begun), &["200 OK", "deny"]);
    assert!(server.process.0.wait().unwrap().success());

    let mut entry: Value = serde_json::from_str(&sandbox.read(&server.audit)).unwrap();
    assert!(entry["at"].take().is_string());
    let expected = json!({
        "at": null, "peer": "127.0.0.1", "session": "s", "cwd": null, "tool": "Bash",
        "command": "DB_PASSWORD=[redacted] launch rockets",
        "decision": "deny", "rule": "launch rockets",
    });
    assert_eq!(entry, expected);
}

#[test]
fn no_audit_line_is_lost_while_the_log_cannot_be_written() {
    let sandbox = Sandbox::without_git();
    let server = Server::start(&sandbox, "a");
    fs::remove_file(&server.audit).unwrap();
    fs::create_dir(&server.audit).unwrap();
    server.decision("Bash", "first");
    server.wait_for_report("cannot write the audit log");
    server.decision("Bash", "second");
    fs::remove_dir(&server.audit).unwrap();
    server.wait_for_report("written again");
    assert_eq!(sandbox.read(&server.audit).lines().count(), 2);
}
