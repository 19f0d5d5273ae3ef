//! The guard tells Claude's files from the user's by what the real client records.
//!
//! Every command here works on scratch files. A question cannot be answered, so it stops the call.

use serde_json::json;
use testkit::{Sandbox, assert_has, bash, call, write};

const BYPASS: [&str; 2] = ["--permission-mode", "bypassPermissions"];

#[test]
fn claude_drops_its_own_attempt_and_not_the_users_files() {
    let sandbox = Sandbox::new(&[("a.txt", "a\n"), ("b.txt", "b\n")]);
    sandbox.write("photos/1.jpg", "the user's");
    let path = |file| sandbox.project.join(file);
    let client = sandbox.cautious_client().with(BYPASS);
    client.model.will([
        call("Read", json!({"file_path": path("a.txt")})),
        call("Edit", json!({"file_path": path("a.txt"), "old_string": "a", "new_string": "A"})),
        write(path("try/1.py"), "1"),
        bash("echo B >> b.txt; mkdir made; echo 1 > made/1.json"),
        bash("git checkout -- . && rm -r try made"),
        bash("rm -r photos"),
    ]);
    let run = client.run("Try something.");
    assert_eq!([sandbox.read("a.txt"), sandbox.read("b.txt")], ["a\n", "b\n"]);
    assert_eq!(["try", "made", "photos"].map(|it| sandbox.has(it)), [false, false, true]);
    assert_has(&run.requests[6].news(), &["Tenter: This would delete photos/1.jpg"]);
}

#[test]
fn the_users_change_is_kept_though_claude_has_added_to_it() {
    let sandbox = Sandbox::new(&[("a.txt", "a\n")]);
    sandbox.write("a.txt", "the user's\n");
    let client = sandbox.cautious_client().with(BYPASS);
    client.model.will([bash("echo more >> a.txt"), bash("git checkout -- .")]);
    client.run("Try something.");
    assert_eq!(sandbox.read("a.txt"), "the user's\nmore\n");
}

#[test]
fn write_does_not_replace_the_users_ignored_settings() {
    let sandbox = Sandbox::new(&[(".gitignore", "*.env\n.env*\n")]);
    let files = [".env", "api/prod.env"];
    let path = |file| sandbox.project.join(file);
    let client = sandbox.cautious_client().with(BYPASS);
    for file in files {
        sandbox.write(file, "KEY=1\n");
        client
            .model
            .will([call("Read", json!({"file_path": path(file)})), write(path(file), "KEY=\n")]);
    }
    client.model.will([write(path(".env.test"), "A=1\n"), write(path(".env.test"), "A=2\n")]);
    client.run("Set it up.");
    assert_eq!(files.map(|file| sandbox.read(file)), ["KEY=1\n"; 2]);
    assert_eq!(sandbox.read(".env.test"), "A=2\n");
}
