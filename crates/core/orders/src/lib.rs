//! Tells an order to start, cancel or resume a mode from a mere mention of one.
//!
//! A prompt is read in three steps. `passages` and `sketch` set aside what is not the user's own
//! prose. `grammar` asks of each keyword that is left whether it stands in the frame of an order.
//! `request` then parts the task from its options. Whatever fits no frame is a mention.

mod duration;
mod envelope;
mod flag;
mod grammar;
mod keyword;
mod letters;
mod passages;
mod request;
mod sketch;
mod slash;

use std::time::Duration;

pub use duration::{BadDuration, parse_duration};
pub use envelope::{is_relayed, note};
pub use flag::BadOption;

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
    /// One plain sentence. It is safe to log: it may name a keyword, never other text of the
    /// prompt.
    pub why: String,
    /// Whether a keyword was seen but gives no order.
    pub is_mention: bool,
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
        /// What to start `mode` with if no loop is paused. Only a leading keyword that is told to
        /// carry on, as in `ralph keep going`, gives one.
        otherwise: Option<Request>,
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
    /// The patterns given with `--may-edit`: files of the check that the task may change.
    pub may_edit: Vec<String>,
}

/// Finds the order in `prompt`. If it gives several, the first counts.
pub fn read<'a>(prompt: &str, triggers: &[Trigger<'a>]) -> Reading<'a> {
    let typed = envelope::typed(prompt);
    if envelope::is_envelope(typed) {
        Reading::no_order("The prompt was relayed by a machine, and only the user gives orders.")
    } else if note(typed).is_some() {
        Reading::no_order("The prompt is a note to remember.")
    } else {
        slash::read(typed, triggers).unwrap_or_else(|| keyword::read(typed, triggers))
    }
}

impl Reading<'_> {
    fn no_order(why: impl Into<String>) -> Self {
        Self { order: None, why: why.into(), is_mention: false }
    }

    fn mention(why: String) -> Self {
        Self { order: None, why, is_mention: true }
    }
}
