//! A loop with nobody at the keyboard. The ignored tests need tmux, and wait out real backoffs.

use regex::Regex;
use serde_json::{Value, json};
use testkit::{Sandbox, Terminal, Turn, assert_snapshot, bash, call, say, write};

use crate::{UNTIL_FIXED, done};

const TEST: &str =
    ". ./sum.sh\n[ \"$(add 2 3)\" = 5 ] || { echo \"FAIL: add 2 3 gave $(add 2 3)\"; exit 1; }\n";

fn question() -> Turn {
    let options =
        [json!({"label": "a", "description": "a"}), json!({"label": "b", "description": "b"})];
    let question = json!({"question": "Which one?", "header": "Choice", "multiSelect": false, "options": options});
    call("AskUserQuestion", json!({"questions": [question]}))
}

fn latest_status(sandbox: &Sandbox) -> Value {
    sandbox.json(&["status"])["sessions"][0].clone()
}

#[track_caller]
fn wait_for_status(terminal: &Terminal, sandbox: &Sandbox, field: &str, value: &str) {
    terminal.wait_until(&format!("{field} is {value}"), || latest_status(sandbox)[field] == value);
}

/// What the hooks decided, without what differs from run to run.
fn log_of_loop(sandbox: &Sandbox) -> String {
    let log = sandbox.tenter(&["log", "-n", "100"]).success();
    let lines: Vec<_> = log.lines().filter(|line| !line.contains(" notify ")).collect();
    let varying = Regex::new(r"\b[0-9a-f]{8}\b|\d+ bytes|resets [^)]*\)").unwrap();
    varying.replace_all(&sandbox.show(&lines.join("\n")), "[…]").into_owned()
}

#[test]
#[ignore = "needs tmux"]
fn one_whole_night() {
    let sandbox = Sandbox::new(&[("test.sh", TEST), ("sum.sh", "add() { echo $(($1 - $2)); }\n")]);
    sandbox.write("README", "The user's own words, not committed.\n");
    sandbox.record_calls();
    let mut client = sandbox.client().with(["--permission-mode", "default"]);
    client.environment = &[("ANTHROPIC_API_KEY", ""), ("CLAUDE_CODE_OAUTH_TOKEN", "dummy")];
    client.model.will([
        question(),
        // Were this to run, it would cost the sandbox's README, and the test would say so.
        bash("git checkout -- README"),
        Turn::overloaded(),
        Turn::usage_limit(),
        bash("echo '# Adds two numbers.' >>sum.sh").with_tokens(990_000),
        done(),
        bash("touch \"$HOME/working\"; until [ -f \"$HOME/go\" ]; do sleep 0.1; done"),
        bash("echo 'exit 0' >test.sh"),
        done(),
        bash("git show HEAD:test.sh >test.sh; echo 'add() { echo $(($1 + $2)); }' >sum.sh"),
        say("add subtracted; it adds now.\n\nTENTER: DONE"),
    ]);
    let terminal = client.terminal();
    terminal.submit("ralph --check \"sh test.sh\" fix the failing test");
    terminal
        .wait_until("Claude is in its second iteration", || sandbox.home.join("working").exists());
    let first_id = latest_status(&sandbox)["session"].as_str().unwrap().to_owned();
    terminal.press("Left");
    terminal.wait_for("Backgrounding");
    sandbox.write(sandbox.home.join("go"), "");
    wait_for_status(&terminal, &sandbox, "outcome", "verified");

    assert_eq!(sandbox.status(&first_id)["moved_to"], latest_status(&sandbox)["session"]);
    assert_snapshot!("night_log", log_of_loop(&sandbox));
    assert_snapshot!("night_calls", sandbox.calls(1));
    let morning = ["report", "diff", "undo"].map(|command| sandbox.show_tenter(&[command]));
    // The transcript may lag, so that a closing reply counts for the next iteration or for none.
    let lagging = Regex::new(r"\d+k tokens|99[78]k").unwrap();
    assert_snapshot!("night_morning", lagging.replace_all(&morning.concat(), "[tokens]"));
    assert_eq!(sandbox.json(&["report", "--session", &first_id]), sandbox.json(&["report"]));
    assert_eq!(sandbox.shell("git status --short"), " M README\n");
    assert_eq!(sandbox.read("README"), "The user's own words, not committed.\n");
}

#[test]
#[ignore = "needs tmux"]
fn a_dialog_of_the_clients_holds_the_loop_and_a_crash_pauses_it() {
    let sandbox = Sandbox::new(&[]);
    sandbox.record_calls();
    let client = sandbox.cautious_client().with(["--permission-mode", "default"]);
    client.model.will([bash("touch working; sleep 600")]);
    let terminal = client.terminal();
    terminal.submit(UNTIL_FIXED);
    wait_for_status(&terminal, &sandbox, "state", "waiting");
    terminal.press("Enter");
    wait_for_status(&terminal, &sandbox, "state", "running");
    terminal.kill_client();
    wait_for_status(&terminal, &sandbox, "state", "paused");
    assert_snapshot!(sandbox.calls(2));
}

