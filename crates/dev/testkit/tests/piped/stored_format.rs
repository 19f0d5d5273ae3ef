//! What a release has stored opens, whole, in every later one. A fixture is never edited: a new
//! format gets a folder beside it, and a migration.

use serde_json::json;
use testkit::{Printed, Sandbox, assert_has, checkout};

/// The fixture's project was `/project`, and its state is filed under a digest of that path.
pub fn restored(format: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[
        (".claude/tenter.toml", "loop.max = 60\n"),
        ("test_sum.py", "def test_adds(): ...\n"),
    ]);
    sandbox.tenter(&["memory", "add", "to learn the digest"]).success();
    let script = "cd \"$XDG_DATA_HOME/tenter\" && own=$(echo projects/*) && rm -r projects && cp -R \"$1\"/. . && mv projects/* \"$own\" \
                  && find . -type f -exec sed -i.bak \"s|\\\"/project|\\\"$2|g\" {} + && find . -name '*.bak' -delete";
    let fixture = checkout().join("crates/dev/testkit/fixtures").join(format);
    Printed::of(
        sandbox.command("sh").args(["-c", script, "sh"]).arg(fixture).arg(&sandbox.project),
    )
    .success();
    sandbox
}

#[test]
fn format_1_opens_whole() {
    let sandbox = restored("format-1");
    assert_eq!(sandbox.json(&["config"])["trust"], "granted");
    sandbox.write(".claude/tenter.toml", "# A comment.\nloop.max = 60\n");
    assert_eq!(sandbox.json(&["config"])["trust"], "granted");
    assert_has(
        &sandbox.tenter(&["memory"]).success(),
        &["Migrations live in db/", "test: `pytest`"],
    );
    assert_eq!(sandbox.json(&["stats"])["modes"]["ralph"]["outcomes"], json!({"verified": 1}));
    assert_has(&sandbox.tenter(&["log"]).success(), &["autopilot started"]);
    assert_has(&sandbox.tenter(&["log", "--audit"]).success(), &["wc -l"]);

    let session = sandbox.session("stored");
    let status = session.status();
    assert_eq!(
        [&status["mode"], &status["state"], &status["phase"]],
        ["autopilot", "paused", "build"]
    );
    assert_eq!(
        (&status["last_check"]["passed"], &status["agents"][0]["description"]),
        (&json!(false), &json!("survey"))
    );
    assert_has(
        &session.fire("session-start-compact", json!({})).context(),
        &["Keep the API stable", "sum.py"],
    );
    session.prompt("ralph as scheduled");
    assert_has(&session.prompt("resume autopilot").user(), &["resumed in iteration 2"]);

    // Every other record is read by one of these.
    sandbox.configure("background.check = 'true'\nhooks.code-simplifier = true");
    sandbox.write(".claude/tenter/skills/rule.md", "---\nalways: true\n---\nA rule.");
    session
        .record(&[json!({"type": "assistant", "message": {"usage": {"input_tokens": 800_000}}})]);
    for event in ["session-start", "prompt", "post-tool-failure", "stop", "session-end"] {
        assert!(!session.fire(event, json!({})).user().contains("damaged"), "{event}");
    }
    assert_eq!(sandbox.shell("find \"$XDG_DATA_HOME\" -name '*.damaged'"), "");
}
