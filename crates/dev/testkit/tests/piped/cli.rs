//! `tenter`, as a person at a terminal and a script use it.

use std::process::Stdio;

use serde_json::{Value, json};
use testkit::{Printed, Sandbox, assert_has, assert_snapshot, checkout, program};

use crate::UNTIL_FIXED;

#[test]
fn the_demo_plays_a_loop() {
    let demo =
        Printed::of(&mut std::process::Command::new(checkout().join("scripts/demo"))).success();
    assert_has(&demo, &["FAIL: add 2 3 gave -1", "finished, verified"]);
    let readme = std::fs::read_to_string(checkout().join("README.md")).unwrap();
    assert_has(
        &readme,
        &demo.lines().filter(|line| !line.contains("finished")).collect::<Vec<_>>(),
    );
}

#[test]
fn status_log_and_explain_tell_what_is_going_on() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(sandbox.tenter(&["status"]).success(), "No loop is running.\n");
    let session = sandbox.session("0123456789");
    session.prompt("Did ralph finish?");
    session.prompt("ralph --check false fix \u{1b}]0;title\u{7} it");
    session.done();
    session.fire("subagent-start", json!({}));
    let status = sandbox.tenter(&["status", "--session", "0123"]).success();
    assert_has(
        &status,
        &[
            "iteration 2 of 50",
            "`false` (given), last failed (exit code 1)",
            "general-purpose: running",
        ],
    );
    let log = sandbox.tenter(&["log"]).success();
    assert_has(&log, &["mentioned, but not as an order", "ralph started", "Not done"]);
    assert!(!(status + &log).contains(['\u{1b}', '\u{7}']));
    assert_has(
        &sandbox.tenter(&["explain", "ulw --max 3 split it"]).success(),
        &["Starts ultrawork", "3 iterations", "unverified"],
    );
    assert_eq!(sandbox.json(&["explain", "what is ulw?"])["order"], "none");
}

#[test]
fn cancel_never_guesses_between_loops() {
    let sandbox = Sandbox::new(&[]);
    for id in ["a", "b"] {
        sandbox.session(id).prompt(UNTIL_FIXED);
    }
    assert_has(&sandbox.tenter(&["cancel"]).failure(), &["--session a", "--session b"]);
    assert_eq!(sandbox.json(&["cancel", "--session", "a"])["cancelled"], json!(["a"]));
    assert_eq!(sandbox.json(&["cancel"])["cancelled"], json!(["b"]));
}

#[test]
fn config_shows_where_each_value_came_from() {
    let sandbox = Sandbox::new(&[(".claude/tenter.toml", "[loop]\nmax = 7\ncheck = 'make'")]);
    sandbox.configure("loop.timeout = '90m'");
    let shown = sandbox.tenter(&["config"]).success();
    let row = |key: &str| shown.lines().find(|line| line.starts_with(key)).unwrap().to_owned();
    assert_has(&row("loop.max "), &[" 7 ", "tenter.toml:2"]);
    assert_has(&row("loop.timeout "), &["1h 30m", "config.toml:1"]);
    assert_has(&row("loop.check "), &["(none)", "default"]);
    assert_has(&sandbox.tenter(&["trust"]).success(), &["without asking", "loop.check = \"make\""]);
}

#[test]
fn doctor_gives_each_problem_its_fix() {
    let sandbox = Sandbox::new(&[]);
    sandbox.mock("claude", "echo '2.0.1 (Claude Code)'");
    sandbox.configure("loop.maks = 1");
    let plugins = json!({"enabledPlugins": {"tenter@tenter": false, "oh-my-claudecode@omc": true}});
    sandbox.write(sandbox.home.join(".claude/settings.json"), &plugins.to_string());
    sandbox.session("s").try_fire("prompt", json!({"prompt": 7}));
    let fixes = [
        "claude update",
        "plugin enable tenter@tenter",
        "`loop.max`",
        "bad UserPromptSubmit",
        "disable oh-my-claudecode@omc",
    ];
    assert_has(&sandbox.tenter(&["doctor"]).failure(), &fixes);
}

#[test]
fn the_status_line_joins_and_leaves_the_users_own() {
    let sandbox = Sandbox::new(&[]);
    let file = sandbox.home.join(".claude/settings.json");
    let settings = "{\n    \"z\": 1,\n    \"statusLine\": {\"type\": \"command\", \"command\": \"echo \\\"it's\\\" $(wc -c | tr -d ' ')\"}\n}\n";
    sandbox.write(&file, settings);
    let install = || sandbox.show_tenter(&["statusline", "--install"]);
    let mut shown = install() + &install();
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    session.done();
    session.fire("subagent-start", json!({}));

    let installed: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
    let input = br#"{"session_id":"s","context_window":{"used_percentage":42}}"#;
    let line = Printed::fed(
        sandbox.command("sh").args(["-c", installed["statusLine"]["command"].as_str().unwrap()]),
        input,
    );
    assert_eq!(
        line.success(),
        "it's 58\nralph 2/50 · test -f fixed ✗ · 1 subagent · context 42%\n"
    );
    shown += &sandbox.show_tenter(&["statusline", "--uninstall"]);
    assert_eq!(sandbox.read(&file), settings);

    sandbox.write(&file, "{ broken");
    shown += &install();
    assert_eq!(sandbox.read(&file), "{ broken");
    assert_snapshot!(shown);
}

