//! Kills, limits, errors and the budget.

use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::UNIX_EPOCH;

use testkit::{
    Answer, Crew, Printed, SOON, Sandbox, assert_has, assert_snapshot, bash, eventually,
};

use super::{
    ALLOW_BASH, assert_exit, assert_no_worktree, doing, events, landed, project, work,
    writes_its_file,
};

fn is_alive(sandbox: &Sandbox, process: &str) -> bool {
    sandbox
        .shell(&format!("ps -o stat= -p {} || true", process.trim()))
        .starts_with(['R', 'S', 'D'])
}

/// A run whose first task has landed and whose second hangs in a command, after it has written a file.
fn hanging_run(sandbox: &Sandbox) -> (Crew<'_>, Child) {
    let crew = sandbox.crew(|call| match (call.request.text().contains("plan:\n\nHangs"), call.session) {
        (true, 1) if call.task == 2 => doing(call, "echo half >half.txt; echo $$ >\"$HOME/pid\"; mv \"$HOME/pid\" \"$HOME/shell\"; sleep 600"),
        _ => doing(call, "echo ok >\"$$.txt\""),
    });
    let mut command = crew.work(&["PLAN.md", "--check", "sh check.sh"]);
    let run = command.args(ALLOW_BASH).stdout(Stdio::null()).spawn().unwrap();
    eventually("the second task hangs", SOON * 2, || sandbox.home.join("shell").exists());
    (crew, run)
}

#[test]
fn after_any_kill_the_same_command_goes_on_with_an_edited_plan() {
    for (signal, code) in [("KILL", None), ("INT", Some(130))] {
        let sandbox = project("- [ ] First\n- [ ] Hangs\n");
        let (crew, mut run) = hanging_run(&sandbox);
        assert_has(
            &work(&crew, "sh check.sh", &[]).failure(),
            &["another run is already working on tenter/plan"],
        );
        sandbox.shell(&format!("kill -{signal} {}", run.id()));
        assert_eq!(run.wait().unwrap().code(), code);
        for process in crew.clients(2).into_iter().chain([sandbox.read(sandbox.home.join("shell"))])
        {
            eventually("the client and its command have gone", SOON, || {
                !is_alive(&sandbox, &process)
            });
        }

        sandbox.write("PLAN.md", "- [ ] [P] New\n- [ ] First\n- [ ] Hangs\n");
        assert_exit(&work(&crew, "sh check.sh", &[]), 0);
        assert_eq!(landed(&sandbox), ["First", "Hangs", "New"]);
        assert_eq!(sandbox.shell("git show tenter/plan:half.txt"), "half\n");
        assert_eq!(sandbox.shell("git branch --format='%(refname:short)'"), "main\ntenter/plan\n");
        assert_no_worktree(&sandbox);
    }
}

#[test]
fn status_cancel_report_and_the_call_cover_a_run() {
    let sandbox = project("- [ ] First\n- [ ] Hangs\n");
    sandbox.configure("notify.command = 'cat >>\"$HOME/calls\"'");
    let (_crew, mut run) = hanging_run(&sandbox);
    let status = sandbox.json(&["status"]);
    assert_eq!(status["sessions"], serde_json::json!([]));
    assert_eq!(status["runs"][0]["tasks"][1]["state"], "working");
    assert_has(
        &sandbox.tenter(&["status"]).success(),
        &["1 of 2 tasks landed on tenter/plan, 1 working", "Bash echo half"],
    );

    assert_has(&sandbox.tenter(&["cancel"]).success(), &["The run on tenter/plan is cancelled"]);
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_no_worktree(&sandbox);
    let commit = sandbox.shell("git rev-parse tenter/plan");
    assert_snapshot!(sandbox.show_tenter(&["report"]).replace(&commit[..7], "[commit]"));
    assert_has(
        &sandbox.tenter(&["report", "--markdown"]).success(),
        &["## Tenter: not all landed"],
    );
    let report = sandbox.json(&["report"]);
    let session = report["tasks"][0]["sessions"][0].as_str().unwrap();
    assert_eq!(sandbox.json(&["report", "--session", session])["outcome"], "verified");
    assert_has(&sandbox.tenter(&["undo", "--session", session]).failure(), &["a task of a plan"]);

    let calls = || std::fs::read_to_string(sandbox.home.join("calls")).unwrap_or_default();
    eventually("the user has been called", SOON, || calls().contains("it was cancelled"));
    assert_eq!(calls().lines().count(), 1);
}

