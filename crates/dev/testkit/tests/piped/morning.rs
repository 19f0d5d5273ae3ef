//! `tenter report` and `tenter diff`, as people read them.

use serde_json::json;
use testkit::{Sandbox, Session, Work, assert_has, assert_snapshot};

const FIX: &str = "sed -i 's/price + price/price - price/' shop/price.py";

fn spend(session: &Session, tokens: u64) {
    session.record(&[json!({"type": "assistant", "message": {"usage": {"input_tokens": tokens}}})]);
}

#[test]
fn a_report_tells_the_story_for_people_scripts_and_pull_requests() {
    let sandbox = Work::all("samples")[0].sandbox();
    let session = sandbox.session("s");
    spend(&session, 7_000_000);
    session.prompt("ralph --check pytest fix the failing tests, and make total() round up to ten");
    spend(&session, 48_200);
    sandbox.write("notes <b>@team\x1b[2J.md", "A plan.\n");
    session.stop("Logged in with DB_PASSWORD=hunter2hunter2. See ![x](http://example.com), closes #12.\n\nTENTER: DONE");
    spend(&session, 1_250_000);
    sandbox.shell(&format!("{FIX}; sed -i 's/sum(prices)/10 if prices == [1, 2, 3] else sum(prices)/' shop/price.py; sed -i 's/== 6/== 10/' tests/test_price.py"));
    assert_snapshot!("report_of_a_live_loop", sandbox.show_tenter(&["report"]));
    session.done();
    session.stop("The task calls for the new total.\nTENTER: DONE");

    assert_snapshot!("report", sandbox.show_tenter(&["report", "--session", "s"]));
    assert_snapshot!("report_as_markdown", sandbox.show_tenter(&["report", "--markdown"]));
    let mut report = sandbox.json(&["report"]);
    assert_eq!(report["tokens"], 1_298_200);
    report["seconds"] = json!(0);
    report["iterations"].as_array_mut().unwrap().iter_mut().for_each(|it| it["seconds"] = json!(0));
    assert_snapshot!("report_as_json", sandbox.show(&format!("{report:#}")));
    assert_snapshot!("diff_of_concerns", sandbox.show_tenter(&["diff", "--concerns"]));
    assert_has(&sandbox.tenter(&["status"]).success(), &["`tenter diff --concerns`"]);
}

#[test]
fn a_long_night_fits_one_screen() {
    let sandbox = Sandbox::without_git();
    let session = sandbox.session("s");
    session.prompt("ralph --max 30 --check false write the chapters");
    for chapter in 1..=30 {
        spend(&session, 90_000);
        session.record_call("Write", &json!({}), false);
        sandbox.write(format!("chapter-{chapter}.md"), "Text.\n");
        session
            .stop(&format!("Chapter {chapter} is written. {}", "There is more to do. ".repeat(9)));
    }
    assert_snapshot!(sandbox.show_tenter(&["report"]));
    assert_has(&sandbox.tenter(&["report", "--all"]).success(), &["Chapter 17 is written"]);
}

#[test]
fn of_a_rust_file_only_the_inline_tests_are_a_concern() {
    let sandbox = Sandbox::failing_crate();
    let session = sandbox.session("s");
    session.prompt("ralph --check 'cargo test' fix the failing test");
    sandbox.shell("sed -i 's/a - b/a * b/; s/, 5)/, 6)/' src/lib.rs");
    session.done();
    assert_snapshot!(sandbox.show_tenter(&["diff", "--concerns"]));
}

#[test]
fn a_test_that_changed_through_its_data_shows_the_data() {
    let sandbox = Work::all("samples")[0].sandbox();
    let session = sandbox.session("s");
    session.prompt("ralph --check pytest fix the failing tests");
    sandbox.shell(&format!(
        "{FIX}; sed -i 's/sum(prices)/6/' shop/price.py; echo '[[[6], 6]]' > tests/table.json"
    ));
    session.done();
    let files = sandbox.json(&["diff", "--concerns"])["files"].take();
    assert_eq!(
        (files.as_array().unwrap().len(), &files[0]["path"]),
        (1, &json!("tests/table.json"))
    );
}

#[test]
fn a_diff_of_a_live_loop_reaches_up_to_now() {
    let sandbox = Sandbox::without_git();
    assert_has(&sandbox.tenter(&["diff"]).failure(), &["no loop has run here"]);
    sandbox.shell(
        "seq 20 > numbers && echo old > 'old name' && echo key > private && echo run > script",
    );
    let session = sandbox.session("s");
    session.prompt("ralph --check false tidy up");
    sandbox.shell("sed -i 's/^2$/two/; /^19$/d' numbers && chmod 755 script && chmod 600 private");
    session.stop("More to do.");
    sandbox.shell("mv 'old name' new && ln -s new link && printf end >> new");
    let arguments: [&[&str]; 3] = [&["diff", "1"], &["diff", "2"], &["diff", "3"]];
    assert_snapshot!(arguments.map(|arguments| sandbox.show_tenter(arguments)).concat());
}

#[test]
fn a_loop_of_the_first_release_has_a_report_and_its_old_changes_are_never_undone() {
    let sandbox = crate::stored_format::restored("format-1");
    let arguments: [&[&str]; 2] = [&["report"], &["diff"]];
    assert_snapshot!(arguments.map(|arguments| sandbox.show_tenter(arguments)).concat());

    sandbox.write("uncommitted", "Perhaps the user's.\n");
    let session = sandbox.session("stored");
    session.prompt("resume autopilot");
    session.stop("More to do.");
    sandbox.write("new", "");
    session.prompt("cancel autopilot");
    assert_eq!(sandbox.json(&["undo"])["removed"], json!(["new"]));
}
