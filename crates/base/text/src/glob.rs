//! Patterns for paths, as people write them in settings, options and skills.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};

/// `*`, `**`, `?`, `[ab]` and `{a,b}`, in any letter case. It is compiled at its first use.
#[derive(Clone, Debug)]
pub struct Glob {
    pattern: globset::Glob,
    matcher: OnceLock<GlobMatcher>,
}

/// Text that spells no glob.
#[derive(Clone, Debug, thiserror::Error)]
#[error("this is no glob: {0}")]
pub struct BadGlob(String);

/// Far more than any path needs, and little enough that compiling cannot fail.
const MAX_BYTES: usize = 500;

impl Glob {
    /// The glob that `text` spells.
    pub fn new(text: &str) -> Result<Self, BadGlob> {
        if text.len() > MAX_BYTES || text.matches('{').count() > 20 {
            return Err(BadGlob(format!("it is over {MAX_BYTES} bytes or 20 pairs of braces")));
        }
        let pattern = GlobBuilder::new(&text.replace(", ", ","))
            .case_insensitive(true)
            .literal_separator(true)
            .empty_alternates(true)
            .build()
            .map_err(|error| BadGlob(error.kind().to_string()))?;
        Ok(Self { pattern, matcher: OnceLock::new() })
    }

    /// Whether it matches all of `path`.
    pub fn matches(&self, path: &str) -> bool {
        self.matcher.get_or_init(|| self.pattern.compile_matcher()).is_match(path)
    }

    /// Like [`matches`](Self::matches), but a glob without a `/` is for the file's name.
    pub fn matches_file(&self, path: &str) -> bool {
        match path.rsplit_once('/') {
            Some((_, name)) if !self.pattern.glob().contains('/') => self.matches(name),
            _ => self.matches(path),
        }
    }

    /// Its length with one choice in each pair of braces: the longer, the more specific.
    pub fn specificity(&self) -> usize {
        let parts = self.pattern.glob().split(['{', '}']);
        parts.filter_map(|part| part.split(',').map(str::len).min()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_braces_counts() {
        let glob = Glob::new("{src,lib}/*.{ts, tsx}").unwrap();
        assert!(glob.matches("lib/a.tsx") && glob.matches("SRC/a.ts"));
        assert!(!glob.matches("src/deep/a.ts") && !glob.matches("app/a.ts"));
    }

    #[test]
    fn more_choices_are_no_more_specific() {
        let specificity = |text| Glob::new(text).unwrap().specificity();
        assert!(specificity("*.{js,jsx,ts,tsx}") < specificity("*.d.ts"));
    }
}
