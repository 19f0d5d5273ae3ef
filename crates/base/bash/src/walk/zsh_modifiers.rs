//! What zsh's modifiers make of a value, as the `h` of `$PWD:h` does.

use std::path::Path;

use super::Walker;
use crate::{UNKNOWN, Word};

impl Walker<'_> {
    pub(super) fn apply_modifiers(&mut self, mut value: Word, letters: &str) -> Word {
        for letter in letters.chars() {
            if !self.spend(value.text.len()) {
                return Word::unknown();
            }
            value.text = self.modified_text(&value, letter).unwrap_or_else(|| UNKNOWN.to_string());
        }
        value
    }

    fn modified_text(&self, value: &Word, letter: char) -> Option<String> {
        let path = Path::new(&value.text);
        let text = |path: &Path| Some(path.to_string_lossy().into_owned());
        match letter {
            _ if value.text.ends_with(UNKNOWN) => None,
            'h' => match path.parent() {
                Some(parent) if parent.as_os_str().is_empty() => Some(".".to_owned()),
                parent => text(parent.unwrap_or(path)),
            },
            't' => text(path.file_name()?.as_ref()),
            'r' => text(&path.with_extension("")),
            'e' => text(path.extension()?.as_ref()),
            'a' | 'A' | 'P' => text(&value.path_from(self.folder())?),
            'l' => Some(value.text.to_lowercase()),
            'u' => Some(value.text.to_uppercase()),
            _ => Some(value.text.clone()),
        }
    }
}
