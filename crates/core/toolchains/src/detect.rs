//! Works out a project's test commands from its files. Nothing here runs them.

use tenter_text::listed;

use crate::ecosystems::TOOLCHAINS;
use crate::files::{FilePath, Folder, is_within};
use crate::roles::is_test_folder;
use crate::toolchain::{Toolchain, ecosystem_of};
use crate::{Ecosystem, Files, Role, Route, role, route};

/// Folders whose projects are not the user's work.
const SIDE_FOLDERS: &str = "example examples sample samples demo demos fixture fixtures testdata \
    vendor vendored third_party third-party thirdparty external extern deps doc docs website \
    template templates bench benches benchmark benchmarks fuzz playground tmp build dist out";
/// How many folders are looked into for nested projects.
const MAX_NESTED_FOLDERS: usize = 200;

/// A test command that the project's files point to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detected {
    /// None for a task runner such as make.
    pub ecosystem: Option<Ecosystem>,
    /// The command. It is Tenter's own text, never the project's.
    pub command: String,
    /// Where to run it.
    pub folder: String,
}

impl Folder<'_> {
    /// `command` as the one test command of this folder.
    pub fn tested_by(&self, ecosystem: Option<Ecosystem>, command: &str) -> Vec<Detected> {
        vec![Detected { ecosystem, command: command.to_owned(), folder: self.path.clone() }]
    }

    /// The test files of `ecosystem` that a quick search finds, outside of folders with `marker`.
    pub fn test_files(
        &self,
        ecosystem: Ecosystem,
        marker: &'static str,
    ) -> impl Iterator<Item = String> {
        self.search(marker)
            .filter(move |path| ecosystem_of(path) == Some(ecosystem) && role(path) == Role::Test)
    }
}

/// One toolchain's project in one folder.
struct Stack<'a> {
    toolchain: &'static Toolchain,
    folder: Folder<'a>,
    commands: Vec<Detected>,
}

/// The test commands of the project nearest to the folder `start`: one for each stack in it that
/// has tests, and for each nested project that those do not cover.
pub fn detect(
    files: &dyn Files,
    start: &str,
    is_installed: &dyn Fn(&str) -> bool,
) -> Vec<Detected> {
    let start = Folder::on_machine(files, start, is_installed);
    let nearest = start.ancestors().map(|folder| stacks_in(&folder)).find(|it| !it.is_empty());
    let mut stacks = nearest.unwrap_or_default();
    let project = stacks.first().map(|stack| stack.folder.clone());
    add_nested(files, &start, &mut stacks);
    match project {
        Some(project) if project.path != start.path => add_nested(files, &project, &mut stacks),
        None if stacks.is_empty() && !start.path.is_empty() => {
            add_nested(files, &Folder::on_machine(files, "", is_installed), &mut stacks);
        }
        _ => {}
    }
    // A project's only stack is its check even before it has a test.
    if stacks.len() > 1 {
        let (tested, untested): (Vec<_>, Vec<_>) = stacks.into_iter().partition(Stack::has_tests);
        stacks = if tested.is_empty() { untested.into_iter().take(1).collect() } else { tested };
    }
    stacks.into_iter().flat_map(|stack| stack.commands).collect()
}

impl Stack<'_> {
    fn has_tests(&self) -> bool {
        (self.toolchain.has_tests)(&self.folder)
    }
}

/// A language's own runner comes before a task runner, which may only wrap it.
fn stacks_in<'a>(folder: &Folder<'a>) -> Vec<Stack<'a>> {
    if folder.names().is_empty() {
        return Vec::new();
    }
    let found = TOOLCHAINS.iter().filter_map(|&toolchain| {
        let commands = (toolchain.detect)(folder);
        (!commands.is_empty()).then(|| Stack { toolchain, folder: folder.clone(), commands })
    });
    let (mut stacks, task_runners): (Vec<_>, Vec<_>) =
        found.partition(|stack| stack.toolchain.ecosystem.is_some());
    if let Some(task_runner) = task_runners.into_iter().next()
        && !stacks.iter().any(Stack::has_tests)
    {
        stacks = vec![task_runner];
    }
    stacks
}

/// Adds the projects up to two levels under `top` that have tests which `stacks` do not run.
fn add_nested<'a>(files: &dyn Files, top: &Folder<'a>, stacks: &mut Vec<Stack<'a>>) {
    let candidates = |folder: &Folder<'a>| -> Vec<Folder<'a>> {
        let is_own = |name: &str| !listed(SIDE_FOLDERS, name) && !is_test_folder(name);
        folder.subfolders().filter(|it| is_own(it.name())).take(MAX_NESTED_FOLDERS).collect()
    };
    let children = candidates(top);
    let room = MAX_NESTED_FOLDERS - children.len();
    let grandchildren: Vec<_> = children.iter().flat_map(candidates).take(room).collect();
    let mut routes: Vec<Route> = Vec::new();
    for inner in children.iter().chain(&grandchildren).flat_map(stacks_in) {
        let is_around = |outer: &Stack| is_within(&inner.folder.path, &outer.folder.path);
        let is_covered = stacks.iter().filter(|outer| is_around(outer)).any(|outer| {
            let is_same_kind = outer.toolchain.ecosystem == inner.toolchain.ecosystem;
            outer.commands.iter().any(|it| is_same_kind && it.folder == inner.folder.path)
                || (is_same_kind && (outer.toolchain.covers)(&outer.folder, &inner.folder))
                // A Makefile within a project is a part of that project's build.
                || inner.toolchain.ecosystem.is_none()
        });
        if is_covered {
            continue;
        }
        let unrouted = stacks.iter().flat_map(|stack| &stack.commands).skip(routes.len());
        routes.extend(unrouted.map(|it| route(&it.command, &it.folder, files)).collect::<Vec<_>>());
        if !routes.iter().any(|it| it.visits(&inner.folder.path)) && inner.has_tests() {
            stacks.push(inner);
        }
    }
}

/// Whether `folder` is, or lies in, a folder of tests.
pub(crate) fn is_in_tests(folder: &Folder) -> bool {
    FilePath::new(&folder.path).folders().chain([folder.name()]).any(is_test_folder)
}
