//! The examples in the guide to writing hooks, each run as it is written there.

use std::{fs, io, thread};

use hook_contract::registry::{Executor, Registry};
use serde_json::json;
use testkit::{Client, Sandbox, assert_has, bash, call, checkout, say, write};

/// The JSON block of a page in `docs` that holds `mark`, having been through the typed registry.
pub fn example(page: &str, mark: &str) -> String {
    let page = fs::read_to_string(checkout().join("docs").join(page)).unwrap();
    let mut blocks = page.split("```json\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let registry: Registry =
        serde_json::from_str(blocks.find(|block| block.contains(mark)).unwrap()).unwrap();
    let mut hooks = registry.hooks.values().flatten().flat_map(|group| &group.hooks);
    assert!(hooks.all(|hook| hook.executor != Executor::Unknown));
    serde_json::to_string(&registry).unwrap()
}

fn guide(mark: &str) -> String {
    example("writing-hooks.md", mark)
}

fn client<'a>(sandbox: &'a Sandbox, settings: &str) -> Client<'a> {
    sandbox.bare_client().with(["--settings", settings, "--allowedTools", "Bash,Write"])
}

#[test]
fn command() {
    let sandbox = Sandbox::new(&[]);
    assert_has(
        &client(&sandbox, &guide("--show-current")).run("Hello.").told_claude(),
        &["hook success: main"],
    );
}

#[test]
fn prompt() {
    let sandbox = Sandbox::new(&[]);
    let client = client(&sandbox, &guide(r#""type": "prompt""#));
    client.model.intercept(|request| {
        request
            .news()
            .contains("production")
            .then(|| say(r#"{"ok": false, "reason": "it is live"}"#))
    });
    client.model.will([bash("touch ran")]);
    let run = client.run("Go.");
    assert_has(&json!(run.messages).to_string(), &["it is live"]);
    assert!(!sandbox.has("ran"));
}

#[test]
fn agent() {
    let sandbox = Sandbox::new(&[]);
    let client = client(&sandbox, &guide(r#""type": "agent""#));
    let mut verdicts =
        [json!({"ok": false, "reason": "the changelog lacks it"}), json!({"ok": true})].into_iter();
    client.model.intercept(move |request| {
        let is_verifier =
            request.0["tools"].to_string().contains("StructuredOutput") && request.replies() == 0;
        is_verifier.then(|| verdicts.next().map(|verdict| call("StructuredOutput", verdict)))?
    });
    assert_has(&client.run("Go.").told_claude(), &["the changelog lacks it"]);
}

#[test]
fn http() {
    let sandbox = Sandbox::new(&[]);
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let settings =
        guide(r#""type": "http""#).replace("127.0.0.1:8080", &server.server_addr().to_string());
    let received = thread::spawn(move || {
        let mut request = server.recv().unwrap();
        let event = io::read_to_string(request.as_reader()).unwrap();
        let reply = json!({"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "from the server"}});
        request.respond(tiny_http::Response::from_string(reply.to_string())).unwrap();
        event
    });
    assert_has(&client(&sandbox, &settings).run("Hello.").told_claude(), &["from the server"]);
    assert_has(&received.join().unwrap(), &[r#""prompt":"Hello.""#]);
}

#[test]
fn asynchronous() {
    let sandbox = Sandbox::new(&[]);
    // The hook ends only after a later tool call, so the run ends only if the client does not wait.
    sandbox.mock("ctags", "until [ -f later ]; do sleep 0.05; done; touch tags");
    let client = client(&sandbox, &guide(r#""async": true"#));
    client.model.will([
        write(sandbox.project.join("a.c"), ""),
        bash("touch later; until [ -f tags ]; do sleep 0.05; done"),
    ]);
    assert_eq!((client.run("Go.").requests.len(), sandbox.has("tags")), (3, true));
}

#[test]
fn async_rewake() {
    let sandbox = Sandbox::new(&[(
        "Makefile",
        "lint:\n\t@until [ -f go ]; do sleep 0.05; done; echo too wide; false\n",
    )]);
    let client = client(&sandbox, &guide(r#""asyncRewake": true"#));
    client.model.will([write(sandbox.project.join("a.c"), ""), say("Finished.")]);
    let mut conversation = client.open();
    assert_eq!(conversation.ask("Go.").result(), "Finished.");
    sandbox.write("go", "");
    assert_has(&conversation.wait().told_claude(), &["too wide"]);
}
