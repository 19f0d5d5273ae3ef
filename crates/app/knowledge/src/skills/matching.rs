//! Which skills a prompt calls for.

use std::cmp::Reverse;
use std::path::Path;

use tenter_text::{Glob, holds_word};

use crate::skills::{Index, Skill};

/// Of a longer prompt only the start and the end are searched: the rest is pasted.
const SEARCHED_BYTES: usize = 32 << 10;

impl Index {
    /// The shared rules, which every session gets.
    pub fn rules(&self) -> Vec<&Skill> {
        self.skills.iter().filter(|skill| skill.always).collect()
    }

    /// The skills for `prompt` in `folder` (from the root): most triggers first, then longest.
    pub fn matching(&self, prompt: &str, folder: &str) -> Vec<&Skill> {
        let prompt = if self.skills.is_empty() {
            String::new()
        } else {
            fold(&tenter_text::clip_middle(prompt, SEARCHED_BYTES))
        };
        let scored = self.skills.iter().filter_map(|skill| {
            let hits = skill.triggers.iter().filter(|trigger| holds_word(&prompt, trigger));
            let lengths: Vec<usize> = hits.map(String::len).collect();
            let count = lengths.len();
            let length: usize = lengths.iter().sum();
            let is_here = skill.paths.iter().any(|pattern| covers(pattern, folder));
            (count > 0 || is_here).then_some((Reverse((count, is_here, length)), skill))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by_key(|(score, _)| *score);
        scored.into_iter().map(|(_, skill)| skill).collect()
    }
}

pub(crate) fn fold(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `folder` is in, or below, the folders that `pattern` names. `api/**/*.ts` names `api`.
fn covers(pattern: &str, folder: &str) -> bool {
    let pattern = pattern.replace('\\', "/");
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    let pattern =
        pattern.rsplit_once("/*.").map_or(pattern, |(folders, _)| folders).trim_end_matches("/**");
    let glob = pattern.contains(['*', '?', '[', '{']).then(|| Glob::new(pattern).ok()).flatten();
    let mut above = Path::new(folder).ancestors().filter_map(Path::to_str);
    // `**/*.tf` names files anywhere, which says nothing of the folder.
    pattern != "**"
        && above.any(|above| {
            above == pattern.trim_end_matches('.')
                || glob.as_ref().is_some_and(|glob| glob.matches(above))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_covers_the_folders_below_it() {
        for pattern in [
            "web/api",
            "./web/api/",
            "web/api/**",
            "web/*",
            "**/api",
            "web/{ui,api}",
            "web/api/**/*.ts",
        ] {
            assert!(covers(pattern, "web/api") && covers(pattern, "web/api/v2"), "{pattern}");
            assert!(!covers(pattern, "") && !covers(pattern, "website/apis"), "{pattern}");
        }
    }
}
