//! Reads whole prompts through the public API.

mod any_input;
mod carrying_on;
mod envelopes;
mod labelled;
mod requests;

use std::sync::LazyLock;

use tenter_orders::{Order, Reading, Trigger};

static MODES: LazyLock<[(&str, Vec<String>); 5]> = LazyLock::new(|| {
    [
        ("ralph", "ralph 랄프 ラルフ"),
        ("ultrawork", "ultrawork ulw 울트라워크 ウルトラワーク"),
        ("autopilot", "autopilot 오토파일럿 オートパイロット"),
        ("ultraqa", "ultraqa"),
        ("team", "team:"),
    ]
    .map(|(mode, keywords)| (mode, keywords.split(' ').map(String::from).collect()))
});

fn read(prompt: &str) -> Reading<'static> {
    let triggers =
        MODES.each_ref().map(|(mode, keywords)| Trigger { mode, keywords, slash_only: false });
    tenter_orders::read(prompt, &triggers)
}

/// The order in the words that the fixtures use.
fn label<'a>(reading: &Reading<'a>) -> &'a str {
    match reading.order {
        None => "none",
        Some(Order::Start { mode, .. }) => mode,
        Some(Order::Cancel { .. }) => "cancel",
        Some(Order::Resume { .. }) => "resume",
        Some(Order::Status) => "status",
    }
}
