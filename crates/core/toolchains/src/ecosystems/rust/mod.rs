//! Rust, with Cargo and nextest.

mod commands;
mod examples;
mod libtest;
mod nextest;
mod project;
mod source;
mod syntax;

pub(crate) use commands::COMMANDS;

use crate::files::FilePath;
use crate::manifest::{TomlChange, toml_strings};
use crate::report::{Format, Summaries};
use crate::route::{Call, Walk};
use crate::scratch::Scratch;
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{Ecosystem, Role, Version};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: Some(Ecosystem::Rust),
    extensions: &["rs"],
    generated_folders: &[("target", "Cargo.toml")],
    settings_folders: ".cargo .config",
    variables: "RUSTFLAGS RUSTDOCFLAGS RUSTC RUSTDOC RUSTC_WRAPPER RUSTC_WORKSPACE_WRAPPER \
        CARGO_ENCODED_* CARGO_TARGET_*_RUNNER CARGO_TARGET_*_RUSTFLAGS CARGO_BUILD_RUST* \
        CARGO_PROFILE_* CARGO_ALIAS_* NEXTEST_PROFILE NEXTEST_RETRIES INSTA_UPDATE \
        INSTA_FORCE_PASS UPDATE_EXPECT SNAPSHOTS TRYBUILD TRYCMD",
    hiding_marks: &["cfg(not(test", "cfg!(test", "cfg_attr(test", "#![cfg("],
    detect: project::detect,
    has_tests: project::has_tests,
    covers: project::covers,
    follow,
    role,
    starting_version,
    may_hide_tests: source::may_hide_tests,
    declared_tests: source::declared_tests,
    scratch_environment,
    formats: &[
        Format {
            is_routine: |line| line.starts_with("test ") && line.ends_with(" ... ok"),
            ..Format::new(CARGO, || Box::<libtest::Libtest>::default())
        },
        Format {
            defaults: &[("NEXTEST_STATUS_LEVEL", "skip")],
            is_routine: |line| {
                ["PASS [", "SKIP ["].iter().any(|it| line.trim_start().starts_with(it))
            },
            ..Format::new(NEXTEST, || {
                Box::new(Summaries::new(nextest::read).with_files(nextest::add_files))
            })
        },
    ],
    ..BLANK
};

const CARGO: &str = "cargo test";
const NEXTEST: &str = "nextest";

/// The keys of `Cargo.toml` that decide which tests are built, and how.
const STEERING_KEYS: &str = "test package.autotests package.autolib package.autobins lib.test lib.path \
    lib.doctest lib.harness lib.required-features features.default workspace.exclude profile.test \
    profile.dev.overflow-checks profile.dev.debug-assertions profile.dev.package.*.overflow-checks \
    profile.dev.package.*.debug-assertions profile.release.overflow-checks \
    profile.release.debug-assertions";

fn follow(call: &Call, walk: &mut Walk) -> bool {
    if !call.is("cargo cross") {
        return false;
    }
    let has_channel = call.words().first().is_some_and(|word| word.text.starts_with('+'));
    let mut call = call.of("cargo", &call.words()[usize::from(has_channel)..]);
    let arguments = call.arguments("--manifest-path --config --color -Z");
    let subcommand = arguments.operand(0).to_owned();
    if let Some(manifest) = arguments.values("--manifest-path").last() {
        call.folder = call.folder.child(crate::files::parent(&manifest.text));
    }
    let runner = match subcommand.as_str() {
        "test" | "t" => CARGO,
        "nextest" => NEXTEST,
        "clippy" | "fmt" => {
            walk.settings(&call, "clippy.toml .clippy.toml rustfmt.toml .rustfmt.toml");
            walk.part(&call.folder.path_of("Cargo.toml"), "lints workspace.lints");
            return true;
        }
        _ => return false,
    };
    if !call.has_flag("--no-run --list") {
        walk.runner(&call, Some(Ecosystem::Rust), runner);
    }
    // With this flag, `cargo test` leaves out the examples in the documentation.
    walk.narrow_if(&call, !call.is_whole("--manifest-path=") || call.has_flag("--all-targets"));
    let altering =
        "-r --release --profile --cargo-profile --config --no-default-features --target -Z";
    walk.alter_build_if(&call, call.has_flag(altering));
    true
}

fn role(file: &FilePath) -> Option<Role> {
    match file.name {
        "Cargo.toml" => Some(Role::Manifest),
        "nextest.toml" | "insta.yaml" => Some(Role::Settings),
        "config" | "config.toml" if file.folders().next_back() == Some(".cargo") => {
            Some(Role::Settings)
        }
        "tests.rs" => Some(Role::Test),
        // A module named for tests may be a product's own, and its inline tests are found anyway.
        _ if file.extension == "rs" && !file.is_under(&["tests"]) => Some(Role::Source),
        _ => None,
    }
}

fn starting_version(change: &Change) -> Option<Version> {
    match change.role {
        Role::Manifest if change.file.name == "Cargo.toml" => Some(starting_manifest(change)),
        _ if change.file.extension != "rs" => None,
        Role::Source => Some(source::starting_version(change)),
        // A new module is compiled only if another declares it, which may be new code.
        Role::Test if change.is_new && change.file.is_under(&["src"]) => Some(Version::Current),
        _ => None,
    }
}

fn starting_manifest(change: &Change) -> Version {
    if change.is_new {
        return Version::Current;
    }
    TomlChange::version(change, |toml| {
        toml.restore(STEERING_KEYS);
        toml.restore(&change.parts.join(" "));
        for key in ["workspace.members", "workspace.default-members"] {
            let (start, now) = (toml_strings(&toml.start, key), toml_strings(&toml.now, key));
            let is_kept = |member: &&str| now.iter().any(|it| crate::files::fits(it, member));
            let is_new_limit = key.contains("default") && start.is_empty();
            if is_new_limit || !start.iter().all(is_kept) {
                toml.restore(key);
            }
        }
        let switches_off = |table: &toml::Table| {
            let targets = table.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
            let keys = ["test", "harness", "required-features"];
            targets
                .flat_map(|it| keys.map(|key| it.get(key).cloned()))
                .flatten()
                .collect::<Vec<_>>()
        };
        if switches_off(&toml.start) != switches_off(&toml.now) {
            toml.restore("bin");
        }
    })
}

/// The place that Cargo takes by default, whatever the user's settings name.
fn scratch_environment(scratch: &Scratch) -> Vec<(String, String)> {
    let workspace = scratch.folder.ancestors().filter(|it| it.has("Cargo.toml")).last();
    let target =
        scratch.copy_root.join(workspace.as_ref().unwrap_or(&scratch.folder).path_of("target"));
    let target = target.to_string_lossy();
    ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]
        .map(|it| (it.to_owned(), target.to_string()))
        .into()
}
