//! The workspace has the shape that docs/architecture.md describes.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use testkit::{Printed, checkout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layer {
    Contract,
    Base,
    Core,
    Claude,
    App,
    Binary,
    Dev,
}

impl Layer {
    /// The layer of the crate in `folder`, which is relative to `crates/`.
    fn of(folder: &Path) -> Self {
        match folder.iter().next().unwrap().to_str().unwrap() {
            "hook-contract" => Self::Contract,
            "base" => Self::Base,
            "core" => Self::Core,
            "claude" => Self::Claude,
            "app" => Self::App,
            "hooks" | "tenter" | "tenter-server" => Self::Binary,
            "dev" => Self::Dev,
            _ => panic!("crates/{} is in no layer", folder.display()),
        }
    }

    /// The layers that a crate of this one may depend on.
    fn may_use(self) -> &'static [Self] {
        use Layer::{App, Base, Binary, Claude, Contract, Core, Dev};
        match self {
            Contract => &[],
            Base => &[Base],
            Core => &[Base, Core],
            Claude => &[Base, Core, Contract, Claude],
            App | Binary => &[Base, Core, Contract, Claude, App],
            Dev => &[Base, Core, Contract, Claude, App, Binary, Dev],
        }
    }
}

/// One crate's dependency on another of the workspace. Both folders are relative to `crates/`.
#[derive(Debug)]
struct Dependency {
    from: PathBuf,
    on: PathBuf,
    is_for_tests: bool,
}

impl Dependency {
    fn is_allowed(&self) -> bool {
        match (Layer::of(&self.from), Layer::of(&self.on)) {
            // It is published on its own, tests included.
            (Layer::Contract, _) => false,
            (_, Layer::Dev) if self.is_for_tests => true,
            (from, on) => from.may_use().contains(&on),
        }
    }
}

fn members() -> Vec<Value> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let metadata: Value =
        serde_json::from_str(&Printed::of(cargo.current_dir(checkout())).success()).unwrap();
    metadata["packages"].as_array().unwrap().clone()
}

fn within_crates(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().strip_prefix(checkout().join("crates")).unwrap().into()
}

fn folder_of(member: &Value) -> PathBuf {
    within_crates(Path::new(member["manifest_path"].as_str().unwrap()).parent().unwrap())
}

fn dependencies_of(member: &Value) -> impl Iterator<Item = Dependency> {
    member["dependencies"].as_array().unwrap().iter().filter_map(|dependency| {
        Some(Dependency {
            from: folder_of(member),
            on: within_crates(dependency["path"].as_str()?),
            is_for_tests: dependency["kind"] == "dev",
        })
    })
}

/// The crates at or below `folder`. A manifest inside a crate is one of its fixtures.
fn crates_in(folder: &Path) -> Vec<PathBuf> {
    if folder.join("Cargo.toml").exists() {
        return vec![within_crates(folder)];
    }
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_dir()).flat_map(|path| crates_in(&path)).collect()
}

#[test]
fn every_dependency_follows_the_layers() {
    let (allowed, forbidden): (Vec<_>, Vec<_>) =
        members().iter().flat_map(dependencies_of).partition(Dependency::is_allowed);
    assert!(forbidden.is_empty(), "see docs/architecture.md: {forbidden:#?}");
    assert!(!allowed.is_empty(), "cargo listed no dependencies");
}

#[test]
fn every_crate_is_a_member_and_has_a_layer() {
    let members: BTreeSet<PathBuf> = members().iter().map(folder_of).collect();
    for folder in crates_in(&checkout().join("crates")) {
        let layer = Layer::of(&folder);
        assert!(members.contains(&folder), "{folder:?} of {layer:?} is not in the workspace");
    }
}

#[test]
fn the_rules_refuse_what_they_should() {
    let is_allowed = |from: &str, on: &str, is_for_tests| {
        Dependency { from: from.into(), on: on.into(), is_for_tests }.is_allowed()
    };
    for (from, on) in [
        ("hook-contract", "base/text"),
        ("hook-contract", "dev/testkit"),
        ("base/store", "hook-contract"),
        ("base/store", "core/config"),
        ("core/verify", "hook-contract"),
        ("core/plan", "claude/client"),
        ("claude/client", "app/runtime"),
        ("app/session", "hooks/setup"),
        ("tenter-server", "tenter"),
    ] {
        assert!(!is_allowed(from, on, false) && !is_allowed(from, on, true), "{from} on {on}");
    }
    assert!(!is_allowed("tenter-server", "dev/testkit", false));
    assert!(is_allowed("tenter-server", "dev/testkit", true));
}
