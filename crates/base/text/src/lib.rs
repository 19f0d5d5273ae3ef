//! Makes text safe to store and to show: without secrets, without control codes, within a budget.

mod duration;
mod failures;
mod fit;
mod glob;
mod redacted;
mod secrets;
mod words;

use std::fmt::Write;

use sha2::{Digest, Sha256};

pub use duration::{BadDuration, elapsed, parse_duration};
pub use failures::failure_digest;
pub use fit::{
    clip, clip_middle, code_span, count, is_printable, list, one_line, printable, without_bom,
};
pub use glob::{BadGlob, Glob};
pub use redacted::Redacted;
pub use secrets::{MASK, has_certain_secret, has_secret, redact, redact_lightly, unless_secret};
pub use words::{holds_word, is_assignment, listed, quote, quote_argument};

/// A name for `content` that is stable across releases and gives nothing of it away.
pub fn digest(content: impl AsRef<[u8]>) -> String {
    Sha256::digest(content)[..16].iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// The one of `valid` that `typed` was most likely meant to be.
pub fn nearest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = clip(typed, 100).to_lowercase();
    let likeness = |word: &str| strsim::jaro_winkler(&typed, &word.to_lowercase());
    valid.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
