//! The examples in the files of built-in rules.

use std::fs;

use serde::Deserialize;
use tenter_guard::{RuleSet, object_without_local_state};

/// With every key, so that a misspelled one is an error.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Family {
    #[serde(default, rename = "unless")]
    _unless: Vec<String>,
    rule: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    name: String,
    #[serde(rename = "commands")]
    _commands: Vec<String>,
    #[serde(default, rename = "unless")]
    _unless: Vec<String>,
    #[serde(rename = "when")]
    _when: Option<String>,
    reason: String,
    safer_way: String,
    stops: Vec<String>,
    leaves: Vec<String>,
}

#[test]
fn every_example_holds() {
    let rule_for =
        |line: &str| object_without_local_state(line, &RuleSet::default()).map(|it| it.rule);
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap();
    let mut wrong = Vec::new();
    for path in files.map(|entry| entry.unwrap().path()).filter(|it| !it.ends_with("README.md")) {
        let family: Family = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        for rule in family.rule {
            let name = format!("{}.{}", path.file_stem().unwrap().display(), rule.name);
            assert!(!rule.stops.is_empty() && !rule.leaves.is_empty(), "{name}");
            assert!(rule.reason.ends_with('.') && rule.safer_way.ends_with('.'), "{name}");
            let stops = rule.stops.iter().map(|line| (line, Some(name.clone())));
            for (line, expected) in stops.chain(rule.leaves.iter().map(|line| (line, None))) {
                let found = rule_for(line);
                if found != expected {
                    wrong.push(format!("{line:?}: {found:?}, not {expected:?}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
