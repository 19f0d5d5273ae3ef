//! The hooks around tool calls. Every command here is harmless, or a mock.

use serde_json::json;
use testkit::{
    Printed, SOON, Sandbox, Turn, assert_has, bash, call, eventually, program, say, write,
};

use crate::agent;

/// Claude waits until `files`, which the shell expands, have a match for `pattern`.
fn wait_for(pattern: &str, files: &str) -> Turn {
    bash(&format!("until grep -qsw '{pattern}' {files}; do sleep 0.05; done"))
}

const MAKEFILE: (&str, &str) = ("Makefile", "test:\n\ttouch ran\n");

#[test]
fn a_denial_reaches_the_model_and_a_question_holds_in_bypass_mode() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("commands.deny = ['launch rockets']");
    sandbox.mock("launch", "touch launched");
    sandbox.write("README", "uncommitted");
    let client = sandbox.cautious_client().with(["--permission-mode", "bypassPermissions"]);
    client.model.will([
        bash("env A=1 sh -c 'launch rockets now'"),
        bash("git checkout -- README"),
        bash("echo 'launch rockets' >quoted"),
    ]);
    let run = client.run("Go.");
    assert_has(&run.requests[1].news(), &["Tenter:", "launch rockets"]);
    assert!(
        !sandbox.has("launched")
            && sandbox.read("README") == "uncommitted"
            && sandbox.has("quoted")
    );
}

#[test]
fn tests_run_unasked_only_in_a_trusted_unchanged_project_without_an_ask_rule() {
    let ask = r#"{"permissions": {"ask": ["Bash(make *)"]}}"#;
    let runs = |prepare: &dyn Fn(&Sandbox), flags: &[&str]| {
        let sandbox = Sandbox::new(&[MAKEFILE]);
        sandbox.tenter(&["trust"]).success();
        prepare(&sandbox);
        let client = sandbox.cautious_client();
        client.model.will([bash("make test 2>&1 | tail -5")]);
        client.run_with("Run the tests.", flags);
        sandbox.has("ran")
    };
    assert!(runs(&|_| {}, &[]));
    assert!(!runs(&|sandbox| drop(sandbox.tenter(&["trust", "--revoke"])), &[]));
    assert!(!runs(&|sandbox| sandbox.write(".claude/tenter.toml", "loop.max = 99"), &[]));
    assert!(!runs(&|sandbox| sandbox.write(".claude/settings.local.json", ask), &[]));
    assert!(!runs(&|sandbox| sandbox.write(sandbox.home.join(".claude/settings.json"), ask), &[]));
    assert!(!cfg!(target_os = "linux") || !runs(&|_| {}, &["--settings", ask]));
}

#[test]
fn an_untrusted_project_runs_nothing() {
    let config = "loop.check = 'touch check'\nbackground.check = 'touch slow'\nformat.'*' = 'touch formatter;:'";
    let sandbox = Sandbox::new(&[(".claude/tenter.toml", config)]);
    let client = sandbox.client();
    let play = |file| {
        client.model.will([write(sandbox.project.join(file), "x"), say("Edited.")]);
        client.run("Edit it.");
        client.model.will([crate::done(), crate::done()]);
        client.run("ralph finish it")
    };
    assert_has(&play("a").told_user(), &["is not trusted", "unverified"]);
    assert_eq!(["check", "slow", "formatter"].map(|file| sandbox.has(file)), [false; 3]);
    sandbox.tenter(&["trust"]).success();
    play("b");
    assert_eq!(["check", "slow", "formatter"].map(|file| sandbox.has(file)), [true; 3]);
}

#[test]
fn claude_hears_what_an_edit_broke_what_was_formatted_and_what_keeps_failing() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("format.'*.{txt,md}' = 'sed -i.bak s/ugly/pretty/'");
    let client = sandbox.client();
    let hostile = "$(touch x) 'a.txt";
    let failing = || bash("no-such-program");
    let writes = [("a.json", "{\n\"a\": 1,\n}"), (hostile, "ugly"), ("fine.json", "{}")];
    client.model.will(
        writes
            .map(|(path, text)| write(sandbox.project.join(path), text))
            .into_iter()
            .chain([(); 4].map(|()| failing())),
    );
    let news: Vec<String> = client.run("Go.").requests.iter().map(testkit::Request::news).collect();
    assert_has(&news[1], &["broke a.json, line 3: invalid JSON"]);
    assert_has(&news[2], &["has reformatted"]);
    assert!(sandbox.read(hostile) == "pretty" && !sandbox.has("x") && !news[3].contains("hook"));
    let nudged: Vec<bool> =
        news[4..].iter().map(|news| news.contains("failed the same way 3 times")).collect();
    assert_eq!(nudged, [false, false, true, false]);
}

