//! What Claude is told after a compaction, and what the user is told before one.

use std::fmt::Write;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use testkit::{Replies, Sandbox, Session, assert_has, assert_snapshot};

fn requirements(number: usize) -> String {
    (1..=number).fold(String::new(), |mut text, n| {
        let _ = write!(text, "\n{n}. The export keeps column {n} in its place, also when the row is empty or very long.");
        text
    })
}

fn order(session: &Session, prompt: &str) {
    session.record_prompt(prompt);
    session.prompt(prompt);
}

fn compact(session: &Session) -> Replies {
    session.fire("pre-compact", json!({}));
    session.fire("session-start-compact", json!({}))
}

fn write_file(sandbox: &Sandbox, session: &Session, path: &str) {
    session.record_call("Write", &json!({"file_path": sandbox.project.join(path)}), false);
}

#[test]
fn a_recap_in_the_middle_of_a_loop() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    order(&session, "Never touch vendor. The key is ghp_Zq7Xw2Ve9Rt4Yu1Io8Pa.");
    order(
        &session,
        "autopilot --check 'test -f done' send credentials: \"include\", and reject a file that \
         begins with -----BEGIN RSA PRIVATE KEY----- with a clear error",
    );
    write_file(&sandbox, &session, "notes/approach.md");
    write_file(&sandbox, &session, "src/client.ts");
    assert_snapshot!(sandbox.show(&compact(&session)));
}

#[test]
fn sixty_requirements_come_back_whole_with_or_without_a_loop() {
    let task = requirements(60);
    assert!(task.len() > 5000);
    for opening in ["ralph build the export:", "Build the export:"] {
        let sandbox = Sandbox::new(&[]);
        let session = sandbox.session("s");
        order(&session, "Hello.");
        order(&session, &format!("{opening}{task}"));
        for number in 0..8 {
            session.record_prompt(&format!("Remark {number}."));
        }
        let recap = compact(&session).context();
        assert!(recap.len() <= 9000 && recap.contains(&task), "{recap}");
    }
}

#[test]
fn words_that_do_not_fit_are_in_a_private_file_that_the_recap_names() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let task = requirements(600);
    order(&session, &format!("Some background:{task}"));
    order(&session, &format!("ralph build the export:{task}"));
    let recap = compact(&session).context();
    // Where the words are cut depends on the length of the sandbox's path.
    let own_lines = recap.lines().filter(|line| !line.starts_with(|c: char| c.is_ascii_digit()));
    assert_snapshot!(sandbox.show(&own_lines.collect::<Vec<_>>().join("\n")));
    for name in ["tenter-task.md", "tenter-prompts.md"] {
        let file = sandbox.home.join("s/tool-results").join(name);
        assert_has(&recap, &[file.to_str().unwrap()]);
        assert!(sandbox.read(&file).contains(&task));
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    std::fs::remove_file(&session.transcript).unwrap();
    session.fire("session-end", json!({}));
    assert_eq!(sandbox.shell("ls \"$HOME/s/tool-results\""), "");
}

#[test]
fn the_plans_path_outlasts_any_number_of_files() {
    for (plan, later) in [("notes/approach.md", "src/N.rs"), ("PLAN.md", "docs/specs/N.md")] {
        let sandbox = Sandbox::new(&[]);
        let session = sandbox.session("s");
        order(&session, "autopilot build a parser");
        write_file(&sandbox, &session, plan);
        for round in 0..3 {
            for number in 0..100 {
                write_file(&sandbox, &session, &later.replace('N', &format!("{round}-{number}")));
            }
            assert_has(&compact(&session).context(), &[plan]);
        }
    }
}

#[test]
fn warnings_come_before_an_early_compaction() {
    let stops = |window: u64, tokens: &[u64]| {
        let sandbox = Sandbox::new(&[]);
        let settings = json!({"autoCompactWindow": window}).to_string();
        sandbox.write(sandbox.home.join(".claude/settings.json"), &settings);
        let session = sandbox.session("s");
        let stop = |tokens: &u64| {
            let message = json!({"content": [], "usage": {"input_tokens": tokens}});
            session.record(&[json!({"type": "assistant", "message": message})]);
            format!("{tokens} of {window}: {}", session.stop("Done."))
        };
        sandbox.show_each(&tokens.iter().map(stop).collect::<Vec<_>>())
    };
    let large = stops(500_000, &[370_000, 380_000, 390_000, 455_000, 40_000, 380_000]);
    assert_snapshot!(large + &stops(100_000, &[50_000, 56_000, 66_000]));
}
