//! Memory, skills, deliverables and the rest, each by what the model or the user receives.

use std::fs;

use serde_json::json;
use testkit::{Request, Sandbox, Turn, assert_has, assert_snapshot, bash, say, write};

use crate::{agent, done};

#[test]
fn an_ordinary_conversation_gets_nothing_and_leaves_nothing() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will([write(sandbox.project.join("a.py"), "x = 1\n"), bash("rm a.py")]);
    let run = client.run("Try something.");
    assert!(run.told_user().is_empty() && !run.told_claude().to_lowercase().contains("tenter:"));
    assert!(!run.told_claude().contains("hook additional context"));
    assert_eq!(sandbox.shell("git status --porcelain --ignored"), "");
}

#[test]
fn notes_rules_and_skills_arrive_when_they_should() {
    let sandbox = Sandbox::new(&[
        (".claude/tenter/skills/style.md", "---\nalways: true\n---\nRULE-TEXT"),
        (".claude/tenter/skills/api.md", "---\npaths: [api]\n---\nPATH-TEXT"),
        (
            ".omc/skills/deep/ci.md",
            "---\ndescription: Use when: it is red\ntriggers: ci\n---\nSKILL-TEXT",
        ),
        ("api/file", ""),
    ]);
    let client = sandbox.client();
    let seen = |text: String| {
        ["NOTE-TEXT", "RULE-TEXT", "SKILL-TEXT", "PATH-TEXT"].map(|mark| text.matches(mark).count())
    };
    assert_has(&client.run("remember: NOTE-TEXT").told_user(), &["kept as note 1"]);

    let mut conversation = client.open();
    assert_eq!(seen(conversation.ask("Be specific.").told_claude()), [1, 1, 0, 0]);
    client.model.will([bash("cd api")]);
    assert_eq!(seen(conversation.ask("Why is CI red?").told_claude()), [0, 0, 1, 0]);
    assert_eq!(seen(conversation.ask("And CI now?").told_claude()), [0, 0, 0, 1]);
    conversation.ask("/compact");
    assert_eq!(seen(conversation.ask("CI again.").told_claude()), [1, 1, 1, 1]);
}

#[test]
fn the_user_is_told_once_at_each_level_of_context_use() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will(
        [700_000, 760_000, 800_000, 910_000, 920_000].map(|tokens| say("ok").with_tokens(tokens)),
    );
    let mut conversation = client.open();
    let runs = [(); 5].map(|()| conversation.ask("More."));
    assert!(runs.iter().all(|run| run.requests.len() == 1));
    let told =
        runs.map(|run| run.told_user().split_once("is ").map(|(_, rest)| rest[..3].to_owned()));
    assert_eq!(told, [None, Some("76%".into()), None, Some("91%".into()), None]);
}

#[test]
fn the_simplifier_asks_once_for_each_change_and_never_after_a_mode() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("hooks.code-simplifier = true");
    let client = sandbox.client();
    let mut conversation = client.open();
    let mut asks = |prompt, turns: Vec<Turn>| {
        client.model.will(turns);
        conversation.ask(prompt).told_claude().matches("read your changes to").count()
    };
    let edit = |name: &str, text| write(sandbox.project.join(name), text);
    assert_eq!(asks("Add a.", vec![edit("a.py", "1"), say("Added."), edit("a.py", "2")]), 1);
    assert_eq!(asks("Document it.", vec![edit("a.md", "1")]), 0);
    assert_eq!(asks("ralph --check true add b", vec![edit("b.py", "1"), done()]), 0);
    assert_eq!(asks("Thanks.", vec![]), 0);
    assert_eq!(asks("Add c.", vec![bash("sleep 0.1; echo 1 >c.py")]), 1);
}

#[test]
fn init_reports_problems_and_maintenance_prunes() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    let old = client.run("Hello.");
    sandbox.shell("touch -t 202001010000 \"$XDG_DATA_HOME\"/tenter/sessions/*");
    sandbox.configure("loop.maks = 3");
    let told = client.run_with("Hello.", &["--maintenance"]).told_user();
    assert_snapshot!(sandbox.show(&told));
    assert!(!sandbox.state().join("sessions").join(old.session).exists());
    assert_has(
        &client.run_with("Hello.", &["--init"]).told_claude(),
        &["setup found", "loop.maks"],
    );
}

#[test]
fn the_lead_is_told_of_a_background_agent_that_never_delivers() {
    let stages =
        r#"{"$schema": "x", "team-plan": {"files": ["PLAN.md"], "minSize": 200.0, "note": "x"}}"#;
    let sandbox = Sandbox::new(&[(".omc/deliverables.json", stages), ("PLAN.md", "short")]);
    let client = sandbox.client();
    client.model.will([agent("planner", "Stage: team-plan", true)]);
    let run = client.run("Have it planned.");
    assert_eq!(run.subagent_requests.len(), 3);
    assert_has(
        &run.told_claude(),
        &["ended without its deliverables: PLAN.md has 5 bytes of the 200 required"],
    );
}

#[test]
fn a_subagent_that_an_api_error_ends_is_not_left_running() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.intercept(|request| request.subtask().map(|_| Turn::error()));
    client.model.will([agent("doomed", "", false), bash("echo done >notes.md"), done()]);
    let status = sandbox.status(&client.run("ultrawork --check true do it").session);
    assert_eq!(
        (&status["outcome"], &status["agents"][0]["state"]),
        (&json!("verified"), &json!("failed"))
    );
}

#[test]
fn one_whole_story() {
    let sandbox = Sandbox::failing_crate();
    let client = sandbox.client();
    let project = sandbox.project.clone();
    client.model.intercept(move |request: &Request| {
        let name =
            request.subtask().filter(|name| name != "forgetful" && request.replies() == 0)?;
        Some(write(project.join(format!("{name}.md")), "delivered"))
    });
    let member = |name| agent(name, &format!("Role: writer\nDeliverables: {name}.md"), false);
    client.model.will([
        member("first").and(member("second")).and(member("forgetful")),
        done(),
        bash("echo delivered >forgetful.md").with_tokens(990_000),
        bash("cargo test"),
        done(),
        bash("sed -i 's/a - b/a + b/' src/lib.rs"),
        bash("cargo test"),
        done(),
    ]);
    let run = client.run("team: document the crate and fix its test; keep the API as it is");

    let sent_back = run
        .subagent_requests
        .iter()
        .filter(|request| request.news().contains("forgetful.md does not exist"));
    assert_eq!(sent_back.count(), 2);
    assert_has(&run.requests[1].news(), &["(forgetful) ended without its deliverables"]);
    assert_has(&run.requests[2].news(), &["deliverables are missing", "forgetful.md"]);
    assert_has(&run.requests[3].text(), &["Tenter kept this", "keep the API as it is", "first.md"]);
    assert_has(&run.requests[5].news(), &["`cargo test` failed"]);
    assert_has(&run.told_user(), &["team finished, verified, after 3 iterations"]);

    let status = sandbox.status(&run.session);
    let mut states: Vec<_> = status["agents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|agent| agent["state"].to_string())
        .collect();
    states.sort();
    assert_eq!(states.concat(), r#""done""done""incomplete""#);
    let stats = &sandbox.json(&["stats"])["modes"]["team"];
    assert_eq!([&stats["iterations"], &stats["checks"], &stats["subagents"]], [3, 2, 3]);
    assert!(stats["tokens"].as_u64() > Some(990_000));
    assert!(fs::read_dir(sandbox.project.join(".claude")).is_err());
    assert_has(&client.run("How do I test this?").told_claude(), &["test: `cargo test`"]);
}
