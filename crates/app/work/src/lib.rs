//! Runs a plan: worktrees, tasks, landing, resuming and the budget.
//!
//! The rules are in [`tenter_plan`], and each task's loop and verdict are those of any session. The
//! run's branch says what has landed; the records in the state folder say the rest.
//!
//! ```text
//! assignment ─▶ resume ─▶ first_check ─▶ run ─┬▶ task (a thread each) ─▶ outcome
//!                                             └▶ landing (one at a time)
//! ```

mod assignment;
mod branch;
mod first_check;
mod landing;
mod outcome;
mod packages;
mod prompt;
mod records;
mod resume;
mod run;
mod shared;
mod summary;
mod task;
mod worktrees;

pub use assignment::{Assignment, Request};
pub use records::{Halt, StoredRun};
pub use run::{Observer, run};
pub use summary::{Summary, TaskSummary, dollars};

use records::{RunRecord, TaskRecord};
