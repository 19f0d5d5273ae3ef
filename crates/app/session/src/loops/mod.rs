//! Runs a session's loop: stores it, gathers the facts for each stop, and runs the check.
//!
//! The rules are in [`tenter_engine`]. No lock is held while anything slow runs, so a cancel
//! always gets through.

mod activity;
mod choice;
mod dialogs;
mod handover;
mod host;
mod ledger;
mod plan_task;
mod start;
mod status;
mod stop;
mod verdict;
mod wake;

pub use choice::{choose_check, offer_tenter};
pub use handover::AfterClear;
pub use ledger::{CANCELLED, StoredLoop, Summary, resume};
pub use plan_task::{TaskOrder, start_task};
pub use start::{Origin, Start, may_edit, preview, start, terms};
pub use status::{AgentStatus, LastCheck, Status};
pub use stop::stop;
