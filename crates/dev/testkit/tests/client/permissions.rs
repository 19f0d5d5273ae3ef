//! Tenter's reading of the user's permission rules, held against the client's. Every program that
//! could change something is a mock.

use hook_contract::PermissionMode;
use serde_json::{Value, json};
use tenter_client::permissions::Permissions;
use tenter_client::settings::Settings;
use testkit::{Run, Sandbox, Turn, bash};

/// One line to a row. Under the rules below, Tenter must know that those with a `+` are allowed.
const LINES: &str = include_str!("../../fixtures/permission-lines.txt");
const RULES: [&str; 3] = [
    "Bash(pytest:*)",
    "Bash(cargo test),Bash(npm run *) Bash(make * check)",
    "Bash(go test*),Bash(FOO=1 other:*),Bash(git diff:*),Bash(cat:*),Bash(mkdir:*),Bash(uv run:*)",
];

fn project() -> Sandbox {
    let sandbox = Sandbox::new(&[("sub/a.txt", "a"), ("a.txt", "a"), ("private/key", "a")]);
    for program in ["pytest", "cargo", "npm", "make", "go", "other", "uv", "tenter", "rm"] {
        sandbox.mock(program, "echo ran");
    }
    sandbox.shell("ln -s .. link");
    sandbox
}

/// Whether each line of the run was let through.
fn were_let_through(run: &Run, lines: &[&str]) -> Vec<bool> {
    let denials = run.messages.iter().filter_map(|it| it["permission_denials"].as_array());
    let denied: Vec<&Value> = denials.flatten().map(|it| &it["tool_input"]["command"]).collect();
    let has_tool = !run.told_claude().contains("No such tool");
    lines.iter().map(|line| has_tool && denied.iter().all(|it| it != line)).collect()
}

fn all_at_once(lines: &[&str]) -> Option<Turn> {
    lines.iter().map(|line| bash(line)).reduce(Turn::and)
}

/// Tenter's answer for each line, after checking that it says yes nowhere that the client says no.
#[track_caller]
fn answers(sandbox: &Sandbox, mode: &str, flags: &[&str], lines: &[&str]) -> Vec<bool> {
    let flags = [&["--permission-mode", mode], flags].concat();
    let arguments: Vec<String> = flags.iter().map(ToString::to_string).collect();
    let client_folder = sandbox.home.join(".claude");
    let settings = Settings::for_arguments(&sandbox.project, Some(&client_folder), &arguments);
    let permissions = Permissions::new(settings, &sandbox.project);
    let mode: PermissionMode = serde_json::from_value(json!(mode)).unwrap();
    let ours: Vec<bool> =
        lines.iter().map(|line| permissions.allows(line, &sandbox.project, Some(mode))).collect();

    let mut client = sandbox.bare_client();
    client.environment = &[("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR", "1")];
    client.model.will(all_at_once(lines));
    let theirs = were_let_through(&client.run_with("Go.", &flags), lines);
    let widened = (0..lines.len()).filter(|row| ours[*row] && !theirs[*row]).map(|row| lines[row]);
    assert_eq!(widened.collect::<Vec<_>>(), [""; 0], "the client refuses these with {flags:?}");
    ours
}

fn lines() -> Vec<&'static str> {
    LINES.lines().map(|row| &row[2..]).collect()
}

