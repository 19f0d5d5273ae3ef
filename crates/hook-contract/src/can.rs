//! What replies to an event can do. Each trait lists its events under "Implementors".

use crate::events::Event;

/// Show the user a message.
pub trait TellUser: Event {}
/// Add text to Claude's next request.
pub trait AddContext: Event {}
/// Refuse what is about to happen.
pub trait Block: Event {}
/// Send an agent that would stop back to work.
pub trait KeepWorking: Event {}
/// Allow, deny or ask.
pub trait Decide: Event {}
/// End the turn.
pub trait Halt: Event {}
/// Wake Claude from an `asyncRewake` hook.
pub trait Wake: Event {}
/// Name files that fire FileChanged.
pub trait Watch: Event {}
/// Answer an MCP server for the user.
pub trait Elicit: Event {}
