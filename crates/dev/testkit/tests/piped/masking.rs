//! Claude loses only what is certainly a secret; what people share loses all that may be one.

use serde_json::json;
use testkit::{Sandbox, assert_has, assert_snapshot};

#[test]
fn a_check_with_a_test_value_runs_and_is_masked_where_it_is_shared() {
    let script =
        "echo \"assert {'token': 'NUMBER'} != {'token': 'IDENT'} with $SECRET_KEY\"; false";
    let sandbox = Sandbox::new(&[("check.sh", script)]);
    let session = sandbox.session("s");
    session.prompt(
        "ralph --check \"SECRET_KEY=plainword sh check.sh\" log in, DB_PASSWORD: swordfish",
    );
    assert_has(
        &session.done().push(),
        &["assert {'token': 'NUMBER'} != {'token': 'IDENT'} with plainword"],
    );
    assert_has(&session.fire("session-start-compact", json!({})).context(), &["swordfish"]);

    let shared = [
        sandbox.tenter(&["log"]).success(),
        sandbox.tenter(&["status"]).success(),
        sandbox.json(&["log"]).to_string(),
        sandbox.json(&["status"]).to_string(),
    ];
    for text in shared {
        assert_has(&text, &["SECRET_KEY=[redacted]"]);
        for secret in ["=plainword", "swordfish", "NUMBER"] {
            assert!(!text.contains(secret), "{text}");
        }
    }
}

#[test]
fn a_check_with_a_real_secret_is_refused() {
    let sandbox = Sandbox::new(&[]);
    let order = "ralph --check \"API_TOKEN=Zq7Xw2Ve9Rt4Yu1Io8Pa make test\" fix it";
    assert_snapshot!(sandbox.show(&sandbox.session("s").prompt(order)));
}

#[test]
fn control_characters_in_a_name_reach_no_terminal() {
    let name = "a\x1b[31m\x1b]0;title\x07\u{9b}2J\u{202e}b";
    let mut sandbox = Sandbox::new(&[]);
    let renamed = sandbox.project.with_file_name(name);
    std::fs::rename(&sandbox.project, &renamed).unwrap();
    let plain_path = std::mem::replace(&mut sandbox.project, renamed);
    std::os::unix::fs::symlink(&sandbox.project, &plain_path).unwrap();
    sandbox.write(".claude/tenter.toml", "loop.check = 'true'\n");
    sandbox.project = plain_path;

    let session = sandbox.session("s");
    let mut said = Vec::new();
    said.push(session.fire("session-start", json!({})).to_string());
    said.push(
        session.prompt(&format!("ralph --check \"test -f '{name}'\" fix {name}")).to_string(),
    );
    said.push(session.done().to_string());
    said.push(session.prompt("/tenter:status").to_string());
    sandbox.write(".claude/tenter.toml", "loop.chek = 'true'\n");
    said.push(session.fire("session-start", json!({})).to_string());
    for arguments in
        [&["status"][..], &["status", "--json"], &["config", "--json"], &["log"], &[name]]
    {
        said.push(sandbox.tenter(arguments).to_string());
    }
    let said = said.concat();
    assert_has(&said, &["a]0;title2Jb"]);
    assert!(!said.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{said:?}");
}
