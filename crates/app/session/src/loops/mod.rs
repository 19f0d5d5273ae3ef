//! Runs a session's loop: stores it, gathers the facts for each stop, and runs the check.
//!
//! The rules are in [`tenter_engine`]. No lock is held while anything slow runs, so a cancel
//! always gets through.

mod activity;
mod cleared;
mod evidence;
mod ledger;
mod start;
mod status;
mod stop;
mod verify;
mod worksite;

pub use cleared::take_cleared;
pub use evidence::{BashRun, witness};
pub use ledger::{Active, CANCELLED, Loops, Summary};
pub use start::{Origin, Start, start, terms};
pub use status::{AgentStatus, LastCheck, Status};
pub use stop::stop;
