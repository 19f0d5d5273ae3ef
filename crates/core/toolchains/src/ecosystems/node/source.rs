//! The tests within JavaScript and TypeScript files.

use std::ops::Range;

use tenter_text::listed;

use crate::files::FilePath;
use crate::tokens::{
    Kind, Scanned, Syntax, Token, begins, block_comment, extent, from_first, group, holds, inside,
    outermost, quoted, spelling, tokenize,
};
use crate::versions::Change;
use crate::{DeclaredTest, Role, Version, role};

const SYNTAX: Syntax = Syntax { line_comment: "//", special };
const MAX_DEPTH: usize = 32;
const SKIPPING_MODIFIERS: &str = "skip todo skipIf runIf";
const IN_SOURCE_TESTS: &str = "if ( import . meta . vitest )";

fn special(text: &str, previous: Option<&Token>) -> Option<Scanned> {
    let follows_value = previous.is_some_and(|it| match it.kind {
        Kind::Word => !listed("return typeof case from import in of else", it.text),
        _ => it.kind == Kind::Literal || matches!(it.text, ")" | "]" | "}" | "<"),
    });
    match text.as_bytes() {
        [b'`', ..] => quoted(text, "`"),
        [b'/', b'*', ..] => block_comment(text),
        [b'/', b'/' | b'>', ..] => None,
        [b'/', ..] if !follows_value => Some((Kind::Literal, pattern_length(text))),
        // An apostrophe in the text of an element.
        [b'\'', next, ..]
            if follows_value && previous?.kind == Kind::Word && next.is_ascii_alphabetic() =>
        {
            Some((Kind::Mark, 1))
        }
        _ => None,
    }
}

/// The length of the regular expression that starts `text`.
fn pattern_length(text: &str) -> usize {
    let mut is_in_class = false;
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((position, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' | b']' => is_in_class = byte == b'[',
            b'/' if !is_in_class => return position + 1,
            b'\n' => return position,
            _ => {}
        }
    }
    text.len()
}

pub(super) fn declared_tests(file: &FilePath, source: &str) -> Vec<DeclaredTest> {
    let needs_browser = source.contains("@playwright/test") || file.is_under(&["cypress", "e2e"]);
    let mut tests = Vec::new();
    if role(file.path) == Role::Test && !needs_browser {
        add_declared(&tokenize(source, &SYNTAX), false, 0, &mut tests);
    }
    tests
}

/// Adds the tests that the statements `tokens` declare without a loop or a condition.
fn add_declared(tokens: &[Token], is_skipped: bool, depth: usize, tests: &mut Vec<DeclaredTest>) {
    let statements: Vec<_> = outermost(tokens).collect();
    for (position, statement) in statements.iter().enumerate() {
        let is_statement = match statements[..position] {
            [.., keyword, condition] if begins(condition, "(") => !begins(keyword, "if"),
            [.., previous] => !listed(". ? : & | > = else", previous[0].text),
            [] => true,
        };
        let function = statement[0].text;
        if !is_statement
            || !listed("it test specify xit xtest describe suite context xdescribe", function)
        {
            continue;
        }
        let mut modifiers = Vec::new();
        let mut call = &statement[1..];
        while let [Token { text: ".", .. }, modifier, rest @ ..] = call {
            modifiers.push(modifier.text);
            call = if listed("skipIf runIf", modifier.text) {
                &rest[group(rest).len()..]
            } else {
                rest
            };
        }
        let [name, arguments @ ..] = inside(call) else { continue };
        let is_plain = |it: &&str| !it.contains("${") && !it.contains('\\');
        let Some(name) = name.unquoted().filter(is_plain) else { continue };
        if modifiers.iter().any(|it| listed("each for", it)) || begins(arguments, "+") {
            continue;
        }
        let options = if begins(arguments, ", {") { inside(&arguments[1..]) } else { &[] };
        let is_skipped = is_skipped
            || function.starts_with('x')
            || modifiers.iter().any(|it| listed(SKIPPING_MODIFIERS, it))
            || holds(options, "skip")
            || holds(options, "todo");
        if !listed("describe suite context xdescribe", function) && !modifiers.contains(&"describe")
        {
            let skips_itself = holds(arguments, "this . skip (") || holds(arguments, "t . skip (");
            tests.push(DeclaredTest::new(name, is_skipped || skips_itself, arguments));
        } else if depth < MAX_DEPTH {
            let body = outermost(arguments).filter(|it| it[0].text == "{").last();
            add_declared(inside(body.unwrap_or_default()), is_skipped, depth + 1, tests);
        }
    }
}

/// The spelling and the place of each of Vitest's blocks of tests within `source`.
fn in_source_tests(source: &str) -> Vec<(String, Range<usize>)> {
    if !source.contains("import.meta.vitest") {
        return Vec::new();
    }
    let tokens = tokenize(source, &SYNTAX);
    let blocks = outermost(&tokens).filter(|rest| begins(rest, IN_SOURCE_TESTS)).map(|rest| {
        let body = from_first(rest, "{");
        &rest[..rest.len() - body.len() + group(body).len()]
    });
    blocks.map(|block| (spelling(block), extent(block))).collect()
}

pub(super) fn starting_version(change: &Change) -> Version {
    if change.is_new || change.is_deleted {
        Version::Current
    } else {
        change.with_starting_pieces(in_source_tests)
    }
}

/// Vite's settings with the starting value of their key `test`.
pub(super) fn starting_vite_config(change: &Change) -> Version {
    let settings = |source: &str| {
        let tokens = tokenize(source, &SYNTAX);
        let key = (0..tokens.len()).find(|it| begins(&tokens[*it..], "test : {"))?;
        let value = group(&tokens[key + 2..]);
        Some((spelling(value), extent(value)))
    };
    match (settings(&change.start), settings(&change.now)) {
        (Some((old, from)), Some((new, to))) if old != new => {
            change.edited(vec![(to, change.start[from].to_owned())])
        }
        (Some(_), Some(_)) => Version::Current,
        (None, None) => change.undone_if_lines_differ(&["test"]),
        _ => change.undone(),
    }
}
