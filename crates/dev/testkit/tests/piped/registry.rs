//! `hooks.json`, the workspace, the launchers and the manual say the same.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use hook_contract::events::NAMES;
use hook_contract::registry::{Executor, Registry};
use testkit::{Sandbox, assert_has, checkout};

fn read(path: &str) -> String {
    fs::read_to_string(checkout().join(path)).unwrap()
}

fn names_in(folder: &str) -> BTreeSet<String> {
    fs::read_dir(checkout().join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn every_hook_is_built_registered_and_documented() {
    let mut registered =
        BTreeMap::from([("audit-log".to_owned(), BTreeSet::from(["PreToolUse".to_owned()]))]);
    for (event, groups) in serde_json::from_str::<Registry>(&read("hooks.json")).unwrap().hooks {
        assert!(NAMES.contains(&event.as_str()), "{event}");
        for hook in groups.into_iter().flat_map(|group| group.hooks) {
            let Executor::Command { command, args, .. } = hook.executor else { continue };
            assert!(args.is_some(), "{command} would need a shell");
            let name = command.strip_prefix("${CLAUDE_PLUGIN_ROOT}/libexec/").unwrap();
            registered.entry(name.into()).or_default().insert(event.clone());
        }
    }
    let page = read("docs/hooks.md");
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | ")).map(
        |(name, rest)| {
            let words = rest.split(" | ").next().unwrap().split([' ', ',']);
            (name.to_owned(), words.filter(|word| NAMES.contains(word)).map(String::from).collect())
        },
    );
    assert_eq!(rows.collect::<BTreeMap<_, _>>(), registered);
    let names: BTreeSet<String> = registered.into_keys().collect();
    assert_eq!(names_in("crates/hooks"), names);
    assert_eq!(names_in("scripts/launchers"), &names | &BTreeSet::from(["tenter".into()]));
    assert!(tenter_config::HOOKS.iter().all(|name| names.contains(*name)));
}

#[test]
fn every_setting_is_documented_and_the_example_is_valid() {
    let page = read("docs/configuration.md");
    let sandbox = Sandbox::without_git();
    sandbox.configure(page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap());
    for row in sandbox.json(&["config"])["values"].as_array().unwrap() {
        let key = row["key"].as_str().unwrap();
        let is_named = ["hooks.", "format.", "team.", "deliverables."]
            .iter()
            .any(|table| key.starts_with(table));
        assert!(is_named || page.contains(&format!("| `{key}` |")), "{key}");
    }
}

#[test]
fn the_manifest_has_the_workspaces_version() {
    assert_has(
        &read("plugin.json"),
        &[concat!("\"version\": \"", env!("CARGO_PKG_VERSION"), "\"")],
    );
}
