//! What a mode is started with.

use std::time::Duration;

/// The task and the options of a start.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Request {
    /// The user's own words, pastes included, without options or a bare keyword. It may be empty.
    pub task: String,
    /// The command given with `--check`, exactly as typed.
    pub check: Option<String>,
    /// The most iterations, given with `--max`. Never zero.
    pub max: Option<u32>,
    /// The longest running time, given with `--timeout`. Never zero.
    pub timeout: Option<Duration>,
    /// The patterns given with `--may-edit`: files of the check that the task may change.
    pub may_edit: Vec<String>,
}

/// An option that cannot be used. The message names the option, its value and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{option} {problem}: {fix}.")]
pub struct BadOption {
    pub(crate) option: String,
    pub(crate) problem: String,
    pub(crate) fix: String,
}
