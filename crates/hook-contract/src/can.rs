//! What replies to an event can do. Each trait lists its events under "Implementors".

use crate::events::Event;

macro_rules! abilities {
    ($($(#[$doc:meta])* $ability:ident,)*) => {
        /// The traits of this module as values, for [`abilities`](crate::events::abilities).
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Ability {
            $($(#[$doc])* $ability,)*
        }

        $($(#[$doc])* pub trait $ability: Event {})*
    };
}

abilities! {
    /// Show the user a message.
    TellUser,
    /// Add text to Claude's next request.
    AddContext,
    /// Add such text whatever else the reply decides.
    AddContextToDecision,
    /// Refuse what is about to happen.
    Block,
    /// Send an agent that would stop back to work.
    KeepWorking,
    /// Allow, deny or ask.
    Decide,
    /// End the turn.
    Halt,
    /// Wake Claude from an `asyncRewake` hook.
    Wake,
    /// Name files that fire FileChanged.
    Watch,
    /// Answer an MCP server for the user.
    Elicit,
}
