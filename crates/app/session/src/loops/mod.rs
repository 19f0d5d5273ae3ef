//! Runs a session's loop: stores it, gathers the facts for each stop, and runs the check.
//!
//! The rules are in [`tenter_engine`]. No lock is held while anything slow runs, so a cancel
//! always gets through.

mod activity;
mod choice;
mod cleared;
mod ledger;
mod start;
mod status;
mod stop;
mod verdict;

pub use choice::{choose_check, offer_tenter};
pub use cleared::{clear, take_cleared};
pub use ledger::resume;
pub use ledger::{CANCELLED, StoredLoop, Summary};
pub use start::{Origin, Start, may_edit, preview, start, terms};
pub use status::{AgentStatus, LastCheck, Status};
pub use stop::stop;
