//! Where lines, sentences, clauses and words end.

use crate::marks::{BULLET, GAP, KEYWORD, PASTE, QUOTE};

const SENTENCE_ENDS: &[char] = &['.', '!', '?', ';', '\n', '…', PASTE, BULLET];
const CLAUSE_ENDS: &[char] = &[',', ':', '—', '-', '(', ')', '~', '〜'];

/// Whether the character at `at` is one of `ends`, and is no part of a word such as `plan.md`.
fn ends_at(text: &str, at: usize, character: char, ends: &[char]) -> bool {
    let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
    ends.contains(&character)
        && match character {
            '.' | ':' => !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/'),
            '-' => (before.is_empty() || before.ends_with([' ', '-'])) && after.starts_with(' '),
            _ => true,
        }
}

fn sentence_ends(text: &str) -> impl DoubleEndedIterator<Item = (usize, char)> {
    text.char_indices().filter(|&(at, character)| ends_at(text, at, character, SENTENCE_ENDS))
}

fn clause_ends(text: &str) -> impl DoubleEndedIterator<Item = (usize, char)> {
    text.char_indices().filter(|&(at, character)| {
        [SENTENCE_ENDS, CLAUSE_ENDS].iter().any(|ends| ends_at(text, at, character, ends))
    })
}

/// The first sentence, with the mark that ends it.
pub fn first_sentence(text: &str) -> &str {
    sentence_ends(text).next().map_or(text, |(at, mark)| &text[..at + mark.len_utf8()])
}

pub fn last_sentence(text: &str) -> &str {
    sentence_ends(text).next_back().map_or(text, |(at, mark)| &text[at + mark.len_utf8()..])
}

pub fn first_clause(text: &str) -> &str {
    clause_ends(text).next().map_or(text, |(at, _)| &text[..at])
}

pub fn last_clause(text: &str) -> &str {
    clause_ends(text).next_back().map_or(text, |(at, mark)| &text[at + mark.len_utf8()..])
}

/// The text from the start of each clause after the first.
pub fn later_clauses(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    clause_ends(text).map(|(at, mark)| &text[at + mark.len_utf8()..])
}

/// The end of `before` that is on the current line.
pub fn line_before(before: &str) -> &str {
    before.rsplit_once('\n').map_or(before, |(_, line)| line)
}

/// The start of `after` that is on the current line.
pub fn line_after(after: &str) -> &str {
    after.split_once('\n').map_or(after, |(line, _)| line)
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(GAP).filter(|word| !word.is_empty())
}

/// The first word of the first clause, or nothing.
pub fn first_word(text: &str) -> &str {
    words(first_clause(text)).next().unwrap_or_default()
}

/// The last word of the last clause, or nothing.
pub fn last_word(text: &str) -> &str {
    words(last_clause(text)).next_back().unwrap_or_default()
}

pub fn is_wordless(text: &str) -> bool {
    !text.contains(is_of_word)
}

/// `text` without the punctuation at its end.
pub fn trim_punctuation(text: &str) -> &str {
    text.trim_end_matches(|c| !is_of_word(c))
}

fn is_of_word(character: char) -> bool {
    // Korean chat ends in bare letters, as English chat does in smileys.
    let is_smiley = matches!(character, 'ㄱ'..='ㅣ');
    character.is_alphanumeric() && !is_smiley || matches!(character, QUOTE | KEYWORD)
}
