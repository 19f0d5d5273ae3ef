//! The user's own prose, with one mark in place of each thing that is not prose.

use std::ops::Range;

use crate::envelope::after_element;
use crate::flag::Flag;
use crate::letters::{closing_quote, fold, is_blank, strip_folded};

/// Stands for a quotation or a code span.
pub const QUOTE: char = '\u{e000}';
/// Stands for a block of code, a line of a log, or a stretch that was not read.
pub const PASTE: char = '\u{e001}';
/// Stands for an option with its value.
pub const FLAG: char = '\u{e002}';
/// Stands for the bullet or number of a list item, the hashes of a heading or a diff's minus.
pub const BULLET: char = '\u{e003}';

/// How lines of quoted mail, shell sessions, code, tables, diffs and logs begin.
const PASTED_LINE_OPENINGS: &[&str] = &[
    ">", "$ ", "% ", "❯", "⏺", "⎿", "#", "//", "/*", "-- ", "|", "[", "{", "}", "<", "+", "@@",
    "\t", "    ", "info ", "warn ",
];
const ATTACHMENT_OPENINGS: &[&str] = &["[image #", "[pasted text #"];

/// A prompt as the grammar sees it: folded, single-spaced and short.
pub struct Sketch<'p> {
    pub prompt: &'p str,
    pub text: String,
    /// Each option, with the place of its mark in `text`.
    pub flags: Vec<(usize, Flag<'p>)>,
    /// For each byte of `text`, where in `prompt` its character began.
    origins: Vec<usize>,
}

impl<'p> Sketch<'p> {
    pub fn of(prompt: &'p str, passages: &[Range<usize>]) -> Self {
        let mut sketch = Self { prompt, text: String::new(), flags: vec![], origins: vec![] };
        let mut at = 0;
        for passage in passages {
            if at < passage.start {
                sketch.push(PASTE, at);
                at = passage.start;
            }
            while at < passage.end {
                at = sketch.add_line(at, passage.end);
            }
        }
        sketch
    }

    /// The part of the prompt that `range` of the sketch stands for.
    pub fn origin(&self, range: &Range<usize>) -> Range<usize> {
        let origin = |at: usize| self.origins.get(at).copied().unwrap_or(self.prompt.len());
        origin(range.start)..origin(range.end)
    }

    /// Whether the flags that come next after `at` hold one of Tenter's options.
    pub fn has_option_at(&self, at: usize) -> bool {
        let end = self.text.len() - self.text[at..].trim_start_matches([' ', ':', ',', FLAG]).len();
        self.flags_in(at..end).iter().any(|(_, flag)| flag.is_known())
    }

    pub fn flags_in(&self, range: Range<usize>) -> &[(usize, Flag<'p>)] {
        let count_before = |end: usize| self.flags.partition_point(|(at, _)| *at < end);
        &self.flags[count_before(range.start)..count_before(range.end)]
    }

    /// Adds the rest of the line that `at` is in, and returns where to go on.
    fn add_line(&mut self, mut at: usize, limit: usize) -> usize {
        let line_start = self.prompt[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = &self.prompt[line_start..limit];
        if let Some(length) = bullet_length(line).filter(|_| at == line_start) {
            self.push(BULLET, at);
            at += length;
        } else if is_pasted(line) {
            self.push(PASTE, at);
            let rest = &self.prompt[at..limit];
            let rest = after_element(rest).unwrap_or(rest);
            at = limit - rest.len() + rest.find('\n').unwrap_or(rest.len());
        }
        while at < limit {
            at += self.add_piece(at, limit);
            if self.text.ends_with('\n') && self.prompt[..at].ends_with('\n') {
                break;
            }
        }
        at
    }

    /// Adds one option, quotation or character, and returns its length in the prompt.
    fn add_piece(&mut self, at: usize, limit: usize) -> usize {
        let rest = &self.prompt[at..limit];
        if !self.text.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '-') {
            if let Some(flag) = Flag::at_start_of(&self.prompt[at..]) {
                self.flags.push((self.text.len(), flag));
                self.push(FLAG, at);
                return flag.length;
            }
            if let Some(length) = quotation_length(rest) {
                self.push(QUOTE, at);
                return length;
            }
            if let Some(length) = attachment_length(rest) {
                self.push(PASTE, at);
                return length;
            }
        }
        let Some(character) = rest.chars().next() else { return rest.len() };
        match fold(character) {
            ' ' if self.text.is_empty() || self.text.ends_with([' ', '\n']) => {}
            // Markdown emphasis.
            '*' => {}
            QUOTE | PASTE | FLAG | BULLET => self.push(QUOTE, at),
            // Wide punctuation carries its own space.
            folded @ ('.' | ',' | '!' | '?' | ':' | ';') if folded != character => {
                self.push(folded, at);
                self.push(' ', at + character.len_utf8());
            }
            folded => self.push(folded, at),
        }
        character.len_utf8()
    }

    fn push(&mut self, character: char, origin: usize) {
        if character == '\n' && self.text.ends_with(' ') {
            self.text.pop();
            self.origins.pop();
        }
        self.text.push(character);
        self.origins.resize(self.text.len(), origin);
    }
}

fn is_pasted(line: &str) -> bool {
    let first_word = line.bytes().take(64).take_while(|byte| !byte.is_ascii_whitespace());
    let is_timestamp = line.starts_with(|c: char| c.is_ascii_digit())
        && first_word.filter(|byte| matches!(byte, b':' | b'-' | b'/')).count() >= 2;
    let is_empty = line.trim_start_matches([' ', '\t', '\r']).starts_with('\n');
    is_timestamp
        || PASTED_LINE_OPENINGS.iter().any(|opening| strip_folded(line, opening).is_some())
            && !is_empty
            && attachment_length(line).is_none()
}

fn bullet_length(line: &str) -> Option<usize> {
    let item = line.trim_start_matches(' ');
    if let Some(rest) = item.strip_prefix('・') {
        return Some(line.len() - rest.len());
    }
    let after_number = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_number.len() < item.len() {
        after_number.strip_prefix(['.', ')'])
    } else {
        item.strip_prefix(['-', '*', '•', '#']).map(|rest| rest.trim_start_matches('#'))
    }?;
    let is_removed_line =
        line.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic));
    (rest.starts_with(is_blank) || is_removed_line).then_some(line.len() - rest.len())
}

fn attachment_length(text: &str) -> Option<usize> {
    ATTACHMENT_OPENINGS.iter().find_map(|opening| strip_folded(text, opening))?;
    Some(text.bytes().take(64).position(|byte| byte == b']')? + 1)
}

/// A quotation that is never closed runs to the end of its line.
fn quotation_length(text: &str) -> Option<usize> {
    let opener = text.chars().next()?;
    let closer = closing_quote(opener)?;
    let line_length = text.find('\n').unwrap_or(text.len());
    let is_apostrophe = fold(closer) == '\'';
    let scope = if is_apostrophe || closer == '`' { &text[..line_length] } else { text };
    let mut ends = scope.match_indices(closer).map(|(at, _)| at + closer.len_utf8());
    let continues_word = |end: usize| text[end..].starts_with(|c: char| c.is_ascii_alphabetic());
    let end = ends.find(|&end| end > opener.len_utf8() && !(is_apostrophe && continues_word(end)));
    Some(end.unwrap_or(line_length))
}
