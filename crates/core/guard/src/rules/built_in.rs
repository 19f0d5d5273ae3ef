//! The built-in rules: one file in `rules/` for each family.
//!
//! A file starts with the list of its programs, so it is parsed only when a line runs one of them.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::Invocation;
use super::conditions::Condition;
use super::pattern::Pattern;
use crate::Objection;

macro_rules! files {
    ($($family:literal),* $(,)?) => {
        [$(($family, include_str!(concat!("../../rules/", $family, ".toml")))),*]
    };
}

/// The name and the text of each family.
const FILES: &[(&str, &str)] = &files![
    "aws",
    "azure",
    "containers",
    "databases",
    "frameworks",
    "github",
    "google-cloud",
    "hosting",
    "infrastructure",
    "kubernetes",
    "machine",
    "scripts",
    "sync",
    "web"
];

static FAMILIES: [OnceLock<Family>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

/// The positions in `FILES` of each program's families.
static FAMILIES_OF: LazyLock<BTreeMap<&str, Vec<usize>>> = LazyLock::new(|| {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for (position, (_, text)) in FILES.iter().enumerate() {
        for program in listed_programs(text) {
            families.entry(program).or_default().push(position);
        }
    }
    families
});

#[derive(Deserialize)]
struct Family {
    /// What is harmless for all the rules, such as a dry run.
    #[serde(default)]
    unless: Vec<Pattern>,
    #[serde(rename = "rule")]
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    name: String,
    commands: Vec<Pattern>,
    #[serde(default)]
    unless: Vec<Pattern>,
    when: Option<Condition>,
    reason: String,
    safer_way: String,
}

/// The questions that the built-in rules have about `invocation`, which reads `input`.
pub(crate) fn object(invocation: &Invocation, input: &dyn Fn() -> Vec<String>) -> Vec<Objection> {
    let matches = |patterns: &[Pattern]| patterns.iter().any(|it| it.matches(invocation));
    let mut objections = Vec::new();
    for &position in FAMILIES_OF.get(invocation.program.as_str()).into_iter().flatten() {
        let (name, text) = FILES[position];
        let family = FAMILIES[position].get_or_init(|| parse(text));
        for rule in family.rules.iter().filter(|rule| matches(&rule.commands)) {
            if matches(&rule.unless) || matches(&family.unless) || asks_for_help(invocation) {
                continue;
            }
            let reason = match rule.when.map(|condition| condition.find(invocation, &input())) {
                None => rule.reason.clone(),
                Some(Some(found)) => rule.reason.replace("{found}", &found),
                Some(None) => continue,
            };
            objections.push(Objection::ask(
                &format!("{name}.{}", rule.name),
                reason,
                &rule.safer_way,
            ));
        }
    }
    objections
}

fn parse(text: &str) -> Family {
    toml::from_str(text).expect("the tests to have parsed every family")
}

/// The words of `programs = "…"`, with which `text` starts.
fn listed_programs(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).find(|part| !part.is_empty()).unwrap_or_default().split_whitespace()
}

/// Before a value, `-h` names a host; to `shutdown` it means halt.
fn asks_for_help(invocation: &Invocation) -> bool {
    let mut words = invocation.words.iter().map(|word| word.text.as_str());
    words.clone().next() == Some("help")
        || (words.clone().next_back() == Some("-h") && invocation.program != "shutdown")
        || words.any(|word| matches!(word, "--help" | "-help" | "-?"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{RuleSet, object_without_local_state};

    /// A file with every key that it may have.
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct WholeFile {
        programs: String,
        #[serde(default, rename = "unless")]
        _unless: Vec<String>,
        rule: Vec<WholeRule>,
    }

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct WholeRule {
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
        let mut wrong = Vec::new();
        for (family, text) in FILES {
            for rule in toml::from_str::<WholeFile>(text).unwrap().rule {
                let name = format!("{family}.{}", rule.name);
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

    #[test]
    fn each_file_lists_the_programs_of_its_rules() {
        for (family, text) in FILES {
            let rules = parse(text).rules;
            let patterns = rules.iter().flat_map(|rule| &rule.commands);
            let programs = patterns.flat_map(|it| it.required_texts().next().unwrap()).flatten();
            let used: BTreeSet<_> = programs.filter(|it| !it.contains('{')).collect();
            assert_eq!(listed_programs(text).collect::<BTreeSet<_>>(), used, "{family}");
            let declared = toml::from_str::<WholeFile>(text).unwrap().programs;
            assert!(listed_programs(text).eq(declared.split_whitespace()), "{family}");
        }
    }
}
