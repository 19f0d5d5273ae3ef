//! Patterns for paths, as people write them in settings and skills.

use glob::{MatchOptions, Pattern, PatternError};

const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// `*`, `**`, `?`, `[ab]` and one `{a,b}`, in any letter case.
#[derive(Clone, Debug)]
pub struct Glob(Vec<Pattern>);

impl Glob {
    /// The glob that `text` spells.
    pub fn new(text: &str) -> Result<Self, PatternError> {
        let parts =
            text.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
        let (head, (choices, tail)) = parts.unwrap_or((text, ("", "")));
        let patterns =
            choices.split(',').map(|choice| Pattern::new(&[head, choice.trim(), tail].concat()));
        patterns.collect::<Result<_, _>>().map(Self)
    }

    /// The length of the longest alternative that matches `path`: the longer, the more specific.
    pub fn fit(&self, path: &str) -> Option<usize> {
        self.0
            .iter()
            .filter(|pattern| pattern.matches_with(path, OPTIONS))
            .map(|pattern| pattern.as_str().len())
            .max()
    }
}
