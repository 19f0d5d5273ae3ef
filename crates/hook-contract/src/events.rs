//! The client's 35 events. Field names are the client's own, and any field may be missing.
//!
//! The fields that all events share are in [`Session`](crate::Session).

mod conversation;
mod environment;
mod tool_calls;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use conversation::*;
pub use environment::*;
pub use tool_calls::*;

use crate::can::Ability;

/// The fields of one kind of event.
pub trait Event: Serialize + DeserializeOwned {
    /// Its `hook_event_name`, and its key in `hooks.json`.
    const NAME: &'static str;
}

/// Lists each event with what a reply to it [`can`](crate::can) do.
macro_rules! events {
    ($($event:ident: $($ability:ident)*;)*) => {
        /// The name of every event.
        pub const NAMES: &[&str] = &[$(stringify!($event)),*];

        /// What a reply to the event called `name` can do. For an unknown name, nothing.
        pub fn abilities(name: &str) -> &'static [Ability] {
            const ABILITIES: &[&[Ability]] = &[$(&[$(Ability::$ability),*]),*];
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
    SessionStart: TellUser AddContext Watch Wake;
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
    PreToolUse: TellUser AddContext AddContextToDecision Decide Halt;
    PermissionRequest: ;
    PermissionDenied: TellUser;
    PostToolUse: TellUser AddContext AddContextToDecision Halt Wake;
    PostToolUseFailure: TellUser AddContext Wake;
    PostToolBatch: TellUser AddContext Halt;
    PreSkillShellCommand: TellUser Decide;
    Elicitation: Elicit;
    ElicitationResult: Elicit;
    PreModelSwitch: TellUser Decide;
    PostModelSwitch: TellUser AddContext;
    TeammateIdle: Block Halt;
    TaskCreated: Block;
    TaskCompleted: Block;
    ConfigChange: Block;
    InstructionsLoaded: ;
    CwdChanged: TellUser Watch;
    FileChanged: TellUser Watch;
    DirectoryAdded: TellUser;
    WorktreeCreate: ;
    WorktreeRemove: ;
}
