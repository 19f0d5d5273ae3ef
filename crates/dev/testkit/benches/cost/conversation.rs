//! What a plugin adds to an ordinary job of 40 tool calls in the real client.

use std::path::Path;
use std::time::Instant;

use serde_json::json;
use testkit::{Sandbox, bash, call, plugin, write};

use crate::timing::{median, medians};

/// A run varies by more than Tenter adds, so it takes many.
const RUNS: usize = 90;
const RUNS_PER_PEER_RUN: usize = 18;

/// A plugin, and variables for the client.
type Setup<'a> = (Option<&'a Path>, &'a [(&'a str, &'a str)]);

/// Seconds, the bytes of the last request, and the files left in the project.
fn play((plugin, environment): Setup) -> (f64, usize, usize) {
    let sandbox = Sandbox::new(&[]);
    let mut client = sandbox.bare_client().with(["--allowedTools", "Bash,Write,Edit,Read"]);
    client.environment = environment;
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
    let (bare, ours, theirs): (Setup, Setup, Setup) =
        ((None, &[]), (Some(plugin()), &[]), (Some(peer), &[]));
    // The same processes start, read their input and exit: the client's own share of the cost.
    let idle: Setup = (Some(plugin()), &[("TENTER_DISABLE", "1")]);
    let mut peer_times = Vec::new();
    let [base, idle_added, our_added] = medians(RUNS, |round| {
        // Each takes its turn at going first, and is compared with its own round's bare run.
        let mut times = [0.0; 3];
        for index in (round..round + 3).map(|turn| turn % 3) {
            times[index] = play([bare, idle, ours][index]).0;
        }
        peer_times.extend((round % RUNS_PER_PEER_RUN == 0).then(|| play(theirs).0));
        [times[0], times[1] - times[0], times[2] - times[0]]
    });
    let (their_added, (_, bare_bytes, _)) = (median(peer_times) - base, play(bare));
    println!("Without a plugin it takes {base:.3} s.\n");
    println!("| Plugin | Added time, s | Added bytes | Files left |\n|---|--:|--:|--:|");
    let rows = [
        ("Tenter", ours, our_added),
        ("Tenter's hooks doing nothing", idle, idle_added),
        ("OMC", theirs, their_added),
    ];
    for (name, setup, added) in rows {
        let (_, bytes, files) = play(setup);
        println!(
            "| {name} | {added:.3} | {} | {files} |",
            bytes.cast_signed() - bare_bytes.cast_signed()
        );
    }
    println!("\nTenter adds 1/{:.0} of the time that OMC adds.", their_added / our_added);
}
