//! Go.

mod commands;
mod report;

pub(crate) use commands::COMMANDS;

use crate::files::{FilePath, Folder};
use crate::report::Format;
use crate::route::{Call, Walk};
use crate::tokens::{BRACED, begins, from_first, group, holds, outermost, tokenize};
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{DeclaredTest, Detected, Ecosystem, Role, Version};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: GO,
    extensions: &["go"],
    variables: "GOFLAGS GOWORK GOOS GOARCH",
    hiding_marks: &["os.Exit(0)", "syscall.Exit(", "\"testing\"", "\"test.", "//go:build"],
    detect,
    has_tests: |folder| {
        folder.test_files(Ecosystem::Go, "go.mod").next().is_some() || folder.has("go.work")
    },
    follow,
    role,
    starting_version,
    declared_tests,
    scratch_environment: |scratch| scratch.repointed_variables("GOWORK"),
    formats: &[Format {
        is_routine: report::is_routine,
        ..Format::new(GO_TEST, || Box::<report::GoTest>::default())
    }],
    ..BLANK
};

const GO: Option<Ecosystem> = Some(Ecosystem::Go);
const GO_TEST: &str = "go test";

/// The folders that the `use` lines of a `go.work` name.
fn used_modules(workspace: &str) -> impl Iterator<Item = &str> {
    let lines = workspace.lines().filter(|line| !line.contains("=>"));
    let words = lines.flat_map(|line| line.split("//").take(1)).flat_map(str::split_whitespace);
    words
        .map(|it| it.trim_matches(['"', '(', ')']))
        .filter(|it| !tenter_text::listed("use go toolchain", it) && !it.is_empty())
}

fn detect(folder: &Folder) -> Vec<Detected> {
    let modules = match folder.first("go.work go.mod") {
        Some("go.work") => {
            let workspace = folder.read("go.work").unwrap_or_default();
            let all =
                used_modules(&workspace).map(|it| folder.child(it)).filter(|it| it.has("go.mod"));
            all.filter(|it| !it.path.starts_with("..") && (TOOLCHAIN.has_tests)(it)).collect()
        }
        Some(_) => vec![folder.clone()],
        None => Vec::new(),
    };
    modules.iter().flat_map(|module| module.tested_by(GO, "go test ./...")).collect()
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    if call.is("golangci-lint") {
        walk.settings(call, ".golangci.*");
        return true;
    }
    if !call.is("go") || call.arguments("-C").operand(0) != "test" {
        return false;
    }
    let call = &call.moved_by("-C");
    if !call.has_flag("-c -list") {
        walk.runner(call, GO, GO_TEST);
    }
    let is_whole = call.is_whole("-C= -coverprofile= -covermode= -coverpkg=");
    walk.narrow_if(call, !is_whole || !call.words().iter().any(|word| word.text == "./..."));
    walk.alter_build_if(call, call.has_flag("-tags -exec -overlay -ldflags -gcflags -update"));
    true
}

fn role(file: &FilePath) -> Option<Role> {
    match file.name {
        "go.mod" | "go.work" => Some(Role::Manifest),
        _ if file.extension != "go" => None,
        _ if file.stem.ends_with("_test")
            || file.is_under(&["testutil", "testutils", "testhelpers"]) =>
        {
            Some(Role::Test)
        }
        _ if file.folders().next().is_some_and(crate::roles::is_test_folder) => Some(Role::Test),
        _ => Some(Role::Source),
    }
}

fn starting_version(change: &Change) -> Option<Version> {
    match change.file.name {
        // A new module within another takes its packages out of `./...`.
        "go.mod" => Some(change.undone_if(change.is_new && !change.file.folder.is_empty())),
        "go.work" => {
            let now: Vec<_> = used_modules(&change.now).collect();
            Some(change.undone_if(used_modules(&change.start).any(|it| !now.contains(&it))))
        }
        _ => None,
    }
}

fn declared_tests(file: &FilePath, source: &str) -> Vec<DeclaredTest> {
    let platforms = ["_windows_test", "_darwin_test", "_linux_test", "_wasm_test", "_arm64_test"];
    let is_conditional = source
        .lines()
        .take_while(|it| !it.starts_with("package "))
        .any(|it| it.starts_with("//go:build"));
    if !file.stem.ends_with("_test")
        || is_conditional
        || platforms.iter().any(|it| file.stem.ends_with(it))
    {
        return Vec::new();
    }
    let tokens = tokenize(source, &BRACED);
    let functions = outermost(&tokens).filter(|rest| begins(rest, "func"));
    let tests = functions.filter_map(|function| {
        let name = function.get(1)?.text;
        let is_test =
            name != "TestMain" && !name.strip_prefix("Test")?.starts_with(char::is_lowercase);
        let body = group(from_first(function, "{"));
        let skips = [". Skip (", ". Skipf (", ". SkipNow ("].iter().any(|call| holds(body, call));
        is_test.then(|| DeclaredTest::new(name, skips, body))
    });
    tests.collect()
}
