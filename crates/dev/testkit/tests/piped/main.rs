//! The built hooks and `tenter`, by piped JSON.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

mod aids;
mod approvals;
mod bad_input;
mod cli;
mod faults;
mod guard;
mod knowledge;
mod loops;
mod masking;
mod morning;
mod moves;
mod night;
mod orders;
mod policy;
mod pruning;
mod recap;
mod registry;
mod secrets;
mod stored_format;
mod tools;
mod undo;
mod undo_properties;
mod verdicts;

const UNTIL_FIXED: &str = "ralph --check \"test -f fixed\" fix it";
