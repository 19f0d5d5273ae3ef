//! Phrases that are peeled off either end of a text, since not every language parts its words.

use std::ops::Range;

use tenter_text::holds_word;

use crate::letters::are_joined;
use crate::marks::GAP;

/// Nobody says more small words than this in a row, and the bound keeps the work constant.
const LONGEST_RUN: usize = 10;

/// Phrases in lower case, parted by `|`. Spaces and flags around a phrase are passed over.
#[derive(Clone, Copy)]
pub struct Phrases(pub &'static str);

impl Phrases {
    /// What follows the longest of these that `text` begins with.
    pub fn strip_start(self, text: &str) -> Option<&str> {
        let text = text.trim_start_matches(GAP);
        let rests = self.all().filter_map(|phrase| text.strip_prefix(phrase));
        rests.filter(|rest| is_boundary(text, text.len() - rest.len())).min_by_key(|it| it.len())
    }

    /// What precedes the longest of these that `text` ends with.
    pub fn strip_end(self, text: &str) -> Option<&str> {
        let text = text.trim_end_matches(GAP);
        let rests = self.all().filter_map(|phrase| text.strip_suffix(phrase));
        rests.filter(|rest| is_boundary(text, rest.len())).min_by_key(|rest| rest.len())
    }

    /// `text` without a run of these at its start.
    pub fn trim_start(self, text: &str) -> &str {
        repeat(text, |text| self.strip_start(text)).trim_start_matches(GAP)
    }

    /// `text` without a run of these at its end.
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
        self.all().any(|phrase| holds_word(text, phrase))
    }

    /// Each place where one of these stands.
    pub fn places_in(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.all()
            .filter(|phrase| text.contains(phrase))
            .flat_map(|phrase| text.match_indices(phrase))
            .map(|(at, phrase)| at..at + phrase.len())
            .filter(|place| is_boundary(text, place.start) && is_boundary(text, place.end))
    }

    fn all(self) -> impl Iterator<Item = &'static str> {
        self.0.split('|')
    }
}

/// `text` after `strip` has been applied for as long as it succeeds.
pub fn repeat<'t>(text: &'t str, strip: impl Fn(&'t str) -> Option<&'t str>) -> &'t str {
    std::iter::successors(Some(text), |text| strip(text)).take(LONGEST_RUN).last().unwrap_or(text)
}

fn is_boundary(text: &str, at: usize) -> bool {
    !are_joined(&text[..at], &text[at..])
}
