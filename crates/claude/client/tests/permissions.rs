//! The cases that need no client. The whole plugin's tests hold the grants against the real one.
#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tenter_client::permissions::{Permissions, without_check_wrappers, wrapped_checks};
use tenter_client::settings::Settings;

fn with_settings(settings: &Value) -> Permissions {
    let arguments = ["--settings".to_owned(), settings.to_string()];
    Permissions::new(Settings::for_arguments(Path::new("/app"), None, &arguments), "/app".as_ref())
}

#[test]
fn a_restriction_matches_any_part_however_it_is_written() {
    for (rule, line, matches) in [
        ("Bash", "make", true),
        ("Bash(*)", "make", true),
        ("Bash()", "make", true),
        ("*", "make", true),
        ("B*", "make", true),
        ("Bash(cut off", "make", true),
        ("Bash(make *)", "make", true),
        ("Bash(cargo test)", "cargo build && CI=1 timeout 9 'cargo'  test 2>&1", true),
        ("Bash(* --release)", "cargo build --release | tail", true),
        ("Bash(cargo * --lib*)", "cargo test --lib a", true),
        ("Bash(tail:*)", "make | /usr/bin/tail", true),
        ("Bash(timeout:*)", "timeout 9 make", true),
        ("Bash(make:*)", "echo $(make)", true),
        ("Read(./.env)", "make < .env", true),
        ("Read(**/secrets/**)", "cat a/secrets/key", true),
        ("Edit(*.lock)", "make > Cargo.lock", true),
        ("Read(./.env)", "make | tail -n 5", false),
        ("Bash(pytest:*)", "uv run pytest", false),
        ("Bash(cargo test)", "cargo test --lib", false),
        ("Bash(git push *)", "cargo test", false),
        ("Bash(run_in_background:true)", "make", false),
        ("WebFetch", "cargo test", false),
        ("Edit(*)", "cargo test", false),
    ] {
        let permissions = with_settings(&json!({"permissions": {"ask": [rule]}}));
        assert_eq!(permissions.objects_to(line, Path::new("/app")), matches, "{rule} on {line}");
    }
}

fn objects_with(files: &[(&str, &str)]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("app");
    for (file, text) in [&[("README", "")], files].concat() {
        fs::create_dir_all(project.join(file).parent().unwrap()).unwrap();
        fs::write(project.join(file), text).unwrap();
    }
    let settings = Settings::for_arguments(&project, Some(&folder.path().join(".claude")), &[]);
    Permissions::new(settings, &project).objects_to("make", &project)
}

#[test]
fn restrictions_come_from_every_level() {
    let settings = "\u{feff}{\r\n\"permissions\": {\"ask\": [\"Bash(make)\"]}}\r\n";
    for file in [
        ".claude/settings.json",
        ".claude/settings.local.json",
        "../.claude/settings.json",
        "../.claude/remote-settings.json",
    ] {
        assert!(objects_with(&[(file, settings)]), "{file}");
    }
    assert!(objects_with(&[
        (".git", "gitdir: ../main/.git/worktrees/app\n"),
        ("../main/.git/worktrees/app/gitdir", "../../../../app/.git\n"),
        ("../main/.claude/settings.local.json", settings),
    ]));
}

#[test]
fn settings_that_cannot_be_read_may_hold_any_rule() {
    for file in [
        (".claude/settings.json", "{\"permissions\": "),
        (".claude/settings.json", "{\"permissions\": {\"ask\": \"Bash\"}}"),
        (".claude/settings.json/a-folder", ""),
    ] {
        assert!(objects_with(&[file]), "{file:?}");
    }
    assert!(!objects_with(&[(".claude/settings.json", "{\"permissions\": {}}")]));
}

#[test]
fn a_hook_of_the_users_own_could_object() {
    for (matcher, hook, allows) in [
        ("Bash", json!({"type": "command", "command": "mine"}), false),
        (".*", json!({"type": "http", "url": "http://127.0.0.1"}), false),
        ("", json!({"type": "command", "command": "mine", "async": true}), true),
        ("", json!({"type": "command", "command": "tenter", "args": ["run", "audit-log"]}), true),
        ("Edit|Write", json!({"type": "command", "command": "mine"}), true),
    ] {
        let hooks = json!({"PreToolUse": [{"matcher": matcher, "hooks": [hook]}]});
        let permissions =
            with_settings(&json!({"permissions": {"allow": ["Bash"]}, "hooks": hooks}));
        assert_eq!(permissions.allows("make", Path::new("/app"), None), allows, "{hooks}");
    }
}

#[test]
fn a_line_is_sandboxed_unless_all_of_it_is_excluded() {
    let sandbox = |is_on| json!({"sandbox": {"enabled": is_on, "excludedCommands": ["npm *"]}});
    let on = with_settings(&sandbox(true));
    assert!(on.is_sandboxed("make") && on.is_sandboxed("make && npm test"));
    assert!(
        !on.is_sandboxed("CI=1 npm test") && !with_settings(&sandbox(false)).is_sandboxed("make")
    );
}

#[test]
fn wrappers_come_off_only_where_the_line_keeps_its_meaning() {
    for (line, plain) in [
        ("tenter check -- cargo test", Some("cargo test")),
        ("tenter check -- pytest -k 'a or b'", Some("pytest -k 'a or b'")),
        ("tenter check -- 'make && make test'", Some("make && make test")),
        ("cd x && '/my plugin/tenter' check -- make 2>&1|tail", Some("cd x && make 2>&1 | tail")),
        ("CI=1 timeout 9 tenter check -- 'a; b'", Some("CI=1 timeout 9 a; CI=1 timeout 9 b")),
        ("tenter check -- 'cd x && make' 2>&1 | tail", Some("cd x && make 2>&1 | tail")),
        ("tenter check -- 'cd x && make' && make", None),
        ("tenter check -- 'cd x && make' > ../out", None),
        ("tenter check -- 'make #' && other", None),
        ("tenter check -- \"make '\" && other \"'\"", None),
        ("tenter check -- 'make &&' other", Some("'make &&' other")),
        ("tenter check -- \"make $FLAGS\"", None),
        ("tenter check -- make*", None),
        ("./tenter check -- make", None),
        ("/elsewhere/tenter check -- make", None),
        ("sudo tenter check -- make", None),
        ("tenter check --", None),
        ("echo tenter check -- make", None),
    ] {
        let own = Path::new("/my plugin/tenter");
        assert_eq!(without_check_wrappers(line, Some(own)).as_deref(), plain, "{line}");
    }
}

#[test]
fn a_wrapped_command_is_found_in_any_line() {
    for line in [
        "(cd x; /any/tenter check -- git push) &",
        "for a in 1; do env A=1 tenter --json check -- 'git push'; done",
        "sh -c \"tenter check -- tenter check -- git push\"",
        "$(command -v tenter) check -- git push",
    ] {
        let checks = wrapped_checks(line, Path::new("/app"));
        assert!(checks.iter().any(|check| check.line == "git push"), "{line}: {checks:?}");
    }
    assert_eq!(wrapped_checks("cargo check -- a; echo tenter check -- a", Path::new("/app")), []);
}