#[test]
fn every_sample_fires_cleanly_and_leaves_no_state() {
    let sandbox = Sandbox::new(&[]);
    for event in hook_contract::events::NAMES {
        let sample = sandbox.tenter(&["sample", event]).success();
        let mut fire = sandbox.command(program("tenter"));
        let fired = Printed::fed(fire.args(["fire", "--json"]), sample.as_bytes()).success();
        assert_eq!(serde_json::from_str::<Value>(&fired).unwrap()["event"], *event);
    }
    assert!(!sandbox.state().exists());
}

#[test]
fn the_tools_for_writing_hooks_explain_themselves() {
    let sandbox = Sandbox::new(&[]);
    let fire = |input: &str| {
        let printed =
            Printed::fed(sandbox.command(program("tenter")).arg("fire"), input.as_bytes());
        sandbox.show(&format!("$ echo '{input}' | tenter fire\n{printed}\n"))
    };
    let shown = [
        sandbox.show_tenter(&["sample", "--help"]),
        sandbox.show_tenter(&["sample"]),
        sandbox.show_tenter(&["sample", "setup"]),
        sandbox.show_tenter(&["sample", "Stopp"]),
        sandbox.show_tenter(&["fire", "--help"]),
        fire(""),
        fire("{}"),
        fire(r#"{"hook_event_name":"Stopp"}"#),
        fire(r#"{"hook_event_name":"Setup"}"#),
        fire(r#"{"hook_event_name":"WorktreeRemove"}"#),
        sandbox.show_tenter(&["run", "--help"]),
        sandbox.show_tenter(&["run", "audit-logs"]),
    ];
    assert_snapshot!(shown.concat());
}

#[test]
fn fire_names_replies_that_do_not_do_what_they_seem_to() {
    let sandbox = Sandbox::new(&[]);
    let hooks = json!([
        {"type": "command", "command": "echo '{\"decision\":\"block\",\"reason\":\"go on\"}'"},
        {"type": "command", "command": "echo '{\"continue\":false}'"},
        {"type": "command", "command": "sleep 60", "timeout": 0.1},
        {"type": "command", "command": "echo no >&2; exit 2", "async": true},
    ]);
    sandbox.write("hooks/hooks.json", &json!({"hooks": {"Stop": [{"hooks": hooks}]}}).to_string());
    let fired = Printed::fed(
        sandbox.command(program("tenter")).args(["fire", "--plugin", "."]),
        br#"{"hook_event_name":"Stop"}"#,
    );
    assert_snapshot!(sandbox.show(&fired));
}

#[test]
fn terminal_conventions_hold() {
    let sandbox = Sandbox::new(&[]);
    let help = sandbox.tenter(&["--help"]).success();
    let commands = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        assert_has(&sandbox.tenter(&[command, "--help"]).success(), &["Example"]);
    }
    assert_snapshot!(sandbox.show_tenter(&["completion", "zsh"]));
    assert!(sandbox.tenter(&["completions", "zsh"]).success().starts_with("#compdef tenter"));

    let config = |variables: &[&str]| {
        Printed::of(
            sandbox
                .command(program("tenter"))
                .arg("config")
                .envs(variables.iter().map(|name| (name, "1"))),
        )
        .success()
    };
    assert!(
        config(&["CLICOLOR_FORCE"]).contains('\u{1b}')
            && !config(&["CLICOLOR_FORCE", "NO_COLOR"]).contains('\u{1b}')
    );

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = sandbox
        .command(program("tenter"))
        .arg("config")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(closed.status.success() && closed.stderr.is_empty());
}

#[test]
fn pruning_spares_live_loops_and_notes_and_needs_no_command() {
    let sandbox = Sandbox::new(&[]);
    sandbox.session("live").prompt(UNTIL_FIXED);
    sandbox.session("noted").prompt("remember: this");
    let age = |stamp: &str| {
        sandbox.shell(&format!("find \"$XDG_DATA_HOME\" -exec touch -t {stamp} {{}} +"))
    };
    age("202001010000");
    assert_eq!(sandbox.json(&["prune"]), json!({"sessions": 1, "live_loops": 1}));
    sandbox.session("old").prompt("Hello.");
    age("202001010000");
    sandbox.session("new").fire("session-end", json!({}));
    assert_eq!(sandbox.shell("ls \"$XDG_DATA_HOME/tenter/sessions\""), "live\nnew\n");
    assert_snapshot!(sandbox.show_tenter(&["prune"]) + &sandbox.show_tenter(&["memory"]));
}
