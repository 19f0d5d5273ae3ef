//! `tenter work` with the real client.

mod landing;
mod night;
mod worktrees;

use serde_json::Value;
use testkit::{Answer, Call, Crew, Printed, Sandbox, Turn, bash, say};

use crate::done;

const UNITTEST: &str = "python3 -m unittest";
const ALLOW_BASH: [&str; 3] = ["--", "--allowedTools", "Bash"];

/// A project whose check passes unless a file holds the word BROKEN.
fn project(plan: &str) -> Sandbox {
    Sandbox::new(&[
        ("PLAN.md", plan),
        ("check.sh", "echo >>\"$HOME/checks\"\n! grep -qs BROKEN ./*.txt\n"),
    ])
}

/// A project with a failing test `test_N` for each of the modules `m1` to `m3`.
fn red_project(plan: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[("PLAN.md", plan)]);
    for number in 1..=3 {
        sandbox.write(format!("m{number}.py"), "VALUE = 0\n");
        let test = format!(
            "import unittest, m{number}\nclass T(unittest.TestCase):\n    def test_{number}(self):\n        self.assertEqual(m{number}.VALUE, {number})\n"
        );
        sandbox.write(format!("test_m{number}.py"), &test);
    }
    sandbox.shell("git add -A && git commit -qm tests");
    sandbox
}

/// Runs `line` and then says that the task is done, however often it is sent back.
fn doing(call: &Call, line: &str) -> Answer {
    if call.reply == 1 { bash(line) } else { done() }.into()
}

fn writes_its_file(call: &Call) -> Answer {
    doing(call, "echo ok >\"$TENTER_TASK.txt\"")
}

fn blocked() -> Turn {
    say("TENTER: BLOCKED I need a key")
}

/// Runs the plan with Bash allowed.
fn work(crew: &Crew, check: &str, more: &[&str]) -> Printed {
    Printed::of(crew.work(&["PLAN.md", "--check", check]).args(more).args(ALLOW_BASH))
}

#[track_caller]
fn assert_exit(printed: &Printed, code: i32) {
    assert_eq!(printed.code, Some(code), "{}\n{}", printed.stdout, printed.stderr);
}

/// The subjects of the commits that have landed, sorted.
fn landed(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .shell("git log --format=%s main..tenter/plan | sort")
        .lines()
        .map(String::from)
        .collect()
}

fn events(printed: &Printed) -> Vec<Value> {
    printed.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_no_worktree(sandbox: &Sandbox) {
    assert_eq!(sandbox.shell("git worktree list").lines().count(), 1);
}
