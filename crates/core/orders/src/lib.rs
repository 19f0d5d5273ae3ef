//! Reads a prompt of the user's, and answers: an order, a doubt or a mere mention.
//!
//! `passages` and `sketch` set aside what is not the user's own prose. `grammar` weighs what is
//! left: where a keyword or a word for stopping stands, and how the words around it are shaped.
//! `options` then parts a task from its options. The caller decides who wrote the prompt.

mod flag;
mod grammar;
mod keyword;
mod letters;
mod marks;
mod options;
mod passages;
mod prose;
mod reading;
mod request;
mod sketch;
mod slash;

pub use keyword::Trigger;
pub use reading::{Answer, Doubt, LoopState, Order, Reading, Reason};
pub use request::{BadOption, Request};

use crate::letters::{is_blank, strip_folded};

/// Reads what the user typed. If it gives several orders, one to stop comes first.
pub fn read<'a>(typed: &str, triggers: &[Trigger<'a>], state: LoopState) -> Reading<'a> {
    let typed = typed.trim_matches(is_blank);
    if note(typed).is_some() {
        return Reading::mention(Reason::Note);
    }
    slash::read(typed, triggers).unwrap_or_else(|| prose::read(typed, triggers, state))
}

/// The text of a prompt that begins `remember:`. It is empty if nothing follows.
pub fn note(typed: &str) -> Option<&str> {
    let text = strip_folded(typed.trim_start_matches(is_blank), "remember:")?;
    Some(text.trim_matches(is_blank))
}
