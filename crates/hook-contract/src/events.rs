//! The client's 35 events. Field names are the client's own.

mod conversation;
mod environment;
mod tool_calls;

use serde::de::DeserializeOwned;

pub use conversation::*;
pub use environment::*;
pub use tool_calls::*;

/// The fields of one kind of event.
pub trait Event: DeserializeOwned {
    /// Its `hook_event_name`, and its key in `hooks.json`.
    const NAME: &'static str;
}

/// Declares structs in which every field may be missing.
macro_rules! payload {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $(#[doc = concat!("`", stringify!($field), "`.")] $(#[$attribute])* pub $field: $kind),*
        }
    )*};
}

/// Declares enums that take any value the client may add as `Unknown`.
macro_rules! choice {
    ($($(#[$doc:meta])* $name:ident as $case:literal: $($value:ident),+;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
        #[serde(rename_all = $case)]
        pub enum $name {
            $(#[doc = concat!("`", stringify!($value), "`, in ", $case, ".")] $value,)+
            /// Missing, or newer than this crate.
            #[default]
            #[serde(other)]
            Unknown,
        }
    )*};
}

pub(crate) use {choice, payload};

/// Lists each event with what a reply to it [`can`](crate::can) do.
macro_rules! events {
    ($($event:ident: $($ability:ident)*;)*) => {
        /// The name of every event.
        pub const NAMES: [&str; 35] = [$(stringify!($event)),*];

        /// The names of the [`can`](crate::can) traits that the event called `name` implements.
        pub fn abilities(name: &str) -> &'static [&'static str] {
            const ABILITIES: [&[&str]; NAMES.len()] = [$(&[$(stringify!($ability)),*]),*];
            NAMES.iter().position(|known| *known == name).map_or(&[], |index| ABILITIES[index])
        }

        $(
            impl Event for $event {
                const NAME: &'static str = stringify!($event);
            }
            $(impl crate::can::$ability for $event {})*
        )*
    };
}

events! {
    SessionStart: TellUser AddContext Watch;
    SessionEnd: ;
    Setup: TellUser AddContext;
    UserPromptSubmit: TellUser AddContext Block;
    UserPromptExpansion: TellUser AddContext Block;
    Stop: TellUser KeepWorking Wake;
    StopFailure: Wake;
    Interrupt: ;
    SubagentStart: TellUser AddContext;
    SubagentStop: TellUser KeepWorking Wake;
    PreCompact: Block;
    PostCompact: ;
    MessageDisplay: ;
    Notification: TellUser AddContext;
    PreToolUse: TellUser AddContext Decide Halt;
    PermissionRequest: TellUser;
    PermissionDenied: TellUser;
    PostToolUse: TellUser AddContext Halt Wake;
    PostToolUseFailure: TellUser AddContext Halt Wake;
    PostToolBatch: TellUser AddContext Halt;
    PreSkillShellCommand: TellUser Decide;
    Elicitation: Elicit;
    ElicitationResult: Elicit;
    PreModelSwitch: TellUser Decide;
    PostModelSwitch: TellUser AddContext;
    TeammateIdle: TellUser Block Halt;
    TaskCreated: TellUser Block;
    TaskCompleted: TellUser Block;
    ConfigChange: Block;
    InstructionsLoaded: ;
    CwdChanged: TellUser Watch;
    FileChanged: TellUser Watch;
    DirectoryAdded: TellUser;
    WorktreeCreate: ;
    WorktreeRemove: ;
}