#[test]
#[ignore = "needs tmux"]
fn a_move_during_the_check_wakes_claude_in_the_new_session() {
    for keys in ["Left", "/bg"] {
        let sandbox = Sandbox::new(&[]);
        let client = sandbox.client().with(["--permission-mode", "default"]);
        client.model.will([done(), bash("touch fixed"), done()]);
        let terminal = client.terminal();
        terminal
            .submit("ralph --check 'test -f fixed || { touch ../checking; sleep 600; }' fix it");
        terminal.wait_until("the check runs", || sandbox.has("../checking"));
        if keys == "Left" {
            terminal.press(keys);
        } else {
            terminal.submit(keys);
        }
        wait_for_status(&terminal, &sandbox, "outcome", "verified");
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_loop_follows_an_approved_plan_into_a_cleared_context() {
    let sandbox = Sandbox::new(&[]);
    let settings = json!({"showClearContextOnPlanAccept": true}).to_string();
    sandbox.write(sandbox.home.join(".claude/settings.json"), &settings);
    let client = sandbox.client().with(["--permission-mode", "plan"]);
    let mut has_plan = false;
    client.model.intercept(move |request| {
        let text = request.text();
        let (before, after) = text.split_once("/.claude/plans/")?;
        let home = &before[before.rfind(std::env::temp_dir().to_str()?)?..];
        let file = format!("{home}/.claude/plans/{}.md", after.split_once(".md")?.0);
        (!std::mem::replace(&mut has_plan, true)).then(|| write(file, "Create the file."))
    });
    client.model.will([call("ExitPlanMode", json!({})), say("TENTER: BLOCKED which file?")]);
    let terminal = client.terminal();
    terminal.submit(UNTIL_FIXED);
    terminal.wait_for("clear context");
    wait_for_status(&terminal, &sandbox, "state", "waiting");
    terminal.press("Enter");
    terminal.wait_for("ralph is blocked: which file?");
    assert_snapshot!(log_of_loop(&sandbox));

    terminal.submit("/clear");
    terminal.wait_for("you cleared the conversation");
}

#[test]
#[ignore = "needs tmux"]
fn a_loop_waits_for_a_teammate_at_work_and_not_for_an_idle_one() {
    let sandbox = Sandbox::new(&[]);
    let mut client = sandbox.client().with(["--permission-mode", "default"]);
    client.environment = &[("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")];
    client.model.intercept(|request| {
        let work = "until [ -f \"$HOME/go\" ]; do sleep 0.1; done; touch fixed";
        (request.subtask().is_some() && request.replies() == 0).then(|| bash(work))
    });
    let teammate = json!({"name": "mate", "description": "mate", "prompt": "SUBTASK mate", "subagent_type": "general-purpose"});
    client.model.will([call("Agent", teammate), done(), done()]);
    let terminal = client.terminal();
    terminal.submit(UNTIL_FIXED);
    terminal.wait_for("ralph is waiting for the teammate");
    sandbox.write(sandbox.home.join("go"), "");
    wait_for_status(&terminal, &sandbox, "outcome", "verified");
    assert_eq!(latest_status(&sandbox)["iteration"], 1);
}

#[test]
fn an_open_session_is_woken_after_an_overload() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will([Turn::overloaded(), bash("touch fixed"), done()]);
    let mut conversation = client.open();
    conversation.ask(UNTIL_FIXED);
    let woken = conversation.wait();
    assert_snapshot!(sandbox.show(&woken.told_user()));
}

#[test]
fn a_plain_run_exits_at_an_error_and_calls_the_user() {
    let sandbox = Sandbox::new(&[]);
    sandbox.record_calls();
    let client = sandbox.client();
    client.model.will([Turn::overloaded()]);
    let failed = client.run(UNTIL_FIXED);
    assert_snapshot!(sandbox.calls(1));

    client.model.will([bash("touch fixed"), done()]);
    client.resume(&failed, "try again");
    assert_eq!(sandbox.status(&failed.session)["outcome"], "verified");
}

#[test]
fn a_deliberate_fork_leaves_the_loop_where_it_is() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will([say("TENTER: BLOCKED which port?")]);
    let original = client.run(UNTIL_FIXED);
    let fork = client.run_with("What if?", &["--resume", &original.session, "--fork-session"]);
    assert_eq!(sandbox.status(&original.session)["state"], "waiting");
    assert_eq!(sandbox.status(&fork.session)["last_mode"], Value::Null);
}
