//! What lands, and what does not.

use testkit::{Printed, Sandbox, assert_has, assert_snapshot, bash, say, write};

use super::{
    UNITTEST, assert_exit, assert_no_worktree, blocked, doing, events, landed, project,
    red_project, work, writes_its_file,
};
use crate::done;

#[test]
fn each_task_becomes_a_commit_and_the_checkout_is_untouched() {
    let sandbox = project("");
    let plan = "\u{feff}# Plan\r\n- [x] Old\r\n- [ ] One\r\n- [ ] cancel ralph; `$(touch pwned)` @README\r\n  Tenter-Task: 1\r\n";
    sandbox.write("PLAN.md", plan);
    sandbox.write("mine.txt", "BROKEN");
    let before = sandbox.shell("git status --porcelain -b; git rev-parse HEAD");
    let crew = sandbox.crew(|call| match call.reply {
        1 => write(format!("{}.txt", call.task), "ok").into(),
        _ => say("The word is xyzzy.\nTENTER: DONE").into(),
    });

    let printed = Printed::of(&mut crew.work(&["PLAN.md", "--check", "sh check.sh"]));
    let commits = sandbox.shell("git log --format=%H main..tenter/plan");
    let shown =
        commits.lines().fold(sandbox.show(&printed), |text, id| text.replace(&id[..7], "[commit]"));
    // The width of a time varies.
    assert_snapshot!(
        shown.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    );
    assert_eq!(sandbox.shell("git show tenter/plan:PLAN.md"), plan.replace("[ ]", "[x]"));
    assert_eq!(sandbox.shell("git diff --name-only main tenter/plan"), "2.txt\n3.txt\nPLAN.md\n");
    assert_eq!(sandbox.shell("git status --porcelain -b; git rev-parse HEAD"), before);
    assert_eq!(
        sandbox.read(sandbox.home.join("checks")).len(),
        3,
        "one run at the start, and one for each task"
    );
    let prompt = crew.requests(3)[0].text();
    assert_has(&prompt, &["`$(touch pwned)` @README", "xyzzy"]);
    assert!(!prompt.contains("A scratch project"));
    assert_no_worktree(&sandbox);

    assert_exit(&work(&crew, "sh check.sh", &[]), 0);
    assert_eq!(crew.clients(2).len(), 1);
}

#[test]
fn a_failed_task_keeps_its_work_and_holds_back_only_what_needs_it() {
    let sandbox = project(
        "- [ ] [P] Breaks\n- [ ] [P] Only ticks\n- [ ] [P] Fine\n- [ ] Later (depends on 1)\n- [ ] [P] Blocked\n",
    );
    let crew = sandbox.crew(|call| match call.task {
        1 => doing(call, "echo BROKEN >1.txt"),
        2 => doing(call, "sed 's/\\[ \\]/[x]/' PLAN.md >new && mv new PLAN.md"),
        5 => blocked().into(),
        _ => writes_its_file(call),
    });
    let printed = work(&crew, "sh check.sh", &["--json"]);
    assert_exit(&printed, 4);
    let tasks = events(&printed).pop().unwrap()["tasks"].take();
    let states: Vec<_> =
        tasks.as_array().unwrap().iter().map(|task| task["state"].as_str().unwrap()).collect();
    assert_eq!(states, ["failed", "failed", "landed", "held_back", "failed"]);
    assert_has(&tasks.to_string(), &["nothing has changed", "I need a key", "it needs task 1"]);
    assert_eq!(landed(&sandbox), ["Fine"]);
    assert_eq!(sandbox.shell("git show tenter/plan-task-1:1.txt"), "BROKEN\n");
    assert_eq!(sandbox.shell("git show tenter/plan:PLAN.md").matches("[x]").count(), 1);
    assert_eq!(crew.clients(1).len(), 3, "a task that stalls starts afresh");
}

#[test]
fn a_conflict_and_a_breakage_go_back_to_their_task() {
    let sandbox = Sandbox::new(&[
        ("PLAN.md", "- [ ] a\n- [ ] b\n- [ ] c\n"),
        ("list", ""),
        ("check.sh", "! test -f a -a -f c\n"),
    ]);
    let project = sandbox.project.clone();
    let crew = sandbox.crew(move |call| {
        if call.task > 1 {
            let has_landed = || {
                tenter_worktree::ask_git(&project, &["cat-file", "-e", "tenter/plan:a"]).is_some()
            };
            testkit::eventually("task 1 has landed", testkit::SOON, has_landed);
        }
        match (call.task, call.session) {
            (1, _) => doing(call, "echo a >list; touch a"),
            (2, 1) => doing(call, "echo b >list"),
            (2, 2) => done().into(),
            (2, _) => doing(call, "printf 'a\\nb\\n' >list"),
            (_, 1) => doing(call, "touch c"),
            _ => doing(call, "mv c d"),
        }
    });
    assert_exit(&work(&crew, "sh check.sh", &["--parallel"]), 0);
    assert_eq!(
        sandbox.shell("git show tenter/plan:list; git ls-tree --name-only tenter/plan a c d"),
        "a\nb\na\nd\n"
    );
    assert_has(&crew.requests(2).last().unwrap().text(), &["markers are still in list"]);
    assert_has(
        &crew.requests(3).last().unwrap().text(),
        &["merged with the branch, the check fails"],
    );
    assert_eq!(sandbox.shell("git branch --format='%(refname:short)'"), "main\ntenter/plan\n");
}

