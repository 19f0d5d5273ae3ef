//! Reads whole prompts through the public API.

mod any_input;
mod commands;
mod labelled;
mod requests;
mod steering;

use std::sync::LazyLock;

use tenter_orders::{Answer, Doubt, LoopState, Order, Reading, Trigger};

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
    read_in(LoopState::Absent, prompt)
}

fn read_in(state: LoopState, prompt: &str) -> Reading<'static> {
    let triggers =
        MODES.each_ref().map(|(mode, keywords)| Trigger { mode, keywords, slash_only: false });
    tenter_orders::read(prompt, &triggers, state)
}

/// The answer in the words that the fixtures use.
fn label<'a>(reading: &Reading<'a>) -> &'a str {
    match reading.answer {
        Answer::Mention => "none",
        Answer::Doubt(Doubt::Start { .. }) => "hint",
        Answer::Doubt(Doubt::Stop) => "pause",
        Answer::Order(Order::Start { mode, .. }) => mode,
        Answer::Order(Order::Cancel { .. }) => "cancel",
        Answer::Order(Order::Resume { .. }) => "resume",
        Answer::Order(Order::Status) => "status",
    }
}
