//! Reads what a Markdown task says of itself: its id, `[P]`, what it needs, its check and what it
//! may edit.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};
use tenter_text::listed;

use crate::Task;

const AFTER_LABEL: [char; 8] = [' ', ':', '.', ')', '*', '-', '–', '—'];

#[derive(Clone, Copy, PartialEq)]
enum Key {
    DependsOn,
    Check,
    MayEdit,
}

const KEYS: [(&str, Key); 9] = [
    ("depends on", Key::DependsOn),
    ("depends-on", Key::DependsOn),
    ("depends", Key::DependsOn),
    ("blocked by", Key::DependsOn),
    ("check", Key::Check),
    ("--check", Key::Check),
    ("may edit", Key::MayEdit),
    ("may-edit", Key::MayEdit),
    ("may_edit", Key::MayEdit),
];

/// The task that `text` describes, without its place in the plan. A mark stands in parentheses in
/// the opening paragraph, or on a line of its own. Code holds none.
pub(crate) fn read(text: &str) -> Task {
    let mut task = Task::default();
    let mut opening = String::new();
    let mut other_words = None;
    let mut is_in_opening = true;
    let mut fence = None;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if let Some(marker) = ["```", "~~~"].into_iter().find(|marker| line.starts_with(marker)) {
            fence = if fence == Some(marker) { None } else { fence.or(Some(marker)) };
            is_in_opening = false;
            continue;
        }
        let words = line.trim_start_matches(['-', '*', '+', ' ']);
        let in_parentheses = words.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
        if fence.is_some()
            || (index > 0
                && take_mark(&mut task, in_parentheses.unwrap_or(words), in_parentheses.is_some()))
        {
            is_in_opening = false;
        } else if is_in_opening && (index == 0 || !starts_a_block(line)) {
            opening.extend([line, " "]);
        } else {
            is_in_opening = false;
            let words = words.trim_start_matches("[ ]").trim_start_matches("[x]").trim();
            other_words = other_words.or((!words.is_empty()).then_some(words));
        }
    }
    let title = without_marks(&mut task, &opening);
    let title = match split_id(&title) {
        Some((id, rest)) => {
            task.label = Some(id.into());
            rest
        }
        None => &title,
    };
    task.title = if title.is_empty() { other_words.unwrap_or_default() } else { title }.into();
    task
}

/// Whether `words` begin with an id.
pub(crate) fn has_id(words: &str) -> bool {
    split_id(words).is_some()
}

/// The number in `Task 3: title`, and the title.
pub(crate) fn after_task_number(words: &str) -> Option<(&str, &str)> {
    let after_word = strip_folded(words, "task")?.trim_start_matches([' ', '#', '-']);
    let end = after_word
        .find(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .unwrap_or(after_word.len());
    let (number, title) = after_word.split_at(end);
    let is_number = number.trim_start_matches('T').starts_with(|c: char| c.is_ascii_digit());
    is_number.then(|| (number.trim_end_matches('.'), title.trim_start_matches(AFTER_LABEL)))
}

/// The id in `T014 title`, `US-3: title`, `2.1 title` or `Task 3: title`, and the title.
fn split_id(words: &str) -> Option<(&str, &str)> {
    let words = words.trim_start_matches('*');
    if let Some(numbered) = after_task_number(words) {
        return Some(numbered);
    }
    let (word, title) = words.split_once(char::is_whitespace)?;
    let id = word.trim_end_matches(AFTER_LABEL).trim_matches(['[', ']']);
    let digits = id.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '-');
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || c == '.');
    // "S3 upload" and "404 page" begin with no id.
    let is_set_apart = id.len() < word.len()
        || id.contains('.')
        || id.strip_suffix(digits).is_some_and(|it| listed("T T- US US-", it));
    (is_number && is_set_apart).then(|| (id, title.trim_start_matches([' ', '-', '–', '—'])))
}

fn starts_a_block(line: &str) -> bool {
    !matches!(Parser::new(line).next(), Some(Event::Start(Tag::Paragraph)))
}

