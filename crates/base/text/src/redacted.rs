//! The type of all free text that Tenter stores.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{clip_middle, printable, redact};

/// Text that is fit to store: no secrets, no control codes, a bounded size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(String);

impl Redacted {
    /// Keeps the start and the end of `text`, in at most `budget` bytes.
    pub fn new(text: &str, budget: usize) -> Self {
        // The first cut spares a scan of megabytes. It is far enough out that the second cut
        // drops any secret it splits.
        let ends = printable(&clip_middle(text.trim(), budget.saturating_add(32 * 1024)));
        Self(clip_middle(&redact(&ends), budget).into_owned())
    }

    /// Keeps an id or a name distinct from others: one that cannot be kept as it is becomes its
    /// digest.
    pub fn identifier(text: &str) -> Self {
        Some(Self::new(text, 100))
            .filter(|kept| **kept == *text)
            .unwrap_or_else(|| Self(crate::digest(text)))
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
        for padding in 0..120 {
            let text = format!(
                "{} ghp_Zx81Qw7eRt55Yu3iOp09 {}",
                "a ".repeat(padding),
                "b ".repeat(50_000)
            );
            let kept = Redacted::new(&text, 200);
            assert!(kept.len() <= 200 && !kept.contains("Zx8"), "{kept}");
        }
    }
}
