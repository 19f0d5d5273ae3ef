//! Whether the work is getting anywhere.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// Below the client's own cap of 8 continuations without a tool call.
const STALLS_TO_END: u32 = 5;
const STALLS_TO_WARN: u32 = 3;
/// A failure that is seen for the eighth time in a row has been repeated seven times.
const REPEATS_TO_END: u32 = 7;
const REMEMBERED_FAILURES: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    /// Stops in a row without a change.
    stalls: u32,
    /// Failures in a row that had been seen before. Going back and forth between two is no progress.
    repeats: u32,
    /// Digests of the latest distinct failures, oldest first.
    failures: VecDeque<String>,
}

impl Progress {
    /// Takes in a stop that counts, and the digest of the check's failure if it has just failed.
    pub fn count(&mut self, has_changed: bool, failure: Option<String>) {
        self.stalls = if has_changed { 0 } else { self.stalls + 1 };
        let Some(failure) = failure else { return };
        if self.failures.contains(&failure) {
            self.repeats += 1;
            return;
        }
        self.repeats = 0;
        self.failures.push_back(failure);
        if self.failures.len() > REMEMBERED_FAILURES {
            self.failures.pop_front();
        }
    }

    /// The check has passed or a phase has closed, so earlier failures say nothing of what follows.
    pub fn forget_failures(&mut self) {
        self.repeats = 0;
        self.failures.clear();
    }

    /// What Claude is told when the end is near. A repeat is named only beside a failure.
    pub fn warning(&self, has_failed: bool) -> Option<String> {
        let stalls_left = STALLS_TO_END.saturating_sub(self.stalls);
        let repeats_left = REPEATS_TO_END.saturating_sub(self.repeats);
        let trouble = if self.stalls >= STALLS_TO_WARN {
            let left = if has_failed { stalls_left.min(repeats_left) } else { stalls_left };
            format!("No progress in {} stops; {left} more and the loop ends", self.stalls)
        } else if has_failed && self.repeats > 0 {
            "The check has failed in this very way before".into()
        } else {
            return None;
        };
        Some(format!("{trouble}. Try another approach. "))
    }

    /// Why the loop has stalled, if it has.
    pub fn standstill(&self) -> Option<String> {
        if self.stalls >= STALLS_TO_END {
            Some(format!("there was no progress in {STALLS_TO_END} stops in a row"))
        } else if self.repeats >= REPEATS_TO_END {
            Some(format!("the same failure came back {REPEATS_TO_END} times in a row"))
        } else {
            None
        }
    }
}
