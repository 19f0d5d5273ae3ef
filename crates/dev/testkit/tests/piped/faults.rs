//! Crashes, contention and a hostile machine. State is the old or the new, and nobody is trapped.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tenter_simulator::Effect;
use testkit::{Printed, SOON, Sandbox, Session, assert_has, assert_snapshot, eventually, program};

use crate::UNTIL_FIXED;

fn event(session: &Session, name: &str, fields: Value) -> String {
    Value::Object(session.payload(name, fields)).to_string()
}

fn spawn(sandbox: &Sandbox, hook: &str, event: &str) -> Child {
    let mut child =
        sandbox.command(program(hook)).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.as_bytes()).unwrap();
    child
}

#[test]
fn a_thousand_kills_leave_the_old_state_or_the_new() {
    let sandbox = Sandbox::without_git();
    let session = sandbox.session("s");
    session.prompt("ralph --max 5000 polish it");
    let stop = event(&session, "stop", json!({}));
    let file = sandbox.state().join("sessions/s/loop.json");
    let iteration = || {
        serde_json::from_str::<Value>(&sandbox.read(&file)).unwrap()["data"]["latest"]["loop"]["iteration"].as_u64().unwrap()
    };
    // The delay grows after each early kill and shrinks after each late one, so kills cluster
    // around the write.
    let mut delay = Duration::from_micros(500);
    let mut steps = BTreeSet::new();
    for round in 0..1000 {
        sandbox.write("work", &round.to_string());
        let before = iteration();
        let mut child = spawn(&sandbox, "persistent-mode", &stop);
        let start = Instant::now();
        while start.elapsed() < delay.mul_f64(0.8 + f64::from(round * 37 % 100) / 250.0) {}
        child.kill().and_then(|()| child.wait()).unwrap();
        let step = iteration() - before;
        steps.insert(step);
        delay = delay.mul_f64(if step == 0 { 1.05 } else { 0.95 });
    }
    assert_eq!(steps, BTreeSet::from([0, 1]));
    sandbox.write("work", "last");
    assert!(session.stop("More.").has(Effect::KeepWorking));
    assert!(!sandbox.shell("ls \"$XDG_DATA_HOME/tenter/sessions/s\"").contains("damaged"));
}

#[test]
#[cfg(target_os = "linux")]
fn on_a_full_disk_claude_may_stop_and_cancel_still_works() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    session.prompt("remember: kept");
    sandbox.shell("cd \"$XDG_DATA_HOME/tenter\" && ln -s /dev/full sessions/s/loop.draft && for p in projects/*; do ln -s /dev/full $p/memory.draft; done");
    let stop = session.try_fire("stop", json!({}));
    assert_snapshot!(sandbox.show(&stop) + &sandbox.show_tenter(&["memory", "add", "lost"]));
    assert_eq!(session.status()["iteration"], 1);
    assert_eq!(sandbox.json(&["memory"])["notes"][0]["text"], "kept");
    assert_has(&session.prompt("cancel ralph").user(), &["was cancelled"]);
    assert_eq!(session.status()["outcome"], "cancelled");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_usable_home_nothing_starts_and_the_guard_still_guards() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let mut failures = Vec::new();
    // Nobody can write below these, not even root.
    for home in ["/dev/null", "/proc/no-such-home"] {
        let run = |hook, event: String| {
            let mut command = sandbox.command(program(hook));
            Printed::fed(
                command.env("HOME", home).env_remove("XDG_DATA_HOME").env_remove("XDG_CONFIG_HOME"),
                event.as_bytes(),
            )
        };
        let order = event(&session, "prompt", json!({"prompt": UNTIL_FIXED}));
        failures.push(run("keyword-detector", order));
        assert_eq!(run("persistent-mode", event(&session, "stop", json!({}))).stdout, "");
        let wipe = json!({"tool_input": {"command": "rm -rf /"}});
        assert_has(
            &run("pre-tool-enforcer", event(&session, "pre-tool-bash", wipe)).success(),
            &["\"deny\""],
        );
    }
    assert_snapshot!(sandbox.show_each(&failures));
}

#[test]
fn a_held_lock_lets_claude_stop_and_cannot_hold_off_a_cancel() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    let lock = File::open(sandbox.state().join("sessions/s/loop.lock")).unwrap();
    lock.lock().unwrap();
    assert_snapshot!(sandbox.show(&session.try_fire("stop", json!({}))));
    sandbox.tenter(&["cancel"]).success();
    drop(lock);
    assert_has(&session.done().user(), &["was cancelled"]);
}

