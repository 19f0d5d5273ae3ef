//! A word after expansion, and the path it names.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

/// Stands in a [`Word`] for text that is only known at run time.
pub const UNKNOWN: char = '\u{fffd}';

/// The system refuses paths with more bytes.
const LONGEST_PATH: usize = 4096;

/// An argument as the program would receive it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The likeliest value, with [`UNKNOWN`] for what cannot be told.
    pub text: String,
    /// Whether a variable or a substitution went into it, which makes `text` a guess.
    pub is_computed: bool,
    /// Whether it has an unquoted `*`, `?` or `[`, and so stands for the files that match.
    pub is_pattern: bool,
    /// Whether it starts with a variable that the line neither sets nor requires to be set.
    pub starts_unset: bool,
    /// The positions in the script of the commands whose output went into it.
    pub producers: Range<usize>,
}

impl Word {
    /// A word that is exactly `text`.
    pub fn literal(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn unknown() -> Self {
        Self { is_computed: true, ..Self::literal(UNKNOWN) }
    }

    pub(crate) fn from_path(path: Option<&Path>) -> Self {
        path.map_or_else(Self::unknown, |path| Self::literal(path.to_string_lossy()))
    }

    pub(crate) fn join<'a>(words: impl IntoIterator<Item = &'a Word>) -> Self {
        Self::join_with(' ', words)
    }

    pub(crate) fn join_with<'a>(
        separator: char,
        words: impl IntoIterator<Item = &'a Word>,
    ) -> Self {
        let mut joined = Self::default();
        for (position, word) in words.into_iter().enumerate() {
            if position > 0 {
                joined.text.push(separator);
            }
            joined.append(word);
        }
        joined
    }

    /// Other text of the same origin.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), producers: self.producers.clone(), ..*self }
    }

    pub(crate) fn append(&mut self, other: &Word) {
        self.starts_unset |= self.text.is_empty() && other.starts_unset;
        self.text.push_str(&other.text);
        self.is_computed |= other.is_computed;
        self.is_pattern |= other.is_pattern;
        self.add_producers(&other.producers);
    }

    pub(crate) fn add_producers(&mut self, more: &Range<usize>) {
        if self.producers.is_empty() {
            self.producers = more.clone();
        } else if !more.is_empty() {
            self.producers = self.producers.start.min(more.start)..self.producers.end.max(more.end);
        }
    }

    /// Whether the program receives exactly `text`.
    pub fn is_literal(&self) -> bool {
        !self.is_computed && !self.is_pattern && self.is_known()
    }

    /// Whether there is a guess for all of it.
    pub fn is_known(&self) -> bool {
        !self.text.contains(UNKNOWN)
    }

    /// The two sides of `NAME=value`.
    pub fn as_assignment(&self) -> Option<(&str, Word)> {
        let (name, value) = self.text.split_once('=')?;
        is_name(name).then(|| (name, self.with_text(value)))
    }

    /// The absolute path that it names from `folder`, unless even its start is unknown.
    pub fn path_from(&self, folder: Option<&Path>) -> Option<PathBuf> {
        let path = Path::new(&self.text);
        if self.text.is_empty() || self.text.starts_with(UNKNOWN) {
            return None;
        }
        let absolute =
            if path.has_root() { normalise(path) } else { normalise(&folder?.join(path)) };
        (absolute.as_os_str().len() <= LONGEST_PATH).then_some(absolute)
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_character)
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// `path` without `.` and `..`, worked out from its text alone.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}
