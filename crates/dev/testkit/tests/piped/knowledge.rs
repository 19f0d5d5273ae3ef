//! What Claude is given: the recap, memory and skills, within their budgets.

use serde_json::json;
use testkit::{Printed, Sandbox, assert_has, assert_snapshot, program};

#[test]
fn a_crowded_recap_keeps_what_matters_in_four_kilobytes() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let filler = "긴 설명 ".repeat(2000);
    session.record_prompt(&format!("FIRST {filler} FIRST-END"));
    session.record_prompt("Never rename the LASTING module.");
    for number in 0..100 {
        session.record_prompt(&format!("Step {number}: {filler}"));
        session.record_call(
            "Edit",
            &json!({"file_path": sandbox.project.join(format!("src/file{number}.rs"))}),
            false,
        );
    }
    session.prompt(&format!("autopilot --check 'seq 9999; false' TASK {filler}"));
    session.record_prompt("<task-notification>RELAYED</task-notification>");
    (0..4).for_each(|_| drop(session.done()));
    session.fire("subagent-start", json!({}));
    for _ in 0..3 {
        session.fire("pre-compact", json!({}));
        let recap = session.fire("session-start-compact", json!({})).context();
        assert!(
            recap.len() <= 4096 && !recap.contains("RELAYED"),
            "{} bytes: {recap}",
            recap.len()
        );
        let parts = [
            "FIRST",
            "FIRST-END",
            "LASTING",
            "Step 99",
            "TASK",
            "now review",
            "failed",
            "general-purpose",
            "file99.rs",
            "s.jsonl",
        ];
        assert_has(&recap, &parts);
    }
}

#[test]
fn only_an_earlier_order_is_marked_as_over() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    for order in ["ralph paint the shed", "The login page is broken. ralph fix it"] {
        session.record_prompt(order);
        session.prompt(order);
    }
    let recap = session.fire("session-start-compact", json!({})).context();
    assert_has(&recap, &["do not resume it) ralph paint", "task: The login page"]);
    assert_eq!(recap.matches("login page").count(), 1);
}

#[test]
fn memory_learns_only_whole_successes_and_never_overwrites_the_user() {
    let sandbox = Sandbox::new(&[("web/file", "")]);
    let session = sandbox.session("s");
    let briefing = || sandbox.session("next").fire("session-start", json!({})).context();
    assert_eq!(briefing(), "");
    for (line, failed) in [
        ("cargo test 2>&1", false),
        ("cd web && npm run lint", false),
        ("pytest", true),
        ("go test ./... | tail", false),
        ("cargo test one_case", false),
        ("cd / && make test", false),
    ] {
        session.record_call("Bash", &json!({"command": line}), failed);
    }
    session.prompt("Thanks.");
    assert_eq!(
        briefing(),
        "Commands that have succeeded in this project:\n- lint: `npm run lint` in web\n- test: `cargo test`"
    );

    sandbox.tenter(&["memory", "edit", "1", "Test with --release"]).success();
    sandbox.tenter(&["memory", "forget", "2"]).success();
    session.record_call("Bash", &json!({"command": "cargo test"}), false);
    session.fire("pre-compact", json!({}));
    assert!(briefing().ends_with(
        "- test: `cargo test`\nThe user's notes on this project:\n- Test with --release"
    ));
    sandbox.shell("git worktree add -q ../linked");
    let mut memory = sandbox.command(program("tenter"));
    memory.arg("memory").current_dir(sandbox.root().join("linked/web"));
    assert_snapshot!(sandbox.show(&Printed::of(&mut memory)));
}

#[test]
fn notes_are_imported_once_and_refused_rather_than_cut() {
    let omc = json!({"techStack": {}, "customNotes": [{"content": "one"}, {"content": "x".repeat(3000)}], "userDirectives": [{"directive": "two"}]});
    let sandbox = Sandbox::new(&[(".omc/project-memory.json", &format!("\u{feff}{omc:#}"))]);
    let import = || sandbox.show_tenter(&["memory", "import"]);
    let imports = import() + &import();
    let notes = [0, 1, 2, 3, 4].map(|number| {
        sandbox.session("s").prompt(&format!("Remember: {number} {}", "word ".repeat(380)))
    });
    assert_snapshot!(imports + &sandbox.show_each(&notes[3..]));
}

#[test]
fn skills_come_best_first_within_the_budget_and_follow_edits() {
    let skill = |triggers: &str, mark: &str| {
        format!("---\ntriggers: [{triggers}]\n---\n{mark} {}", "text ".repeat(100))
    };
    let sandbox = Sandbox::new(&[
        (".claude/tenter/skills/a.md", &skill("deploy", "WEAK")),
        (".agents/skills/README.md", "no skill"),
    ]);
    sandbox.write(
        sandbox.home.join(".config/tenter/skills/b.md"),
        &skill("deploy, staging", "STRONG"),
    );
    sandbox.write(sandbox.home.join("private.md"), &skill("deploy", "PRIVATE"));
    sandbox.shell("ln -s \"$HOME/private.md\" .claude/tenter/skills/link.md && sleep 0.1");
    sandbox.configure("skills.budget = 900");
    let session = sandbox.session("s");
    assert_snapshot!(sandbox.show(&session.fire("session-start", json!({}))));
    assert_eq!(session.prompt("ralph --max none fix the deploy").context(), "");
    let marks = |prompt| {
        let context = session.prompt(prompt).context();
        assert!(context.len() <= 900);
        ["STRONG", "WEAK", "PRIVATE"]
            .into_iter()
            .filter(|mark| context.contains(mark))
            .collect::<String>()
    };
    assert_eq!(
        [marks("deploy to staging"), marks("deploy to staging"), marks("deploy to staging")],
        ["STRONG", "WEAK", ""]
    );
    sandbox.write(
        ".claude/tenter/skills/a.md",
        &format!("---\nname: other\n{}", &skill("review", "NEW")[4..]),
    );
    assert_snapshot!("edited_skill", sandbox.show(&sandbox.session("next").prompt("review it")));
}
