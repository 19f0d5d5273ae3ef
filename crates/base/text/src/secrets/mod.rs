//! Finds tokens, keys and passwords in free text, and masks them at one of two strengths.
//!
//! A secret is known by its own form ([`formats`]) or by the name that it is given
//! ([`assignments`]). Each find says how sure it is.

mod assignments;
mod formats;
mod names;
mod values;

use std::borrow::Cow;
use std::ops::Range;

/// What stands in the place of a secret.
pub const MASK: &str = "[redacted]";

/// How sure it is that some text is a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Confidence {
    /// Code, test data or prose can look the same.
    Possible,
    Certain,
}

/// `text` without anything that may be a secret. This is for logs and reports, which people share.
pub fn redact(text: &str) -> Cow<'_, str> {
    mask(text, Confidence::Possible)
}

/// `text` without what is certainly a secret. This is for what Claude must work from.
pub fn redact_lightly(text: &str) -> Cow<'_, str> {
    mask(text, Confidence::Certain)
}

/// Whether [`redact`] would mask anything in `text`.
pub fn has_secret(text: &str) -> bool {
    !find(text, Confidence::Possible).is_empty()
}

/// Whether [`redact_lightly`] would mask anything in `text`.
pub fn has_certain_secret(text: &str) -> bool {
    !find(text, Confidence::Certain).is_empty()
}

/// `remark`, which quotes pieces of `source`, or a mask if `source` holds a secret: cut off from
/// the words around it, a secret can no longer be found.
pub fn unless_secret<'a>(remark: &'a str, source: &str) -> &'a str {
    if source.len() > 64 << 10 || has_secret(source) { MASK } else { remark }
}

/// The secrets that are at least as sure as `least`, in the order of their starts.
fn find(text: &str, least: Confidence) -> Vec<Range<usize>> {
    let mut found = formats::find(text, least);
    found.extend(assignments::find(text, least));
    found.sort_by_key(|range| range.start);
    found
}

fn mask(text: &str, least: Confidence) -> Cow<'_, str> {
    let mut masked = String::new();
    let mut copied = 0;
    for secret in find(text, least) {
        if secret.start >= copied {
            masked.extend([&text[copied..secret.start], MASK]);
        }
        copied = copied.max(secret.end);
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}