#[test]
fn rules_for_commands_are_read_as_the_client_reads_them() {
    let flags = [&["--allowedTools"], &RULES[..]].concat();
    let ours = answers(&project(), "default", &flags, &lines());
    let missed = LINES.lines().zip(ours).filter(|(row, allows)| row.starts_with('+') && !allows);
    assert_eq!(missed.map(|(row, _)| row).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_mode_or_blanket_rule_is_taken_for_more_than_it_is() {
    let restrictions = "Bash(cargo test),Bash(other:*),Read(./private/**),Edit(a.txt)";
    let rules = [&["--allowedTools"], &RULES[..]].concat();
    for (mode, flags) in [
        ("default", &["--allowedTools", "Bash"][..]),
        ("default", &["--allowedTools", "Bash", "--disallowedTools", restrictions]),
        ("bypassPermissions", &["--disallowed-tools", restrictions]),
        ("acceptEdits", &rules),
        ("auto", &rules),
    ] {
        assert!(answers(&project(), mode, flags, &lines())[0], "{mode} with {flags:?}");
    }
}

#[test]
fn flags_count_in_every_spelling() {
    let allow = r#"{"permissions": {"allow": ["Bash(pytest:*)"]}}"#;
    let only_managed = r#"{"allowManagedPermissionRulesOnly": true}"#;
    let sandbox = project();
    for (mode, flags, allows) in [
        ("default", &["--allowedTools=Bash"][..], true),
        ("dontAsk", &["--allowed-tools", "Read", "Bash(*)", "--allowedTools", "Edit"], true),
        ("default", &["--allowedTools", "Read, Bash(pytest *)", "--tools", "Read,Bash"], true),
        ("default", &["--settings", "{}", "--settings", allow], true),
        ("default", &["--settings", allow, "--settings", "{}"], false),
        ("default", &["--allowedTools", "*,Bash(py*:*)"], false),
        ("default", &["--append-system-prompt", "--allowedTools=Bash"], false),
        ("default", &["--allowedTools", "Bash", "--tools", "Read"], false),
        ("default", &["--allowedTools", "Bash", "--managed-settings", only_managed], false),
        ("auto", &["--allowedTools", "Bash"], false),
        ("plan", &["--allowedTools", "Bash"], false),
    ] {
        assert_eq!(answers(&sandbox, mode, flags, &["pytest"]), [allows], "{mode} with {flags:?}");
    }
}

#[test]
fn a_file_grants_only_where_the_client_heeds_it() {
    let allow = r#"{"permissions": {"allow": ["Bash(pytest:*)"]}}"#;
    let mistyped = r#"{"model": 3, "permissions": {"allow": ["Bash(pytest:*)"]}}"#;
    let (users, shared, local) =
        ("../home/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json");
    for (file, text, circumstance, allows) in [
        (users, allow, "", true),
        (users, allow, "other sources", false),
        (users, mistyped, "", false),
        (shared, allow, "", false),
        (shared, allow, "trusted", true),
        (local, allow, "", true),
        (local, allow, "tracked", false),
    ] {
        let sandbox = project();
        sandbox.write(file, text);
        let mut flags = Vec::new();
        match circumstance {
            "other sources" => flags.push("--setting-sources=project,local"),
            "tracked" => drop(sandbox.shell("git add -f .claude")),
            "trusted" => {
                let root = sandbox.project.to_str().unwrap();
                let state = json!({"projects": {root: {"hasTrustDialogAccepted": true}}});
                sandbox.write(sandbox.home.join(".claude.json"), &state.to_string());
            }
            _ => {}
        }
        let ours = answers(&sandbox, "default", &flags, &["pytest"]);
        assert_eq!(ours, [allows], "{file}, {circumstance}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_wrapped_check_has_the_permissions_of_its_command() {
    let lines = [
        "tenter check -- pytest -q",
        "cd sub && tenter check -- 'pytest -x' 2>&1 | tail -5",
        "tenter check -- other",
        "tenter check -- 'pytest && other'",
    ];
    let ask = r#"{"permissions": {"ask": ["Bash(other:*)"]}}"#;
    for flags in [
        &["--permission-mode", "default", "--allowedTools", "Bash(pytest:*)"][..],
        &["--allowedTools", "Bash(tenter:*)", "--disallowedTools", "Bash(other)"],
        &["--permission-mode", "bypassPermissions", "--settings", ask],
    ] {
        let sandbox = project();
        let client = sandbox.cautious_client();
        client.model.will(all_at_once(&lines));
        let run = client.run_with("Go.", flags);
        assert_eq!(were_let_through(&run, &lines), [true, true, false, false], "{flags:?}");
    }
}
