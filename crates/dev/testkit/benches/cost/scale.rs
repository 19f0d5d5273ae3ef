//! Large projects, transcripts and inputs.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};
use testkit::{Sandbox, Session, plugin};

use crate::timing::{Volley, medians};

pub fn run(_: &Path) {
    println!("| Case | Tenter, ms | Beside | ms | Ratio |\n|---|--:|---|--:|--:|");
    loops(1000);
    loops(100_000);
    transcripts();
    large_inputs();
    skills();
}

fn row(case: &str, beside: &str, [ours, theirs]: [f64; 2]) {
    println!("| {case} | {ours:.1} | {beside} | {theirs:.1} | {:.1} |", ours / theirs);
}

fn hooks(sandbox: &Sandbox, session: &Session, event: &str, fields: Value) -> Volley {
    Volley::of(plugin(), sandbox, &session.payload(event, fields))
}

/// Stands in for a test runner that takes no time. Bash 5 notes when each run began.
const CHECK: &str = "echo $EPOCHREALTIME >> ~/runs
printf 'running 1 test\\ntest t0 ... ok\\n\\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\\n'
";
const CHANGED_FILES: usize = 20;

fn large_project(files: usize) -> Sandbox {
    let sandbox = Sandbox::new(&[("check.sh", CHECK)]);
    for number in 0..files {
        sandbox.write(source_file(number), &format!("fn f{number}() {{}}\n"));
    }
    // Until its index is older than they are, git reads fresh files whole at every look.
    sandbox.shell("git add -A && git -c gc.auto=0 commit -qm files && sleep 2 && git status");
    sandbox
}

fn source_file(number: usize) -> String {
    format!("src/m{}/f{number}.rs", number / 100)
}

fn git(sandbox: &Sandbox, arguments: &[&str]) -> Volley {
    let mut git = sandbox.command("git");
    git.args(arguments);
    Volley::new(vec![git], &serde_json::Map::new())
}

fn loops(files: usize) {
    let sandbox = large_project(files);
    let change_files = |mark: String| {
        for number in (0..files).step_by(files / CHANGED_FILES) {
            sandbox.write(source_file(number), &format!("fn f{number}() {{}} // {mark}\n"));
        }
    };
    let session = sandbox.session("s");
    let order = "ralph --check 'bash check.sh' fix it";
    let stop =
        |message| hooks(&sandbox, &session, "stop", json!({"last_assistant_message": message}));
    let mut start = hooks(&sandbox, &session, "prompt", json!({"prompt": order}));
    let mut more_to_do = stop("More to do.");
    let mut done = stop("TENTER: DONE");
    let mut status = git(&sandbox, &["status"]);
    let mut check = sandbox.command("bash");
    check.args(["-c", "bash check.sh"]);
    let mut check = Volley::new(vec![check], &serde_json::Map::new());
    let [start, save, done, status] = medians(11, |round| {
        let start = start.time();
        change_files(format!("first in {round}"));
        let save = more_to_do.time();
        change_files(format!("second in {round}"));
        let done = done.time() - check.time();
        assert_eq!(session.status()["outcome"], "verified");
        [start, save, done, status.time()]
    });
    for (case, time) in [
        ("Start of a loop", start),
        ("Stop that saves 20 files", save),
        ("DONE, less the check", done),
    ] {
        row(&format!("{case}, {files} files"), "`git status`", [time, status]);
    }

    // A changed script makes Tenter run its starting version in a copy, right after the new one.
    let mut add_worktree = git(&sandbox, &["worktree", "add", "--detach", "../worktree"]);
    let times = medians(if files > 10_000 { 3 } else { 11 }, |_| {
        sandbox.write("check.sh", CHECK);
        session.prompt(order);
        sandbox.write("check.sh", &format!("{CHECK}true\n"));
        sandbox.write(sandbox.home.join("runs"), "");
        session.done();
        let runs = sandbox.read(sandbox.home.join("runs"));
        let runs: Vec<f64> = runs.lines().map(|began| began.parse().unwrap()).collect();
        let theirs = add_worktree.time();
        sandbox.shell("git worktree remove --force ../worktree");
        [(runs[1] - runs[0]) * 1000.0, theirs]
    });
    row(&format!("Scratch copy, {files} files"), "`git worktree add`", times);
}

