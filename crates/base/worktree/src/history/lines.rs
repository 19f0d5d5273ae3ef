//! Texts compared and merged line by line. A text is any bytes, and only `\n` ends a line.

use std::collections::HashMap;
use std::ops::Range;

use imara_diff::sources::byte_lines;
use imara_diff::{Algorithm, Diff, InternedInput};

/// Like git, this looks no further for a NUL.
const BYTES_THAT_TELL_BINARY: usize = 8000;

/// Lines of the old text, and those of the new one that stand in their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hunk<'a> {
    pub old: Range<usize>,
    pub new: Vec<&'a [u8]>,
}

pub(crate) fn is_binary(content: &[u8]) -> bool {
    content.iter().take(BYTES_THAT_TELL_BINARY).any(|&byte| byte == 0)
}

pub(crate) fn lines(text: &[u8]) -> Vec<&[u8]> {
    byte_lines(text).collect()
}

/// What turns `old` into `new`, in order.
pub(crate) fn hunks<'a>(old: &'a [u8], new: &'a [u8]) -> Vec<Hunk<'a>> {
    let input = InternedInput::new(byte_lines(old), byte_lines(new));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let hunks = diff.hunks().map(|hunk| {
        let added = &input.after[hunk.after.start as usize..hunk.after.end as usize];
        Hunk {
            old: hunk.before.start as usize..hunk.before.end as usize,
            new: added.iter().map(|&line| input.interner[line]).collect(),
        }
    });
    hunks.collect()
}

/// `base` with the edits of both `one` and `other`; `None` if they touch each other.
pub(crate) fn merge(base: &[u8], one: &[u8], other: &[u8]) -> Option<Vec<u8>> {
    if one == base || one == other {
        return Some(other.into());
    }
    if other == base {
        return Some(one.into());
    }
    if [base, one, other].into_iter().any(is_binary) {
        return None;
    }
    let mut edits = [hunks(base, one), hunks(base, other)].concat();
    edits.sort_by_key(|hunk| hunk.old.start);
    edits.dedup();
    if edits.windows(2).any(|pair| pair[0].old.end >= pair[1].old.start) {
        return None;
    }
    Some(with_edits(base, edits))
}

/// `now`, put back to `start` only where `guide` differs from it in more than layout and order.
pub fn put_back_like(guide: &[u8], start: &[u8], now: &[u8]) -> Vec<u8> {
    let mut surplus = HashMap::<&[u8], isize>::new();
    for (text, sign) in [(guide, 1), (now, -1)] {
        for line in byte_lines(text).filter(|line| line.iter().any(u8::is_ascii_alphanumeric)) {
            *surplus.entry(line.trim_ascii()).or_default() += sign;
        }
    }
    let differs = |line: &&[u8]| surplus.get(line.trim_ascii()).is_some_and(|&count| count != 0);
    let now_lines = lines(now);
    let mut edits = hunks(now, start);
    edits.retain(|hunk| hunk.new.iter().chain(&now_lines[hunk.old.clone()]).any(differs));
    with_edits(now, edits)
}

fn with_edits<'a>(text: &'a [u8], edits: Vec<Hunk<'a>>) -> Vec<u8> {
    let lines = lines(text);
    let mut edited = Vec::new();
    let mut next = 0;
    for Hunk { old, new } in edits {
        edited.extend(&lines[next..old.start]);
        edited.extend(new);
        next = old.end;
    }
    edited.extend(&lines[next..]);
    edited.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(one: &str, other: &str) -> Option<String> {
        let merged = merge(b"a\nb\nc\nd\ne", one.as_bytes(), other.as_bytes())?;
        String::from_utf8(merged).ok()
    }

    #[test]
    fn edits_apart_from_each_other_merge() {
        assert_eq!(merged("A\nb\nc\nd\ne", "a\nb\nc\ne\nf\n").unwrap(), "A\nb\nc\ne\nf\n");
        assert_eq!(merged("A\nb\nc\nd\ne", "A\nb\nc\nD\ne").unwrap(), "A\nb\nc\nD\ne");
    }

    #[test]
    fn edits_that_touch_do_not() {
        assert_eq!(merged("A\nb\nc\nd\ne", "a\nB\nc\nd\ne"), None);
        assert_eq!(merged("a\nx\nb\nc\nd\ne", "a\ny\nb\nc\nd\ne"), None);
        assert_eq!(merged("\0\nb\nc\nd\ne", "a\nb\nc\nd\nE"), None);
    }
}
