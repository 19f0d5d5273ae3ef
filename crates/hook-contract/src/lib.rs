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
//! ```compile_fail,E0599
//! # use hook_contract::{Reply, events::Stop};
//! Reply::<Stop>::halt("keep working"); // `continue: false` would end the turn
//! ```
//!
//! ```compile_fail,E0599
//! # use hook_contract::{Reply, events::PreCompact};
//! Reply::<PreCompact>::context("the task"); // the client rejects JSON context from PreCompact
//! ```
//!
//! ```compile_fail,E0599
//! # use hook_contract::{Reply, events::UserPromptSubmit};
//! Reply::<UserPromptSubmit>::block("no").and_context("why"); // a blocked prompt calls no model
//! ```
//!
//! ```compile_fail,E0599
//! # use hook_contract::{Reply, events::TaskCompleted};
//! Reply::<TaskCompleted>::block("not yet").tell_user("sent back"); // the client shows nothing
//! ```
//!
//! A few replies leave no room for anything else. They are a [`FinalReply`].
//!
//! # How things fail
//!
//! [`Hook::run`] owns stdin, stdout, the exit code and panics. An [`InputError`], an [`Error`] from
//! the handler and a panic all end the same way: exit code 1 and one line on stderr, which lets
//! Claude go on and approves nothing. Exit code 2 comes only from [`Reply::wake`] and
//! [`Reply::block`]. Missing fields take their defaults. Unknown fields are skipped, unknown values
//! become `Unknown`, and unknown events get no reply.
//!
//! # Tests
//!
//! [`Input`] shows how to build an event, and [`Hook::answer`] gives what the client would see.

pub mod can;
mod error;
pub mod events;
mod final_reply;
mod hook;
mod input;
mod json;
mod payload;
pub mod registry;
mod reply;
mod stdin;
pub mod tools;

pub use error::{Error, InputError, Result};
pub use final_reply::FinalReply;
pub use hook::Hook;
pub use input::{ContextWindow, Effort, Input, PermissionMode, Session};
pub use json::{Json, mend_surrogates};
pub use reply::{Answer, Reply};
pub use stdin::{MAX_INPUT, read_stdin};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
