//! What `tenter undo` keeps, refuses and says.

use serde_json::json;
use tenter_simulator::Effect;
use testkit::{Sandbox, Session, assert_has, assert_snapshot};

const ORDER: &str = "ralph --check false tidy up";
const POEM: &str = "one\ntwo\nthree\nfour\nfive\n";

fn started(sandbox: &Sandbox) -> Session<'_> {
    let session = sandbox.session("s");
    session.prompt(ORDER);
    session
}

#[test]
fn edits_made_since_are_merged_or_left_alone_and_named() {
    let sandbox = Sandbox::new(&[("merges", POEM), ("clashes", POEM), ("plain", POEM)]);
    sandbox.write("README", "Not committed.\n");
    let session = started(&sandbox);
    sandbox.shell(
        "sed -i s/one/ONE/ merges clashes && rm plain README && mkdir new && touch new/file",
    );
    session.prompt("cancel ralph");
    sandbox.shell("sed -i s/five/5/ merges && sed -i s/ONE/1/ clashes && echo mine > notes");

    let mut shown = vec![sandbox.show_tenter(&["undo"])];
    assert_eq!(
        sandbox.shell("cat merges README notes; head -1 clashes"),
        "one\ntwo\nthree\nfour\n5\nNot committed.\nmine\n1\n"
    );
    assert!(sandbox.has("plain") && !sandbox.has("new"));
    shown.push(sandbox.show_tenter(&["undo", "--force"]));
    assert_eq!(sandbox.read("clashes"), POEM);
    shown.push(sandbox.show_tenter(&["undo"]));
    shown.push(sandbox.show_tenter(&["undo", "--redo"]));
    assert_eq!(sandbox.shell("head -1 clashes; cat merges"), "1\nONE\ntwo\nthree\nfour\n5\n");
    shown.push(sandbox.show_tenter(&["undo", "--redo"]));
    shown.push(sandbox.show_tenter(&["undo", "2"]));
    assert_snapshot!(shown.concat());
}

#[test]
fn edits_made_while_the_loop_was_paused_or_blocked_are_kept() {
    let sandbox = Sandbox::new(&[("poem", POEM)]);
    let session = started(&sandbox);
    sandbox.shell("sed -i s/one/ONE/ poem");
    session.fire("stop", json!({"hook_event_name": "Interrupt", "reason": "stop"}));
    sandbox.shell("sed -i s/three/3/ poem");
    session.prompt("resume ralph");
    sandbox.shell("sed -i s/five/FIVE/ poem");
    session.stop("TENTER: BLOCKED I need the key");
    sandbox.write("key", "mine");
    session.prompt("there it is");
    sandbox.write("more", "");
    session.fire("session-end", json!({}));
    sandbox.write("later", "mine");

    assert_has(&sandbox.tenter(&["undo"]).failure(), &["`tenter cancel --session s`"]);
    sandbox.tenter(&["cancel"]).success();
    sandbox.tenter(&["undo"]).success();
    assert_eq!(sandbox.read("poem"), POEM.replace("three", "3"));
    assert_eq!(["key", "later", "more"].map(|file| sandbox.has(file)), [true, true, false]);
}

#[test]
fn what_claude_writes_after_a_cancel_from_elsewhere_is_the_loops() {
    let sandbox = Sandbox::without_git();
    let session = sandbox.session("s");
    session.fire("prompt", json!({"prompt": ORDER, "prompt_id": "turn"}));
    sandbox.write("before", "");
    sandbox.tenter(&["cancel"]).success();
    sandbox.write("after", "");
    session.fire("stop", json!({"prompt_id": "turn"}));
    sandbox.write("mine", "");
    assert_eq!(sandbox.json(&["undo"])["removed"], json!(["after", "before"]));
    assert_eq!(sandbox.shell("ls"), "mine\n");
}

#[test]
fn what_claude_does_unseen_after_an_api_error_is_the_loops() {
    let sandbox = Sandbox::without_git();
    let session = started(&sandbox);
    session.try_fire("stop-failure", json!({}));
    sandbox.write("after", "");
    session.stop("More to do.");
    session.prompt("cancel ralph");
    assert_eq!(sandbox.json(&["undo"])["removed"], json!(["after"]));
}

#[test]
fn claude_may_look_but_must_ask_to_undo() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    let judged =
        |line: &str| session.fire("pre-tool-bash", json!({"tool_input": {"command": line}}));
    for line in ["tenter undo", "cd . && tenter --json undo 2 --force", "tenter undo --redo"] {
        assert!(judged(line).has(Effect::Ask), "{line}");
    }
    assert!(judged("tenter report && tenter diff && tenter undo --help").is_silent());
}

#[test]
fn what_the_check_writes_is_saved_too() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt("ralph --check 'echo built > out.bin' build it");
    sandbox.write("source", "");
    session.done();
    assert_eq!(sandbox.json(&["undo"])["removed"], json!(["out.bin", "source"]));
    sandbox.tenter(&["undo", "--redo"]).success();
    assert_eq!(sandbox.read("out.bin"), "built\n");
}

#[test]
fn commits_and_the_index_are_left_alone_and_what_cannot_be_restored_is_named() {
    let sandbox = Sandbox::new(&[("poem", POEM), (".gitignore", ".env\n"), ("docs/page", "text")]);
    sandbox.shell("echo KEY > .env && truncate -s 33M large && mkdir empty ../outside");
    let session = started(&sandbox);
    sandbox.shell(
        "echo more >> poem && git commit -qam work && touch staged empty/file && git add staged \
         && rm -r .env docs && echo >> large",
    );
    session.prompt("cancel ralph");
    sandbox.shell("ln -s ../outside docs");
    let git = || sandbox.shell("git rev-parse HEAD && cksum .git/index");
    let before = git();

    let shown = [sandbox.show_tenter(&["undo"]), sandbox.show_tenter(&["report"])].concat();
    assert_snapshot!(shown.replace(&sandbox.shell("git rev-parse HEAD~")[..10], "[commit]"));
    assert_eq!((git(), sandbox.read("poem")), (before, POEM.into()));
    assert_eq!(sandbox.shell("ls -A ../outside empty"), "../outside:\n\nempty:\n");
}

#[test]
fn a_change_of_line_endings_alone_goes_back_and_forth() {
    let sandbox =
        Sandbox::new(&[(".gitattributes", "* text=auto\n*.bat eol=crlf\n"), ("a.bat", "a\r\n")]);
    sandbox.shell("sleep 0.1");
    let session = started(&sandbox);
    sandbox.write("a.bat", "a\n");
    session.prompt("cancel ralph");
    sandbox.tenter(&["undo"]).success();
    assert_eq!(sandbox.read("a.bat"), "a\r\n");
    sandbox.tenter(&["undo", "--redo"]).success();
    assert_eq!(sandbox.read("a.bat"), "a\n");
}
