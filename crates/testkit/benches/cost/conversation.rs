//! What a plugin adds to an ordinary job of 40 tool calls in the real client.

use std::path::Path;
use std::time::Instant;

use serde_json::json;
use testkit::{Sandbox, bash, call, plugin, write};

use crate::timing::{median, medians};

/// A run varies by more than Tenter adds, so it takes many.
const RUNS: usize = 60;
const RUNS_PER_PEER_RUN: usize = 12;

/// Seconds, the bytes of the last request, and the files left in the project.
fn play(plugin: Option<&Path>) -> (f64, usize, usize) {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.bare_client().with(["--allowedTools", "Bash,Write,Edit,Read"]);
    let client =
        client.with(plugin.into_iter().flat_map(|plugin| [Path::new("--plugin-dir"), plugin]));
    client.model.will((0..10).flat_map(|number| {
        let path = sandbox.project.join(format!("part{number}.py"));
        let edit = json!({"file_path": path, "old_string": "1", "new_string": "2"});
        [
            write(&path, "value = 1\n"),
            call("Read", json!({"file_path": path})),
            call("Edit", edit),
            bash(&format!("wc -l part{number}.py")),
        ]
    }));
    let start = Instant::now();
    let run = client.run("Rename the value in each part.");
    let seconds = start.elapsed().as_secs_f64();
    assert!(run.requests.len() > 40);
    let others = sandbox.shell("git ls-files --others");
    (
        seconds,
        run.requests.last().unwrap().0.to_string().len(),
        others.lines().filter(|file| !file.starts_with("part")).count(),
    )
}

pub fn run(peer: &Path) {
    let empty = Sandbox::without_git();
    empty.write(".claude-plugin/plugin.json", r#"{"name": "empty"}"#);
    let mut theirs = Vec::new();
    let [bare, empty, ours] = medians(RUNS, |round| {
        let times = [None, Some(&*empty.project), Some(plugin())].map(|plugin| play(plugin).0);
        theirs.extend((round % RUNS_PER_PEER_RUN == 0).then(|| play(Some(peer)).0));
        times
    });
    let (theirs, (_, bare_bytes, _)) = (median(theirs), play(None));
    println!(
        "Without a plugin it takes {bare:.3} s; an empty plugin adds {:.3} s.\n",
        empty - bare
    );
    println!("| Plugin | Added time, s | Added bytes | Files left |\n|---|--:|--:|--:|");
    for (name, plugin, seconds) in [("Tenter", plugin(), ours), ("OMC", peer, theirs)] {
        let (_, bytes, files) = play(Some(plugin));
        println!(
            "| {name} | {:.3} | {} | {files} |",
            seconds - bare,
            bytes.cast_signed() - bare_bytes.cast_signed()
        );
    }
    println!("\nTenter adds 1/{:.0} of the time that OMC adds.", (theirs - bare) / (ours - bare));
}
