//! Real folders and real repositories.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use tenter_worktree::{Census, Project, Snapshot};

fn project(files: &[(&str, &str)]) -> (TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::discover(folder.path());
    for (path, text) in files {
        write(&project, path, text);
    }
    (folder, project)
}

fn write(project: &Project, path: &str, text: &str) {
    let path = project.root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn git(folder: &Path, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(folder).args("-c user.name=test -c user.email=test@example.com".split(' '));
    assert!(git.args(arguments.split(' ')).output().unwrap().status.success(), "{arguments}");
}

fn commit(project: &Project) {
    for step in ["init", "add -A", "commit -m work"] {
        git(&project.root, step);
    }
}

fn snapshot(project: &Project) -> Snapshot {
    Snapshot::take(project, &Snapshot::default()).unwrap()
}

#[test]
fn each_toolchain_is_detected() {
    let npm = ("package.json", "\u{feff}{\"scripts\":{\"test\":\"jest\"}}");
    for (files, expected) in [
        (&[("Cargo.toml", "[package]"), ("Makefile", "test:")][..], Some("cargo test")),
        (
            &[("Cargo.toml", "[package]\n[workspace]\nmembers = ['a']")],
            Some("cargo test --workspace"),
        ),
        (&[npm], Some("npm test")),
        (&[npm, ("pnpm-lock.yaml", "")], Some("pnpm test")),
        (&[npm, ("yarn.lock", "")], Some("yarn test")),
        (&[npm, ("bun.lock", "")], Some("bun run test")),
        (&[("package.json", r#"{"scripts":{"test":"echo no test specified"}}"#)], None),
        (&[("tests/test_a.py", "")], Some("pytest")),
        (&[("pyproject.toml", "[tool.pytest]"), ("uv.lock", "")], Some("uv run pytest")),
        (&[("go.mod", "")], Some("go test ./...")),
        (&[("pom.xml", ""), ("mvnw", "")], Some("./mvnw test")),
        (&[("build.gradle.kts", "")], Some("gradle test")),
        (&[("justfile", "test *args:\r\n  x")], Some("just test")),
        (&[("Makefile", "all:\r\ncheck: all\r\n"), ("test_a.py", "")], Some("make check")),
        (&[("Makefile", "test := 1\n.PHONY: test\nall:\n\ttest: x")], None),
    ] {
        let (_folder, project) = project(files);
        assert_eq!(
            project.detect_check(&project.root).map(|check| check.command),
            expected,
            "{files:?}"
        );
    }
}

#[test]
fn only_content_counts_as_change_in_and_outside_git() {
    for in_git in [true, false] {
        let (_folder, project) =
            project(&[(".gitignore", "*.log"), ("Cargo.toml", ""), ("a b.txt", "1")]);
        if in_git {
            commit(&project);
        }
        let start = snapshot(&project);
        for (path, text) in
            [("a b.txt", "1"), ("run.log", "x"), ("target/out", "x"), ("p/__pycache__/c", "x")]
        {
            write(&project, path, text);
        }
        assert_eq!(snapshot(&project).identity(), start.identity());

        write(&project, "a b.txt", "2");
        let edited = Snapshot::take(&project, &start).unwrap();
        assert_eq!(Vec::from_iter(edited.changes_since(&start)), ["a b.txt"]);
        write(&project, "a b.txt", "3");
        assert_ne!(Snapshot::take(&project, &edited).unwrap().identity(), edited.identity());
    }
}

#[test]
fn an_edit_inside_a_nested_repository_is_a_change() {
    let (_folder, outer) = project(&[("a", "")]);
    commit(&outer);
    let inner = Project { root: outer.root.join("inner"), ..outer.clone() };
    write(&inner, "b", "1");
    commit(&inner);
    let before = snapshot(&outer);
    write(&inner, "b", "2");
    assert_eq!(Vec::from_iter(snapshot(&outer).changes_since(&before)), ["inner/b"]);
}

#[test]
fn lost_tests_are_named_and_moved_ones_are_not() {
    for commits in [0, 1, 2] {
        let (_folder, project) = project(&[(
            "test_a.py",
            "def test_kept(): ...\ndef test_moved(): ...\ndef test_off(): ...\ndef test_gone(): ...",
        )]);
        if commits > 0 {
            commit(&project);
        }
        let census = Census::take(&project, &snapshot(&project));
        write(
            &project,
            "test_a.py",
            "def test_kept(): ...\n@pytest.mark.skip\ndef test_off(): ...",
        );
        write(&project, "test_b.py", "def test_moved(): ...");
        if commits > 1 {
            commit(&project);
        }
        let losses = census.losses(&project, &snapshot(&project)).unwrap();
        assert_eq!(losses, ["skipped test_off (test_a.py)", "deleted test_gone (test_a.py)"]);
    }
}

#[test]
fn only_a_registered_worktree_shares_the_repository() {
    let (_folder, main) = project(&[("a", "")]);
    commit(&main);
    git(&main.root, "worktree add linked");
    let linked = main.clone().following(&main.root.join("linked"));
    assert_eq!(linked, Project { root: main.root.join("linked"), repository: main.root.clone() });

    let (_other, impostor) =
        project(&[(".git", &fs::read_to_string(linked.root.join(".git")).unwrap())]);
    assert_ne!(Project::discover(&impostor.root).repository, main.repository);
    assert_eq!(main.clone().following(&impostor.root), main);
}

#[cfg(unix)]
#[test]
fn links_are_not_followed_out_of_the_project() {
    let ((_a, inside), (_b, outside)) =
        (project(&[("real", "text")]), project(&[("secret", "text")]));
    std::os::unix::fs::symlink(outside.root.join("secret"), inside.root.join("out")).unwrap();
    std::os::unix::fs::symlink("real", inside.root.join("in")).unwrap();
    assert_eq!(inside.read("in").unwrap().as_deref(), Some("text"));
    assert!(inside.read("out").unwrap_err().to_string().contains("leads out of the project"));
}
