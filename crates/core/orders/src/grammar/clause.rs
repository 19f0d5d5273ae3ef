//! Where sentences and clauses begin and end.

use super::words::Words;
use crate::sketch::{BULLET, FLAG, PASTE};

const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", " vs", " mr", " dr"];
const CLAUSE_MARKS: [char; 4] = [',', ';', '—', ':'];
/// Marks that part clauses.
pub const PAUSE: Words = Words(",|;|—|-|--|->|→");

/// Marks that part a name from what is said to it.
pub const SEPARATOR: Words = Words(",|:|—|-|--|!|.|...|->");
pub const COLON: Words = Words(":");

/// The rest of the sentence that `text` begins in, without its closing mark.
pub fn first_sentence(text: &str) -> &str {
    &text[..sentence_ends(text).next().unwrap_or(text.len())]
}

/// The start of the sentence that `text` ends in.
pub fn last_sentence(text: &str) -> &str {
    let start = sentence_ends(text).next_back().map_or(0, |end| end + 1);
    text[start..].trim_start_matches([' ', PASTE])
}

pub fn first_clause(text: &str) -> &str {
    let sentence = first_sentence(text);
    sentence.split(CLAUSE_MARKS).next().unwrap_or(sentence).trim_matches([' ', FLAG])
}

pub fn last_clause(text: &str) -> &str {
    let sentence = last_sentence(text);
    sentence.rsplit(CLAUSE_MARKS).next().unwrap_or(sentence).trim_matches([' ', FLAG])
}

/// The first and the last few clauses of `text`, which is where people say what they want.
pub fn outer_clauses(text: &str) -> impl Iterator<Item = &str> {
    const AT_EACH_END: usize = 6;
    let mut clauses = text
        .split(['\n', '!', '?', ',', ';', '—', ':'])
        .map(|clause| clause.trim_matches([' ', BULLET, PASTE]))
        .filter(|clause| !clause.is_empty());
    let mut outer: Vec<_> = clauses.by_ref().take(AT_EACH_END).collect();
    outer.extend(clauses.rev().take(AT_EACH_END));
    outer
        .into_iter()
        .flat_map(|clause| clause.split(". ").take(AT_EACH_END).chain(clause.rsplit(". ").take(1)))
}

pub fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

/// Whether `text` holds only punctuation and options.
pub fn is_wordless(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_punctuation() || c.is_whitespace() || matches!(c, FLAG | '—'))
}

fn sentence_ends(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).filter(move |&at| match bytes[at] {
        b'\n' => true,
        b'.' | b'!' | b'?' => {
            !bytes.get(at + 1).is_some_and(|next| next.is_ascii_alphanumeric() || *next == b'/')
                && !ABBREVIATIONS.iter().any(|short| text[..at].ends_with(short))
        }
        _ => false,
    })
}
