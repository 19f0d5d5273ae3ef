//! Any prompt is read without a panic, and a relayed one gives no order.
#![no_main]

use tenter_orders::{Trigger, is_relayed, read};
use tenter_text::Redacted;

libfuzzer_sys::fuzz_target!(|prompt: &str| {
    let keywords = ["ralph", "랄프", "ラルフ", "ultrawork", "ulw", "team:"].map(String::from);
    let triggers = [("ralph", 0..3), ("ultrawork", 3..5), ("team", 5..6)]
        .map(|(mode, own)| Trigger { mode, keywords: &keywords[own], slash_only: false });
    assert!(read(prompt, &triggers).order.is_none() || !is_relayed(prompt));
    assert!(Redacted::new(prompt, 100).len() <= 100);
});
