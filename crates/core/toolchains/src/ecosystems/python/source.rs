//! The tests within Python source files: functions, methods and examples in docstrings.

use std::collections::HashMap;
use std::ops::Range;

use tenter_text::listed;

use crate::files::FilePath;
use crate::tokens::{
    Kind, Line, Syntax, begins, block, from_first, holds, lines, quoted, tokenize,
};
use crate::versions::Change;
use crate::{DeclaredTest, Version};

const SYNTAX: Syntax = Syntax {
    line_comment: "#",
    special: |text, _| quoted(text, "\"\"\"").or_else(|| quoted(text, "'''")),
};
const SKIP_MARKS: &str = "skip skipif skipIf skipUnless xfail expectedFailure skipTest \
    skipUnlessDBFeature skipIfDBFeature";
/// A project may leave out by default the tests with any other mark.
const PLAIN_MARKS: &str =
    "parametrize usefixtures filterwarnings timeout asyncio anyio trio django_db";

/// Whether a decorator or `pytestmark` may keep a function from running as a test.
fn may_exclude(line: &Line) -> bool {
    let mut marks = line.tokens().windows(3).filter(|it| begins(it, "mark ."));
    line.has_any("fixture") || marks.any(|it| !listed(PLAIN_MARKS, it[2].text))
}

/// The name of the function or class that `line` begins.
fn defined<'a>(line: &Line<'_, 'a>) -> Option<&'a str> {
    match line.tokens().iter().map(|it| it.text).take(3).collect::<Vec<_>>()[..] {
        ["async", "def", name] | ["def" | "class", name, _] => Some(name),
        _ => None,
    }
}

pub(super) fn declared_tests(file: &FilePath, source: &str) -> Vec<DeclaredTest> {
    if !super::is_test_module(file) && file.name != "tests.py" {
        return Vec::new();
    }
    let tokens = tokenize(source, &SYNTAX);
    let lines = lines(source, &tokens);
    let module_marks =
        || lines.iter().filter(|line| line.indent == 0 && begins(line.rest, "pytestmark"));
    let decorators = |position: usize| {
        lines[..position]
            .iter()
            .rev()
            .take_while(|line| begins(line.rest, "@"))
            .chain(module_marks())
    };
    let mut tests = Vec::new();
    // The position of the open class of tests, and the indent of its methods.
    let mut class = None;
    for (position, line) in lines.iter().enumerate() {
        if line.indent == 0 {
            let is_tests = begins(line.rest, "class")
                && (defined(line).is_some_and(|name| name.starts_with("Test"))
                    || line.tokens().iter().any(|it| it.text.ends_with("TestCase")));
            class = if is_tests {
                lines.get(position + 1).map(|first| (position, first.indent))
            } else {
                None
            };
        }
        let is_collected =
            line.indent == 0 || class.is_some_and(|(_, indent)| indent == line.indent);
        let Some(name) = defined(line).filter(|it| it.starts_with("test") && is_collected) else {
            continue;
        };
        let body = from_first(block(&lines[position..]), ":");
        let marks =
            || decorators(position).chain(class.into_iter().flat_map(|(it, _)| decorators(it)));
        let has_skip_mark = marks().any(|line| line.has_any(SKIP_MARKS))
            || ["pytest . skip (", "pytest . xfail (", "skipTest ("]
                .iter()
                .any(|it| holds(body, it));
        if has_skip_mark || !marks().any(may_exclude) {
            tests.push(DeclaredTest::new(name, has_skip_mark, body));
        }
    }
    tests
}

/// The place of a docstring, whether or not there is one.
struct Docstring {
    range: Range<usize>,
    indent: usize,
}

/// The docstrings by the dotted name of what they document.
fn docstrings(source: &str) -> HashMap<String, Docstring> {
    let tokens = tokenize(source, &SYNTAX);
    let lines = lines(source, &tokens);
    let docstring = |first: &Line| {
        let is_string =
            first.length <= 2 && first.tokens().last().is_some_and(|it| it.kind == Kind::Literal);
        let start = first.rest[0].start;
        let range = if is_string { crate::tokens::extent(first.tokens()) } else { start..start };
        Docstring { range, indent: first.indent }
    };
    let mut docstrings: HashMap<_, _> =
        lines.first().map(|it| (String::new(), docstring(it))).into_iter().collect();
    let mut owners: Vec<(usize, String)> = Vec::new();
    for pair in lines.windows(2).filter(|pair| pair[1].indent > pair[0].indent) {
        let Some(name) = defined(&pair[0]) else { continue };
        owners.retain(|(indent, _)| *indent < pair[0].indent);
        let dotted = format!("{}.{name}", owners.last().map_or("", |(_, outer)| outer));
        owners.push((pair[0].indent, dotted.clone()));
        docstrings.insert(dotted, docstring(&pair[1]));
    }
    docstrings
}

/// The lines of the examples in a docstring.
fn examples(docstring: &str) -> Vec<&str> {
    let mut is_in_example = false;
    let lines = docstring.trim_end_matches(['"', '\'']).lines().map(str::trim);
    let lines = lines.filter(|line| {
        is_in_example = line.starts_with(">>>") || (is_in_example && !line.is_empty());
        is_in_example
    });
    lines.collect()
}

/// The new code with the starting docstrings whose examples have changed.
pub(super) fn with_starting_examples(change: &Change) -> Version {
    if !change.start.contains(">>>") {
        return Version::Current;
    }
    let now = docstrings(&change.now);
    let edits = docstrings(&change.start).into_iter().filter_map(|(owner, old)| {
        let new = now.get(&owner)?;
        let text = &change.start[old.range];
        let is_kept = examples(&change.now[new.range.clone()]).starts_with(&examples(text));
        let line_break = if new.range.is_empty() {
            format!("\n{}", " ".repeat(new.indent))
        } else {
            String::new()
        };
        (!is_kept).then(|| (new.range.clone(), format!("{text}{line_break}")))
    });
    change.edited(edits.collect())
}
