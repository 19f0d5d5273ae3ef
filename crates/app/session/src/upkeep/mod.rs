//! Looks after the state folder: session statistics, pruning, and what is wrong.

mod history;
mod problems;
mod prune;

pub use history::{SessionRecord, close_visit, history, open_visit};
pub use problems::{leave_problems, mistakes, prepare, problems, take_problems};
pub use prune::{Pruned, Retention, prune};
