//! Puts the test rules of a Makefile or a justfile back, and keeps what builds the new code.

use std::collections::{BTreeMap, BTreeSet};

use tenter_text::listed;

use super::recipes::{Dialect, Entry, Statement, parse};
use crate::commands::tasks::is_checking;
use crate::ecosystems::cmake::is_build_input;
use crate::versions::Change;
use crate::{Version, steers_tests};

/// Names that steer a run without being mentioned by a rule.
const IMPLICIT_NAMES: &str = "SHELL .SHELLFLAGS .IGNORE .ONESHELL .DEFAULT .DEFAULT_GOAL PATH CC \
    CXX CFLAGS CXXFLAGS CPPFLAGS";
/// The name under which the directives are kept.
const DIRECTIVES: &str = " ";

/// The entries of one version by the name that they define.
fn by_name(entries: &[Entry]) -> BTreeMap<&str, Vec<&Entry>> {
    let mut named: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for entry in entries {
        let names = match &entry.statement {
            Statement::Rule { targets, .. } => targets.iter().map(String::as_str).collect(),
            Statement::Variable { name, .. } => vec![name.as_str()],
            Statement::Directive(line) if line.ends_with(".d)") || line.contains("DEP") => vec![],
            Statement::Directive(_) => vec![DIRECTIVES],
        };
        for name in names {
            named.entry(name).or_default().push(entry);
        }
    }
    named
}

/// The words of `entries`, without those that only name what the code is built from.
fn steering_words<'t>(text: &'t str, entries: &[&Entry]) -> Vec<&'t str> {
    let lines = entries.iter().flat_map(|entry| text[entry.range.clone()].lines());
    let words =
        lines.filter(|line| !line.trim_start().starts_with('#')).flat_map(str::split_whitespace);
    words.filter(|word| *word != "\\" && !is_build_input(word)).collect()
}

/// The names that the test rules of the starting version reach.
fn reached<'a>(change: &'a Change, start: &BTreeMap<&'a str, Vec<&Entry>>) -> BTreeSet<&'a str> {
    let is_rule = |name: &&str| matches!(start[name][0].statement, Statement::Rule { .. });
    let checks = start.keys().copied().filter(is_rule).filter(|name| is_checking(name));
    let mut waiting: Vec<_> = checks.chain(change.parts.iter().copied()).collect();
    // The rules of another file may use any variable of this one.
    if change.file.extension == "mk" || change.start.contains("include ") {
        waiting.extend(start.keys().copied().filter(|name| !is_rule(name)));
    }
    let mut reached = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if reached.insert(name) {
            let entries = start.get(name).into_iter().flatten();
            let texts = entries.map(|entry| &change.start[entry.range.clone()]);
            let words = texts
                .flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it)));
            for word in words.filter(|word| !word.is_empty()) {
                waiting.extend(
                    [word.to_owned(), format!("$({word})")]
                        .iter()
                        .filter_map(|it| start.get_key_value(it.as_str()).map(|(name, _)| *name)),
                );
                // A variable that a rule uses may be set only now.
                if word.contains(char::is_uppercase) {
                    waiting.push(word);
                }
            }
        }
    }
    reached
}

pub(super) fn starting_version(change: &Change, dialect: Dialect) -> Version {
    if change.is_new {
        // These names take precedence over the file that the project had.
        return change.undone_if(listed("GNUmakefile makefile", change.file.name));
    }
    let (start_entries, now_entries) = (parse(&change.start, dialect), parse(&change.now, dialect));
    let (start, now) = (by_name(&start_entries), by_name(&now_entries));
    let reached = reached(change, &start);
    let names: BTreeSet<_> = start.keys().chain(now.keys()).copied().collect();
    let mut edits = Vec::new();
    for name in names {
        let old = start.get(name).map_or(&[][..], Vec::as_slice);
        let new = now.get(name).map_or(&[][..], Vec::as_slice);
        let steers = name == DIRECTIVES
            || reached.contains(name)
            || listed(IMPLICIT_NAMES, name)
            || steers_tests(name);
        let (old_words, new_words) =
            (steering_words(&change.start, old), steering_words(&change.now, new));
        // `LDLIBS = -lm` is as harmless in a new line as in an old one.
        let only_builds = old.is_empty()
            && matches!(new, [Entry { statement: Statement::Variable { .. }, .. }])
            && matches!(new_words[..], [_, "=" | "+=" | ":=" | "?="])
            && !listed(IMPLICIT_NAMES, name);
        if !steers || old_words == new_words || only_builds {
            continue;
        }
        let spans_conditions = |text: &str, entries: &[&Entry]| {
            entries.iter().any(|entry| text[entry.range.clone()].contains("\nif"))
        };
        if name == DIRECTIVES
            || spans_conditions(&change.start, old)
            || spans_conditions(&change.now, new)
        {
            return change.undone();
        }
        for position in 0..old.len().max(new.len()) {
            let end = change.now.len()..change.now.len();
            let text = old.get(position).map_or("", |entry| &change.start[entry.range.clone()]);
            edits.push((
                new.get(position).map_or(end, |it| it.range.clone()),
                format!("\n{text}\n"),
            ));
        }
    }
    // A rule with several targets is found once for each.
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup();
    change.edited(edits)
}
