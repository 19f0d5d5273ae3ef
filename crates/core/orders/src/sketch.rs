//! The user's own prose, with one mark in place of each thing that is not a plain word.

use std::ops::Range;

use memchr::memmem;

use crate::flag::Flag;
use crate::keyword::{Keyword, Keywords};
use crate::letters::{closing_quote, fold, is_blank, strip_folded};
use crate::marks::{BULLET, FLAG, KEYWORD, PASTE, QUOTE};
use crate::passages::Passages;

/// How lines of quoted mail, shell sessions, code, tables, diffs and logs begin.
const PASTED_LINE_OPENINGS: &[&str] = &[
    ">", "$ ", "% ", "❯", "⏺", "⎿", "#", "//", "/*", "-- ", "|", "[", "{", "}", "<", "+", "@@",
    "\t", "    ", "info ", "warn ",
];
const ATTACHMENT_OPENINGS: &[&str] = &["[image #", "[pasted text #"];

/// A prompt as the grammar sees it: in lower case, single-spaced and short.
pub struct Sketch<'p, 'a> {
    pub text: String,
    pub flags: Vec<PlacedFlag<'p>>,
    pub keywords: Vec<Occurrence<'a>>,
    prompt: &'p str,
    /// For each byte of `text`, where in `prompt` its character began.
    origins: Vec<usize>,
}

/// A flag, and the place of its mark in the sketch.
pub struct PlacedFlag<'p> {
    pub at: usize,
    pub flag: Flag<'p>,
}

/// A keyword, and the place of its mark in the sketch.
#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    pub at: usize,
    pub keyword: Keyword<'a>,
}

impl<'p, 'a> Sketch<'p, 'a> {
    pub fn of(prompt: &'p str, keywords: &Keywords<'a>) -> Self {
        Self::of_passages(&Passages::of(prompt), keywords)
    }

    pub fn of_passages(passages: &Passages<'p>, keywords: &Keywords<'a>) -> Self {
        let mut stretches = passages.inner_lines(begins_with_option);
        stretches.extend(passages.edges());
        stretches.sort_by_key(|stretch| stretch.start);
        let mut sketch = Self {
            text: String::new(),
            flags: Vec::new(),
            keywords: Vec::new(),
            prompt: passages.prompt,
            origins: Vec::new(),
        };
        let mut at = 0;
        for stretch in stretches {
            if at < stretch.start {
                sketch.push(PASTE, at);
                at = stretch.start;
                if sketch.prompt[..at].ends_with('\n') {
                    sketch.push('\n', at - 1);
                }
            }
            while at < stretch.end {
                at = sketch.add_line(at, stretch.end, keywords);
            }
        }
        sketch
    }

    /// The part of the prompt that `range` of the sketch stands for.
    pub fn as_typed(&self, range: Range<usize>) -> &'p str {
        &self.prompt[self.origin(range.start)..self.origin(range.end)]
    }

    /// The prompt without these parts of the sketch, and the punctuation that tied them to the rest.
    pub fn prompt_without(&self, mut cuts: Vec<Range<usize>>) -> String {
        let is_pause = |c: char| matches!(fold(c), ' ' | ',' | '—');
        let is_tie = |c: char| is_pause(c) || matches!(fold(c), '\n' | ':');
        cuts.retain(|cut| !cut.is_empty());
        cuts.sort_by_key(|cut| cut.start);
        let mut kept = String::with_capacity(self.prompt.len());
        let mut append = |piece: &str| {
            if piece.chars().all(|c| is_tie(c) || matches!(fold(c), '.' | '!' | '*')) {
                return;
            }
            let begins_line = kept.is_empty() || kept.ends_with('\n');
            kept.push_str(if begins_line { piece.trim_start_matches(is_tie) } else { piece });
        };
        let mut from = 0;
        for cut in cuts {
            append(self.prompt[from..self.origin(cut.start).max(from)].trim_end_matches(is_pause));
            from = from.max(self.origin(cut.end));
        }
        append(&self.prompt[from..]);
        kept.truncate(kept.trim_end_matches(is_blank).len());
        kept
    }

    fn origin(&self, at: usize) -> usize {
        self.origins.get(at).copied().unwrap_or(self.prompt.len())
    }

    /// Adds the rest of the line that `at` is in, and returns where to go on.
    fn add_line(&mut self, mut at: usize, limit: usize, keywords: &Keywords<'a>) -> usize {
        let line_start = self.prompt[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = &self.prompt[line_start..limit];
        let is_option = at == line_start && begins_with_option(line);
        if at == line_start
            && !is_option
            && let Some(length) = bullet_length(line)
        {
            self.push(BULLET, at);
            at += length;
        } else if !is_option && is_pasted(line) {
            self.push(PASTE, at);
            let rest = &self.prompt[at..limit];
            let rest = after_element(rest).unwrap_or(rest);
            at = limit - rest.len() + rest.find('\n').unwrap_or(rest.len());
        }
        while at < limit {
            at += self.add_piece(at, limit, keywords);
            if self.text.ends_with('\n') && self.prompt[..at].ends_with('\n') {
                break;
            }
        }
        at
    }

    /// Adds one flag, keyword, quotation or character, and returns its length in the prompt.
    fn add_piece(&mut self, at: usize, limit: usize, keywords: &Keywords<'a>) -> usize {
        let rest = &self.prompt[at..limit];
        if !self.text.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '-') {
            if let Some(flag) = Flag::at_start_of(&self.prompt[at..]) {
                self.flags.push(PlacedFlag { at: self.text.len(), flag });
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
        if let Some((keyword, end)) = keywords.whole_word_at(self.prompt, at) {
            self.keywords.push(Occurrence { at: self.text.len(), keyword });
            self.push(KEYWORD, at);
            return end - at;
        }
        let Some(character) = rest.chars().next() else { return rest.len() };
        match fold(character) {
            ' ' if self.text.is_empty() || self.text.ends_with([' ', '\n']) => {}
            // Markdown emphasis.
            '*' => {}
            QUOTE | PASTE | FLAG | BULLET | KEYWORD => self.push(QUOTE, at),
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

fn begins_with_option(line: &str) -> bool {
    let unindented = line.trim_start_matches(|c| fold(c) == ' ');
    Flag::at_start_of(unindented).is_some_and(|flag| flag.resembles_option())
}

/// What follows the element that `text` begins with, if it is closed.
fn after_element(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('<')?.split_once([' ', '>', '\n'])?;
    let closing_tag = format!("</{name}>");
    memmem::find(text.as_bytes(), closing_tag.as_bytes()).map(|at| &text[at + closing_tag.len()..])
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
