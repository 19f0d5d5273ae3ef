//! Picks the few stretches of a prompt in which an order can stand.
//!
//! People put an order before or after what they paste, never deep inside it. Reading only the
//! edges bounds the work of every later step, however long the prompt is.

use std::collections::VecDeque;
use std::ops::Range;

use memchr::memmem;

/// How many bytes are read at each end of a long passage.
const REACH: usize = 2048;
/// How far into a long passage an option on a line of its own is looked for.
const OPTION_REACH: usize = 64 * 1024;
const MOST_INNER_LINES: usize = 8;
/// How many passages are read at each end of a prompt that holds many blocks.
const PASSAGES_AT_EACH_END: usize = 3;

const PASTE_OPENER: &str = "<pasted_content";
const PASTE_CLOSER: &str = "</pasted_content";
const OPENERS: [&str; 3] = ["```", "~~~", PASTE_OPENER];

/// What lies outside a prompt's code fences and marked pastes.
pub struct Passages<'p> {
    pub prompt: &'p str,
    ranges: VecDeque<Range<usize>>,
}

impl<'p> Passages<'p> {
    pub fn of(prompt: &'p str) -> Self {
        Self { prompt, ranges: outside_blocks(prompt) }
    }

    /// Each short passage, and both ends of each long one, in order.
    pub fn edges(&self) -> impl Iterator<Item = Range<usize>> {
        self.ranges.iter().flat_map(|passage| match self.middle(passage) {
            Some(middle) => vec![passage.start..middle.start, middle.end..passage.end],
            None => vec![passage.clone()],
        })
    }

    /// The first few lines between the edges that begin with a dash and pass `is_wanted`.
    pub fn inner_lines(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        for middle in self.ranges.iter().filter_map(|passage| self.middle(passage)) {
            let text = &self.prompt[middle.clone()];
            let text = &text[..text.floor_char_boundary(OPTION_REACH)];
            let dashed = ["\n--", "\n—", "\n–"].map(|it| memmem::find_iter(text.as_bytes(), it));
            let starts = dashed.into_iter().flatten().map(|at| middle.start + at + 1);
            for start in starts.filter(|&at| is_wanted(&self.prompt[at..])).take(MOST_INNER_LINES) {
                let rest = &self.prompt[start..middle.end];
                let rest = &rest[..rest.floor_char_boundary(REACH)];
                lines.push(start..start + rest.find('\n').map_or(rest.len(), |end| end + 1));
            }
        }
        lines
    }

    fn middle(&self, passage: &Range<usize>) -> Option<Range<usize>> {
        (passage.len() > 2 * REACH).then(|| {
            let start = self.prompt.floor_char_boundary(passage.start + REACH);
            start..self.prompt.ceil_char_boundary(passage.end - REACH)
        })
    }
}

fn outside_blocks(text: &str) -> VecDeque<Range<usize>> {
    let finders = OPENERS.map(memmem::Finder::new);
    let find =
        |kind: usize, from: usize| Some(from + finders[kind].find(&text.as_bytes()[from..])?);
    let mut upcoming = [0, 1, 2].map(|kind| find(kind, 0));
    let mut kept = VecDeque::new();
    let mut from = 0;
    loop {
        let block = (0..OPENERS.len()).filter_map(|kind| Some((upcoming[kind]?, kind))).min();
        if kept.len() == 2 * PASSAGES_AT_EACH_END {
            kept.remove(PASSAGES_AT_EACH_END);
        }
        kept.push_back(from..block.map_or(text.len(), |(start, _)| start));
        let Some((start, kind)) = block else { break };
        let end = match OPENERS[kind] {
            PASTE_OPENER => end_of_paste(text, start),
            _ => end_of_fence(text.as_bytes(), start, &finders[kind]),
        };
        from = end.unwrap_or(text.len());
        for (kind, next) in upcoming.iter_mut().enumerate() {
            if next.is_some_and(|at| at < from) {
                *next = find(kind, from);
            }
        }
    }
    kept
}

fn end_of_paste(text: &str, start: usize) -> Option<usize> {
    let closer = start + memmem::find(&text.as_bytes()[start..], PASTE_CLOSER.as_bytes())?;
    Some(closer + text[closer..].find('>')? + 1)
}

/// A fence is closed by one at least as long, but not by one inside a word of the code. One opened
/// in mid-line is a code span, and is closed anywhere.
fn end_of_fence(bytes: &[u8], start: usize, finder: &memmem::Finder) -> Option<usize> {
    let run_at = |at: usize| bytes[at..].iter().take_while(|&&byte| byte == bytes[start]).count();
    let begins_line = |at: usize| at == 0 || bytes[at - 1] == b'\n';
    let length = run_at(start);
    let mut from = start + length;
    loop {
        let closer = from + finder.find(&bytes[from..])?;
        from = closer + run_at(closer);
        let ends_word = bytes.get(from).is_none_or(u8::is_ascii_whitespace);
        if from - closer >= length && (ends_word || begins_line(closer) || !begins_line(start)) {
            return Some(from);
        }
    }
}
