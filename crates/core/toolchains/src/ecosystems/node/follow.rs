//! Follows package managers' scripts to Node's runners.

use tenter_bash::{Arguments, Word};
use tenter_text::listed;

use super::NODE_TEST;
use super::package::{manifest, members};
use crate::Ecosystem;
use crate::commands::tasks::is_usual_test_task;
use crate::ecosystems::shell::{TAP, own_script, quoted};
use crate::files::{Folder, fits};
use crate::route::{Call, Manner, Walk};

const NODE: Option<Ecosystem> = Some(Ecosystem::Node);
const FOLDER_FLAGS: &str = "--prefix -C --dir --cwd";
const MEMBER_FLAGS: &str = "-w --workspace --filter -F";
const ALL_MEMBERS_FLAGS: &str = "--workspaces -ws --ws -r --recursive";
/// Flags that leave no test out.
const WHOLE_FLAGS: &str = "run --run --ci --coverage --verbose --silent -s -i --runInBand --bail \
    --no-color --colors --no-cache --maxWorkers= --watch=false --watchAll=false --reporter= -R= \
    --reporters= --json --outputFile= --detectOpenHandles --forceExit --recursive --exit \
    --timeout= --test --test-reporter= --test-reporter-destination= --test-concurrency= \
    --experimental-test-coverage --experimental-strip-types --enable-source-maps --no-warnings";
const NODE_VALUED_FLAGS: &str = "-r --require --import --loader --test-reporter --env-file -e -p \
    --test-reporter-destination --test-name-pattern --conditions -C";
/// Each linter and the names of its settings.
const LINTERS: [(&str, &str); 4] = [
    ("eslint", ".eslintrc* eslint.config.* .eslintignore"),
    ("tsc", "tsconfig*.json"),
    ("prettier", ".prettierrc* prettier.config.* .prettierignore"),
    ("biome", "biome.json*"),
];

pub(super) fn follow(call: &Call, walk: &mut Walk) -> bool {
    match call.program() {
        "npm" | "pnpm" | "yarn" | "bun" => return follow_manager(call, walk),
        "node" | "nodejs" | "tsx" => return follow_node(call, walk),
        "jest" | "jest.js" => follow_runner(call, "jest", walk),
        "vitest" | "vitest.mjs" => follow_runner(call, "vitest", walk),
        "mocha" | "_mocha" | "mocha.js" => follow_runner(call, "mocha", walk),
        "react-scripts" | "craco" if call.arguments("").operand(0) == "test" => {
            follow_runner(&call.without("test"), "jest", walk);
        }
        "tape" => walk.runner(call, None, TAP),
        "c8" | "nyc" | "cross-env" | "dotenv" => {
            let (_, rest) = Arguments::parse_leading(call.words(), "-r --reporter -x --exclude -e");
            let rest = &rest[rest.iter().take_while(|it| it.as_assignment().is_some()).count()..];
            if let [program, arguments @ ..] = rest {
                walk.launched(call, &program.text, arguments);
            }
        }
        "run-s" | "run-p" | "npm-run-all" => {
            let manifest = manifest(&call.folder);
            let names = manifest["scripts"].as_object().into_iter().flat_map(|it| it.keys());
            let patterns = call.arguments("").operands;
            for name in names.filter(|name| patterns.iter().any(|it| fits(&it.text, name))) {
                follow_script(call, &call.folder, name, &[], walk);
            }
        }
        "turbo" | "lerna" => {
            walk.settings(call, "turbo.json lerna.json");
            // They put a prefix before each line, and may replay a run from their cache.
            let call = &Call { manner: Manner { is_sure: false, ..call.manner }, ..call.clone() };
            for member in members(&call.folder) {
                for task in call.arguments("").operands {
                    follow_script(call, &member, &task.text, &[], walk);
                }
            }
        }
        program => {
            let Some((_, settings)) = LINTERS.iter().find(|(name, _)| *name == program) else {
                return false;
            };
            walk.settings(call, settings);
        }
    }
    true
}

fn follow_runner(call: &Call, runner: &str, walk: &mut Walk) {
    walk.runner(call, NODE, runner);
    walk.narrow_if(call, !call.has_only(WHOLE_FLAGS));
    walk.named_settings(
        call,
        "--config -r --require --import --file --setupFiles --setupFilesAfterEnv",
    );
    if runner != "mocha" {
        walk.named_settings(call, "-c");
    }
    walk.alter_build_if(call, call.has_flag(UPDATING_FLAGS));
}

/// Flags with which a runner rewrites the snapshots that differ.
const UPDATING_FLAGS: &str = "-u --update --updateSnapshot --test-update-snapshots";

