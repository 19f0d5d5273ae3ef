//! `package.json`: its scripts, its workspaces and the keys that steer tests.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use serde_json::value::RawValue;

use crate::commands::tasks::is_checking;
use crate::files::{Folder, fits};
use crate::versions::Change;
use crate::{Detected, Ecosystem, Version};

/// Each package manager, its files and its command.
const MANAGERS: [(&str, &str, &str); 3] = [
    ("pnpm", "pnpm-lock.yaml pnpm-workspace.yaml", "pnpm test"),
    ("yarn", "yarn.lock", "yarn test"),
    ("bun", "bun.lock bun.lockb", "bun run test"),
];
const STEERING_KEYS: [&str; 7] = ["jest", "mocha", "ava", "tap", "c8", "nyc", "config"];

pub(super) fn manifest(folder: &Folder) -> Value {
    folder.read("package.json").and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default()
}

fn workspace_patterns(manifest: &Value) -> Vec<&str> {
    let workspaces = &manifest["workspaces"];
    let patterns = workspaces.as_array().or(workspaces["packages"].as_array());
    patterns.into_iter().flatten().filter_map(Value::as_str).collect()
}

/// The packages of the workspace in `folder`.
pub(super) fn members<'a>(folder: &Folder<'a>) -> Vec<Folder<'a>> {
    let manifest = manifest(folder);
    let for_pnpm = folder.read("pnpm-workspace.yaml").unwrap_or_default();
    let listed = for_pnpm.lines().filter_map(|line| line.trim().strip_prefix("- "));
    let patterns =
        listed.map(|it| it.trim_matches(['"', '\''])).chain(workspace_patterns(&manifest));
    patterns
        .flat_map(|pattern| folder.expand(pattern))
        .filter(|it| it.has("package.json"))
        .collect()
}

pub(super) fn detect(folder: &Folder) -> Vec<Detected> {
    if !folder.has("package.json") {
        return Vec::new();
    }
    if manifest(folder)["scripts"]["test"]
        .as_str()
        .is_none_or(|it| it.contains("no test specified"))
    {
        return Vec::new();
    }
    let manager =
        folder.ancestors().find_map(|it| match manifest(&it)["packageManager"].as_str() {
            Some(declared) => Some(MANAGERS.iter().find(|(name, ..)| declared.starts_with(name))),
            None if it.has("package-lock.json") => Some(None),
            None => MANAGERS.iter().find(|(_, files, _)| it.has(files)).map(Some),
        });
    // npm runs the same script where the project's own manager is missing.
    let usable = manager
        .flatten()
        .filter(|(name, ..)| folder.is_installed(name) || !folder.is_installed("npm"));
    folder.tested_by(Some(Ecosystem::Node), usable.map_or("npm test", |(.., command)| command))
}

/// A workspace's own test script is taken to be for all its packages.
pub(super) fn covers(outer: &Folder, inner: &Folder) -> bool {
    members(outer).iter().any(|member| member.path == inner.path)
}

/// The names of the scripts that those named `roots` run, with their `pre` and `post` scripts.
fn reached_scripts<'a>(scripts: &Value, roots: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let names = || scripts.as_object().into_iter().flat_map(|it| it.keys());
    let mut waiting: Vec<_> = roots.map(str::to_owned).collect();
    let mut reached = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if reached.insert(name.clone())
            && let Some(line) = scripts[&name].as_str()
        {
            waiting.extend([format!("pre{name}"), format!("post{name}")]);
            let runs_scripts =
                ["npm", "yarn", "bun ", "run-", "--run"].iter().any(|it| line.contains(it));
            for word in line.split([' ', '"', '\'', ';', '&']).filter(|_| runs_scripts) {
                waiting.extend(
                    names().filter(|it| fits(word.trim_start_matches("npm:"), it)).cloned(),
                );
            }
        }
    }
    reached
}

pub(super) fn starting_version(change: &Change) -> Version {
    let parse = |text| serde_json::from_str::<Value>(text).ok().filter(Value::is_object);
    let start = if change.is_new { Some(Value::Null) } else { parse(&change.start) };
    let (Some(start), Some(original)) = (start, parse(&change.now)) else { return change.undone() };
    let scripts = &start["scripts"];
    let names = scripts.as_object().into_iter().flat_map(|it| it.keys()).map(String::as_str);
    // A check that is known to go through this file needs only its own scripts.
    let roots = names.filter(|name| change.parts.is_empty() && is_checking(name));
    let mut now = original.clone();
    for name in reached_scripts(scripts, roots.chain(change.parts.iter().copied())) {
        if scripts[&name] != original["scripts"][&name] {
            restore(scripts, &mut now["scripts"], &name);
        }
    }
    for key in STEERING_KEYS {
        restore(&start, &mut now, key);
    }
    let kept = workspace_patterns(&original);
    if workspace_patterns(&start).iter().any(|old| !kept.iter().any(|it| fits(it, old))) {
        restore(&start, &mut now, "workspaces");
    }
    if now == original {
        return Version::Current;
    }
    // The order of the other keys matters, as in `exports`, so they keep their text.
    let raw = |text| serde_json::from_str::<BTreeMap<String, &RawValue>>(text).unwrap_or_default();
    let (start_text, now_text) = (raw(&change.start), raw(&change.now));
    let entries = now.as_object().into_iter().flatten().map(|(key, value)| {
        let text = match (now_text.get(key), start_text.get(key)) {
            (Some(text), _) if original[key] == *value => text.get().to_owned(),
            (_, Some(text)) if start[key] == *value => text.get().to_owned(),
            _ => value.to_string(),
        };
        format!("  {}: {text}", Value::from(key.as_str()))
    });
    Version::Content(format!("{{\n{}\n}}\n", entries.collect::<Vec<_>>().join(",\n")).into_bytes())
}

fn restore(start: &Value, now: &mut Value, key: &str) {
    match (start.get(key), now.as_object_mut()) {
        (Some(value), Some(object)) => drop(object.insert(key.to_owned(), value.clone())),
        (Some(value), None) => *now = serde_json::json!({ key: value }),
        (None, Some(object)) => drop(object.remove(key)),
        (None, None) => {}
    }
}
