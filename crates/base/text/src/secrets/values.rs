//! What a value looks like, whatever stands around it.

use super::MASK;
use crate::listed;

/// Parts of values that people make up for tests and examples.
const MADE_UP: &str = "test example sample dummy fake mock change insecure local secret passw \
    token your xxx abc123 12345 invalid wrong";

/// Words that follow "password:" or "the token is" in code and in messages.
const ORDINARY: &str = "string str bool boolean int number bytes text any option optional vec \
    undefined nil yes not the and for its this that was has must should can will now too still \
    also only just never always use see set get new old empty blank wrong invalid valid incorrect \
    correct bad weak short long same unknown null none error there here what in on to of an ok";

/// Written out, as opposed to a variable, a placeholder or a switch.
pub fn is_literal(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_:".contains(c);
        name.starts_with(['{', '(']) || name.chars().all(is_name)
    });
    let is_placeholder = [('<', '>'), ('{', '}'), ('%', '%')]
        .iter()
        .any(|&(open, close)| value.starts_with(open) && value.ends_with(close));
    value.len() >= 3
        && value.contains(char::is_alphanumeric)
        && !is_variable
        && !is_placeholder
        && !value.starts_with("{{")
        && !value.starts_with(MASK.trim_end_matches(']'))
        && !listed("true false none null", &value.to_ascii_lowercase())
}

/// A word that says something about a secret, and is none.
pub fn is_ordinary_word(value: &str) -> bool {
    let word = value.to_ascii_lowercase();
    let is_inflected = ["ed", "ing", "ly"].iter().any(|ending| word.ends_with(ending));
    listed(ORDINARY, &word) || (is_inflected && word.bytes().all(|byte| byte.is_ascii_lowercase()))
}

/// Unlike a word, a number or a file name.
pub fn is_odd(value: &str) -> bool {
    let is_file = value.rsplit_once('.').is_some_and(|(_, extension)| extension.len() <= 4);
    value.len() >= 7 && mixes_letters_and_digits(value) && !is_file
}

/// Holds a long run of letters and digits, as no name made of words does.
pub fn has_odd_run(value: &str) -> bool {
    runs(value).any(|run| run.len() >= 12 && mixes_letters_and_digits(run))
}

/// Looks like a password that somebody really uses.
pub fn is_strong_password(value: &str) -> bool {
    let is_strong = |run: &str| {
        run.len() >= 10
            && mixes_letters_and_digits(run)
            && run.contains(|c: char| c.is_ascii_lowercase())
    };
    !is_made_up(value) && !value.contains(['(', '{', '[', '\\']) && runs(value).any(is_strong)
}

/// Whether it says of itself that it is for a test or an example.
pub fn is_made_up(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    MADE_UP.split_ascii_whitespace().any(|part| value.contains(part))
}

/// Looks drawn by a machine: long, and neither words nor a count.
pub fn is_generated(value: &str) -> bool {
    let is_encoded = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=_-.~:$".contains(&byte);
    value.len() >= 16
        && value.bytes().all(is_encoded)
        && class_changes(value) >= (value.len() / 6).max(5)
        && !is_made_of_words(value)
}

/// Random enough to be taken for a secret with no name beside it. A hash, in one letter case, is
/// not.
pub fn is_random(value: &str) -> bool {
    let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    classes.iter().all(|is_in_class| value.as_bytes().iter().any(is_in_class))
        && class_changes(value) * 4 > value.len()
        && !is_made_of_words(value)
}

fn runs(value: &str) -> impl Iterator<Item = &str> {
    value.split(['_', '-', '/', '.', ' '])
}

fn mixes_letters_and_digits(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic)
}

/// How often a digit meets a letter, or a capital follows a small letter.
fn class_changes(value: &str) -> usize {
    let pairs = value.as_bytes().array_windows();
    let changes = pairs.filter(|[before, after]| {
        (before.is_ascii_digit() && after.is_ascii_alphabetic())
            || (before.is_ascii_alphabetic() && after.is_ascii_digit())
            || (before.is_ascii_lowercase() && after.is_ascii_uppercase())
    });
    changes.count()
}

/// Whether it is mostly runs of small letters, as a name in camel case is.
fn is_made_of_words(value: &str) -> bool {
    let words = value.split(|c: char| !c.is_ascii_lowercase()).filter(|word| word.len() >= 3);
    value.contains(|c: char| c.is_ascii_uppercase() || c == '_')
        && words.map(str::len).sum::<usize>() * 2 > value.len()
}
