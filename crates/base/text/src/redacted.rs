//! The type of all free text that Tenter stores.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{clip_middle, printable, redact, redact_lightly};

/// Text that is fit to store: no certain secret, no control codes, a bounded size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(String);

impl Redacted {
    /// Keeps the start and the end of `text`, in at most `budget` bytes, masked by [`redact`].
    pub fn new(text: &str, budget: usize) -> Self {
        Self::masked_by(redact, text, budget)
    }

    /// Like [`new`](Self::new), but masked by [`redact_lightly`], for text that goes to Claude.
    /// Whatever shows it in a log or a report must [`redact`] it there.
    pub fn lightly(text: &str, budget: usize) -> Self {
        Self::masked_by(redact_lightly, text, budget)
    }

    /// Keeps an id or a name distinct from others: one that cannot be kept as it is becomes its
    /// digest.
    pub fn identifier(text: &str) -> Self {
        let kept = Self::lightly(text, 100);
        if *kept == *text { kept } else { Self(crate::digest(text)) }
    }

    fn masked_by(mask: fn(&str) -> Cow<'_, str>, text: &str, budget: usize) -> Self {
        // The first cut spares a scan of megabytes. It is far enough out that the second cut
        // drops any secret it splits.
        let ends = printable(&clip_middle(text.trim(), budget.saturating_add(32 * 1024)));
        Self(clip_middle(&mask(&ends), budget).into_owned())
    }
}

impl Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Redacted {
    fn as_ref(&self) -> &str {
        self
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_never_leaves_half_a_secret() {
        for padding in (0..120).step_by(3) {
            let text = format!(
                "{} ghp_Zx81Qw7eRt55Yu3iOp09 {}",
                "a ".repeat(padding),
                "b ".repeat(17_000)
            );
            let kept = Redacted::new(&text, 200);
            assert!(kept.len() <= 200 && !kept.contains("Zx8"), "{kept}");
        }
    }
}