fn follow_node(call: &Call, walk: &mut Walk) -> bool {
    let (flags, operands) = Arguments::parse_leading(call.words(), NODE_VALUED_FLAGS);
    match operands {
        _ if flags.flag_names().any(|name| name == "--test") => {
            follow_runner(call, NODE_TEST, walk);
        }
        [script, rest @ ..] if flags.flag_names().any(|name| name == "--run") => {
            return follow_script(call, &call.folder, &script.text, rest, walk);
        }
        [program, rest @ ..] if program.text.contains("node_modules/") => {
            walk.launched(call, program.text.rsplit('/').next().unwrap_or_default(), rest);
        }
        [script, ..] if is_for_node_test(call, script, walk) => {
            walk.runner(call, NODE, NODE_TEST);
            walk.narrow_if(call, true);
            return false;
        }
        _ => return false,
    }
    true
}

/// Whether `script` declares tests that run when it does.
fn is_for_node_test(call: &Call, script: &Word, walk: &Walk) -> bool {
    own_script(call, script, walk)
        .is_some_and(|(_, source)| source.contains("node:test\"") || source.contains("node:test'"))
}

fn follow_manager(call: &Call, walk: &mut Walk) -> bool {
    let call = &call.moved_by(FOLDER_FLAGS);
    let member_flags = if call.is("npm") { MEMBER_FLAGS } else { "--filter -F" };
    let arguments = call.arguments(&format!("{FOLDER_FLAGS} {member_flags}"));
    let mut chosen: Vec<_> = arguments.values(member_flags).map(|it| it.text.as_str()).collect();
    let mut is_for_all = call.has_flag(ALL_MEMBERS_FLAGS);
    let mut operands = &arguments.operands[..];
    match operands {
        [first, member, rest @ ..] if first.text == "workspace" => {
            chosen.push(&member.text);
            operands = rest;
        }
        [first, rest @ ..] if first.text == "workspaces" => {
            is_for_all = true;
            operands = rest;
        }
        [first, ..] if first.text == "test" && call.is("bun") => return false,
        _ => {}
    }
    let mut operands = operands.iter().skip_while(|it| listed("run run-script foreach", &it.text));
    let Some(named) = operands.next() else { return true };
    let name = if listed("t tst", &named.text) { "test" } else { &named.text };
    if listed("install ci i", name) && !call.words().iter().any(|it| it.text == "run") {
        return true;
    }
    let after = call.words().iter().skip_while(|word| !std::ptr::eq(*word, *named)).skip(1);
    let passed_on: Vec<Word> = if call.is("npm") {
        operands.map(|word| (*word).clone()).collect()
    } else {
        after.filter(|word| word.text != "--").cloned().collect()
    };
    if !is_for_all && chosen.is_empty() {
        let nearest = call.folder.ancestors().find(|it| it.has("package.json"));
        if nearest.is_some_and(|package| follow_script(call, &package, name, &passed_on, walk)) {
            return true;
        }
        // The other managers run a package's program if no script has its name.
        if !call.is("npm") {
            walk.launched(call, name, &passed_on);
        }
        return !call.is("npm");
    }
    walk.narrow_if(call, !chosen.is_empty());
    walk.script(call.folder.path_of("package.json"));
    for member in members(&call.folder) {
        let manifest = manifest(&member);
        let is_named = |it: &&str| {
            fits(it, manifest["name"].as_str().unwrap_or_default())
                || call.folder.path_of(it) == member.path
        };
        if is_for_all || chosen.iter().any(is_named) {
            follow_script(call, &member, name, &passed_on, walk);
        }
    }
    true
}

/// Follows the script `name` of `package`, and says whether there is one.
fn follow_script(
    call: &Call,
    package: &Folder,
    name: &str,
    arguments: &[Word],
    walk: &mut Walk,
) -> bool {
    let manifest = manifest(package);
    let script = |name: &str| manifest["scripts"][name].as_str();
    let Some(line) = script(name) else { return false };
    walk.part(&package.path_of("package.json"), name);
    let passed_on = call.of(name, arguments);
    walk.narrow_if(call, !passed_on.has_only(WHOLE_FLAGS));
    walk.alter_build_if(
        call,
        passed_on.has_flag(UPDATING_FLAGS) || passed_on.has_flag("-c --config"),
    );
    let manner =
        Manner { is_usual: call.manner.is_usual || is_usual_test_task(name), ..call.manner };
    let line = format!("{line} {}", quoted(arguments));
    let lines = [script(&format!("pre{name}")), Some(&line), script(&format!("post{name}"))];
    let runners_before = walk.runner_count();
    for line in lines.into_iter().flatten() {
        walk.line(line, &package.path, manner);
    }
    if is_usual_test_task(name) {
        walk.visit_folder(&package.path);
    } else {
        // Such a script as `test:unit` may run only a part of the tests.
        walk.narrow_if(call, walk.runner_count() > runners_before);
    }
    true
}
