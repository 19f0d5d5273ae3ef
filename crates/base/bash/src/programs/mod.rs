//! What is known of the programs that run other commands.

mod code;
mod find;
mod windows_shells;
mod wrappers;

pub use code::Code;
pub(crate) use code::ShellCode;
pub(crate) use wrappers::Wrapped;
