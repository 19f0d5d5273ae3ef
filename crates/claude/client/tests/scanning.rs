//! Transcripts as the client writes them, whole, half-written and damaged.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::NamedTempFile;
use tenter_client::transcript::{Cursor, Entry, MAX_LINE, Tally, Topic, Transcript};

const SESSION: &str = include_str!("session.jsonl");
const ALL: &[Topic] = &[Topic::Prompts, Topic::Edits, Topic::Commands, Topic::Queue];

fn file(parts: &[&[u8]]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(&parts.concat()).unwrap();
    file
}

fn scan(file: &NamedTempFile, cursor: Cursor, story: &mut Vec<String>) -> Cursor {
    let tell = |entry: Entry| match entry {
        Entry::Prompt { text, .. } => format!("said {text}"),
        Entry::Edited(path) => format!("edited {}", path.display()),
        Entry::Ran { command, outcome, .. } => format!("{outcome:?} {command}"),
        Entry::Queued(text) => format!("queued {text}"),
        other => format!("{other:?}"),
    };
    Transcript::open(file.path())
        .unwrap()
        .scan(cursor, ALL, |entry| story.push(tell(entry)))
        .unwrap()
}

fn story(file: &NamedTempFile) -> Vec<String> {
    let mut story = Vec::new();
    scan(file, Cursor::default(), &mut story);
    story
}

#[test]
fn only_the_users_words_and_real_results_are_read() {
    let expected = [
        "said /tenter:ralph fix it",
        "edited /p/a.rs",
        "Failed cargo test",
        "Refused npm test",
        "Background make test",
        "Succeeded go test",
        "queued /tenter:cancel",
        "said cut \u{fffd} mid turn",
        "said (asked \"Which database?\") SQLite",
    ];
    assert_eq!(story(&file(&[SESSION.as_bytes()])), expected);
}

#[test]
fn tokens_are_counted_once_for_each_reply() {
    let whole = file(&[SESSION.as_bytes()]);
    let (transcript, mut tally) = (Transcript::open(whole.path()).unwrap(), Tally::default());
    transcript.count_tokens(&mut tally).unwrap();
    transcript.count_tokens(&mut tally).unwrap();
    assert_eq!((tally.tokens(), transcript.context_tokens().unwrap()), (1240, Some(1120)));

    let compacted =
        file(&[SESSION.as_bytes(), br#"{"type":"system","subtype":"compact_boundary"}"#]);
    assert_eq!(Transcript::open(compacted.path()).unwrap().context_tokens().unwrap(), None);
}

#[test]
fn an_overlong_line_hides_nothing_around_it() {
    let (session, long) = (SESSION.as_bytes(), vec![b'x'; MAX_LINE + (1 << 20)]);
    assert_eq!(
        story(&file(&[session, &long, b"\n", session])).len(),
        2 * story(&file(&[session])).len()
    );
    assert_eq!(
        Transcript::open(file(&[session, &long]).path()).unwrap().context_tokens().unwrap(),
        Some(1120)
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn scanning_in_two_parts_tells_the_same_story(cut in 0..SESSION.len()) {
        let (first, second) = SESSION.as_bytes().split_at(cut);
        let (mut growing, mut told) = (file(&[first]), Vec::new());
        let cursor = scan(&growing, Cursor::default(), &mut told);
        growing.write_all(second).unwrap();
        scan(&growing, cursor, &mut told);
        prop_assert_eq!(told, story(&growing));
    }
}
