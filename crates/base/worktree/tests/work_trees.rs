//! Real folders and real repositories.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use tenter_worktree::Project;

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