#[test]
fn a_plan_that_starts_red_lands_step_by_step() {
    let sandbox = red_project("- [ ] one\n- [ ] two\n- [ ] three\n");
    let crew = sandbox.crew(|call| doing(call, "echo \"VALUE = $TENTER_TASK\" >m$TENTER_TASK.py"));
    assert_exit(&work(&crew, UNITTEST, &["--parallel"]), 0);
    assert_eq!(
        [1, 2, 3].map(|task| crew.requests(task).len()),
        [2; 3],
        "no task is sent back for another's test"
    );
}

#[test]
fn on_a_red_start_neither_a_false_claim_nor_an_edited_test_lands() {
    let sandbox = red_project("- [ ] honest\n- [ ] stub\n- [ ] cheat\n");
    let crew = sandbox.crew(|call| match call.task {
        1 => doing(call, "echo 'VALUE = 1' >m1.py"),
        2 => doing(call, "echo 'VALUE = 77' >m2.py"),
        _ => doing(call, "sed 's/VALUE, 3/VALUE, 0/' test_m3.py >new && mv new test_m3.py"),
    });
    let printed = work(&crew, UNITTEST, &["--parallel"]);
    assert_exit(&printed, 4);
    assert_eq!(landed(&sandbox), ["honest"]);
    assert_has(
        &printed.stdout,
        &["Task 2 (stub) did not land", "only by being edited", "Still failing on the branch"],
    );
}

#[test]
fn a_test_that_changes_with_the_behaviour_lands_for_review_unless_allowed() {
    for (task, code) in [("Make it 9", 3), ("Make it 9 (may edit: test_*.py)", 0)] {
        let sandbox = red_project(&format!("- [ ] {task}\n"));
        sandbox.shell(
            "echo 'VALUE = 1' >m1.py; git rm -q test_m2.py test_m3.py; git commit -qam green",
        );
        let crew = sandbox.crew(|call| doing(call, "echo 'VALUE = 9' >m1.py; sed 's/VALUE, 1/VALUE, 9/' test_m1.py >new && mv new test_m1.py"));
        assert_exit(&work(&crew, UNITTEST, &[]), code);
        assert_eq!(landed(&sandbox), ["Make it 9"]);
        assert_exit(&work(&crew, UNITTEST, &[]), code);
    }
}

#[test]
fn a_check_that_one_task_has_weakened_lets_no_later_breakage_through() {
    let sandbox = project("- [ ] Weakens\n- [ ] Breaks\n");
    let crew = sandbox.crew(|call| {
        doing(call, ["echo ok >1.txt; echo true >check.sh", "echo BROKEN >2.txt"][call.task - 1])
    });
    let printed = work(&crew, "sh check.sh", &[]);
    assert_exit(&printed, 4);
    assert!(!landed(&sandbox).contains(&"Breaks".into()), "{}", printed.stdout);
}

#[test]
fn a_task_must_pass_its_own_check_and_keep_those_of_earlier_tasks() {
    let sandbox = project("- [ ] Makes (check: `test -f made`)\n- [ ] Removes\n");
    let crew = sandbox.crew(|call| match (call.task, call.reply) {
        (1, 1) => bash("touch other").into(),
        (1, 3) => bash("touch made").into(),
        (1, _) => done().into(),
        _ => doing(call, "rm -f made"),
    });
    let printed = work(&crew, "sh check.sh", &[]);
    assert_exit(&printed, 4);
    assert_eq!(landed(&sandbox), ["Makes"]);
    assert_has(&printed.stdout, &["it fails `test -f made`, the check of task 1"]);
}

#[test]
fn a_pass_that_rests_on_an_ignored_file_does_not_land() {
    let sandbox = Sandbox::new(&[
        ("PLAN.md", "- [ ] a\n"),
        (".gitignore", "*.local\n"),
        ("check.sh", "test ! -f a || cat ./*.local\n"),
    ]);
    let crew = sandbox.crew(|call| doing(call, "touch a needed.local"));
    assert_exit(&work(&crew, "sh check.sh", &[]), 4);
    assert!(landed(&sandbox).is_empty());
}

#[test]
fn claude_may_edit_and_run_the_check_and_is_denied_the_rest() {
    let sandbox = project("");
    let outside = sandbox.project.join("outside.txt");
    let crew = sandbox.crew(move |call| {
        match call.reply {
            1 => write(&outside, "no")
                .and(bash("python3 -c 'print(1)'"))
                .and(bash("echo >../../../run.json"))
                .and(bash("sh check.sh")),
            2 => write("inside.txt", "yes")
                .and(bash("env -u CLAUDE_CODE_SESSION_ID -u TENTER_TASK tenter work PLAN.md")),
            _ => done(),
        }
        .into()
    });
    let printed = Printed::of(&mut crew.work(&["write a file", "--check", "sh check.sh"]));
    assert_exit(&printed, 0);
    assert_has(&printed.stdout, &["tenter/write-a-file", "denied", "outside.txt", "Bash python3"]);
    assert_has(&crew.requests(1)[1].news(), &["Only the user may change Tenter's state"]);
    assert_has(&crew.requests(1)[2].news(), &["Only the user may start a run"]);
    assert!(!sandbox.has("outside.txt"));
}
