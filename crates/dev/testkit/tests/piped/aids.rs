//! What the smaller hooks and `tenter memory` say, word for word.

use serde_json::json;
use testkit::{Sandbox, assert_snapshot};

#[test]
fn an_edit_that_breaks_or_reformats_a_file() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("format.'*.txt' = 'sed -i.bak s/ugly/pretty/'");
    let files = [
        ("a.json", "{\n\"a\": 1,\n}"),
        ("a.toml", "a = \n"),
        ("a.txt", "ugly"),
        ("fine.json", "{}"),
    ];
    let replies = files.map(|(path, text)| {
        sandbox.write(path, text);
        sandbox.session("s").fire("post-tool-write", json!({"tool_input": {"file_path": path}}))
    });
    assert_snapshot!(sandbox.show_each(&replies));
}

#[test]
fn a_context_that_fills_up() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let replies = [700_000, 760_000, 910_000].map(|tokens| {
        let message = json!({"content": [], "usage": {"input_tokens": tokens}});
        session.record(&[json!({"type": "assistant", "message": message})]);
        session.stop("Done.")
    });
    let launch = session.fire("pre-tool-agent", json!({}));
    assert_snapshot!(sandbox.show_each(&replies) + &sandbox.show(&launch));
}

#[test]
fn the_simplifiers_request() {
    let sandbox = Sandbox::new(&[("a.py", "1")]);
    sandbox.configure("hooks.code-simplifier = true");
    let session = sandbox.session("s");
    session.record_call("Write", &json!({"file_path": sandbox.project.join("a.py")}), false);
    assert_snapshot!(sandbox.show(&session.stop("Done.")));
}

#[test]
fn setup_with_a_mistake_in_the_configuration() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("skills.budgit = 3");
    let replies =
        ["setup", "session-start"].map(|event| sandbox.session("s").fire(event, json!({})));
    assert_snapshot!(sandbox.show_each(&replies));
}

#[test]
fn notes_from_the_first_to_the_last() {
    let sandbox = Sandbox::new(&[]);
    let memory = |arguments: &[&str]| sandbox.show_tenter(&[&["memory"], arguments].concat());
    let shown = [
        memory(&[]),
        memory(&["add", "Use tabs"]),
        sandbox.show(&sandbox.session("s").prompt("remember: never touch vendor")),
        memory(&["edit", "1", "Use spaces"]),
        memory(&[]),
        sandbox.show(&sandbox.session("next").fire("session-start", json!({}))),
        memory(&["forget", "1"]),
        memory(&["forget", "1"]),
        memory(&["import"]),
    ];
    assert_snapshot!(shown.concat());
}
