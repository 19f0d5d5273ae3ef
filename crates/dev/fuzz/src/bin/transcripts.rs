//! Any bytes are scanned without a panic, and a second scan finds nothing new.
#![no_main]

use tenter_client::transcript::{Cursor, Tally, Topic, Transcript};

const TOPICS: &[Topic] =
    &[Topic::Prompts, Topic::Calls, Topic::Edits, Topic::Commands, Topic::Usage, Topic::Queue];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().expect("a scratch file");
    std::fs::write(&file, bytes).expect("a scratch file");
    let transcript = Transcript::open(file.path()).expect("a scratch file");
    let cursor = transcript.scan(Cursor::default(), TOPICS, |_| {}).expect("a first scan");
    transcript
        .scan(cursor, TOPICS, |entry| panic!("seen twice: {entry:?}"))
        .expect("a second scan");
    transcript
        .context_tokens()
        .and_then(|_| transcript.count_tokens(&mut Tally::default()))
        .expect("a count");
});
