//! Report, diff and undo after a loop in the real client.

use serde_json::json;
use testkit::{Work, assert_has, bash, say, write};

use crate::done;

#[test]
fn what_bash_and_the_edit_tools_did_is_told_shown_and_taken_back() {
    let sandbox = Work::all("samples")[0].sandbox();
    sandbox.write("notes.txt", "Not in git.\n");
    let client = sandbox.client();
    client.model.will([
        bash("mv notes.txt old-notes.txt").with_tokens(10_000),
        say("I tidied up.\nTENTER: DONE").with_tokens(20_000),
        write(sandbox.project.join("docs/price.md"), "A discount lowers it.\n")
            .with_tokens(100_000),
        bash("sed -i 's/price + price/price - price/' shop/price.py").with_tokens(100_000),
        done().with_tokens(100_000),
    ]);
    client.run("ralph --check pytest fix the failing tests");

    let report = sandbox.json(&["report"]);
    let [first, second] = [&report["iterations"][0], &report["iterations"][1]];
    assert_eq!([&report["outcome"], &first["words"]], ["verified", "I tidied up."]);
    assert_eq!([&first["tests"]["failed"], &second["tests"]["failed"]], [1, 0]);
    assert_eq!(second["files"], json!(["docs/price.md", "shop/price.py"]));
    assert_eq!([first, second].map(|it| it["tokens"].as_u64().unwrap() / 1000), [30, 300]);
    assert_has(&sandbox.tenter(&["diff", "1"]).success(), &["-Not in git.", "+Not in git."]);

    sandbox.tenter(&["undo"]).success();
    assert_eq!(sandbox.shell("git status --short"), "?? notes.txt\n");
    assert!(!sandbox.has("docs"));
}
