//! Tells an order to start, cancel or resume a mode from a mere mention of one.

mod duration;
mod envelope;
mod letters;

use std::time::Duration;

pub use duration::{BadDuration, parse_duration};
pub use envelope::{is_relayed, note};

/// How a prompt can name one mode.
#[derive(Debug, Clone, Copy)]
pub struct Trigger<'a> {
    /// The mode's name, as in `/tenter:<mode>`.
    pub mode: &'a str,
    /// The words that start it. One that ends in `:` is an ordinary word, so it starts the mode
    /// only as the first word of the prompt and with its colon.
    pub keywords: &'a [String],
    /// Keywords start nothing, but still cancel and resume.
    pub slash_only: bool,
}

/// What a prompt asks of Tenter, and why it was read so.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading<'a> {
    /// The order, if the prompt gives one.
    pub order: Option<Order<'a>>,
    /// One plain sentence. It is safe to log: it may name a keyword, never other text of the prompt.
    pub why: String,
}

/// Something the user told Tenter to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Order<'a> {
    /// Start a mode.
    Start {
        /// The mode's name.
        mode: &'a str,
        /// What to do, or why nothing may start.
        request: Result<Request, BadOption>,
    },
    /// End a loop.
    Cancel {
        /// The mode that was named, if any.
        mode: Option<&'a str>,
    },
    /// Carry on with a paused loop.
    Resume {
        /// The mode that was named, if any.
        mode: Option<&'a str>,
    },
    /// Say what is running.
    Status,
}

/// The task and the options that a mode is started with.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Request {
    /// The user's own words, pastes included, without options or a bare keyword. It may be empty.
    pub task: String,
    /// The command given with `--check`, exactly as typed.
    pub check: Option<String>,
    /// The most iterations, given with `--max`. Never zero.
    pub max: Option<u32>,
    /// The longest running time, given with `--timeout`. Never zero.
    pub timeout: Option<Duration>,
}

/// An option that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadOption(String);

/// Finds the order in `prompt`, if it gives one.
pub fn read<'a>(prompt: &str, triggers: &[Trigger<'a>]) -> Reading<'a> {
    let order = triggers.iter().find_map(|trigger| {
        let task = trigger.keywords.iter().find_map(|word| letters::strip_folded(prompt, word))?;
        let request = Ok(Request { task: task.trim().into(), ..Request::default() });
        Some(Order::Start { mode: trigger.mode, request })
    });
    Reading { order, why: "Only a leading keyword is read.".into() }
}
