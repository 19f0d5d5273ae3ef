//! Where a keyword stands.

use crate::grammar::clause::{is_wordless, last_clause, trim_punctuation};
use crate::grammar::lexicon::COURTESY;
use crate::grammar::phrases::Phrases;
use crate::grammar::standing::Standing;

/// A keyword, and the text around it.
#[derive(Clone, Copy)]
pub struct Site<'t> {
    pub before: &'t str,
    pub after: &'t str,
    pub standing: Standing,
    /// It is an ordinary word such as "team", which also labels the fields of records.
    pub is_ordinary_word: bool,
}

/// Where one of Tenter's options stands. It is a sign of an order, the more so the nearer it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OptionPlace {
    Nowhere,
    Later,
    AfterKeyword,
}

/// Whether nothing but courtesy comes before.
pub fn is_opening(before: &str) -> bool {
    is_wordless(COURTESY.trim_end(trim_punctuation(COURTESY.trim_end(before))))
}

/// Whether a new clause begins after `before`.
pub fn opens_clause(before: &str) -> bool {
    let clause = last_clause(before);
    is_wordless(COURTESY.trim_end(clause)) || Phrases("so|then").ends(clause)
}
