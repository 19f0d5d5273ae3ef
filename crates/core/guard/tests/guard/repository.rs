//! Verdicts that depend on a real repository.

use tenter_guard::{Git, Surroundings, object};

use crate::scratch::Scratch;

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
    let scratch = Scratch::committed();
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
    let scratch = Scratch::committed();
    scratch.write(".env", "A=1");
    assert_eq!(reason(&scratch, "git clean -fd"), None);
    assert!(reason(&scratch, "git clean -fdx").unwrap().contains(".env"));
}

#[test]
fn dropping_is_questioned_only_with_a_stash() {
    let scratch = Scratch::committed();
    assert_eq!(reason(&scratch, "git stash drop"), None);
    scratch.write("src/lib.rs", "changed");
    scratch.git("stash");
    assert!(reason(&scratch, "git stash drop").is_some());
}

#[test]
fn the_current_and_the_default_branch_are_looked_up() {
    let scratch = Scratch::committed();
    assert!(reason(&scratch, "git push -f").is_some());
    scratch.git("checkout -b trunk");
    assert_eq!(reason(&scratch, "git push -f"), None);
    scratch.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk");
    assert!(reason(&scratch, "git push -f").is_some());
}

#[test]
fn a_branch_may_be_named_like_a_folder() {
    let scratch = Scratch::committed();
    scratch.write("docs/a.md", "changed");
    assert!(reason(&scratch, "git checkout docs").is_some());
    scratch.git("branch docs");
    assert_eq!(reason(&scratch, "git checkout docs"), None);
}

#[test]
fn an_unknown_repository_may_hold_work() {
    assert!(reason(&Scratch::committed(), "cd \"$somewhere\" && git reset --hard").is_some());
}
