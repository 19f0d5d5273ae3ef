//! What Tenter keeps and does for one session.

pub mod agents;
pub mod checkpoint;
pub mod commands;
mod context_use;
pub mod deliverables;
pub mod history;
pub mod loops;
pub mod notify;
pub mod prompts;
mod state;
pub mod upkeep;
pub mod verdict;

pub use context_use::ContextUse;
pub use state::{OpenSession, SessionState};
