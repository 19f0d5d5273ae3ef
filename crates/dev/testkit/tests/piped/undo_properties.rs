//! Undo and diff on random work, and after kills.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use testkit::{Printed, Sandbox, program};

const ORDER: &str = "ralph --check false tidy up";
const NAMES: &[&[u8]] = &[
    b"a",
    b"b c",
    b"-rf",
    b"new\nline",
    b"\"q\\\t\x1b[31m",
    "결제".as_bytes(),
    // Other systems refuse a name that is not UTF-8.
    #[cfg(target_os = "linux")]
    b"caf\xe9",
];
const LINES: &[&[u8]] =
    &[b"one\n", b"two\n", b"crlf\r\n", b"\n", b"-- x\n", b"\xff\x1b\n", b"cr\r", b"end"];

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    File { mode: u32, content: Vec<u8> },
    Link(Vec<u8>),
    Folder,
}

#[derive(Clone, Debug)]
enum Edit {
    Put(PathBuf, Node),
    /// These pick one of the files that there are.
    Remove(usize),
    SetMode(usize, u32),
    Insert(usize, usize, &'static [u8]),
}

type Nodes = BTreeMap<PathBuf, Node>;

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let path = prop::collection::vec(select(NAMES), 1..3)
        .prop_map(|names| names.into_iter().map(OsStr::from_bytes).collect::<PathBuf>());
    let mode = || select(&[0o644, 0o755, 0o600, 0o444][..]);
    let text = prop::collection::vec(select(LINES), 0..30).prop_map(|lines| lines.concat());
    let binary = prop::collection::vec(any::<u8>(), 0..200).prop_map(|it| [&[0], &it[..]].concat());
    let content = prop_oneof![3 => text, 1 => binary];
    let node = prop_oneof![
        3 => (mode(), content).prop_map(|(mode, content)| Node::File { mode, content }),
        1 => select(&["a", "missing", "../outside", "../../outside"][..])
            .prop_map(|target| Node::Link(target.into())),
    ];
    let edit = prop_oneof![
        5 => (path, node).prop_map(|(path, node)| Edit::Put(path, node)),
        1 => (0..99_usize).prop_map(Edit::Remove),
        1 => (0..99_usize, mode()).prop_map(|(file, mode)| Edit::SetMode(file, mode)),
        3 => (0..99_usize, 0..999_usize, select(LINES))
            .prop_map(|(file, offset, line)| Edit::Insert(file, offset, line)),
    ];
    prop::collection::vec(edit, 1..10)
}

fn nodes(root: &Path) -> Nodes {
    let mut nodes = Nodes::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, metadata) = (entry.path(), entry.metadata().unwrap());
            let node = if entry.file_name() == ".git" {
                continue;
            } else if metadata.is_symlink() {
                Node::Link(fs::read_link(&path).unwrap().into_os_string().into_vec())
            } else if metadata.is_dir() {
                folders.push(path.clone());
                Node::Folder
            } else {
                let mode = metadata.permissions().mode() & 0o777;
                Node::File { mode, content: fs::read(&path).unwrap() }
            };
            nodes.insert(path.strip_prefix(root).unwrap().into(), node);
        }
    }
    nodes
}

/// Leaves no empty folder, since history has none.
fn apply(root: &Path, edits: &[Edit]) {
    for edit in edits {
        let files: Vec<_> = nodes(root).into_iter().filter(|it| it.1 != Node::Folder).collect();
        let pick = |index: usize| files.get(index % files.len().max(1)).cloned();
        match edit {
            Edit::Put(path, node) => put(root, path, node),
            Edit::Remove(index) => {
                if let Some((path, _)) = pick(*index) {
                    fs::remove_file(root.join(&path)).unwrap();
                    if path.iter().count() > 1 {
                        let _ = fs::remove_dir(root.join(path.parent().unwrap()));
                    }
                }
            }
            Edit::SetMode(index, mode) => {
                if let Some((path, Node::File { content, .. })) = pick(*index) {
                    put(root, &path, &Node::File { mode: *mode, content });
                }
            }
            Edit::Insert(index, offset, line) => {
                if let Some((path, Node::File { mode, content })) = pick(*index) {
                    let (head, tail) = content.split_at(offset % (content.len() + 1));
                    put(root, &path, &Node::File { mode, content: [head, line, tail].concat() });
                }
            }
        }
    }
}

fn put(root: &Path, path: &Path, node: &Node) {
    let place = root.join(path);
    let _ = fs::remove_file(place.parent().unwrap());
    fs::create_dir_all(place.parent().unwrap()).unwrap();
    let _ = fs::remove_file(&place).or_else(|_| fs::remove_dir_all(&place));
    match node {
        Node::File { mode, content } => {
            fs::write(&place, content).unwrap();
            fs::set_permissions(place, Permissions::from_mode(*mode)).unwrap();
        }
        Node::Link(target) => symlink(OsStr::from_bytes(target), place).unwrap(),
        Node::Folder => unreachable!("no edit puts a folder"),
    }
}

/// A patch keeps only whether a file is executable.
fn as_git_sees(nodes: &Nodes) -> Nodes {
    let mut seen = nodes.clone();
    for node in seen.values_mut() {
        if let Node::File { mode, .. } = node {
            *mode &= 0o100;
        }
    }
    seen
}

