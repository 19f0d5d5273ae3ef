//! Any prompt is read without a panic, whatever the loop is doing.
#![no_main]

use tenter_orders::{LoopState, Trigger, read};
use tenter_text::Redacted;

libfuzzer_sys::fuzz_target!(|prompt: &str| {
    let keywords = ["ralph", "랄프", "ラルフ", "ultrawork", "ulw", "team:"].map(String::from);
    let triggers = [("ralph", 0..3), ("ultrawork", 3..5), ("team", 5..6)]
        .map(|(mode, own)| Trigger { mode, keywords: &keywords[own], slash_only: false });
    for state in [LoopState::Absent, LoopState::AwaitsAnswer] {
        read(prompt, &triggers, state);
    }
    assert!(Redacted::new(prompt, 100).len() <= 100);
});
