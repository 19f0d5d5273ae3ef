//! What an order looks like: a few frames for each language, with word classes as data.
//!
//! Everything here reads a sketch, so the text is in lower case and single-spaced.

mod brief;
mod carry_on;
mod chinese;
mod clause;
mod english;
mod flag_talk;
mod frame;
mod japanese;
mod korean;
mod leading;
mod lexicon;
mod mood;
mod native;
mod standing;
mod trailing;
mod voice;
mod with_option;
mod words;

pub use flag_talk::{
    Command, begins_task, command_ending, is_program, is_prose, is_talk_about_flag, runs_on,
};
use frame::Frame;
pub use frame::{Intent, Keyword, Match};
pub use mood::is_command;
pub use standing::Standing;

const FRAMES: [&[Frame]; 7] = [
    english::FRAMES,
    korean::FRAMES,
    japanese::FRAMES,
    chinese::FRAMES,
    with_option::FRAMES,
    leading::FRAMES,
    trailing::FRAMES,
];

/// The order that `keyword` in `text` gives, if any.
pub fn order(text: &str, keyword: &Keyword) -> Option<Match> {
    first_match(carry_on::FRAMES, text, keyword)
        .or_else(|| steering(text, keyword))
        .or_else(|| first_match(frames_for(Intent::Start), text, keyword))
}

/// The same for an everyday word, which starts its mode only as the prompt's opening label.
pub fn order_by_ordinary_word(text: &str, keyword: &Keyword) -> Option<Match> {
    let label = first_match([&leading::OPENING_LABEL], text, keyword);
    let carried_on = label.as_ref().and_then(|_| first_match(carry_on::FRAMES, text, keyword));
    carried_on.or_else(|| steering(text, keyword)).or(label)
}

/// Tried before any start, since "ralph stop" would also pass for a task.
fn steering(text: &str, keyword: &Keyword) -> Option<Match> {
    first_match(frames_for(Intent::Cancel).chain(frames_for(Intent::Resume)), text, keyword)
}

fn frames_for(intent: Intent) -> impl Iterator<Item = &'static Frame> {
    FRAMES.into_iter().flatten().filter(move |frame| frame.intent() == intent)
}

fn first_match<'f>(
    frames: impl IntoIterator<Item = &'f Frame>,
    text: &str,
    keyword: &Keyword,
) -> Option<Match> {
    let found = frames.into_iter().find_map(|frame| frame.fit(text, keyword))?;
    voice::is_the_users(text, keyword.span.start, found.intent).then_some(found)
}
