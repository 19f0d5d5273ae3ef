//! JavaScript and TypeScript, with Node's own runner, Jest, Vitest and Mocha.

mod commands;
mod follow;
mod node_test;
mod package;
mod source;
mod summaries;

pub(crate) use commands::COMMANDS;

use crate::files::FilePath;
use crate::report::json::JsonReports;
use crate::report::{Format, Run};
use crate::scratch::{Inherited, extended};
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{Ecosystem, Role, Version};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: Some(Ecosystem::Node),
    extensions: EXTENSIONS,
    generated_folders: &[
        ("node_modules", ""),
        (".next", ""),
        (".nuxt", ""),
        (".turbo", ""),
        (".svelte-kit", ""),
        (".parcel-cache", ""),
        (".nyc_output", ""),
        (".pnpm-store", ""),
        ("coverage", "package.json"),
    ],
    dependency_folders: "node_modules",
    variables: "NODE_OPTIONS MOCHA_OPTIONS npm_config_script_shell npm_config_ignore_scripts \
        npm_config_node_options npm_config_if_present",
    hiding_marks: &[
        "process.exit(0",
        "process.exit()",
        "process.reallyExit",
        "process.exitCode = 0",
        "node:test",
        "NODE_TEST_CONTEXT",
        "JEST_WORKER_ID",
        "VITEST",
        "@jest/",
        "globalThis.test",
        "globalThis.it",
        "global.test",
        "global.it",
    ],
    detect: package::detect,
    covers: package::covers,
    follow: follow::follow,
    role,
    starting_version,
    declared_tests: source::declared_tests,
    scratch_environment: |scratch| {
        let mut variables = scratch.repointed_variables("NODE_PATH");
        // pnpm would otherwise install into the folder that the copy shares with the real tree.
        for name in ["npm_config_verify_deps_before_run", "pnpm_config_verify_deps_before_run"] {
            variables.push((name.to_owned(), "false".to_owned()));
        }
        variables
    },
    formats: &[
        Format {
            is_routine: node_test::is_routine,
            ..Format::new(NODE_TEST, || Box::<node_test::NodeTest>::default())
        },
        Format {
            is_routine: |line| line.starts_with("Test results written to: "),
            ..Format::new("jest", || JsonReports::parser(preload, summaries::jest))
        },
        Format {
            is_routine: |line| line.starts_with("JSON report written to "),
            ..Format::new("vitest", || JsonReports::parser(preload, summaries::vitest))
        },
        Format::new("mocha", || JsonReports::parser(preload, summaries::mocha)),
    ],
    ..BLANK
};

const NODE_TEST: &str = "node --test";
const EXTENSIONS: &[&str] =
    &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"];

/// Has Node load the script that asks the runners for their reports. Every Node process would load
/// it, so it is only for a route that is known to start one of them.
fn preload(run: &Run, inherited: Inherited) -> Option<(String, String)> {
    if !run.is_on_route() {
        return None;
    }
    let path = run.provide("tenter-preload.cjs", include_str!("preload.cjs"))?;
    let option = format!("--require {}", serde_json::to_string(&path).ok()?);
    Some(extended("NODE_OPTIONS", &option, inherited))
}

fn role(file: &FilePath) -> Option<Role> {
    let (first, rest) =
        file.name.trim_start_matches('.').split_once('.').unwrap_or((file.extension, ""));
    let is_code = EXTENSIONS.contains(&file.extension);
    match first {
        "package" if rest == "json" => Some(Role::Manifest),
        "vite" if rest.starts_with("config.") => Some(Role::Manifest),
        "jest" | "vitest" | "playwright" | "cypress" | "karma" | "ava"
            if ["conf", "setup", "workspace", "projects"].iter().any(|it| rest.contains(it)) =>
        {
            Some(Role::Settings)
        }
        "mocharc" | "npmrc" | "yarnrc" | "taprc" | "nycrc" | "c8rc" | "bunfig" | "setupTests"
        | "jest-setup" | "vitest-setup" | "test-setup" | "setup-tests" => Some(Role::Settings),
        "mocha" if rest == "opts" => Some(Role::Settings),
        "pnpm-workspace" => Some(Role::Manifest),
        _ if !is_code => None,
        _ if [".test", ".spec", ".cy", ".test-d", "-spec"]
            .iter()
            .any(|it| file.stem.ends_with(it)) =>
        {
            Some(Role::Test)
        }
        _ if file.is_under(&["__mocks__", "cypress"]) || file.folders().next() == Some("spec") => {
            Some(Role::Test)
        }
        // A command or a route of that name.
        "test"
            if file.is_under(&["src", "lib", "commands"])
                && !file.is_under(&["test", "tests", "__tests__"]) =>
        {
            Some(Role::Source)
        }
        _ => None,
    }
}

fn starting_version(change: &Change) -> Option<Version> {
    match change.role {
        Role::Manifest if change.file.name == "package.json" => {
            Some(package::starting_version(change))
        }
        Role::Manifest if change.file.stem == "vite.config" => {
            Some(source::starting_vite_config(change))
        }
        Role::Manifest if change.file.stem == "pnpm-workspace" => {
            let members = |text: &str| -> Vec<String> {
                let list = text.lines().skip_while(|line| !line.starts_with("packages:")).skip(1);
                list.take_while(|line| !line.starts_with(char::is_alphabetic))
                    .map(|it| it.trim().to_owned())
                    .collect()
            };
            let now = members(&change.now);
            Some(change.undone_if(
                change.adds("!") || members(&change.start).iter().any(|it| !now.contains(it)),
            ))
        }
        Role::Source if EXTENSIONS.contains(&change.file.extension) => {
            Some(source::starting_version(change))
        }
        _ => None,
    }
}
