//! A class of words and phrases, and the ways to look for one in a sketch.

use crate::letters::are_joined;
use crate::sketch::FLAG;

/// Phrases in lower case, parted by `|`. Options and spaces around a phrase are passed over.
#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

const GAP: [char; 2] = [' ', FLAG];

impl Words {
    pub fn has(self, word: &str) -> bool {
        self.phrases().any(|phrase| phrase == word.as_bytes())
    }

    /// What follows the longest of these phrases that `text` begins with.
    pub fn strip_start(self, text: &str) -> Option<&str> {
        let text = text.trim_start_matches(GAP);
        self.phrases()
            .filter(|phrase| text.as_bytes().starts_with(phrase))
            .map(<[u8]>::len)
            .filter(|&end| is_boundary(text, end))
            .max()
            .map(|end| &text[end..])
    }

    /// What precedes the longest of these phrases that `text` ends with.
    pub fn strip_end(self, text: &str) -> Option<&str> {
        let text = text.trim_end_matches(GAP);
        self.phrases()
            .filter(|phrase| text.as_bytes().ends_with(phrase))
            .map(|phrase| text.len() - phrase.len())
            .filter(|&start| is_boundary(text, start))
            .min()
            .map(|start| &text[..start])
    }

    /// `text` without a run of these phrases at its start.
    pub fn trim_start(self, text: &str) -> &str {
        self.skip(text).trim_start_matches(GAP)
    }

    /// The same, but the space after the run stays: in Korean and Japanese it ends a word.
    pub fn skip(self, text: &str) -> &str {
        repeat(text, |text| self.strip_start(text))
    }

    /// `text` without a run of these phrases at its end.
    pub fn trim_end(self, text: &str) -> &str {
        repeat(text, |text| self.strip_end(text)).trim_end_matches(GAP)
    }

    pub fn begins(self, text: &str) -> bool {
        self.strip_start(text).is_some()
    }

    pub fn ends(self, text: &str) -> bool {
        self.strip_end(text).is_some()
    }

    pub fn occurs_in(self, text: &str) -> bool {
        self.0.split('|').any(|phrase| {
            text.contains(phrase)
                && text
                    .match_indices(phrase)
                    .any(|(at, _)| is_boundary(text, at) && is_boundary(text, at + phrase.len()))
        })
    }

    fn phrases(self) -> impl Iterator<Item = &'static [u8]> {
        self.0.as_bytes().split(|&byte| byte == b'|')
    }
}

fn is_boundary(text: &str, at: usize) -> bool {
    !are_joined(&text[..at], &text[at..])
}

/// Nobody says more than a few small words in a row, and the bound keeps the work constant.
fn repeat<'t>(text: &'t str, strip: impl Fn(&'t str) -> Option<&'t str>) -> &'t str {
    std::iter::successors(Some(text), |text| strip(text)).take(7).last().unwrap_or(text)
}
