//! What the user is told when a project's folder moves.

use serde_json::json;
use testkit::{Sandbox, assert_snapshot};

#[test]
fn notes_follow_a_rename_and_trust_does_not() {
    let mut sandbox = Sandbox::new(&[(".claude/tenter.toml", "loop.max = 9\n")]);
    sandbox.tenter(&["memory", "add", "Use tabs"]).success();
    sandbox.tenter(&["trust"]).success();
    sandbox.shell("mv ../project ../renamed");
    sandbox.project.set_file_name("renamed");
    let starts = ["s", "next"].map(|id| sandbox.session(id).fire("session-start", json!({})));
    assert_snapshot!(sandbox.show_each(&starts));
    assert_eq!(sandbox.json(&["config"])["trust"], "absent");
}

#[test]
fn after_a_copy_the_user_is_told_where_the_notes_are() {
    let mut sandbox = Sandbox::new(&[]);
    sandbox.tenter(&["memory", "add", "Use tabs"]).success();
    sandbox.shell("mkdir ../disk && cp -R ../project ../disk/ && mv ../project ../old");
    sandbox.project = sandbox.project.with_file_name("disk").join("project");
    let start = |id| sandbox.show(&sandbox.session(id).fire("session-start", json!({})));
    let memory = |arguments: &[&str]| sandbox.show_tenter(&[&["memory"], arguments].concat());
    let shown = [
        start("s"),
        start("next"),
        memory(&[]),
        memory(&["import", "--from", "../../elsewhere"]),
        memory(&["import", "--from", "../../project"]),
        memory(&[]),
    ];
    assert_snapshot!(shown.concat());
}
