//! Paths as Windows writes them.

use crate::{UNKNOWN, Word};

/// A name may be copied for many folders, so one with more bytes counts as unknown.
const LONGEST_NAME: usize = 260;

/// Turns `~\a` and `C:\a` into paths that this system's `Path` understands.
pub(crate) struct Paths {
    pub home: Word,
}

impl Paths {
    /// Cmdlets expand `~` and wildcards themselves, so quotes make no difference. Off Windows, a
    /// drive is taken for the root.
    pub fn resolve(&self, word: &Word) -> Word {
        let text = word.text.replace('\\', "/");
        let text = match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                format!("{}{rest}", self.home.text)
            }
            _ if starts_with_drive(&text) && !cfg!(windows) => text["C:".len()..].to_owned(),
            _ => text,
        };
        Word { is_pattern: text.contains(['*', '?']), ..word.with_text(text) }
    }

    /// For a program's argument, which may as well be a message, a query or `\dt`.
    pub fn resolve_if_path(&self, word: Word) -> Word {
        let is_text = word.text.starts_with('\\') || word.text.contains(char::is_whitespace);
        if is_text && !starts_with_drive(&word.text) { word } else { self.resolve(&word) }
    }

    /// For the file of a redirect, where `$null` and `nul` discard.
    pub fn resolve_output(&self, word: &Word) -> Word {
        let discards = word.text.is_empty() || word.text.eq_ignore_ascii_case("nul");
        if discards { Word::literal("/dev/null") } else { self.resolve(word) }
    }
}

fn starts_with_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether `path` is in another store than the file system, as `Env:NAME` and `HKCU:\a` are.
pub(super) fn is_in_other_provider(path: &Word) -> bool {
    let drive = path.text.split_once(':').map_or("", |(drive, _)| drive);
    drive.len() > 1 && drive.chars().all(|c| c.is_ascii_alphabetic())
}

/// The pattern for `name` in `folder`, or at any depth below it.
pub(super) fn search(folder: &Word, name: &str, recurses: bool) -> Word {
    let levels = if recurses && name != "*" { "**/" } else { "" };
    let mut text = format!("{}/{levels}", folder.text.trim_end_matches('/'));
    if name.len() <= LONGEST_NAME {
        text.push_str(name);
    } else {
        text.push(UNKNOWN);
    }
    Word { is_pattern: text.contains(['*', '?']), ..folder.with_text(text) }
}

/// The folder of `path`, and its last name.
pub(super) fn split_name(path: &Word) -> (Word, &str) {
    let (folder, name) = path.text.rsplit_once('/').unwrap_or((".", &path.text));
    (path.with_text(folder), name)
}
