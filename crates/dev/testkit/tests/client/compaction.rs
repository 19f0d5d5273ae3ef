//! What Claude still has after a summary that says only "done".

use testkit::{Sandbox, assert_has, bash, say, write};

use crate::done;

const CONSTRAINT: &str = "never touch the vendor folder";

#[test]
fn the_users_words_outlast_manual_compactions_without_any_mode() {
    let sandbox = Sandbox::new(&[("Makefile", "test:\n\tfalse\n")]);
    let client = sandbox.client();
    client.model.will([
        write(sandbox.project.join("written.txt"), "x"),
        bash("touch shelled.txt"),
        bash("make test"),
    ]);
    let first = client.run(&format!("Tidy the code, and {CONSTRAINT}. API_TOKEN=hunter2hunter2"));
    for prompt in ["/compact", "Also use tabs.", "Thanks.", "Carry on.", "/compact"] {
        client.resume(&first, prompt);
    }
    let request = client.resume(&first, "What is left?").requests[0].text();
    let recap = request.rsplit_once("Tenter kept this").unwrap().1;
    assert_has(
        recap,
        &[
            CONSTRAINT,
            "Also use tabs.",
            "written.txt",
            "shelled.txt",
            "`make test` failed",
            ".jsonl",
        ],
    );
    assert!(!request.contains("hunter2"));
}

#[test]
fn a_loop_outlasts_an_automatic_compaction() {
    for flags in [&[][..], &["--no-session-persistence"]] {
        let sandbox = Sandbox::new(&[]);
        let client = sandbox.client();
        let work = |name: &str| bash(&format!("touch {name}"));
        let before = [work("plan"), done(), work("a"), work("b"), work("c").with_tokens(990_000)];
        client.model.will(before.into_iter().chain([done(), done(), work("fixed"), done()]));
        let run = client.run_with(
            &format!("autopilot --check \"test -f fixed\" build a parser; {CONSTRAINT}"),
            flags,
        );

        let after = run.requests[5].text();
        assert_has(
            &after,
            &[
                "being continued from a previous conversation",
                "now build (2 of 4)",
                "`test -f fixed`",
            ],
        );
        assert_eq!(after.matches(CONSTRAINT).count(), 1, "{after}");
        assert_eq!(sandbox.status(&run.session)["outcome"], "verified");
    }
}

#[test]
fn a_cancelled_loop_is_not_presented_as_work() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will([say("TENTER: BLOCKED how?")]);
    let first = client.run("ralph rewrite the parser");
    for prompt in ["cancel ralph", "/compact"] {
        client.resume(&first, prompt);
    }
    let request = client.resume(&first, "Hello.").requests[0].text();
    let recap = request.rsplit_once("Tenter kept this").unwrap().1;
    assert_has(recap, &["do not resume it) ralph rewrite", "The user cancelled the ralph loop"]);
    assert!(!recap.contains("TENTER: DONE"));
}