/// A prompt, then ten rounds of an edit and a test run, each row about as long as real ones.
fn write_transcript(session: &Session, project: &Path, megabytes: usize) {
    let mut rows = vec![
        json!({"type": "user", "message": {"role": "user", "content": "Fix the parser, and keep its API."}}),
    ];
    let code = "let value = parse(\"input\")?;\n".repeat(30);
    for number in 0..10 {
        let edit = json!({"file_path": project.join(format!("f{number}.rs")), "old_string": code, "new_string": code});
        for (tool, input) in [("Edit", edit), ("Bash", json!({"command": "cargo test"}))] {
            let call = json!({"type": "tool_use", "id": tool, "name": tool, "input": input});
            let result = json!({"type": "tool_result", "tool_use_id": tool, "content": code});
            rows.push(json!({"type": "assistant", "message": {"id": tool, "content": [call], "usage": {"input_tokens": 9000}}}));
            rows.push(json!({"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": {"stdout": code}}));
        }
    }
    let block = rows.iter().map(Value::to_string).collect::<Vec<_>>().join("\n") + "\n";
    let mut file = BufWriter::new(File::create(&session.transcript).unwrap());
    (0..(megabytes << 20) / block.len()).for_each(|_| file.write_all(block.as_bytes()).unwrap());
    file.into_inner().unwrap().sync_all().unwrap();
}

fn transcripts() {
    let sandbox = Sandbox::new(&[]);
    let [small, medium, large] = [1, 100, 1024].map(|megabytes| {
        let session = sandbox.session(&format!("{megabytes}MB"));
        write_transcript(&session, &sandbox.project, megabytes);
        session
    });
    let forget = || fs::remove_dir_all(sandbox.state()).unwrap_or_default();
    let pair = |event| [&large, &small].map(|session| hooks(&sandbox, session, event, json!({})));

    let mut first = hooks(&sandbox, &medium, "pre-compact", json!({}));
    let mut read = sandbox.command("wc");
    read.arg("-l").arg(&medium.transcript);
    let mut read = Volley::new(vec![read], &serde_json::Map::new());
    row(
        "First PreCompact, 100 MB",
        "`wc -l`",
        medians(7, |_| {
            forget();
            [first.time(), read.time()]
        }),
    );
    let mut stops = pair("stop");
    row(
        "First Stop, 1 GB",
        "1 MB",
        medians(21, |_| {
            stops.each_mut().map(|stop| {
                forget();
                stop.time()
            })
        }),
    );
    let mut compactions = pair("pre-compact");
    row(
        "Repeated PreCompact, 1 GB",
        "1 MB",
        medians(21, |_| compactions.each_mut().map(Volley::time)),
    );
    row("Stop, 1 GB", "1 MB", medians(21, |_| stops.each_mut().map(Volley::time)));
    let mut ends = pair("session-end");
    row(
        "First SessionEnd, 1 GB",
        "1 MB",
        medians(3, |_| {
            ends.each_mut().map(|end| {
                forget();
                end.time()
            })
        }),
    );
}

fn beside_cat(case: &str, sandbox: &Sandbox, event: &str, fields: Value) {
    let payload = sandbox.session("s").payload(event, fields);
    let (mut tenter, mut cat) =
        (Volley::of(plugin(), sandbox, &payload), Volley::cat(sandbox, &payload));
    row(case, "`cat`", medians(41, |_| [tenter.time(), cat.time()]));
}

fn large_inputs() {
    let text = "2027-01-02 WARN \"token\" expired in ralph's queue, 재시도\n".repeat(90_000);
    let sandbox = Sandbox::new(&[("app.py", &text)]);
    beside_cat("5 MB prompt", &sandbox, "prompt", json!({"prompt": text}));
    beside_cat(
        "5 MB order",
        &sandbox,
        "prompt",
        json!({"prompt": format!("ralph fix this\n{text}")}),
    );
    beside_cat("5 MB failure", &sandbox, "post-tool-failure", json!({"error": text}));
    beside_cat(
        "5 MB Write",
        &sandbox,
        "post-tool-write",
        json!({"tool_input": {"file_path": "app.py", "content": text}}),
    );
}

fn skills() {
    let sandbox = Sandbox::new(&[]);
    for number in 0..500 {
        let skill = format!(
            "---\ntriggers: [topic{number}, other thing {number}]\n---\n{}",
            "Some advice. ".repeat(100)
        );
        sandbox.write(format!(".claude/tenter/skills/s{number}.md"), &skill);
    }
    sandbox.shell("sleep 0.1");
    beside_cat(
        "Prompt, 500 skills",
        &sandbox,
        "prompt",
        json!({"prompt": "Tell me about topic77."}),
    );
}
