//! The hook in docs/writing-hooks.md compiles as it stands there, and works.

use hook_contract::{Answer, Session};
use serde_json::json;

#[expect(dead_code, reason = "nothing calls the hook's `main`")]
mod hook {
    include!("guide_hook.rs");

    pub(super) const ANSWER: fn(&Context, &PreToolUse) -> Result<Reply<PreToolUse>> = answer;
}

#[test]
fn the_guide_shows_the_hook_that_is_compiled_here() {
    let guide = std::fs::read_to_string(testkit::checkout().join("docs/writing-hooks.md")).unwrap();
    let (_, rest) = guide.split_once("```rust\n").unwrap();
    assert_eq!(rest.split_once("```").unwrap().0, include_str!("guide_hook.rs"));
}

#[test]
fn the_hook_asks_about_deploys_alone() {
    let context = tenter_runtime::Context::new("no-friday-deploys", Session::default());
    let answer = |command: &str| {
        let event = serde_json::from_str(&json!({"tool_input": {"command": command}}).to_string());
        Answer::from(hook::ANSWER(&context, &event.unwrap()).unwrap())
    };
    assert_eq!(answer("ls"), Answer::default());
    assert!(answer("make deploy").stdout.contains(r#""permissionDecision":"ask""#));
}
