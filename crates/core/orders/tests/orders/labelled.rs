//! Scores the prompts under `tests/prompts` against thresholds. A model wrote and labelled them.
//!
//! About a third are frozen, by a hash of their text. Their misses are never shown, so nobody fits
//! the grammar to them and their score stands for prompts that it has not met. To see the scores,
//! and the other misses: `cargo test -p tenter-orders labelled -- --nocapture`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tenter_orders::LoopState;

use crate::{label, read, read_in};

#[derive(serde::Deserialize)]
struct Row {
    prompt: String,
    /// A mode, `cancel`, `resume` or `none`; or, said to a live loop, `stop` or `instruction`.
    expect: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    OrderNotStarted,
    OrderWithoutHint,
    FalseStart,
    MentionHinted,
    StopMissed,
    InstructionStopped,
    ResumeMissed,
}

impl Measure {
    /// How many misses in a thousand are tolerated. The frozen prompts, many of them written to
    /// mislead, fall short of the aims, so their limits only keep the score from getting worse.
    fn limit(self, is_frozen: bool) -> usize {
        let (open, frozen) = match self {
            Self::OrderNotStarted => (100, 130),
            Self::OrderWithoutHint => (5, 45),
            Self::FalseStart => (2, 37),
            Self::MentionHinted => (100, 105),
            Self::StopMissed => (0, 12),
            Self::InstructionStopped => (2, 7),
            Self::ResumeMissed => (0, 250),
        };
        if is_frozen { frozen } else { open }
    }
}

impl Row {
    fn is_frozen(&self) -> bool {
        tenter_text::digest(&self.prompt).starts_with(['0', '1', '2', '3', '4'])
    }

    /// Each measure that the row counts in, and whether it is a miss there.
    fn outcomes(&self) -> Vec<(Measure, bool)> {
        let found = label(&read(&self.prompt));
        let in_loop = label(&read_in(LoopState::Live, &self.prompt));
        let is_stopped = ["cancel", "pause"].contains(&in_loop);
        match self.expect.as_str() {
            "cancel" | "stop" => vec![(Measure::StopMissed, !is_stopped)],
            "instruction" => vec![(Measure::InstructionStopped, is_stopped)],
            "resume" => vec![(Measure::ResumeMissed, in_loop != "resume")],
            "none" => vec![
                (Measure::FalseStart, !["none", "hint", "cancel", "resume"].contains(&found)),
                (Measure::MentionHinted, found == "hint"),
                (Measure::InstructionStopped, is_stopped),
            ],
            mode => vec![
                (Measure::OrderNotStarted, found != mode),
                (Measure::OrderWithoutHint, found != mode && found != "hint"),
            ],
        }
    }
}

fn rows_of(file: &Path) -> Vec<Row> {
    let lines = std::fs::read_to_string(file).expect("a fixture is text");
    lines.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/prompts")
}

fn rows() -> Vec<Row> {
    let files = folder().read_dir().expect("the fixtures exist").flatten();
    let mut files: Vec<PathBuf> = files.map(|file| file.path()).collect();
    files.sort();
    files.iter().flat_map(|file| rows_of(file)).collect()
}

#[expect(clippy::print_stdout, reason = "the scores are shown with --nocapture")]
fn assert_within_limits(is_frozen: bool) {
    let mut outcomes: BTreeMap<Measure, Vec<bool>> = BTreeMap::new();
    for row in rows().iter().filter(|row| row.is_frozen() == is_frozen) {
        for (measure, is_miss) in row.outcomes() {
            outcomes.entry(measure).or_default().push(is_miss);
            if is_miss && !is_frozen {
                println!("{measure:?}: {:?}", row.prompt);
            }
        }
    }
    assert_eq!(outcomes.len(), 7, "every measure has rows");
    let mut exceeded = Vec::new();
    for (measure, outcomes) in outcomes {
        let misses = outcomes.iter().filter(|&&is_miss| is_miss).count();
        println!("frozen: {is_frozen}, {measure:?}: {misses} of {}", outcomes.len());
        if misses * 1000 > outcomes.len() * measure.limit(is_frozen) {
            exceeded.push(measure);
        }
    }
    assert_eq!(exceeded, []);
}

#[test]
fn the_open_prompts_are_within_their_limits() {
    assert_within_limits(false);
}

#[test]
fn the_frozen_prompts_are_within_their_limits() {
    assert_within_limits(true);
}

#[test]
fn every_everyday_prompt_is_read_as_labelled() {
    let rows = rows_of(&folder().join("shared.jsonl"));
    let found = rows.iter().map(|row| (&row.prompt, &row.expect, label(&read(&row.prompt))));
    let misread: Vec<_> = found.filter(|(_, expected, found)| expected != found).collect();
    assert!(!rows.is_empty() && misread.is_empty(), "{misread:#?}");
}

fn assert_changes_nothing(retype: impl Fn(&str) -> String) {
    for Row { prompt, .. } in rows().into_iter().filter(|row| !row.is_frozen()).step_by(4) {
        let found = |prompt: &str| label(&read_in(LoopState::Live, prompt));
        assert_eq!(found(&retype(&prompt)), found(&prompt), "{prompt:?}");
    }
}

/// A capitalised keyword may be a person's name, so words that have a capital are left as typed.
#[test]
fn capitals_throughout_change_nothing() {
    let shout = |word: &str| {
        if word.contains(char::is_uppercase) { word.into() } else { word.to_uppercase() }
    };
    assert_changes_nothing(|prompt| prompt.split_inclusive([' ', '\n']).map(shout).collect());
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    assert_changes_nothing(|prompt| format!("\u{feff}{}\r\n", prompt.replace('\n', "\r\n")));
}

#[test]
fn full_width_spaces_change_nothing() {
    assert_changes_nothing(|prompt| prompt.replace(' ', "\u{3000}"));
}
