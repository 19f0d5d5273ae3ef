//! Runs a session's loop: stores it, gathers the facts for each stop, and runs the check.
//!
//! The rules are in [`tenter_engine`]. No lock is held while anything slow runs, so a cancel
//! always gets through.

mod activity;
mod cleared;
mod evidence;
mod last_snapshot;
mod ledger;
mod start;
mod status;
mod stop;
mod verify;

pub use cleared::{clear, take_cleared};
pub use evidence::{BashRun, record_run};
pub use ledger::resume;
pub use ledger::{CANCELLED, StoredLoop, Summary};
pub use start::{Origin, Start, preview, start, terms};
pub use status::{AgentStatus, LastCheck, Status};
pub use stop::stop;
