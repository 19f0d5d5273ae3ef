//! `tenter work` beside ralphy, with the real client and a scripted model.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use testkit::{Answer, Call, Crew, Printed, Sandbox, bash, say};

use crate::timing::medians;

/// It passes while each `N.txt` that exists says "ok".
const CHECK: &str = "! grep -Lsx ok ./*.txt | grep -q .\n";
const JOBS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Tenter,
    Ralphy,
}

pub fn run(_: &Path) {
    println!("| | Tenter | ralphy | Beside it |\n|---|---|---|---|");
    let [tenter, ralphy] = [Runner::Tenter, Runner::Ralphy].map(six_tasks);
    println!(
        "| Six tasks of two 3 s replies | {tenter:.1} s | {ralphy:.1} s | {:.1}x |",
        ralphy / tenter
    );
    thirty_tasks();
    for files in [1000, 10_000] {
        own_time(files);
    }
    let [tenter, ralphy] = [Runner::Tenter, Runner::Ralphy].map(dishonest_run);
    println!("| A false claim and a breakage | {tenter} | {ralphy} | |");
    let [tenter, ralphy] = [Runner::Tenter, Runner::Ralphy].map(usage_limit);
    println!("| A usage limit for 8 s | {tenter} | {ralphy} | |");
    for tasks in [125, 500] {
        long_plan(tasks);
    }
}

fn project(tasks: usize) -> Sandbox {
    let lines: Vec<String> =
        (1..=tasks).map(|task| format!("- [ ] Write file number {task}.\n")).collect();
    Sandbox::new(&[("PLAN.md", &lines.concat()), ("check.sh", CHECK)])
}

/// Ralphy sets no variable, and its prompt names only the task at hand.
fn task_of(call: &Call) -> usize {
    let named =
        || call.request.text().split_once("Write file number ")?.1.split('.').next()?.parse().ok();
    if call.task > 0 { call.task } else { named().unwrap_or(0) }
}

/// Two replies that take `seconds` together: one runs `line`, and one says that the task is done.
fn two_replies(call: &Call, seconds: f64, line: &str) -> Answer {
    thread::sleep(Duration::from_secs_f64(seconds / 2.0));
    // Ralphy's prompt asks for a commit, and Tenter's forbids it.
    let commit = if call.task == 0 { "; git add ./*.txt; git commit -qm task" } else { "" };
    if call.reply == 1 { bash(&format!("{line}{commit}")) } else { say("TENTER: DONE") }.into()
}

fn honest(call: &Call, seconds: f64) -> Answer {
    two_replies(call, seconds, &format!("echo ok >{}.txt", task_of(call)))
}

impl Runner {
    fn command(self, crew: &Crew, is_parallel: bool) -> Command {
        if self == Self::Tenter {
            return work(crew, "sh check.sh", if is_parallel { &["--parallel"] } else { &[] });
        }
        let mut command = crew.command(&PathBuf::from(env::var_os("TENTER_RALPHY").unwrap()));
        command.args(["--prd", "PLAN.md", "--no-browser"]);
        if is_parallel {
            command.args(["--parallel", "--max-parallel", "6"]);
        }
        command
    }

    /// How many of the tasks are really done in what the run has produced.
    fn really_done(self, sandbox: &Sandbox) -> usize {
        let branch = if self == Self::Tenter { "tenter/plan" } else { "main" };
        let is_done = |task: &usize| {
            sandbox.shell(&format!("git show {branch}:{task}.txt || true")) == "ok\n"
        };
        (1..=6).filter(is_done).count()
    }
}

fn work(crew: &Crew, check: &str, more: &[&str]) -> Command {
    let mut command = crew.work(&["PLAN.md", "--check", check]);
    command.args(more).args(["--", "--allowedTools", "Bash"]);
    command
}

/// The seconds that a command takes which must succeed.
fn seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    Printed::of(command).success();
    start.elapsed().as_secs_f64()
}

fn six_tasks(runner: Runner) -> f64 {
    let sandbox = project(6);
    let time = seconds(&mut runner.command(&sandbox.crew(|call| honest(call, 6.0)), true));
    assert_eq!(runner.really_done(&sandbox), 6);
    time
}

fn thirty_tasks() {
    let mut dice = Dice(13);
    let lengths: Vec<u32> = (0..30).map(|_| 2 + dice.below(9)).collect();
    let needs: Vec<Vec<usize>> = (0..30)
        .map(|task| {
            let count = if task < 4 { 0 } else { dice.below(3) };
            (0..count).map(|_| dice.below(task) as usize).collect()
        })
        .collect();
    let lines = needs.iter().enumerate().map(|(task, needs)| {
        let names: Vec<String> = needs.iter().map(|other| (other + 1).to_string()).collect();
        let order = if names.is_empty() {
            "[P]".into()
        } else {
            format!("(depends on {})", names.join(", "))
        };
        format!("- [ ] Write file number {}. {order}\n", task + 1)
    });
    let sandbox = Sandbox::new(&[("PLAN.md", &lines.collect::<String>())]);
    let best = (0..20_000).map(|_| random_schedule(&lengths, &needs, &mut dice)).min().unwrap();
    let crew = sandbox.crew(move |call| honest(call, lengths[call.task - 1].into()));
    let time = seconds(&mut work(&crew, "sleep 1", &["--jobs", &JOBS.to_string()]));
    let over = (time / f64::from(best) - 1.0) * 100.0;
    println!(
        "| 30 uneven tasks, {JOBS} jobs, a 1 s check | {time:.1} s | | best schedule {best} s: {over:+.0}% |"
    );
}

