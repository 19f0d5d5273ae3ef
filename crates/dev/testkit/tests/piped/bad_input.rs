//! Every hook on input that is no event, under a cap on memory. A hang ends as a failure.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use serde_json::{Value, json};
use tenter_config::HOOKS;
use testkit::{Printed, Sandbox, assert_has, assert_snapshot, captured_events, program};

use crate::UNTIL_FIXED;

fn capped(sandbox: &Sandbox, hook: &str) -> Command {
    let mut command = sandbox.command("sh");
    command.args(["-c", "ulimit -d 400000 && exec timeout 180 \"$0\""]).arg(program(hook));
    command
}

/// A reply or a one-line failure, and never a block, an approval or a crash.
#[track_caller]
fn assert_harmless(hook: &str, printed: &Printed) {
    let is_failure =
        printed.code == Some(1) && printed.stdout.is_empty() && printed.stderr.lines().count() == 1;
    assert!(is_failure || printed.code == Some(0), "{hook}: {printed:?}");
    assert!(
        !printed.stderr.contains("internal error") && !printed.stdout.contains("\"allow\""),
        "{hook}: {printed:?}"
    );
}

#[test]
fn what_is_no_event_gets_one_line_naming_the_cause() {
    let sandbox = Sandbox::new(&[]);
    let deep = "[".repeat(1_000_000);
    let oversized = format!("{{\"prompt\":\"{}\"}}", "x".repeat(65 << 20));
    let inputs = [
        &b""[..],
        br#"{"session_id":"s","prom"#,
        b"{\"prompt\":\"\xff\xfe\"}",
        br#"{"session_id":["s"]}"#,
        deep.as_bytes(),
        oversized.as_bytes(),
    ];
    let shown = HOOKS.map(|hook| {
        let printed = inputs.map(|input| Printed::fed(&mut capped(&sandbox, hook), input));
        sandbox.show_each(&printed).replace(hook, "[hook]")
    });
    assert_snapshot!(shown[0]);
    for (hook, own) in HOOKS.iter().zip(&shown) {
        assert_eq!(*own, shown[0], "{hook}");
    }
}

#[test]
fn no_odd_field_of_any_event_does_harm() {
    let sandbox = Sandbox::new(&[]);
    sandbox.tenter(&["trust"]).success();
    sandbox.shell("mkfifo ../pipe");
    let session = sandbox.session("s");
    let odd = [
        json!("../../x"),
        json!(null),
        json!(-1),
        json!({"command": [], "file_path": 1}),
        json!(sandbox.root().join("pipe")),
    ];
    for event in captured_events() {
        for field in
            session.payload(&event, json!({})).keys().filter(|field| *field != "hook_event_name")
        {
            session.prompt(UNTIL_FIXED);
            for value in &odd {
                // An error that passes would be waited out, and then rightly wake Claude.
                let fields = json!({"error": "billing_error", field: value});
                for hook in session.try_fire(&event, fields).0 {
                    let hook_contract::Answer { exit_code, stdout, stderr } = hook.answer;
                    assert_harmless(
                        &format!("{} on {event}.{field}={value}", hook.name),
                        &Printed { code: Some(exit_code.into()), stdout, stderr },
                    );
                }
            }
        }
    }
    assert_eq!(sandbox.shell("find .. -name x -o -name 'x.*'; git status --porcelain"), "");
}

#[test]
fn deep_nesting_and_lone_surrogates_are_ordinary_input() {
    let sandbox = Sandbox::new(&[]);
    let deep = format!("{}{}", "[".repeat(200_000), "]".repeat(200_000));
    for event in captured_events() {
        let text = Value::Object(sandbox.session("s").payload(&event, json!({}))).to_string();
        let text = text
            .replace("\"tool_input\":{", &format!("\"tool_input\":{{\"deep\":{deep},"))
            .replace("value", r"\ud83d");
        let text = format!("\u{feff}{{\"deep\":{deep},\r\n{}", &text[1..]);
        for hook in HOOKS {
            assert_eq!(
                Printed::fed(&mut capped(&sandbox, hook), text.as_bytes()).code,
                Some(0),
                "{hook} on {event}"
            );
        }
    }
    let cut = br#"{"prompt":"ralph fix the \ud83d"}"#;
    assert_has(
        &Printed::fed(&mut capped(&sandbox, "keyword-detector"), cut).success(),
        &["ralph started"],
    );
}

#[test]
fn a_stdin_that_never_closes_holds_no_hook() {
    let sandbox = &Sandbox::new(&[]);
    thread::scope(|scope| {
        for (hook, (input, code)) in
            HOOKS.into_iter().flat_map(|hook| [("{}", 0), ("{\"prom", 1)].map(|case| (hook, case)))
        {
            scope.spawn(move || {
                let mut child = capped(sandbox, hook)
                    .stdin(Stdio::piped())
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap();
                let mut stdin = child.stdin.take().unwrap();
                stdin.write_all(input.as_bytes()).unwrap();
                assert_eq!(child.wait().unwrap().code(), Some(code), "{hook}");
            });
        }
    });
}