#[test]
fn a_usage_limit_and_an_outage_are_waited_out() {
    for is_subscription in [false, true] {
        let sandbox = project("- [ ] a\n- [ ] b\n");
        let errors = AtomicUsize::new(0);
        let crew = sandbox.crew(move |call| match (call.task, call.reply) {
            (2, 2) => match errors.fetch_add(1, Ordering::SeqCst) {
                0 => {
                    let reset = UNIX_EPOCH.elapsed().unwrap().as_secs() + 2;
                    let status = ("anthropic-ratelimit-unified-status", "rejected".into());
                    Answer::Error(
                        429,
                        "limit",
                        vec![status, ("anthropic-ratelimit-unified-reset", reset.to_string())],
                    )
                }
                1 => Answer::Error(529, "overloaded", Vec::new()),
                _ => writes_its_file(call),
            },
            _ => writes_its_file(call),
        });
        let mut command = crew.work(&["PLAN.md", "--check", "sh check.sh"]);
        if is_subscription {
            // The client then gives up at once, and Tenter does the waiting.
            command.env_remove("ANTHROPIC_API_KEY").env("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
            command.env("CLAUDE_CODE_RETRY_WATCHDOG", "0").env("CLAUDE_CODE_MAX_RETRIES", "0");
        }
        let printed = Printed::of(command.args(ALLOW_BASH));
        assert_exit(&printed, 0);
        assert_has(&printed.stdout, &["Task 2 (b) is waiting", "after a usage limit"]);
    }
}

#[test]
fn a_login_or_billing_error_stops_the_run() {
    for (status, message, said) in [
        (401, "bad key", "cannot log in"),
        (400, "Your credit balance is too low", "billing error"),
    ] {
        let sandbox = project("- [ ] a\n- [ ] b\n");
        let crew = sandbox.crew(move |_| Answer::Error(status, message, Vec::new()));
        let printed = work(&crew, "sh check.sh", &["--parallel", "--jobs", "1"]);
        assert_has(&printed.failure(), &[said]);
        assert_eq!([crew.clients(1).len(), crew.clients(2).len()], [1, 0]);
    }
}

#[test]
fn the_budget_holds_across_tasks_and_resumes() {
    let sandbox = project("- [ ] a\n- [ ] b\n");
    let may_finish = Arc::new(AtomicBool::new(false));
    let crew = sandbox.crew({
        let may_finish = may_finish.clone();
        move |call| {
            if may_finish.load(Ordering::SeqCst) {
                return writes_its_file(call);
            }
            bash("echo more >>\"$TENTER_TASK.part\"; sleep 0.3").with_tokens(50_000).into()
        }
    });
    let replies = || u32::try_from(crew.requests(1).len() + crew.requests(2).len()).unwrap();
    let printed = work(&crew, "sh check.sh", &["--parallel", "--budget", "1", "--json"]);
    assert_exit(&printed, 4);
    let end = events(&printed).pop().unwrap();
    assert_eq!(end["stopped"]["kind"], "budget");
    let spent = replies();
    assert!(
        end["cost_usd"].as_f64().unwrap() >= 1.0 && f64::from(spent - 2) * 0.2 <= 1.0,
        "{spent} replies: {end}"
    );

    may_finish.store(true, Ordering::SeqCst);
    assert_exit(&work(&crew, "sh check.sh", &["--parallel", "--budget", "1"]), 4);
    assert_eq!(replies(), spent);
    assert_exit(&work(&crew, "sh check.sh", &["--parallel", "--budget", "5"]), 0);
}

#[test]
fn a_full_context_starts_afresh_with_notes() {
    let sandbox = project("- [ ] a\n");
    let crew = sandbox.crew(|call| match call.session {
        1 => testkit::say("Halfway there.").and(bash("touch half")).with_tokens(990_000).into(),
        _ => writes_its_file(call),
    });
    assert_exit(&work(&crew, "sh check.sh", &[]), 0);
    assert_has(&crew.requests(1).last().unwrap().text(), &["filled its context", "Halfway there."]);
    assert_eq!(sandbox.shell("git diff --name-only main tenter/plan"), "1.txt\nPLAN.md\nhalf\n");
}

#[test]
fn a_flag_that_the_client_refuses_stops_the_run() {
    let sandbox = project("- [ ] a\n");
    let crew = sandbox.crew(writes_its_file);
    let printed =
        Printed::of(&mut crew.work(&["PLAN.md", "--check", "sh check.sh", "--", "--no-such-flag"]));
    assert_has(&printed.failure(), &["`claude` does not start", "--no-such-flag"]);
}
