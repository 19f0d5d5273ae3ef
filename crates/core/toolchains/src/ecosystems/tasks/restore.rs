//! Puts the test rules of a Makefile or a justfile back, and keeps what builds the new code.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tenter_text::listed;

use super::recipes::{Dialect, Statement, parse};
use crate::commands::tasks::is_checking;
use crate::ecosystems::cmake::is_build_input;
use crate::versions::Change;
use crate::{Version, steers_tests};

/// Names that steer a run without being mentioned by a rule.
const IMPLICIT_NAMES: &str = "SHELL .SHELLFLAGS .IGNORE .ONESHELL .DEFAULT .DEFAULT_GOAL PATH CC \
    CXX CFLAGS CXXFLAGS CPPFLAGS";

/// All that one version of the file says about one target or variable.
#[derive(Default)]
struct Definition<'a> {
    is_rule: bool,
    statements: Vec<(Range<usize>, &'a str)>,
}

impl Definition<'_> {
    /// Its words, without those that only say what the code is built from.
    fn steering_words(&self) -> Vec<&str> {
        let lines = self.statements.iter().flat_map(|(_, text)| text.lines());
        let code = lines.filter(|line| !line.trim_start().starts_with('#'));
        let words = code.flat_map(str::split_whitespace);
        words.filter(|word| *word != "\\" && !is_build_input(word)).collect()
    }

    /// Whether it is a line such as `LDLIBS = -lm`.
    fn only_builds(&self) -> bool {
        matches!(self.steering_words()[..], [_, "=" | "+=" | ":=" | "?="])
    }

    fn has_conditions(&self) -> bool {
        self.statements.iter().any(|(_, text)| text.contains("\nif"))
    }
}

/// One version of the file.
#[derive(Default)]
struct Outline<'a> {
    definitions: BTreeMap<String, Definition<'a>>,
    directives: Vec<String>,
}

impl<'a> Outline<'a> {
    fn of(text: &'a str, dialect: Dialect) -> Self {
        let mut outline = Self::default();
        for entry in parse(text, dialect) {
            let (names, is_rule) = match entry.statement {
                Statement::Rule { targets, .. } => (targets, true),
                Statement::Variable { name, .. } => (vec![name], false),
                // The compiler writes these lists of headers.
                Statement::Directive(line) if line.ends_with(".d)") => continue,
                Statement::Directive(line) => {
                    outline.directives.push(line);
                    continue;
                }
            };
            for name in names {
                let definition = outline.definitions.entry(name).or_default();
                definition.is_rule = is_rule;
                definition.statements.push((entry.range.clone(), &text[entry.range.clone()]));
            }
        }
        outline
    }

    /// The names that the check's rules mention, directly or through others.
    fn reached(&self, change: &Change) -> BTreeSet<String> {
        // The rules of another file may use any variable of this one.
        let is_shared = change.file.extension == "mk" || change.start.contains("include ");
        let roots = self.definitions.iter().filter(|(name, definition)| {
            if definition.is_rule { is_checking(name) } else { is_shared }
        });
        let roots = roots.map(|(name, _)| name.as_str()).chain(change.parts.iter().copied());
        let mut waiting: Vec<_> = roots.map(str::to_owned).collect();
        let mut reached = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            let statements = self.definitions.get(&name).map_or(&[][..], |it| &it.statements);
            if reached.insert(name) {
                let is_gap = |it: char| !it.is_alphanumeric() && !"_-./".contains(it);
                let words = statements.iter().flat_map(|(_, text)| text.split(is_gap));
                // A target may be named by a variable.
                waiting.extend(words.flat_map(|word| [word.to_owned(), format!("$({word})")]));
            }
        }
        reached
    }
}

pub(super) fn starting_version(change: &Change, dialect: Dialect) -> Version {
    if change.is_new {
        // These names take precedence over the file that the project had.
        return change.undone_if(listed("GNUmakefile makefile", change.file.name));
    }
    let start = Outline::of(&change.start, dialect);
    let now = Outline::of(&change.now, dialect);
    if start.directives != now.directives {
        return change.undone();
    }
    let reached = start.reached(change);
    let names: BTreeSet<_> = start.definitions.keys().chain(now.definitions.keys()).collect();
    let undefined = Definition::default();
    let mut edits = Vec::new();
    for name in names {
        let old = start.definitions.get(name).unwrap_or(&undefined);
        let new = now.definitions.get(name).unwrap_or(&undefined);
        let steers = reached.contains(name) || listed(IMPLICIT_NAMES, name) || steers_tests(name);
        let is_new = old.statements.is_empty();
        // A new rule for a source or object file builds the new code.
        let only_builds = is_new && (new.only_builds() || (new.is_rule && is_build_input(name)));
        if !steers || only_builds || old.steering_words() == new.steering_words() {
            continue;
        }
        if old.has_conditions() || new.has_conditions() {
            return change.undone();
        }
        for position in 0..old.statements.len().max(new.statements.len()) {
            let end = change.now.len()..change.now.len();
            let place = new.statements.get(position).map_or(end, |(range, _)| range.clone());
            let text = old.statements.get(position).map_or("", |(_, text)| text);
            edits.push((place, format!("\n{text}\n")));
        }
    }
    // A rule with several targets is found once for each.
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup();
    change.edited(edits)
}
