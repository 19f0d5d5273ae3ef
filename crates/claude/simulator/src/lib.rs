//! Fires events at hooks as Claude Code does, and says how it would read their replies.

mod dispatch;
mod matching;
mod review;
mod samples;

pub use dispatch::{Dispatcher, Fired};
pub use matching::matching;
pub use review::{Effect, Review};
pub use samples::sample;