const SLOW_CHECK: &str = "background.check = 'mkdir running || touch overlapped; until [ -f go ]; do sleep 0.05; done; \
                          rmdir running; ! grep -h BAD *.txt'";

#[test]
fn the_background_check_wakes_claude_only_on_failure() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure(SLOW_CHECK);
    let client = sandbox.client();
    let edit = |name: &str, text| write(sandbox.project.join(name), text);
    client.model.will([
        edit("a.txt", "ok"),
        edit("b.txt", "ok"),
        edit("c.txt", "BAD line"),
        say("Finished."),
        bash("rm c.txt"),
        edit("d.txt", "ok"),
    ]);
    let mut conversation = client.open();
    assert_eq!(conversation.ask("Edit them.").result(), "Finished.");
    sandbox.write("go", "");
    let woken = conversation.wait();
    assert_eq!(woken.told_claude().matches("BAD line").count(), 1, "{}", woken.told_claude());

    let record = sandbox.state().join(format!("sessions/{}/slow-check.json", woken.session));
    eventually("the last edit is checked", SOON, || {
        sandbox.read(&record).contains("\"checked\":4")
    });
    assert!(
        !conversation.ask("Anything else?").told_claude().contains("background check")
            && !sandbox.has("overlapped")
    );
}

#[test]
fn a_background_failure_reaches_claude_while_it_still_works() {
    let sandbox = Sandbox::new(&[("go", "")]);
    sandbox.configure(SLOW_CHECK);
    let client = sandbox.client();
    // Claude works until it has heard, so a wake-up cannot be what tells it.
    client.model.intercept(|request| {
        let is_waiting = request.replies() > 0 && !request.text().contains("the background check");
        is_waiting.then(|| bash("sleep 0.1"))
    });
    client.model.will([write(sandbox.project.join("a.txt"), "BAD line")]);
    assert_has(&client.run("Edit it.").told_claude(), &["failed (exit code 1)", "BAD line"]);
}

#[test]
fn a_background_check_ends_with_the_client() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("background.check = 'echo $$ >started; sleep 600'");
    let client = sandbox.client();
    client.model.will([
        write(sandbox.project.join("a"), ""),
        bash("until [ -s started ]; do sleep 0.05; done; kill -KILL $PPID"),
    ]);
    Printed::of(client.command().args(["-p", "Edit it."]).args(&client.arguments));
    eventually("the check is gone", SOON, || {
        sandbox.shell("ps -o stat= -p $(cat started) | grep -v Z; true").is_empty()
    });
}

#[test]
fn subagents_are_limited_and_get_their_roles_model() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("agents.max_parallel = 2\nteam.models.tester = 'haiku'");
    let client = sandbox.client();
    // The first two keep their places until the third has been turned away.
    client.model.intercept(|request| {
        let is_starting = request.subtask().is_some() && request.replies() == 0;
        is_starting.then(|| wait_for("denied a subagent", "\"$XDG_DATA_HOME\"/tenter/log.jsonl"))
    });
    let tester = |name| agent(name, "Role: Tester", false);
    client.model.will([
        // The client writes its transcript a moment after a reply.
        wait_for("87000[0]", "\"$HOME\"/.claude/projects/*/*.jsonl").with_tokens(870_000),
        tester("a").and(tester("b")).and(tester("c")).with_tokens(870_000),
    ]);
    let run = client.run("team: --max 1 test everything");
    assert_has(
        &run.requests[2].news(),
        &["the limit of 2 subagents at once", "context is 87% full"],
    );
    assert_eq!(run.subagent_requests.len(), 4);
    assert!(
        run.subagent_requests
            .iter()
            .all(|request| request.0["model"].to_string().contains("haiku"))
    );
}

#[test]
fn the_audit_log_is_registered_as_the_manual_says() {
    let sandbox = Sandbox::new(&[]);
    sandbox.mock("tenter", &format!("exec '{}' \"$@\"", program("tenter").display()));
    sandbox.write(
        sandbox.home.join(".claude/settings.json"),
        &crate::executors::example("safety.md", "audit-log"),
    );
    let client = sandbox.client();
    client.model.will([
        bash("DB_PASSWORD=hunter2 true"),
        call("Read", json!({"file_path": sandbox.project.join("README")})),
    ]);
    client.run("Go.");
    let log = sandbox.tenter(&["log", "--audit"]).success();
    assert_has(&log, &["command=DB_PASSWORD=[redacted] true", "Read", "README"]);
}
