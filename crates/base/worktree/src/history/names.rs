//! Paths as text, without loss: `/` between the parts, and a byte that is not UTF-8 as NUL and
//! its number. No file's name holds a NUL.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::PathBuf;

/// The text that stands for a file's name.
pub(crate) fn name_of(name: &OsStr) -> String {
    text_of(name.as_encoded_bytes())
}

pub(crate) fn text_of(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\0{byte:02x}");
        }
    }
    text
}

/// The path that a [`Tree`](super::Tree)'s `name` stands for.
pub fn path_of(name: &str) -> PathBuf {
    let mut parts = name.split('\0');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for (number, rest) in parts.filter_map(|part| part.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(number, 16));
        bytes.extend(rest.as_bytes());
    }
    crate::git::path(&bytes)
}

/// A [`Tree`](super::Tree)'s `name` as git shows it: in quotes and with escapes, unless it is plain
/// text.
pub fn quoted(name: &str) -> String {
    let octal = |byte: u8| format!("\\{byte:03o}");
    let mut escaped = String::new();
    for chunk in path_of(name).as_os_str().as_encoded_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            let text = character.to_string();
            match character {
                '\n' | '\t' | '"' | '\\' => escaped.extend(character.escape_default()),
                _ if tenter_text::printable(&text) == text => escaped.push(character),
                _ => escaped.extend(text.bytes().map(octal)),
            }
        }
        escaped.extend(chunk.invalid().iter().copied().map(octal));
    }
    if escaped == name { escaped } else { format!("\"{escaped}\"") }
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// The folder and the name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_not_utf8_comes_back_as_it_was() {
        let bytes = b"caf\xe9/\xff\xfe00 \xc3\xa9\n";
        assert_eq!(path_of(&text_of(bytes)).as_os_str().as_encoded_bytes(), bytes);
    }
}
