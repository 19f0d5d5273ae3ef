//! An approval never overrides one of the client's `ask` rules.

use tenter_guard::{AskRules, Doubt, approve};

use crate::scratch::Scratch;

#[test]
fn a_rule_matches_any_part_in_any_spelling() {
    let scratch = Scratch::new();
    for (rule, line, matches) in [
        ("Bash", "make", true),
        ("Bash(*)", "make", true),
        ("Bash()", "make", true),
        ("*", "make", true),
        ("B*", "make", true),
        ("Bash(cut off", "make", true),
        ("Bash(run_in_background:true)", "make", true),
        ("Bash(make *)", "make", true),
        ("Bash(cargo test)", "cargo build && CI=1 timeout 9 'cargo'  test 2>&1", true),
        ("Bash(cargo test:*)", "cargo +nightly -q t", true),
        ("Bash(* --release)", "cargo build --release | tail", true),
        ("Bash(cargo * --lib*)", "cargo test --lib a", true),
        ("Bash(CI=1 cargo test 2>&1)", "make; CI=1 cargo test 2>&1", true),
        ("Bash(npm test)", "npm run test", true),
        ("Bash(npm run test:*)", "npm t", true),
        ("Bash(pytest:*)", "uv run python -m pytest", true),
        ("Bash(tail:*)", "make | /usr/bin/tail", true),
        ("Bash(timeout:*)", "timeout 9 make", true),
        ("Bash(gh pr list:*)", "gh pr ls", true),
        ("Bash(cargo test)", "cargo test --lib", false),
        ("Bash(cargo publish:*)", "cargo test", false),
        ("Bash(git push *)", "cargo test", false),
        ("WebFetch", "cargo test", false),
        ("Edit(*)", "cargo test", false),
    ] {
        let expected = if matches { Err(Doubt::AskRule(rule.to_owned())) } else { Ok(()) };
        let approval = approve(line, &scratch.around(), &AskRules::from_rules([rule]));
        assert_eq!(approval, expected, "{rule} on {line}");
    }
}

fn approval_with(files: &[(&str, &str)]) -> Result<(), Doubt> {
    let scratch = Scratch::new();
    for (file, text) in files {
        scratch.write(file, text);
    }
    let rules = AskRules::load(&scratch.project, Some(&scratch.home.join(".claude")));
    approve("make", &scratch.around(), &rules)
}

const SETTINGS: &str = "\u{feff}{\r\n\"permissions\": {\"ask\": [\"Bash(make)\"]}}\r\n";

#[test]
fn rules_come_from_every_level() {
    let matched = Err(Doubt::AskRule("Bash(make)".to_owned()));
    for file in [
        ".claude/settings.json",
        ".claude/settings.local.json",
        "../../.claude/settings.json",
        "../../.claude/remote-settings.json",
    ] {
        assert_eq!(approval_with(&[(file, SETTINGS)]), matched, "{file}");
    }
    let link = (".git", "gitdir: ../main/.git/worktrees/app\n");
    assert_eq!(approval_with(&[link, ("../main/.claude/settings.local.json", SETTINGS)]), matched);
}

#[test]
fn settings_that_cannot_be_read_may_hold_any_rule() {
    for file in [
        (".claude/settings.json", "{\"permissions\": "),
        (".claude/settings.json", "{\"permissions\": {\"ask\": \"Bash\"}}"),
        (".claude/settings.json/a-folder", ""),
    ] {
        assert!(matches!(approval_with(&[file]), Err(Doubt::UnknownRules(_))), "{file:?}");
    }
    assert_eq!(approval_with(&[(".claude/settings.json", "{\"permissions\": {}}")]), Ok(()));
}