/// `opening` without its marks, which go into `task`.
fn without_marks(task: &mut Task, opening: &str) -> String {
    let mut title = String::new();
    let mut copied = 0;
    for group in bracketed(opening) {
        let inside = &opening[group.start + 1..group.end - 1];
        let is_parallel_mark = opening[group.clone()].eq_ignore_ascii_case("[P]");
        task.is_parallel |= is_parallel_mark;
        if is_parallel_mark || take_mark(task, inside, true) {
            title.extend([&opening[copied..group.start], " "]);
            copied = group.end;
        }
    }
    title += &opening[copied..];
    title.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The outermost pairs of parentheses and square brackets outside code spans.
fn bracketed(text: &str) -> Vec<Range<usize>> {
    let mut pairs: Vec<Range<usize>> = Vec::new();
    let mut open = Vec::new();
    for (at, character) in outside_code(text) {
        match character {
            '(' | '[' => open.push(at),
            ')' | ']' => {
                let Some(start) = open.pop() else { continue };
                pairs.truncate(pairs.partition_point(|pair| pair.start < start));
                pairs.push(start..at + 1);
            }
            _ => {}
        }
    }
    pairs
}

fn outside_code(text: &str) -> impl Iterator<Item = (usize, char)> {
    let spans = code_spans(text);
    text.char_indices().filter(move |(at, _)| {
        let next = spans.partition_point(|(span, _)| span.end <= *at);
        spans.get(next).is_none_or(|(span, _)| !span.contains(at))
    })
}

fn code_spans(text: &str) -> Vec<(Range<usize>, String)> {
    let spans = Parser::new(text).into_offset_iter().filter_map(|(event, range)| match event {
        Event::Code(code) => Some((range, code.to_string())),
        _ => None,
    });
    spans.collect()
}

/// Puts the mark that `words` are into `task`, and gives whether they are one.
fn take_mark(task: &mut Task, words: &str, is_in_parentheses: bool) -> bool {
    let words = words.trim();
    let Some((key, value, has_colon)) = split_key(words) else { return false };
    // One pair of parentheses may hold several: `(depends on 1; check: …)`.
    let separators = outside_code(value).filter(|(_, character)| matches!(character, ';' | ','));
    let next = separators.map(|(at, _)| at).find(|at| split_key(&value[at + 1..]).is_some());
    let (value, more) = value.split_at(next.unwrap_or(value.len()));
    let code = code_spans(value);
    let is_only_code =
        !code.is_empty() && outside_code(value).all(|(_, character)| " ,.".contains(character));
    // "Check: the page loads" and "Depends on the platform" are prose.
    let is_mark = match key {
        Key::DependsOn => {
            has_colon
                || is_in_parentheses
                || value.contains(|c: char| c.is_ascii_digit()) && value.len() < 60
        }
        Key::Check => is_only_code || (has_colon && code.is_empty() && words.starts_with('c')),
        Key::MayEdit => has_colon || is_in_parentheses || is_only_code,
    };
    if !is_mark {
        return false;
    }
    let mut items: Vec<String> = code.into_iter().map(|(_, code)| code).collect();
    match key {
        Key::DependsOn => {
            let names = (!listed("none nothing - n/a", value.to_lowercase().trim_end_matches('.')))
                .then(|| value.into());
            task.depends_on.get_or_insert_default().extend(names);
        }
        Key::Check => {
            items.extend(items.is_empty().then(|| value.into()));
            let commands = task.check.take().into_iter().chain(items);
            task.check =
                commands.filter(|it| !it.is_empty()).reduce(|all, next| format!("{all} && {next}"));
        }
        Key::MayEdit if items.is_empty() => {
            let globs = value.split_whitespace().flat_map(|word| {
                word.split(move |c| c == ',' && !word.contains('{'))
                    .map(|glob| glob.trim_end_matches(','))
            });
            task.may_edit.extend(globs.filter(|glob| !glob.is_empty()).map(String::from));
        }
        Key::MayEdit => task.may_edit.extend(items),
    }
    if let Some(more) = more.get(1..) {
        take_mark(task, more, is_in_parentheses);
    }
    true
}

/// The key that `words` begin with, its value, and whether a colon stood between them.
fn split_key(words: &str) -> Option<(Key, &str, bool)> {
    let words = words.trim_start_matches([' ', '*']);
    let (key, rest) =
        KEYS.iter().find_map(|(name, key)| Some((*key, strip_folded(words, name)?)))?;
    let rest = rest.strip_prefix("**").unwrap_or(rest);
    match rest.strip_prefix(':') {
        Some(value) => Some((key, value.strip_prefix("** ").unwrap_or(value).trim(), true)),
        None => rest.starts_with(' ').then(|| (key, rest.trim(), false)),
    }
}

fn strip_folded<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
