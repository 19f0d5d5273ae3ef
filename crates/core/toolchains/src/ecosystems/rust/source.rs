//! The tests within Rust source files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use tenter_text::listed;

use super::examples::starting_examples;
use super::syntax::{Item, MAX_DEPTH, SYNTAX, TEST_ATTRIBUTES, items};
use crate::files::FilePath;
use crate::tokens::{Token, begins, extent, from_first, holds, spelling, tokenize};
use crate::versions::Change;
use crate::{DeclaredTest, Version};

const HELPER_KEYWORDS: &str = "fn impl struct enum trait";

/// An item that exists only for tests.
struct TestItem {
    header: String,
    spelling: String,
    range: Range<usize>,
    /// Whether it has no test and can stand in for nothing, so that a new one is harmless.
    is_helper: bool,
}

impl TestItem {
    fn of(item: &Item) -> Self {
        let has_tests = item.attribute_names().any(|name| listed(TEST_ATTRIBUTES, name));
        let is_plain_kind = item.code.first().is_some_and(|it| listed(HELPER_KEYWORDS, it.text));
        let is_module_of_helpers = begins(item.code, "mod")
            && item.name() != "tests"
            && !item.code.iter().any(|it| listed(TEST_ATTRIBUTES, it.text));
        Self {
            header: item.header(),
            spelling: spelling(item.whole),
            range: extent(item.whole),
            is_helper: !has_tests && (is_plain_kind || is_module_of_helpers),
        }
    }
}

/// A file, module or `impl` that is not only for tests.
#[derive(Default)]
struct Scope {
    tests: Vec<TestItem>,
    /// Where another item could be added.
    end: usize,
}

/// The scopes of a file by the headers that lead to them, and what compiles its other modules.
#[derive(Default)]
struct Outline {
    scopes: BTreeMap<Vec<String>, Scope>,
    modules: Vec<String>,
}

impl Outline {
    fn of(source: &str, tokens: &[Token]) -> Self {
        let mut outline = Self::default();
        outline.add(tokens, &[], source.len());
        outline
    }

    fn add(&mut self, tokens: &[Token], path: &[String], end: usize) {
        self.scopes.entry(path.to_vec()).or_default().end = end;
        for item in items(tokens) {
            if item.is_for_tests() {
                self.scopes.entry(path.to_vec()).or_default().tests.push(TestItem::of(&item));
                continue;
            }
            if begins(item.code, "mod") {
                self.modules.push(item.conditions().chain([item.name().to_owned()]).collect());
            }
            if let Some(members) = item.members()
                && path.len() < MAX_DEPTH
            {
                let closing = item.whole.last().map_or(end, |brace| brace.start);
                self.add(members, &[path, &[item.header()]].concat(), closing);
            }
        }
    }

    /// Forgets the helpers that `start` lacks, since the tests of new files may need them.
    fn forget_new_helpers(&mut self, start: &Self) {
        let items = start.scopes.values().flat_map(|scope| &scope.tests);
        let name = |item: &TestItem| item.header.split(['(', '<']).next().map(str::to_owned);
        let known: HashSet<_> = items.map(name).collect();
        for scope in self.scopes.values_mut() {
            scope.tests.retain(|item| !item.is_helper || known.contains(&name(item)));
        }
    }

    fn test_spellings(&self) -> impl Iterator<Item = (&Vec<String>, &String)> {
        self.scopes
            .iter()
            .flat_map(|(path, it)| it.tests.iter().map(move |test| (path, &test.spelling)))
    }
}

/// The new code with the starting tests.
pub(super) fn starting_version(change: &Change) -> Version {
    if change.is_new || change.is_deleted {
        return Version::Current;
    }
    let (start, now) = (tokenize(&change.start, &SYNTAX), tokenize(&change.now, &SYNTAX));
    if holds(&start, "# ! [ cfg ( test ) ]") {
        return change.undone_if(spelling(&start) != spelling(&now));
    }
    let start_outline = Outline::of(&change.start, &start);
    let mut outline = Outline::of(&change.now, &now);
    // Beside an item that tests do not get, a new helper may be its stand-in.
    if !change.adds("not(test") {
        outline.forget_new_helpers(&start_outline);
    }
    let mut edits = starting_items(change, &start_outline, &outline);
    let examples = starting_examples(change, &start, &now);
    let is_apart = |range: &Range<usize>| !edits.iter().any(|(it, _)| it.contains(&range.start));
    let examples: Vec<_> = examples.into_iter().filter(|(range, _)| is_apart(range)).collect();
    edits.extend(examples);
    change.edited(edits)
}

fn starting_items(change: &Change, start: &Outline, now: &Outline) -> Vec<(Range<usize>, String)> {
    if start.test_spellings().eq(now.test_spellings()) {
        return Vec::new();
    }
    let present = now.scopes.values().flat_map(|scope| &scope.tests);
    let mut edits: Vec<_> = present.map(|item| (item.range.clone(), String::new())).collect();
    for (path, scope) in &start.scopes {
        let host = now.scopes.get(path);
        let same = host.iter().flat_map(|host| &host.tests);
        let places: HashMap<_, _> = same.map(|item| (&item.header, item.range.start)).collect();
        let mut homeless = String::new();
        for TestItem { header, range, .. } in &scope.tests {
            let text = format!("\n{}\n", &change.start[range.clone()]);
            match host.map(|host| places.get(header).copied().unwrap_or(host.end)) {
                Some(position) => edits.push((position..position, text)),
                None => homeless += &text,
            }
        }
        // The tests of a module that is gone come back within an empty one.
        if !homeless.is_empty() && path.iter().all(|header| header.starts_with("mod ")) {
            let wrapped =
                path.iter().rev().fold(homeless, |text, it| format!("\n{it} {{{text}}}\n"));
            edits.push((change.now.len()..change.now.len(), wrapped));
        }
    }
    edits
}

pub(super) fn may_hide_tests(change: &Change) -> bool {
    let modules = |source| Outline::of(source, &tokenize(source, &SYNTAX)).modules;
    let now = modules(&change.now);
    let is_program = change.file.name == "main.rs" || change.file.is_under(&["bin", "examples"]);
    modules(&change.start).iter().any(|module| !now.contains(module))
        || (!is_program && change.adds("exit(0)"))
}

pub(super) fn declared_tests(file: &FilePath, source: &str) -> Vec<DeclaredTest> {
    let tokens = tokenize(source, &SYNTAX);
    let is_conditional = items(&tokens)
        .iter()
        .any(|it| begins(it.code, "# ! [ cfg (") && !begins(it.code, "# ! [ cfg ( test )"));
    let mut tests = Vec::new();
    if !is_conditional && !file.is_under(&["benches", "examples", "ui"]) {
        add_declared(&tokens, 0, &mut tests);
    }
    tests
}

fn add_declared(tokens: &[Token], depth: usize, tests: &mut Vec<DeclaredTest>) {
    for item in items(tokens) {
        if item.conditions().any(|condition| condition != "cfg ( test )") {
            continue;
        }
        if begins(item.code, "fn") && item.attribute_names().any(|name| name == "test") {
            let is_ignored = item.attributes.iter().any(|attribute| holds(attribute, "ignore"));
            tests.push(DeclaredTest::new(item.name(), is_ignored, from_first(item.code, "{")));
        } else if let Some(members) = item.members()
            && depth < MAX_DEPTH
        {
            add_declared(members, depth + 1, tests);
        }
    }
}
