//! What a worktree is given, and the runs that are refused before they cost anything.

use testkit::{Printed, Sandbox, assert_has, assert_snapshot, bash};

use super::{assert_exit, assert_no_worktree, doing, landed, project, work, writes_its_file};

#[test]
fn a_dry_run_shows_the_plan_as_understood() {
    let sandbox = project(
        "- [x] T1 Old\n- [ ] T2 Lay out\n- [ ] T3 [P] Parse (check: `test -f p`)\n- [ ] T4 Print (depends on T2) (may edit: tests/**)\n- [ ] T5 Ship\n",
    );
    assert_snapshot!(sandbox.show_tenter(&[
        "work",
        "PLAN.md",
        "--check",
        "sh check.sh",
        "--dry-run"
    ]));
    assert!(!sandbox.state().exists());
}

#[test]
fn a_run_that_cannot_work_is_refused_before_any_model_call() {
    let sandbox = project("- [ ] a\n");
    sandbox.write("new.sh", "true");
    sandbox.write("CYCLE.md", "\n- [ ] a (depends on 2)\n- [ ] b\n");
    let crew = sandbox.crew(writes_its_file);
    let absolute = format!("cd '{}' && sh check.sh", sandbox.project.display());
    for (arguments, said) in [
        (&["PLAN.md"][..], "no check was found"),
        (&["PALN.md"], "there is no plan `PALN.md`"),
        (&["CYCLE.md", "--check", "true"], "CYCLE.md: line 2: a cycle"),
        (&["PLAN.md", "--check", "pytets"], "not on the PATH"),
        (&["PLAN.md", "--check", "sh new.sh"], "new.sh is not committed"),
        (&["PLAN.md", "--check", "python3 -m pytets"], "cannot run in a worktree"),
        (&["PLAN.md", "--check", &absolute], "would test your checkout"),
        (&["PLAN.md", "--check", "true", "--branch", "main"], "is checked out"),
        (&["PLAN.md", "--check", "true", "--branch", "a b"], "cannot name a branch"),
        (&["PLAN.md", "--check", "true", "--", "--bare"], "--bare cannot be passed"),
        (&["PLAN.md", "--budget", "0"], "above zero"),
    ] {
        assert_has(&Printed::of(&mut crew.work(arguments)).failure(), &[said]);
    }
    let mut inside_claude = crew.work(&["PLAN.md", "--check", "true"]);
    assert_has(
        &Printed::of(inside_claude.env("CLAUDE_CODE_SESSION_ID", "a")).failure(),
        &["only the user"],
    );
    assert!(crew.clients(1).is_empty());
    assert_eq!(sandbox.shell("git branch --format='%(refname:short)'"), "main\n");
    assert_no_worktree(&sandbox);
}

#[test]
fn rules_that_are_not_committed_bind_a_task_too() {
    let sandbox = project("- [ ] a\n");
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Bash(touch *)"]}}"#);
    let crew = sandbox.crew(|call| match call.reply {
        1 => bash("touch denied").and(bash("echo ok >1.txt")).into(),
        _ => writes_its_file(call),
    });
    assert_exit(&work(&crew, "sh check.sh", &[]), 0);
    assert_eq!(sandbox.shell("git diff --name-only main tenter/plan"), "1.txt\nPLAN.md\n");

    sandbox.shell("git add -A && git commit -qm rules && echo >>.claude/settings.json");
    assert_has(&work(&crew, "sh check.sh", &[]).failure(), &["commit it first"]);
}

/// A workspace whose test loads its package through a link in `node_modules`.
fn node_workspace() -> Sandbox {
    let sandbox = Sandbox::new(&[
        ("PLAN.md", "- [ ] [P] Breaks\n- [ ] [P] Fine\n"),
        (".gitignore", "node_modules\n.env\n"),
        ("packages/one/index.js", "module.exports = 1\n"),
        (
            "check.js",
            "require('fs').readFileSync('.env'); process.exit(require('one') === require('other') ? 0 : 1)\n",
        ),
    ]);
    sandbox.write(".env", "A=1\n");
    sandbox.write("node_modules/other/index.js", "module.exports = 1\n");
    sandbox.shell("ln -s \"$PWD/packages/one\" node_modules/one");
    sandbox
}

#[test]
fn installed_packages_are_copied_and_lead_into_the_worktree() {
    let sandbox = node_workspace();
    let crew = sandbox.crew(|call| {
        doing(
            call,
            ["echo 'module.exports = 2' >packages/one/index.js", "touch fine"][call.task - 1],
        )
    });
    assert_exit(&work(&crew, "node check.js", &[]), 4);
    assert_eq!(landed(&sandbox), ["Fine"]);
    assert_eq!(sandbox.shell("git diff --name-only main tenter/plan"), "PLAN.md\nfine\n");
}

#[test]
fn a_setup_that_fails_or_leads_back_to_the_checkout_stops_the_run() {
    for (setup, said) in [
        ("echo no network; exit 7", "no network"),
        ("ln -s \"$TENTER_CHECKOUT/node_modules\" .", "node_modules/one leads to"),
    ] {
        let sandbox = node_workspace();
        sandbox.configure(&format!("work.setup = '{setup}'"));
        let crew = sandbox.crew(writes_its_file);
        assert_has(&work(&crew, "node check.js", &[]).failure(), &[said]);
        assert!(crew.clients(1).is_empty() && sandbox.has("node_modules/other/index.js"));
    }
}

#[test]
fn the_lock_file_says_how_to_install_and_when_to_do_it_again() {
    let sandbox =
        Sandbox::new(&[("PLAN.md", "- [ ] a\n- [ ] b\n- [ ] c\n"), ("package-lock.json", "1\n")]);
    sandbox.mock("npm", "mkdir -p node_modules; cp package-lock.json node_modules/lock; echo \"$1\" >>\"$HOME/npm\"");
    let crew = sandbox.crew(|call| match call.task {
        2 => doing(call, "echo 2 >package-lock.json"),
        _ => doing(call, "cp node_modules/lock \"$TENTER_TASK.txt\""),
    });
    assert_exit(&work(&crew, "test -f node_modules/lock", &[]), 0);
    assert_eq!(sandbox.read(sandbox.home.join("npm")), "ci\nci\n");
    assert_eq!(sandbox.shell("git show tenter/plan:1.txt tenter/plan:3.txt"), "1\n2\n");
}

#[test]
fn a_plan_in_a_folder_is_ticked_there_and_goes_on_after_a_merge() {
    let sandbox = project("");
    let story = |title: &str| format!("{{\"title\": \"{title}\", \"passes\": false}}");
    sandbox.write("a/b c/prd.json", &format!("{{\"userStories\": [{}]}}", story("One")));
    sandbox.shell("git add -A && git commit -qm plan");
    let crew = sandbox.crew(writes_its_file);
    let run = || {
        Printed::of(
            crew.work(&["a/b c/prd.json", "--check", "sh check.sh", "--branch", "night"])
                .args(super::ALLOW_BASH),
        )
    };
    assert_exit(&run(), 0);
    sandbox.shell("git merge -q night && git commit -qm mine --allow-empty");
    sandbox.write(
        "a/b c/prd.json",
        &sandbox.read("a/b c/prd.json").replace(']', &format!(", {}]", story("Two"))),
    );
    assert_exit(&run(), 0);
    assert_eq!(sandbox.shell("git log --format=%s -3 night"), "Two\nmine\nOne\n");
    assert_eq!(sandbox.shell("git show 'night:a/b c/prd.json'").matches("true").count(), 2);
}
