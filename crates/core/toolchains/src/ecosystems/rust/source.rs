//! The tests within Rust source files: inline items, and examples in documentation.

use std::collections::HashMap;
use std::ops::Range;

use tenter_text::listed;

use crate::files::FilePath;
use crate::tokens::{
    Kind, Syntax, Token, begins, extent, from_first, group, holds, inside, outermost, past,
    quoted_length, spelling, tokenize,
};
use crate::versions::Change;
use crate::{DeclaredTest, Version};

const SYNTAX: Syntax = Syntax { line_comment: "//", special };
/// Modules that are nested deeper are taken as they are.
const MAX_DEPTH: usize = 32;
const TEST_ATTRIBUTES: &str = "test rstest test_case quickcheck proptest wasm_bindgen_test";
const QUALIFIERS: &str = "pub async unsafe default";

fn special(text: &str, _: Option<&Token>) -> Option<(Option<Kind>, usize)> {
    let literal = |length| Some((Some(Kind::Literal), length));
    match text.as_bytes() {
        [b'/', b'/', b'/', b'/', ..] => None,
        [b'/', b'/', b'/' | b'!', ..] => Some((Some(Kind::Documentation), past(text, "\n"))),
        [b'/', b'*', ..] => Some((None, nested_comment_length(text))),
        [b'"', ..] => literal(quoted_length(text, "\"", true)),
        [b'\'', b'\\', ..] => None,
        [b'\'', ..] if text.chars().nth(2) != Some('\'') => Some((Some(Kind::Mark), 1)),
        [b'r', ..] | [b'b' | b'c', b'r', ..] => {
            let rest = &text[past(text, "r")..];
            let hashes = &rest[..rest.len() - rest.trim_start_matches('#').len()];
            let content = rest[hashes.len()..].strip_prefix('"')?;
            literal(text.len() - content.len() + past(content, &format!("\"{hashes}")))
        }
        _ => None,
    }
}

fn nested_comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut position = 0;
    while let Some(pair) = text.as_bytes().get(position..position + 2) {
        let step = i32::from(pair == b"/*") - i32::from(pair == b"*/");
        depth += step;
        position += if step == 0 { 1 } else { 2 };
        if depth == 0 {
            return position;
        }
    }
    text.len()
}

/// A function, module, `impl` or other item.
struct Item<'t, 'a> {
    /// All of it, with its attributes and documentation.
    whole: &'t [Token<'a>],
    /// What is within the brackets of each attribute.
    attributes: Vec<&'t [Token<'a>]>,
    /// From its keyword on.
    code: &'t [Token<'a>],
}

/// The items that make up `tokens`.
fn items<'t, 'a>(mut tokens: &'t [Token<'a>]) -> Vec<Item<'t, 'a>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        let mut attributes = Vec::new();
        let mut code = tokens;
        while let Some(first) = code.first() {
            if begins(code, "# [") {
                attributes.push(inside(&code[1..]));
                code = &code[1 + group(&code[1..]).len()..];
            } else if first.text.starts_with("///")
                || first.text == "("
                || listed(QUALIFIERS, first.text)
            {
                code = &code[group(code).len()..];
            } else {
                break;
            }
        }
        let ends_at_brace = !["use", "static", "type"].iter().any(|it| begins(code, it))
            && (!begins(code, "const") || code.iter().take(3).any(|it| it.text == "fn"));
        let is_last = |token: &Token| match token.text {
            "{" => ends_at_brace,
            "[" => begins(code, "# !"),
            text => text == ";" || text.starts_with("//!"),
        };
        let last = outermost(code).find(|rest| is_last(&rest[0])).unwrap_or_default();
        let after = &last[group(last).len()..];
        let whole = &tokens[..tokens.len() - after.len()];
        items.push(Item { whole, attributes, code: &code[..code.len() - after.len()] });
        tokens = after;
    }
    items
}

impl<'t, 'a> Item<'t, 'a> {
    fn name(&self) -> &'a str {
        self.code.get(1).map_or("", |token| token.text)
    }

    /// Its code up to its body, such as `mod tests`.
    fn header(&self) -> String {
        spelling(&self.code[..self.code.len() - from_first(self.code, "{").len()])
    }

    /// The tokens of the items within it, if it is a module or an `impl`.
    fn members(&self) -> Option<&'t [Token<'a>]> {
        let body = from_first(self.code, "{");
        let holds_items = begins(self.code, "mod") || begins(self.code, "impl");
        (holds_items && !body.is_empty()).then(|| inside(body))
    }

    /// The last name of each attribute's path.
    fn attribute_names(&self) -> impl Iterator<Item = &'a str> {
        self.attributes.iter().filter_map(|attribute| {
            let path = attribute.iter().take_while(|it| it.kind == Kind::Word || it.text == ":");
            Some(path.last()?.text)
        })
    }

    /// The attributes that decide whether and from where it is compiled.
    fn conditions(&self) -> impl Iterator<Item = String> {
        let attributes = self.attributes.iter();
        attributes.filter(|it| begins(it, "cfg (") || begins(it, "path")).map(|it| spelling(it))
    }

    /// Whether it exists only for tests, or stands in for what they assert with.
    fn is_for_tests(&self) -> bool {
        let needs_test = |attribute: &&[Token]| {
            begins(attribute, "cfg ( test )")
                || begins(attribute, "cfg ( doctest )")
                || (begins(attribute, "cfg ( all (")
                    && outermost(inside(&attribute[3..])).any(|it| it[0].text == "test"))
        };
        let is_assertion = |it: &Token| it.text.starts_with("assert") || it.text == "panic";
        let shadows_assertion = begins(self.code, "macro_rules !")
            && self.code.get(2).is_some_and(|it| is_assertion(it) && it.text.len() <= 9);
        self.attributes.iter().any(needs_test)
            || self.attribute_names().any(|name| listed(TEST_ATTRIBUTES, name))
            || begins(self.code, "mod tests")
            || begins(self.code, "proptest !")
            || shadows_assertion
    }
}

