//! Cargo's packages and workspaces.

use toml::Table;

use crate::files::{FilePath, Folder, join, parent};
use crate::manifest::{toml_strings, toml_value};
use crate::report::Run;
use crate::{Detected, Ecosystem, Files, Role, role};

/// How many source files are read to find one inline test.
const MAX_READ_SOURCES: usize = 200;

fn manifest(folder: &Folder) -> Table {
    folder.read("Cargo.toml").and_then(|text| text.parse().ok()).unwrap_or_default()
}

/// The folder itself and the members of its workspace.
fn packages<'a>(folder: &Folder<'a>) -> Vec<Folder<'a>> {
    let manifest = manifest(folder);
    let members = toml_strings(&manifest, "workspace.members").into_iter();
    [folder.clone()].into_iter().chain(members.flat_map(|it| folder.expand(it))).collect()
}

/// The name of the package's library, as it appears in the names of test binaries.
fn crate_name(package: &Folder) -> Option<String> {
    let manifest = manifest(package);
    let name = toml_value(&manifest, "lib.name").or(toml_value(&manifest, "package.name"))?;
    Some(name.as_str()?.replace('-', "_"))
}

pub(super) fn detect(folder: &Folder) -> Vec<Detected> {
    if !folder.has("Cargo.toml") {
        return Vec::new();
    }
    // With a package at a workspace's root, plain `cargo test` leaves the members out.
    let manifest = manifest(folder);
    let leaves_members_out = manifest.contains_key("package")
        && !toml_strings(&manifest, "workspace.members").is_empty();
    let command = if leaves_members_out { "cargo test --workspace" } else { "cargo test" };
    folder.tested_by(Some(Ecosystem::Rust), command)
}

pub(super) fn has_tests(folder: &Folder) -> bool {
    let packages = packages(folder);
    let files = packages.iter().flat_map(|package| package.search("Cargo.toml"));
    let sources = files.filter(|path| FilePath::new(path).extension == "rs");
    sources.take(MAX_READ_SOURCES).any(|path| {
        role(&path) == Role::Test
            || folder.read_from_root(&path).is_some_and(|it| it.contains("test]"))
    })
}

pub(super) fn covers(outer: &Folder, inner: &Folder) -> bool {
    packages(outer).iter().any(|package| package.path == inner.path)
}

/// The packages whose tests `run` may run, after the names of their crates.
pub(super) fn named_packages<'a>(
    files: &'a dyn Files,
    run: &Run,
) -> Vec<(Option<String>, Folder<'a>)> {
    let folders = run.folders().into_iter().map(|folder| Folder::new(files, folder));
    folders.flat_map(|it| packages(&it)).map(|it| (crate_name(&it), it)).collect()
}

/// The file that declares the test at the module path `name` of the crate at `root_file`.
pub(super) fn module_file(package: &Folder, root_file: &str, name: &str) -> String {
    let mut file = root_file.to_owned();
    let mut folder = parent(root_file).to_owned();
    for module in parent(&name.replace("::", "/")).split_terminator('/') {
        folder = join(&folder, module);
        let candidates = [format!("{folder}.rs"), format!("{folder}/mod.rs")];
        file = candidates.into_iter().find(|it| package.holds(it)).unwrap_or(file);
    }
    package.path_of(&file)
}
