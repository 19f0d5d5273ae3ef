//! The user's own words, and which of them give way first.

use std::cmp::Reverse;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tenter_text::{Redacted, clip_middle};

/// A longer prompt keeps its start and its end.
const MAX_PROMPT_BYTES: usize = 100_000;
const MAX_TOTAL_BYTES: usize = 500_000;
const MAX_PROMPTS: usize = 120;
/// A rule stands near the start or the end of a prompt; the middle of a long one is pasted.
const SEARCHED_BYTES: usize = 1500;
/// This many of the latest prompts are what the user wants now.
const CURRENT: usize = 3;
/// The first prompt and the current ones.
pub(super) const FOREMOST: usize = 1 + CURRENT;

/// Words of an instruction that is meant to last.
const LASTING: [&str; 22] = [
    "never",
    "always",
    "don't",
    "don’t",
    "do not",
    "must",
    "only ",
    "avoid",
    "keep ",
    "instead",
    "from now",
    "절대",
    "항상",
    "지 마",
    "지 말",
    "반드시",
    "ないで",
    "必ず",
    "禁止",
    "不要",
    "必须",
    "始终",
];

/// Oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Prompts {
    pub kept: Vec<Redacted>,
    pub dropped: usize,
}

impl Prompts {
    /// Something said again moves to the end, except for the first prompt.
    pub fn push(&mut self, text: &str) {
        let prompt = Redacted::lightly(text, MAX_PROMPT_BYTES);
        if self.kept.first() == Some(&prompt) {
            return;
        }
        self.kept.retain(|earlier| *earlier != prompt);
        self.kept.push(prompt);
    }

    /// Indices, best first: the first prompt, the current ones, lasting ones, then the rest.
    pub fn by_worth(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.kept.len()).collect();
        indices.sort_by_cached_key(|&index| {
            let text = clip_middle(&self.kept[index], SEARCHED_BYTES).to_lowercase();
            let is_lasting = LASTING.iter().any(|word| text.contains(word));
            Reverse((index == 0, index + CURRENT >= self.kept.len(), is_lasting, index))
        });
        indices
    }

    /// Drops the prompts of least worth that are past the limits.
    pub fn trim(&mut self) {
        let mut best = Vec::new();
        let mut bytes = 0;
        for index in self.by_worth() {
            if best.len() < MAX_PROMPTS && bytes + self.kept[index].len() <= MAX_TOTAL_BYTES {
                bytes += self.kept[index].len();
                best.push(index);
            }
        }
        best.sort_unstable();
        self.dropped += self.kept.len() - best.len();
        self.kept = best.into_iter().map(|index| std::mem::take(&mut self.kept[index])).collect();
    }
}

/// The first and the latest prompts of one scan, as they were. Redacting all of a long
/// transcript's would cost more than reading it.
#[derive(Default)]
pub(super) struct Backlog {
    texts: VecDeque<String>,
    dropped: usize,
}

impl Backlog {
    const FIRST: usize = 30;
    const ALL: usize = 150;

    pub fn push(&mut self, text: &str) {
        if self.texts.len() == Self::ALL {
            self.texts.remove(Self::FIRST);
            self.dropped += 1;
        }
        self.texts.push_back(clip_middle(text, 2 * MAX_PROMPT_BYTES).into_owned());
    }

    /// A session's first prompt is the user's, even if Claude later scheduled the same words.
    pub fn drain_into(self, prompts: &mut Prompts, was_scheduled: impl Fn(&str) -> bool) {
        prompts.dropped += self.dropped;
        for text in self.texts {
            if prompts.kept.is_empty() || !was_scheduled(&text) {
                prompts.push(&text);
            }
        }
        prompts.trim();
    }
}