/// A file, module or `impl` that is not only for tests.
#[derive(Default)]
struct Scope {
    /// The header of each item for tests in it, its spelling and where it is.
    tests: Vec<(String, String, Range<usize>)>,
    /// Where another item could be added.
    end: usize,
}

/// The scopes of a file by the headers that lead to them, and what compiles its other modules.
#[derive(Default)]
struct Outline {
    scopes: std::collections::BTreeMap<Vec<String>, Scope>,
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
                let test = (item.header(), spelling(item.whole), extent(item.whole));
                self.scopes.entry(path.to_vec()).or_default().tests.push(test);
                continue;
            }
            if begins(item.code, "mod") {
                self.modules.push(item.conditions().chain([item.name().to_owned()]).collect());
            }
            if let Some(members) = item.members().filter(|_| path.len() < MAX_DEPTH) {
                let closing = item.whole.last().map_or(end, |brace| brace.start);
                self.add(members, &[path, &[item.header()]].concat(), closing);
            }
        }
    }

    fn test_spellings(&self) -> impl Iterator<Item = (&Vec<String>, &String)> {
        self.scopes.iter().flat_map(|(path, it)| it.tests.iter().map(move |test| (path, &test.1)))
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
    let mut edits = starting_items(
        change,
        &Outline::of(&change.start, &start),
        &Outline::of(&change.now, &now),
    );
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
    let mut edits: Vec<_> = present.map(|(.., range)| (range.clone(), String::new())).collect();
    for (path, scope) in &start.scopes {
        let host = now.scopes.get(path);
        let same = host.iter().flat_map(|host| &host.tests);
        let places: HashMap<_, _> = same.map(|(header, _, range)| (header, range.start)).collect();
        let mut homeless = String::new();
        for (header, _, range) in &scope.tests {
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

/// One run of documentation comments.
struct Comment {
    /// The keyword and name of what it documents.
    owner: String,
    range: Range<usize>,
    /// The examples in it that rustdoc compiles.
    examples: Vec<String>,
}

/// A comment, which may be empty, for each item and for the file.
fn comments(tokens: &[Token]) -> Vec<Comment> {
    let mut comments = vec![Comment { owner: "//!".into(), range: 0..0, examples: Vec::new() }];
    let mut waiting = vec![(tokens, 0)];
    while let Some((tokens, depth)) = waiting.pop() {
        let (inner, outer): (Vec<_>, Vec<_>) = items(tokens)
            .into_iter()
            .partition(|it| it.code.first().is_some_and(|it| it.text.starts_with("//!")));
        let inner: Vec<_> = inner.iter().map(|item| item.code[0]).collect();
        if depth == 0 {
            comments[0] =
                Comment { owner: "//!".into(), range: extent(&inner), examples: examples(&inner) };
        }
        for item in outer {
            let before = &item.whole[..item.whole.len() - item.code.len()];
            let lines: Vec<_> =
                before.iter().copied().filter(|it| it.kind == Kind::Documentation).collect();
            let start = item.whole[0].start;
            let range = if lines.is_empty() { start..start } else { extent(&lines) };
            let words = item.code.iter().take(4).take_while(|it| it.kind == Kind::Word).count();
            comments.push(Comment {
                owner: spelling(&item.code[..words]),
                range,
                examples: examples(&lines),
            });
            let members = item
                .members()
                .or_else(|| begins(item.code, "trait").then(|| inside(from_first(item.code, "{"))));
            waiting.extend(members.filter(|_| depth < MAX_DEPTH).map(|it| (it, depth + 1)));
        }
    }
    comments
}

fn examples(comment: &[Token]) -> Vec<String> {
    let mut examples = Vec::new();
    let mut lines = comment.iter().map(|line| line.text[3..].trim());
    while let Some(attributes) = lines.find_map(|line| line.strip_prefix("```")) {
        let code = lines.by_ref().take_while(|line| !line.starts_with("```"));
        let code: String =
            code.filter(|it| !it.starts_with("//")).flat_map(str::split_whitespace).collect();
        let is_rust = |it: &str| {
            listed("rust should_panic no_run compile_fail", it) || it.starts_with("edition")
        };
        if attributes.split([',', ' ']).filter(|it| !it.is_empty()).all(is_rust) {
            examples.push(attributes.replace("rust", "") + &code);
        }
    }
    examples
}

/// The edits that put back each comment of which an example is gone.
fn starting_examples(
    change: &Change,
    start: &[Token],
    now: &[Token],
) -> Vec<(Range<usize>, String)> {
    let mut now = comments(now);
    let kept: std::collections::HashSet<_> =
        now.iter().flat_map(|it| it.examples.clone()).collect();
    let start = comments(start);
    let old: std::collections::HashSet<_> = start.iter().flat_map(|it| &it.examples).collect();
    // Of several items with one name, the one with a new example is the one that changed.
    now.sort_by_key(|it| it.examples.iter().all(|example| old.contains(example)));
    let lost = start.iter().filter(|it| it.examples.iter().any(|example| !kept.contains(example)));
    let edits = lost.map(|comment| {
        let text = &change.start[comment.range.clone()];
        match now.iter().position(|it| it.owner == comment.owner) {
            Some(position) => (now.remove(position).range, text.to_owned()),
            None => (change.now.len()..change.now.len(), format!("\n{text}\nconst _: () = ();\n")),
        }
    });
    edits.collect()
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
        } else if let Some(members) = item.members().filter(|_| depth < MAX_DEPTH) {
            add_declared(members, depth + 1, tests);
        }
    }
}