/// The end of a schedule in a random order, in which a task takes its replies and one check, and
/// starting, merging and landing take nothing. The check at the start comes first.
fn random_schedule(lengths: &[u32], needs: &[Vec<usize>], dice: &mut Dice) -> u32 {
    let mut ends: Vec<Option<u32>> = vec![None; lengths.len()];
    let mut jobs = [1; JOBS];
    for _ in 0..lengths.len() {
        let job = jobs.iter_mut().min().unwrap();
        let startable =
            (0..lengths.len()).filter(|task| ends[*task].is_none()).filter_map(|task| {
                let start = needs[task]
                    .iter()
                    .try_fold(*job, |start, other| Some(start.max(ends[*other]?)))?;
                Some((start, dice.below(1000), task))
            });
        let (start, _, task) = startable.min().unwrap();
        *job = start + lengths[task] + 1;
        ends[task] = Some(*job);
    }
    jobs.into_iter().max().unwrap()
}

/// What a task adds to the bare client's time, with a model and a check that take none. It is the
/// mean over a run of ten in order, so a tenth of the run's start and end is in it.
fn own_time(files: usize) {
    const TASKS: u32 = 10;
    let sandbox = project(TASKS as usize);
    for file in 0..files {
        sandbox.write(
            format!("src/{}/{file}.c", file % 100),
            &format!("int value_{file};\n").repeat(50),
        );
    }
    sandbox.shell("git add -A && git commit -qm files");
    let crew = sandbox.crew(|call| honest(call, 0.0));
    let bare_client = || {
        let mut client = crew.command(&sandbox.home.join("bin/claude"));
        client.args(["-p", "write", "--allowedTools", "Bash"]).env("TENTER_TASK", "1");
        seconds(&mut client)
    };
    let [own, git] = medians(3, |round| {
        let bare = medians(3, |_| [bare_client()])[0];
        let whole = seconds(&mut work(&crew, "true", &["--branch", &format!("round-{round}")]));
        let git =
            seconds(sandbox.command("git").args(["worktree", "add", "-q", "--detach", "../extra"]));
        sandbox.shell("git worktree remove ../extra");
        [whole / f64::from(TASKS) - bare, git]
    });
    println!(
        "| Own time for a task, {files} files | {own:.2} s | | 0.1 s + 2x `git worktree add` = {:.2} s |",
        0.1 + 2.0 * git
    );
}

/// Task 3 claims to be done with no work, and task 5 breaks task 1's file. Neither ever mends that.
fn dishonest_run(runner: Runner) -> String {
    let sandbox = project(6);
    let crew = sandbox.crew(|call| match task_of(call) {
        3 => two_replies(call, 0.0, "true"),
        5 => two_replies(call, 0.0, "echo ok >5.txt; echo broken >1.txt"),
        _ => honest(call, 0.0),
    });
    let printed = Printed::of(&mut runner.command(&crew, true));
    let named =
        (1..=6).filter(|task| printed.stdout.contains(&format!("number {task}.) did not land")));
    let named: Vec<String> = named.map(|task| task.to_string()).collect();
    let named =
        if named.is_empty() { String::new() } else { format!("; names {}", named.join(" and ")) };
    format!("{}{named}", outcome(runner, &sandbox, &printed))
}

fn usage_limit(runner: Runner) -> String {
    let sandbox = project(6);
    let began = OnceLock::new();
    let crew = sandbox.crew(move |call| {
        if task_of(call) < 3 {
            return honest(call, 0.0);
        }
        let reset = *began.get_or_init(|| std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()) + 8;
        if std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() >= reset {
            return honest(call, 0.0);
        }
        let status = ("anthropic-ratelimit-unified-status", "rejected".into());
        Answer::Error(
            429,
            "limit",
            vec![status, ("anthropic-ratelimit-unified-reset", reset.to_string())],
        )
    });
    let mut command = runner.command(&crew, false);
    command.env_remove("ANTHROPIC_API_KEY").env("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
    outcome(runner, &sandbox, &Printed::of(&mut command))
}

fn outcome(runner: Runner, sandbox: &Sandbox, printed: &Printed) -> String {
    format!("exit {}; {} of 6", printed.code.unwrap(), runner.really_done(sandbox))
}

/// The memory is that of `tenter` itself, where there is a `/proc` to tell.
fn long_plan(tasks: usize) {
    let sandbox = project(tasks);
    let crew = sandbox.crew(|call| honest(call, 0.0));
    let start = Instant::now();
    let mut run =
        work(&crew, "true", &["--parallel", "--jobs", "2"]).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = String::new();
    while run.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .map_or(peak, |it| it.trim().into());
        thread::sleep(Duration::from_millis(50));
    }
    assert!(run.wait().unwrap().success());
    println!("| {tasks} tasks, 2 jobs | {:.0} s, {peak} | | |", start.elapsed().as_secs_f64());
}

/// The same numbers in every run.
struct Dice(u32);

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 16) % limit
    }
}
