//! Keeps the part of a command's output that explains a failure, in constant memory.

use std::collections::{BTreeMap, VecDeque};

use tenter_text::{clip, clip_middle, one_line, printable, redact_lightly};

/// Longer lines are taken in pieces.
const LINE_BYTES: usize = 4096;
const KEPT_LINES: usize = 200;
const MAX_KEY_LINES: u64 = 120;

/// Words of a line that says why something failed, and how many lines after it belong to it.
const CAUSES: (&[&str], u64) = (
    &[
        "panicked at",
        "error:",
        "error[",
        "error TS",
        "Error",
        "ERROR",
        "Exception",
        "assert",
        "Assert",
        "--- FAIL",
    ],
    4,
);
/// Words of a line that says what failed.
const FAILED_TEST_WORDS: &[&str] = &["FAIL", "Fail", "failed", "not ok", "✕", "✗", "✖", "●", "×"];

type Line = (u64, Vec<u8>);

/// The lines of an output that are worth keeping.
#[derive(Debug, Default)]
pub struct Output {
    lines: u64,
    causes: Vec<Line>,
    failed_test_lines: Vec<Line>,
    tail: VecDeque<Line>,
    in_cause_until: u64,
    /// Taken one at a time, the lines of a private key would not be known for one.
    in_key_until: u64,
}

impl From<&str> for Output {
    fn from(text: &str) -> Self {
        let mut output = Self::default();
        text.lines().for_each(|line| output.push(line.as_bytes()));
        output
    }
}

impl Output {
    pub(crate) fn push(&mut self, line: &[u8]) {
        line.trim_ascii_end().chunks(LINE_BYTES).for_each(|piece| self.push_piece(piece));
    }

    fn push_piece(&mut self, line: &[u8]) {
        self.lines += 1;
        let text = if line.len() < 3 { "".into() } else { String::from_utf8_lossy(line) };
        if text.contains("PRIVATE KEY") && text.contains("-----") {
            self.in_key_until =
                if text.contains("-----END") { 0 } else { self.lines + MAX_KEY_LINES };
        } else if self.lines <= self.in_key_until && may_be_part_of_key(&text) {
            return;
        }
        let says =
            |words: &[&str]| words.iter().any(|word| text.contains(word)) && !reports_a_pass(&text);
        if self.causes.len() < KEPT_LINES && says(CAUSES.0) {
            self.in_cause_until = self.lines + CAUSES.1;
        }
        if self.causes.len() < KEPT_LINES && self.lines <= self.in_cause_until {
            self.causes.push((self.lines, line.into()));
        } else if self.failed_test_lines.len() < KEPT_LINES && says(FAILED_TEST_WORDS) {
            self.failed_test_lines.push((self.lines, line.into()));
        }
        let oldest = if self.tail.len() == KEPT_LINES { self.tail.pop_front() } else { None };
        let mut buffer = oldest.unwrap_or_default().1;
        line.clone_into(&mut buffer);
        self.tail.push_back((self.lines, buffer));
    }

    /// The one line that says most, lightly redacted: the first cause, or else the last line.
    pub fn gist(&self, budget: usize) -> String {
        let line =
            self.causes.first().or(self.tail.back()).map(|(_, line)| String::from_utf8_lossy(line));
        one_line(&redact_lightly(&printable(&line.unwrap_or_default())), budget)
    }

    /// At most `budget` bytes, lightly redacted and in the original order: the closing lines,
    /// then the first causes, then what failed, then more of the end. `…` marks each gap.
    pub fn excerpt(&self, budget: usize) -> String {
        const GAP: &str = "…\n";
        let (mut chosen, mut used) = (BTreeMap::new(), 0);
        let mut choose = |lines: &mut dyn Iterator<Item = &Line>, percent: usize| {
            for (number, line) in lines {
                let text = clip_middle(
                    &redact_lightly(&printable(&String::from_utf8_lossy(line))),
                    budget / 5,
                )
                .into_owned();
                let cost = if chosen.contains_key(number) { 0 } else { text.len() + 1 + GAP.len() };
                if used + cost > budget * percent / 100 {
                    break;
                }
                used += cost;
                chosen.insert(*number, text);
            }
        };
        choose(&mut self.tail.iter().rev().take(3), 25);
        choose(&mut self.causes.iter(), 70);
        choose(&mut self.failed_test_lines.iter(), 85);
        choose(&mut self.tail.iter().rev(), 100);

        let (mut excerpt, mut previous) = (String::new(), 0);
        for (number, text) in chosen {
            excerpt.extend([if number > previous + 1 { GAP } else { "" }, &text, "\n"]);
            previous = number;
        }
        clip(excerpt.trim_end(), budget).into_owned()
    }
}

/// A failure may only mention a key's first line, and what follows that must be kept.
fn may_be_part_of_key(line: &str) -> bool {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let without_margin = line.trim_start_matches(['E', '+', '-', '>', ' ', '\t']);
    without_margin.chars().all(is_base64)
        || line.split(|c| !is_base64(c)).any(|run| run.len() >= 60)
}

/// A passing test may have "error" in its name.
fn reports_a_pass(line: &str) -> bool {
    line.ends_with(" ok")
        || line.contains("PASS")
        || ["ok ", "✓", "✔", "=== RUN"].iter().any(|mark| line.trim_start().starts_with(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_output_is_kept_whole() {
        assert_eq!(Output::from("one\r\n\n\x1b[31mtwo\x1b[0m\n").excerpt(100), "one\ntwo");
    }

    #[test]
    fn no_line_of_a_private_key_is_kept() {
        let text = "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAAAAAABBBB\n-----END OPENSSH PRIVATE KEY-----\nafter";
        let excerpt = Output::from(text).excerpt(400);
        assert!(!excerpt.contains("AAAA") && excerpt.ends_with("after"), "{excerpt}");
    }

    #[test]
    fn a_failure_that_only_names_secrets_is_kept_whole() {
        let text = "expected -----BEGIN PRIVATE KEY-----\n\
                    assert {'token': 'NUMBER'} != {'token': 'IDENT'}\n1 failed";
        assert_eq!(Output::from(text).excerpt(400), text);
    }

    #[test]
    fn the_cause_is_found_in_the_middle_of_a_long_output() {
        let passes = "test parse::Error_paths ... ok\n".repeat(5000);
        let names = "test other ... FAILED\n".repeat(300);
        let cause =
            "thread 'adds' panicked at src/lib.rs:9:5:\nassertion failed\n  left: 3\n right: 4";
        let text = format!("{passes}{names}{cause}\n{passes}test result: FAILED. 301 failed\n");
        let excerpt = Output::from(text.as_str()).excerpt(1500);
        assert!(
            excerpt.len() <= 1500 && excerpt.contains(cause) && excerpt.ends_with("301 failed"),
            "{excerpt}"
        );
    }
}