#[test]
fn a_damaged_loop_is_set_aside_and_the_user_is_told() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    sandbox.write(sandbox.state().join("sessions/s/loop.json"), "{\"format\":1,\"data\":{\"lat");
    let stop = session.done();
    assert!(!stop.has(Effect::KeepWorking));
    // Whichever hook reads the file first says so.
    assert_snapshot!(sandbox.show(&stop.user()));
    assert!(sandbox.read(sandbox.state().join("sessions/s/loop.1.damaged")).ends_with("\"lat"));
    assert_has(&session.prompt(UNTIL_FIXED).user(), &["started"]);
}

#[test]
fn a_clock_that_jumps_neither_ends_a_loop_nor_hides_a_cancel() {
    let sandbox = Sandbox::new(&[]);
    for year in ["1999", "2199"] {
        let session = sandbox.session(year);
        session.prompt(UNTIL_FIXED);
        // The same as the date jumping the other way since the start.
        let file = sandbox.state().join(format!("sessions/{year}/loop.json"));
        let mut stored: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
        stored["data"]["latest"]["loop"]["started"] = json!(format!("{year}-01-01T00:00:00Z"));
        sandbox.write(&file, &stored.to_string());
        assert!(session.stop("More.").has(Effect::KeepWorking));
        session.record(&[json!({"type": "queue-operation", "operation": "enqueue", "content": "/tenter:cancel", "timestamp": "2100-01-01T00:00:00Z"})]);
        assert_has(&session.stop("More.").user(), &["was cancelled"]);
    }
}

#[test]
fn thirty_two_sessions_with_cancels_racing_stops_stay_apart() {
    let sandbox = &Sandbox::new(&[]);
    thread::scope(|scope| {
        for number in 0..32 {
            scope.spawn(move || {
                let session = sandbox.session(&format!("s{number}"));
                session.prompt(&format!(
                    "ralph --check 'sleep 0.0{}; false' do job {number}",
                    number % 10
                ));
                session.prompt(&format!("remember: note {number}"));
                thread::scope(|scope| {
                    scope.spawn(|| (0..3).for_each(|_| drop(session.done())));
                    if number % 2 == 0 {
                        sandbox.tenter(&["cancel", "--session", &session.id]).success();
                        assert!(!session.done().has(Effect::KeepWorking));
                    }
                });
                let status = session.status();
                assert_eq!(status["task"], format!("do job {number}"));
                assert!(
                    if number % 2 == 0 {
                        status["outcome"] == "cancelled"
                    } else {
                        status["iteration"] == 4
                    },
                    "{status}"
                );
                session.try_fire("session-end", json!({}));
            });
        }
    });
    assert_eq!(sandbox.json(&["memory"])["notes"].as_array().unwrap().len(), 32);
    assert_eq!(sandbox.json(&["stats"])["modes"]["ralph"]["loops"], 32);
}

#[test]
fn a_check_that_misbehaves_is_a_bounded_failure() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("loop.check_timeout = '1s'");
    for (check, failure) in [
        ("sleep 600", "timed out after 1 s"),
        ("yes error: flood", "timed out"),
        ("read line", "exit code 1"),
    ] {
        let session = sandbox.session("s");
        session.prompt(&format!("ralph --check '{check}' fix it"));
        let push = session.done().push();
        assert!(push.len() <= 2048 && push.contains(failure), "{push}");
    }
}

#[test]
fn a_check_dies_with_its_hook() {
    for signal in ["TERM", "KILL"] {
        let sandbox = Sandbox::new(&[]);
        let session = sandbox.session("s");
        session.prompt("ralph --check 'trap \"\" TERM; sleep 600 & echo $! >child; wait' fix it");
        let mut hook = spawn(
            &sandbox,
            "persistent-mode",
            &event(&session, "stop", json!({"last_assistant_message": "TENTER: DONE"})),
        );
        eventually("the check runs", SOON, || {
            fs::metadata(sandbox.project.join("child")).is_ok_and(|file| file.len() > 0)
        });
        sandbox.shell(&format!("kill -{signal} {}", hook.id()));
        hook.wait().unwrap();
        eventually("its child is gone", SOON, || {
            sandbox.shell("ps -o stat= -p $(cat child) | grep -v Z; true").is_empty()
        });
        assert_eq!(session.status()["iteration"], 1);
    }
}

#[test]
fn a_huge_or_half_written_transcript_line_hides_nothing_else() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.record_prompt("BEFORE");
    session.record_prompt(&"x".repeat(50 << 20));
    session.record_prompt("AFTER");
    let append = |text: &str| {
        File::options()
            .append(true)
            .open(&session.transcript)
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    };
    append(r#"{"type":"user","message":{"content":"HAL"#);
    assert!(
        session.stop("Done.").is_silent() && session.fire("pre-compact", json!({})).is_silent()
    );
    append("VES\"}}\n");
    assert_has(
        &session.fire("session-start-compact", json!({})).context(),
        &["BEFORE", "AFTER", "HALVES"],
    );
}