/// Plays a loop of `iterations`, and gives the files before each of them and after the last.
fn play(sandbox: &Sandbox, is_in_git: bool, iterations: &[Vec<Edit>]) -> Vec<Nodes> {
    let root = &sandbox.project;
    fs::create_dir(root.with_file_name("outside")).unwrap();
    apply(root, &iterations[0]);
    if is_in_git {
        sandbox
            .shell("git init -q && git add -A && git commit -qm start --allow-empty && sleep 0.1");
    }
    let session = sandbox.session("s");
    session.prompt(ORDER);
    let mut states = vec![nodes(root)];
    for (index, edits) in iterations.iter().enumerate().skip(1) {
        apply(root, edits);
        states.push(nodes(root));
        if index + 1 < iterations.len() {
            session.stop("More to do.");
        }
    }
    session.prompt("cancel ralph");
    states
}

fn check<S: Strategy>(values: &S, property: impl Fn(S::Value)) {
    let config = Config {
        cases: std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(values, |value| {
        property(value);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn every_iteration_can_be_reached_and_its_patch_leads_to_the_next() {
    let order = Just(vec![1_usize, 2, 3]).prop_shuffle();
    check(
        &(any::<bool>(), prop::collection::vec(edits(), 4), order),
        |(is_in_git, work, order)| {
            let sandbox = Sandbox::without_git();
            let states = play(&sandbox, is_in_git, &work);
            let root = &sandbox.project;
            let mut visited = vec![nodes(root)];
            for iteration in order {
                let number = iteration.to_string();
                sandbox.tenter(&["undo", &number]).success();
                assert_eq!(nodes(root), states[iteration - 1]);
                visited.push(nodes(root));

                let patch =
                    sandbox.command(program("tenter")).args(["diff", &number]).output().unwrap();
                sandbox.shell("rm -rf ../copy && cp -Rp . ../copy");
                let mut git = sandbox.command("git");
                git.current_dir(root.with_file_name("copy")).args(["apply", "--allow-empty"]);
                Printed::fed(&mut git, &patch.stdout).success();
                assert_eq!(
                    as_git_sees(&nodes(&root.with_file_name("copy"))),
                    as_git_sees(&states[iteration])
                );
            }
            visited.dedup();
            for earlier in visited.iter().rev().skip(1) {
                sandbox.tenter(&["undo", "--redo"]).success();
                assert_eq!(&nodes(root), earlier);
            }
            assert_eq!(nodes(&root.with_file_name("outside")), Nodes::new());
        },
    );
}

#[test]
fn no_edit_made_since_is_lost() {
    check(
        &(prop::collection::vec(edits(), 3), edits(), any::<bool>()),
        |(work, since, is_forced)| {
            let sandbox = Sandbox::without_git();
            let states = play(&sandbox, false, &work);
            let root = &sandbox.project;
            apply(root, &since);
            let edited = nodes(root);

            let force = is_forced.then_some("--force");
            let printed =
                sandbox.tenter(&["undo", "--json"].into_iter().chain(force).collect::<Vec<_>>());
            let said: serde_json::Value = serde_json::from_str(&printed.stdout).unwrap();
            let undone = nodes(root);
            let is_users = |(path, node): &(&PathBuf, &Node)| {
                **node != Node::Folder && states[2].get(*path) != Some(node)
            };
            let touched = edited
                .iter()
                .filter(is_users)
                .filter(|(path, node)| undone.get(*path) != Some(node));
            let [merged, overwritten] =
                ["merged", "overwritten"].map(|list| said[list].as_array().unwrap().len());
            assert!(is_forced || overwritten == 0);
            assert!(touched.count() <= merged + overwritten, "{said:#}");
            assert_eq!(nodes(&root.with_file_name("outside")), Nodes::new());

            if undone != edited {
                sandbox.tenter(&["undo", "--redo"]).success();
                assert_eq!(nodes(root), edited);
            }
        },
    );
}

#[test]
fn after_kills_every_file_is_whole_and_the_same_command_finishes() {
    let sandbox = Sandbox::without_git();
    let root = &sandbox.project;
    let file = |text: &str| Node::File { mode: 0o644, content: text.repeat(2000).into() };
    let name = |number: usize| PathBuf::from(format!("d{}/f{number:03}", number / 100));
    (0..400).for_each(|number| put(root, &name(number), &file("old\n")));
    let session = sandbox.session("s");
    session.prompt(ORDER);
    let start = nodes(root);
    for number in 0..400 {
        match number % 3 {
            0 => put(root, &name(number), &file(&format!("new {number}\n"))),
            1 => put(root, &name(number).join("inside"), &file("new\n")),
            _ => fs::remove_file(root.join(name(number))).unwrap(),
        }
    }
    session.prompt("cancel ralph");
    let end = nodes(root);

    let mut kills_in_mid_undo = 0;
    for watched in [1, 150, 3, 240, 330].map(|number| root.join(name(number))) {
        let seen = || fs::metadata(&watched).and_then(|it| it.modified()).ok();
        let before = seen();
        let mut undo = sandbox.command(program("tenter"));
        let mut undo = undo.arg("undo").stdout(Stdio::null()).spawn().unwrap();
        while seen() == before && undo.try_wait().unwrap().is_none() {}
        undo.kill().unwrap();
        undo.wait().unwrap();
        let now = nodes(root);
        kills_in_mid_undo += usize::from(now != start && now != end);
        for (path, node) in now.iter().filter(|(path, _)| !path.ends_with(".tenter-undo-draft")) {
            assert!([&start, &end].iter().any(|it| it.get(path) == Some(node)), "{path:?}");
        }
    }
    assert!(kills_in_mid_undo > 0);
    sandbox.tenter(&["undo"]).success();
    assert!(nodes(root) == start);
    sandbox.tenter(&["undo", "--redo"]).success();
    assert!(nodes(root) == end);
}
