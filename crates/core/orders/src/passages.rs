//! Picks the few stretches of a prompt in which an order can stand.
//!
//! People put an order before or after what they paste, never deep inside it. Reading only the
//! edges bounds the work of every later step, however long the prompt is.

use std::collections::VecDeque;
use std::ops::Range;

use memchr::memmem;

/// How many bytes are read at each end of a long passage.
const REACH: usize = 2048;
/// How many passages are read at each end of a prompt that holds many blocks.
const PASSAGES_AT_EACH_END: usize = 3;

const PASTE_OPENER: &str = "<pasted_content";
const PASTE_CLOSER: &str = "</pasted_content";
const OPENERS: [&str; 3] = ["```", "~~~", PASTE_OPENER];

/// The edges of what lies outside code fences and marked pastes, in order.
pub fn of(text: &str) -> Vec<Range<usize>> {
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
    kept.into_iter().flat_map(|passage| edges(text, passage)).collect()
}

fn edges(text: &str, passage: Range<usize>) -> Vec<Range<usize>> {
    if passage.len() <= 2 * REACH {
        return vec![passage];
    }
    vec![
        passage.start..text.floor_char_boundary(passage.start + REACH),
        text.ceil_char_boundary(passage.end - REACH)..passage.end,
    ]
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
