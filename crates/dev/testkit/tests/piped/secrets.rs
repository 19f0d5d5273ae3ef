//! Secrets planted wherever text comes in appear nowhere in Tenter's folder, except in the exact
//! copies of the project's own files.

use serde_json::{Value, json};
use testkit::{Printed, Sandbox, program};

const MARK: &str = "Zq7Xw2Ve9Rt4Yu1Io8Pa";

#[test]
fn nothing_planted_is_stored() {
    for secret in [
        "ghp_@",
        "sk-ant-api03-@",
        "DB_PASSWORD=@",
        "https://user:@@example.com/x",
        "--token @",
        "Bearer @",
    ] {
        let sandbox = Sandbox::new(&[("Makefile", "test:\n")]);
        let secret = secret.replacen('@', MARK, 1);
        sandbox.write("output", &format!("error: {secret}\n"));
        sandbox.configure("background.check = 'cat output; false'\ncommands.ask = ['deploy']\nhooks.code-simplifier = true");
        sandbox.tenter(&["trust"]).success();
        let session = sandbox.session("s");
        let call = |line: &str| json!({"tool_input": {"command": format!("{line} {secret}")}, "error": secret});

        for prompt in
            ["remember:", "ralph --check 'cat output; false' use", "ralph --max", "is ralph using"]
        {
            session.prompt(&format!("{prompt} {secret}"));
            session.record_prompt(&format!("{prompt} {secret}"));
        }
        session.prompt(&format!("ralph --check \"deploy {secret}\" go"));
        for (event, line) in [
            ("pre-tool-bash", "deploy"),
            ("permission-bash", "cargo test"),
            ("post-tool-bash", "make test"),
        ] {
            session.fire(event, call(line));
        }
        (0..3).for_each(|_| drop(session.fire("post-tool-failure", call("make test"))));
        session.record_call("Bash", &json!({"command": format!("make test {secret}")}), false);
        session.fire(
            "pre-tool-bash",
            json!({"tool_name": "CronCreate", "tool_input": {"prompt": secret}}),
        );
        session.fire("pre-tool-agent", json!({"tool_input": {"description": secret, "prompt": format!("Role: {secret}\nDeliverables: {secret}")}}));
        session.fire("subagent-start", json!({}));
        session.fire("post-tool-write", json!({"tool_input": {"file_path": "output"}}));
        session.fire(
            "stop",
            json!({"background_tasks": [{"type": "subagent", "description": secret}]}),
        );
        session.done();
        session.stop(&format!("TENTER: BLOCKED need {secret}"));
        session.fire("pre-compact", json!({}));
        session.try_fire("prompt", json!({"prompt": "x", "attachments": secret}));
        let mut audited = call("curl");
        audited["tool_input"]["password"] = json!(format!("a phrase {MARK}"));
        audited["tool_input"]["env"] = json!([{"name": "X", "value": MARK, "Cookie": MARK}]);
        let audited = Value::Object(session.payload("pre-tool-bash", audited)).to_string();
        Printed::fed(&mut sandbox.command(program("audit-log")), audited.as_bytes()).success();
        sandbox.tenter(&["memory", "add", "--", &secret, "too"]).success();
        session.fire("session-end", json!({}));

        let search = |text: &str| {
            sandbox.shell(&format!(
                "grep -rli --exclude-dir=contents '{text}' \"$XDG_DATA_HOME\"; true"
            ))
        };
        assert_eq!(search(&MARK[..10]), "", "{secret}");
        assert!(search("redacted").lines().count() >= 6, "{}", search("redacted"));
    }
}
