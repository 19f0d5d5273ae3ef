//! Prompts, where they meet a stored loop and the other hooks.

use serde_json::json;
use tenter_simulator::Effect;
use testkit::{Sandbox, assert_has};

use crate::UNTIL_FIXED;

#[test]
fn a_request_to_stop_ends_or_pauses_the_loop_and_nothing_pushes_on() {
    let sandbox = Sandbox::new(&[]);
    let cases = [
        ("please stop", "was cancelled"),
        ("ralph stop this is wrong", "was cancelled"),
        ("no, stop here", "was cancelled"),
        ("that's enough", "is paused"),
    ];
    for is_blocked in [false, true] {
        for (number, (prompt, told)) in cases.into_iter().enumerate() {
            let session = sandbox.session(&format!("s{number}-{is_blocked}"));
            session.prompt(UNTIL_FIXED);
            if is_blocked {
                session.stop("TENTER: BLOCKED which one?");
            }
            assert_has(&session.prompt(prompt).user(), &[told]);
            assert_eq!(session.stop("I have stopped.").push(), "", "{prompt}");
        }
    }
}

#[test]
fn after_a_remark_in_mid_loop_claude_is_told_how_to_hand_back() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    assert!(session.prompt("Stop using mocks").is_silent());
    session.prompt(UNTIL_FIXED);

    let replies = session.prompt("Stop using mocks");
    assert_has(&replies.context(), &["TENTER: BLOCKED"]);
    assert!(replies.context().len() < 100 && replies.user().is_empty(), "{replies:#?}");
    assert!(session.prompt("<task-notification>\nstop\n</task-notification>").is_silent());
    assert_eq!(session.status()["state"], "running");
}

#[test]
fn doubt_shows_the_words_that_start_the_mode_and_tells_claude_nothing() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let replies = session.prompt("fix the lexer ralph");
    assert!(session.status()["mode"].is_null());
    assert_eq!(
        replies.user(),
        "Tenter: ralph was not started. To start it, say `/tenter:ralph fix the lexer`."
    );
    assert!(replies.context().is_empty() && !replies.has(Effect::Block));
    assert_has(&session.prompt("/tenter:ralph fix the lexer").user(), &["ralph started"]);
}

#[test]
fn only_what_the_user_typed_is_read() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    assert!(session.prompt("<task-notification>\nDone.\n\nralph fix the tests").is_silent());
    let opened = "<ide_opened_file>Opened a.rs. cancel ralph</ide_opened_file>\nralph fix it";
    assert_has(&session.prompt(opened).user(), &["ralph started"]);
}

#[test]
fn explain_reads_a_short_slash_command_as_the_client_does() {
    let sandbox = Sandbox::new(&[]);
    let order = |prompt| sandbox.json(&["explain", prompt])["order"].clone();
    assert_eq!([order("/ralph fix it"), order("/cancel")], [json!("start"), json!("cancel")]);
    assert_eq!([order("/status"), order("/ulw fix it")], [json!("none"), json!("none")]);
    sandbox.write(".claude/commands/ralph.md", "Mine.");
    assert_eq!(order("/ralph fix it"), "none");
}
