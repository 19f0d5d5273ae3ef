//! What Tenter keeps and does for one session.

pub mod agents;
pub mod checkpoint;
pub mod commands;
pub mod deliverables;
pub mod loops;
pub mod prompts;
mod state;
pub mod upkeep;
pub mod verdict;

pub use state::{OpenSession, SessionState};
