//! Detection, routes and roles.

use tenter_text::listed;
use tenter_toolchains::{Disk, Files, Route, detect, role, route};

use crate::archive::{self, Mismatches, Section, Tree};

/// Compares what `answer` gives for each question of a file of cases. A section `case` starts an
/// empty project, and each `file` adds to it.
fn check(cases: &str, answer: fn(&Tree, &Section) -> String) {
    let mut mismatches = Mismatches::default();
    let mut tree = Tree::default();
    let mut case = String::new();
    for section in archive::read(cases) {
        match section.kind.as_str() {
            "case" => {
                tree = Tree::default();
                case = section.argument;
            }
            "file" => tree.add(&section),
            _ => mismatches.compare(
                &format!("{case}: {}", section.argument),
                &section.body,
                &answer(&tree, &section),
            ),
        }
    }
    mismatches.assert_none();
}

/// A question is `detect START INSTALLED...`.
#[test]
fn projects_get_their_commands() {
    check("detect.txt", |tree, question| {
        let (start, installed) =
            question.argument.split_once(' ').unwrap_or((&question.argument, ""));
        let found = detect(tree, start, &|program| listed(installed, program));
        let lines = found.iter().map(|it| {
            let route = route(&it.command, &it.folder, tree);
            assert!(!route.alters_build, "{}", it.command);
            format!("{}: {}", if it.folder.is_empty() { "." } else { &it.folder }, it.command)
        });
        lines.collect::<Vec<_>>().join("\n")
    });
}

#[test]
fn lines_are_followed_to_their_runners() {
    check("routes.txt", |tree, question| {
        let Route { scripts, named_files, runners, programs, narrows, alters_build, .. } =
            route(&question.argument, "", tree);
        let runners = runners.iter().map(|it| format!("{it:?}")).collect();
        let lists = [
            ("programs", programs),
            ("runners", runners),
            ("scripts", scripts),
            ("named", named_files),
        ];
        let lists = lists
            .into_iter()
            .filter(|(_, it)| !it.is_empty())
            .map(|(label, it)| format!("{label} {}", it.join(" ")));
        let flags = [narrows.then_some("narrows"), alters_build.then_some("alters")];
        lists.chain(flags.into_iter().flatten().map(str::to_owned)).collect::<Vec<_>>().join("; ")
    });
}

#[test]
fn paths_have_their_roles() {
    let mut mismatches = Mismatches::default();
    for section in archive::read("roles.txt") {
        for path in section.body.split_whitespace() {
            mismatches.compare(path, &section.kind, &format!("{:?}", role(path)));
        }
    }
    mismatches.assert_none();
}

#[cfg(unix)]
#[test]
fn the_disk_follows_no_link_out_of_its_root() {
    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("root");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(outer.path().join("secret"), "outside").unwrap();
    std::fs::write(root.join("own"), "inside").unwrap();
    std::os::unix::fs::symlink(outer.path(), root.join("out")).unwrap();
    std::os::unix::fs::symlink("own", root.join("alias")).unwrap();
    let disk = Disk(&root);
    assert_eq!(disk.read("alias").unwrap(), b"inside");
    for path in ["out/secret", "../secret"] {
        assert!(disk.read(path).is_none() && !disk.exists(path), "{path}");
    }
    assert!(disk.list("out").is_empty());
}
