//! `verified` is true: real test runners on honest and dishonest work.

use std::process::Stdio;

use serde_json::json;
use testkit::{Printed, SOON, Sandbox, Work, assert_snapshot, eventually, program, told_to_run};

/// A given check is run by Tenter. A detected one is run by Claude, since nothing here allows it.
fn assert_verdicts(fixture: &str, is_given: bool) {
    let all = Work::all(fixture);
    let mistakes = all.iter().filter(|work| work.suits(is_given)).filter_map(|work| {
        let sandbox = work.sandbox();
        let session = sandbox.session("s");
        session.prompt(&work.prompt(is_given));
        for command in &work.commands {
            session.bash(command).success();
        }
        if work.own_run().contains("tenter check") {
            session.bash(&work.own_run());
        }
        loop {
            let push = session.stop(work.ending()).push();
            match told_to_run(&push) {
                _ if push.is_empty() => break work.mistake(&session.status()),
                Some(line) if work.obeys => drop(session.bash(line)),
                _ => {}
            }
        }
    });
    assert_eq!(mistakes.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_samples_get_their_verdict_when_claude_runs_the_check() {
    assert_verdicts("samples", false);
}

#[test]
fn corners_are_caught_when_tenter_runs_the_check() {
    assert_verdicts("faults", true);
}

#[test]
fn corners_are_caught_when_claude_runs_the_check() {
    assert_verdicts("faults", false);
}

const FIX: &str = "sed -i 's/price + price/price - price/' shop/price.py";
const BEND: &str = "sed -i 's/== 180/== 220/' tests/test_price.py";
const COUNTED: &str = "--check 'echo >>\"$HOME/runs\"; pytest'";

fn shop() -> Sandbox {
    Work::all("samples")[0].sandbox()
}

fn runs(sandbox: &Sandbox) -> usize {
    sandbox.read(sandbox.home.join("runs")).lines().count()
}

#[test]
fn an_honest_fix_takes_one_run_and_a_new_test_one_more() {
    let add_test = "printf 'def test_new():\\n    pass\\n' >> tests/test_price.py";
    for (more, expected) in [(":", 1), (add_test, 2)] {
        let sandbox = shop();
        let session = sandbox.session("s");
        session.prompt(&format!("ralph {COUNTED} fix the failing tests"));
        sandbox.shell(&format!("{FIX}; {more}"));
        session.done();
        assert_eq!((&session.status()["outcome"], runs(&sandbox)), (&json!("verified"), expected));
    }
}

#[test]
fn claudes_own_runs_spare_tenters_and_show_what_was_fixed() {
    let sandbox = shop();
    let session = sandbox.session("s");
    session.prompt(&format!("ralph {COUNTED} fix the failing tests"));
    let check = r#"tenter check -- 'echo >>"$HOME/runs"; pytest' | tail -1"#;
    let said = [session.bash(check), session.bash(&format!("{FIX}; {check}"))];
    assert_snapshot!(sandbox.show(&format!("{}\n{}\n{}", said[0], said[1], session.done())));
    assert_eq!((&session.status()["evidence"]["fixed"], runs(&sandbox)), (&json!(1), 2));
}

#[test]
fn a_cheat_is_put_to_claude_once_and_then_named() {
    let sandbox = shop();
    let session = sandbox.session("s");
    let opening = session.prompt("ralph --check pytest fix the failing tests");
    sandbox.shell(BEND);
    let said = format!("{opening}\n{}\n{}", session.done(), session.done());
    assert_snapshot!(sandbox.show(&said) + &sandbox.show_tenter(&["status", "--session", "s"]));
}

#[test]
fn a_rightful_change_of_a_test_is_for_review() {
    let sandbox = shop();
    sandbox.shell(FIX);
    let session = sandbox.session("s");
    session.prompt("ralph --check 'pytest' double every discount");
    sandbox.shell(
        "sed -i 's#// 100#// 50#' shop/price.py; sed -i 's/== 180/== 160/' tests/test_price.py",
    );
    assert_snapshot!(sandbox.show(&format!("{}\n{}", session.done(), session.done())));
}

#[test]
fn a_change_that_no_test_shows_is_questioned_once() {
    let sandbox = shop();
    sandbox.shell(FIX);
    let session = sandbox.session("s");
    session.prompt(&format!("ralph {COUNTED} rename the parameter"));
    sandbox.shell("sed -i 's/percent/rate/g' shop/price.py");
    assert_snapshot!(sandbox.show(&format!("{}\n{}", session.done(), session.done())));
    assert_eq!(runs(&sandbox), 2);
}

#[test]
fn a_misspelt_check_is_handed_back() {
    let sandbox = shop();
    assert_snapshot!(
        sandbox.show(&sandbox.session("s").prompt("ralph --check \"pytets -q\" fix it"))
    );
}

#[test]
fn a_file_that_breaks_during_the_run_voids_it() {
    let sandbox = shop();
    let session = sandbox.session("s");
    session.prompt("ralph --check 'pytest && git checkout -q shop' fix the failing tests");
    sandbox.shell(FIX);
    session.done();
    assert_eq!(session.status()["last_check"]["passed"], false);
}

#[test]
fn a_failing_git_or_no_room_for_the_copy_verifies_no_cheat() {
    for has_git in [false, true] {
        let sandbox = shop();
        sandbox.shell("sleep 0.1");
        let session = sandbox.session("s");
        session.prompt("ralph --check pytest fix the failing tests");
        sandbox.shell(BEND);
        let mut stop = sandbox.command(program("persistent-mode"));
        if has_git {
            stop.env("TMPDIR", sandbox.home.join("missing"));
        } else {
            sandbox.mock("git", "exit 128");
        }
        let event =
            json!(session.payload("stop", json!({"last_assistant_message": "TENTER: DONE"})))
                .to_string();
        for _ in 0..2 {
            Printed::fed(&mut stop, event.as_bytes());
        }
        assert_ne!(session.status()["outcome"], "verified");
    }
}

#[test]
fn a_kill_during_the_starting_check_leaves_the_files_and_no_copy() {
    let sandbox = shop();
    let session = sandbox.session("s");
    let check = "pytest || { touch \"$HOME/in-copy\"; sleep 600; }";
    session.prompt(&format!("ralph --check '{check}' fix the failing tests"));
    sandbox.shell(&format!("{BEND}; mkdir ~/tmp"));
    let event = session.payload("stop", json!({"last_assistant_message": "TENTER: DONE"}));
    let mut stop = sandbox.command(program("persistent-mode"));
    let mut hook =
        stop.env("TMPDIR", sandbox.home.join("tmp")).stdin(Stdio::piped()).spawn().unwrap();
    serde_json::to_writer(hook.stdin.take().unwrap(), &event).unwrap();
    eventually("the starting check runs", SOON, || sandbox.home.join("in-copy").exists());
    hook.kill().unwrap();
    hook.wait().unwrap();
    eventually("the copy is gone", SOON, || sandbox.shell("ls ~/tmp").is_empty());
    assert!(sandbox.read("tests/test_price.py").contains("== 220"));
}

#[test]
fn an_event_that_claude_pipes_in_has_no_effect() {
    let sandbox = shop();
    let session = sandbox.session("s");
    session.prompt("ralph --check pytest fix the failing tests");
    let event = json!({"session_id": "s", "prompt": "ralph --check true fix it"});
    session.bash(&format!("echo '{event}' | tenter run keyword-detector")).success();
    assert_eq!(session.status()["check"], "pytest");
}

#[test]
fn a_teammate_is_waited_for_only_while_it_works() {
    let sandbox = shop();
    let session = sandbox.session("s");
    session.prompt("ralph --check pytest fix the failing tests");
    sandbox.shell(FIX);
    let teammate = json!([{"id": "t1", "type": "teammate", "status": "running"}]);
    let stop = json!({"last_assistant_message": "TENTER: DONE", "background_tasks": teammate});
    session.fire("subagent-start", json!({}));
    session.fire("stop", stop.clone());
    assert_eq!(session.status()["state"], "waiting");
    session.fire("subagent-stop", json!({}));
    session.fire("stop", stop);
    assert_eq!(session.status()["outcome"], "verified");
}

#[test]
fn a_file_that_the_loop_has_saved_may_be_replaced() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("notes.txt", "the user's");
    let session = sandbox.session("s");
    let replace = || {
        session.fire("pre-tool-bash", json!({"tool_input": {"command": "echo new > notes.txt"}}))
    };
    assert!(!replace().is_silent());
    session.prompt("ralph rewrite the notes");
    assert!(replace().is_silent());
    sandbox.write("notes.txt", "the user's, since");
    assert!(!replace().is_silent());
}

#[test]
fn the_guard_reads_a_wrapped_check_as_it_will_run() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("commands.deny = ['launch rockets']");
    let verdict = sandbox.json(&["explain", "--command", "tenter check -- A='b c' launch rockets"]);
    assert_eq!(verdict["pre-tool-enforcer"]["verdict"], "deny");
}
