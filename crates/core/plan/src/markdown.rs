//! Finds the tasks of a Markdown plan: its `Task N` sections, or else its boxes.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use tenter_text::listed;

use crate::{Source, Task, marks};

/// Under a heading that begins with one of these, tasks wait for all above it.
const PHASE_WORDS: &str = "phase stage step milestone wave";

/// A heading or a list item, outside code and quotes.
struct Block<'a> {
    /// All of it, with what is nested in it.
    source: &'a str,
    /// The same after its marker and its box.
    words: &'a str,
    /// What stands between the brackets of its box.
    tick: Option<&'a str>,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Heading(HeadingLevel),
    Item { number: Option<&'a str> },
}

/// The tasks, and the lines of the open boxes that belong to none.
pub(crate) fn read(source: &Source) -> (Vec<Task>, Vec<usize>) {
    let blocks = blocks(source.content());
    let has_sections = blocks.iter().any(|block| block.section_title().is_some());
    let has_ids = blocks.iter().any(|block| block.tick.is_some() && marks::has_id(block.words));
    let mut tasks = Vec::new();
    let mut stray_boxes = Vec::new();
    let mut heading = "";
    let mut group: Option<&Block> = None;
    let mut phase = 0;
    let mut rest = blocks.as_slice();
    while let [block, after @ ..] = rest {
        rest = after;
        let span = source.span_of(block.source);
        let end = match block.kind {
            Kind::Heading(level) if block.section_title().is_some() => {
                let next = after
                    .iter()
                    .find(|next| matches!(next.kind, Kind::Heading(other) if other <= level));
                next.map_or(source.text.len(), |next| source.span_of(next.source).start)
            }
            Kind::Heading(_) if block.tick.is_none() => {
                heading = first_line(block.words);
                let first_word =
                    heading.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
                phase += usize::from(
                    first_word.is_some_and(|word| listed(PHASE_WORDS, &word.to_lowercase())),
                );
                continue;
            }
            Kind::Item { .. } if block.tick.is_none() => {
                group = Some(block);
                continue;
            }
            // Beside sections or ids, a plain box under "Acceptance criteria" is no task.
            _ if has_sections
                || (has_ids && lists_criteria(heading) && !marks::has_id(block.words)) =>
            {
                stray_boxes.extend(block.is_open().then(|| source.line_of(block.source)));
                continue;
            }
            _ => span.end,
        };
        let (inner, later) =
            after.split_at(after.partition_point(|it| source.span_of(it.source).start < end));
        rest = later;
        let group = group.filter(|group| source.span_of(group.source).contains(&span.start));
        let heading = format!("{heading} {}", group.map_or("", |group| first_line(group.words)));
        tasks.push(Task { heading, phase, ..task(source, block, inner, span.start..end) });
    }
    (tasks, stray_boxes)
}

/// The task that `block` begins. The boxes among `inner` are its steps.
fn task(source: &Source, block: &Block, inner: &[Block], span: Range<usize>) -> Task {
    let words_start = source.span_of(block.words).start;
    let text = source.text[words_start..span.end].trim().replace("\r\n", "\n");
    let mut task = match (&block.kind, block.section_title()) {
        (_, Some((label, title))) => {
            let body = text.split_once('\n').map_or("", |(_, body)| body);
            Task { label: Some(label.into()), ..marks::read(&format!("{title}\n\n{body}")) }
        }
        (Kind::Item { number }, _) => {
            let task = marks::read(&text);
            Task { label: task.label.clone().or(number.map(String::from)), ..task }
        }
        (Kind::Heading(_), _) => marks::read(&text),
    };
    let boxes: Vec<&Block> =
        [block].into_iter().chain(inner).filter(|it| it.tick.is_some()).collect();
    task.is_done = match block.tick {
        Some(_) => !block.is_open(),
        None if boxes.is_empty() => first_line(block.words).contains('✅'),
        None => !boxes.iter().any(|it| it.is_open()),
    };
    if !task.is_done {
        let open = boxes.iter().filter(|it| it.is_open()).filter_map(|it| it.tick);
        task.ticks = open.map(|tick| (source.span_of(tick), "x")).collect();
        if boxes.is_empty() {
            task.ticks.push((words_start..words_start, "[x] "));
        }
    }
    Task { line: source.line_of(block.source), text, span, ..task }
}

fn blocks(markdown: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut quotes = 0;
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let source = markdown[range].trim_start();
        match event {
            Event::Start(Tag::BlockQuote(_)) => quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => quotes -= 1,
            _ if quotes > 0 => {}
            Event::Start(Tag::Heading { level, .. }) => {
                blocks.push(Block::new(
                    source,
                    source.trim_start_matches('#'),
                    Kind::Heading(level),
                ));
            }
            Event::Start(Tag::Item) => {
                let after_number = source.trim_start_matches(|c: char| c.is_ascii_digit());
                let number = &source[..source.len() - after_number.len()];
                let kind = Kind::Item { number: (!number.is_empty()).then_some(number) };
                blocks.push(Block::new(
                    source,
                    after_number.get(1..).unwrap_or(after_number),
                    kind,
                ));
            }
            _ => {}
        }
    }
    blocks
}

impl<'a> Block<'a> {
    fn new(source: &'a str, after_marker: &'a str, kind: Kind<'a>) -> Self {
        let words = after_marker.trim_start_matches([' ', '\t']);
        let bracketed = words
            .strip_prefix('[')
            .and_then(|inside| first_line(inside).find(']').map(|end| inside.split_at(end)));
        let is_box = |(tick, rest): &(&str, &str)| {
            ["", "x", "X", "✓", "✔", "-", "~", "/"].contains(&tick.trim())
                && !rest.starts_with("](")
        };
        match bracketed.filter(is_box) {
            Some((tick, rest)) => Self {
                source,
                words: rest[1..].trim_start_matches([' ', '\t']),
                tick: Some(tick),
                kind,
            },
            None => Self { source, words, tick: None, kind },
        }
    }

    /// `[~]` and `[/]` mark work that has been begun, and `[-]` work that has been dropped.
    fn is_open(&self) -> bool {
        self.tick.is_some_and(|tick| ["", "~", "/"].contains(&tick.trim()))
    }

    /// The number and the title in a heading `Task 3: title`.
    fn section_title(&self) -> Option<(&'a str, &'a str)> {
        let Kind::Heading(_) = self.kind else { return None };
        marks::after_task_number(
            first_line(self.words).trim_start_matches(|c: char| !c.is_alphanumeric()),
        )
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or(text)
}

fn lists_criteria(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    ["criteria", "validation checklist", "definition of done"]
        .iter()
        .any(|words| heading.contains(words))
}
