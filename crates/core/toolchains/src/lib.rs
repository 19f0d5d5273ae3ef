//! What Tenter knows of test, build, lint and type-check commands.
//!
//! `table` holds the knowledge, [`Invocation`] looks a command up in it, and [`proves`] and
//! [`succeeded`] say what a line's exit code 0 shows.

mod company;
mod environment;
mod invocation;
mod proof;
mod table;
mod tasks;

pub use environment::{is_harmless_variable, is_transparent_wrapper};
pub use invocation::{Coverage, Invocation};
pub use proof::{Shortfall, Success, proves, runs_only, succeeded};

/// What a command is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    /// It compiles or bundles.
    Build,
    /// It runs tests.
    Test,
    /// It checks style or types.
    Lint,
}
