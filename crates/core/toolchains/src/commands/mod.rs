//! Recognises plain build, test and lint commands, for approvals and for memory.

mod company;
mod environment;
mod invocation;
mod successes;
pub(crate) mod table;
pub(crate) mod tasks;

pub use environment::{is_harmless_variable, is_transparent_wrapper};
pub use invocation::{Coverage, Invocation};
pub use successes::{Success, succeeded};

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
