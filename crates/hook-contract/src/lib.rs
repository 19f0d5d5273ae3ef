//! Write a Claude Code hook as a function from a typed event to a typed reply.
//!
//! ```no_run
//! use hook_contract::{Hook, Input, Reply, events::PreToolUse, tools::Bash};
//!
//! fn main() -> std::process::ExitCode {
//!     Hook::new("no-friday-deploys").on(judge).run()
//! }
//!
//! fn judge(input: &Input<PreToolUse>) -> hook_contract::Result<Reply<PreToolUse>> {
//!     Ok(match input.event.tool_input.parse::<Bash>()? {
//!         Bash { command, .. } if command.contains("deploy") => Reply::ask("Deploy now?"),
//!         _ => Reply::silent(),
//!     })
//! }
//! ```
//!
//! A [`Reply`] offers only what the client accepts for its event, so these do not compile:
//!
//! ```compile_fail
//! # use hook_contract::{Reply, events::Stop};
//! Reply::<Stop>::halt("keep working"); // `continue: false` would end the turn
//! ```
//!
//! ```compile_fail
//! # use hook_contract::{Reply, events::PreCompact};
//! Reply::<PreCompact>::context("the task"); // the client rejects JSON context from PreCompact
//! ```
//!
//! # How things fail
//!
//! [`Hook::run`] owns stdin, stdout, the exit code and panics. Input that is empty, malformed,
//! wrongly typed or over [`MAX_INPUT`], an error from the handler and a panic all end the same
//! way: exit code 1 and one line on stderr, which lets Claude go on and approves nothing. Exit
//! code 2, which blocks, comes only from [`Reply::wake`]. Missing fields take their defaults.
//! Unknown fields are skipped, unknown values become `Unknown`, and unknown events get no reply.

pub mod can;
pub mod events;
mod hook;
mod input;
mod json;
pub mod registry;
mod reply;
mod stdin;
pub mod tools;

pub use anyhow::{Error, Result};
pub use hook::Hook;
pub use input::{ContextWindow, Effort, Input, PermissionMode, Session};
pub use json::{Json, mend_surrogates};
pub use reply::{Answer, Reply};
pub use stdin::{MAX_INPUT, read_stdin};
