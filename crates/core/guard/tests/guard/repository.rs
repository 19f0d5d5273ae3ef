//! Verdicts that depend on a real repository.

use std::process::Command;

use tenter_guard::{Git, Surroundings, object};

use crate::scratch::Scratch;

fn git(scratch: &Scratch, arguments: &str) {
    let output = Command::new("git")
        .args(["-c", "user.name=me", "-c", "user.email=me@example.com"])
        .args(arguments.split(' '))
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .current_dir(&scratch.project)
        .output()
        .expect("git to run");
    assert!(output.status.success(), "git {arguments}: {output:?}");
}

fn committed() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(".gitignore", "target\nnode_modules\n.env\n");
    for step in ["init -b main", "add .", "commit -m first"] {
        git(&scratch, step);
    }
    scratch
}

fn reason(scratch: &Scratch, line: &str) -> Option<String> {
    object(line, &Surroundings { repository: &Git, ..scratch.around() }).map(|it| it.reason)
}

#[test]
fn discarding_is_questioned_only_with_work_to_lose() {
    let lines = [
        "git reset --hard",
        "git checkout -- .",
        "git checkout main~0 -- src",
        "git restore src",
        "git clean -fdx",
        "git rm -rf src",
        "rm -rf src",
        "find . -name '*.rs' -delete",
    ];
    let scratch = committed();
    for line in lines {
        assert_eq!(reason(&scratch, line), None, "{line}");
    }
    scratch.write("src/lib.rs", "changed");
    for line in lines {
        assert!(reason(&scratch, line).is_some_and(|it| it.contains("src/lib.rs")), "{line}");
    }
    assert_eq!(
        reason(&scratch, "rm -rf docs; git checkout main~0 docs; git restore docs/a.md"),
        None
    );
}

#[test]
fn cleaning_counts_ignored_files_that_no_build_makes() {
    let scratch = committed();
    scratch.write(".env", "A=1");
    assert_eq!(reason(&scratch, "git clean -fd"), None);
    assert!(reason(&scratch, "git clean -fdx").unwrap().contains(".env"));
}

#[test]
fn dropping_is_questioned_only_with_a_stash() {
    let scratch = committed();
    assert_eq!(reason(&scratch, "git stash drop"), None);
    scratch.write("src/lib.rs", "changed");
    git(&scratch, "stash");
    assert!(reason(&scratch, "git stash drop").is_some());
}

#[test]
fn the_current_and_the_default_branch_are_looked_up() {
    let scratch = committed();
    assert!(reason(&scratch, "git push -f").is_some());
    git(&scratch, "checkout -b trunk");
    assert_eq!(reason(&scratch, "git push -f"), None);
    git(&scratch, "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk");
    assert!(reason(&scratch, "git push -f").is_some());
}

#[test]
fn a_branch_may_be_named_like_a_folder() {
    let scratch = committed();
    scratch.write("docs/a.md", "changed");
    assert!(reason(&scratch, "git checkout docs").is_some());
    git(&scratch, "branch docs");
    assert_eq!(reason(&scratch, "git checkout docs"), None);
}

#[test]
fn an_unknown_repository_may_hold_work() {
    assert!(reason(&committed(), "cd \"$somewhere\" && git reset --hard").is_some());
}
