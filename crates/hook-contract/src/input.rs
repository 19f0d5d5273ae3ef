//! What every event carries.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::InputError;
use crate::events::Event;
use crate::payload::{choice, payload};

/// One payload. It parses from the client's JSON, and serialises to it.
///
/// For a test, parse one, or fill in a default:
///
/// ```
/// use hook_contract::{Input, events::PreToolUse};
/// use serde_json::json;
///
/// let mut input = Input::<PreToolUse>::default();
/// input.event.tool_name = "Bash".into();
/// input.event.tool_input = json!({"command": "ls"}).into();
///
/// let parsed: Input<PreToolUse> = r#"{"tool_name":"Bash","tool_input":{"command":"ls"}}"#.parse()?;
/// assert_eq!(parsed, input);
/// # Ok::<(), hook_contract::InputError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input<E> {
    /// The fields that all events share.
    pub session: Session,
    /// The fields of this event.
    pub event: E,
}

impl<E: Event> Input<E> {
    /// Reads the rest of `payload`, whose shared fields are `session`.
    pub(crate) fn in_session(session: Session, payload: &str) -> Result<Self, InputError> {
        if !session.may_be(E::NAME) {
            let found = session.hook_event_name.unwrap_or_default();
            return Err(InputError::OtherEvent { expected: E::NAME, found });
        }
        let event = serde_json::from_str(payload)
            .map_err(|source| InputError::BadField { event: E::NAME, source })?;
        Ok(Self { session, event })
    }
}

/// In place of `Deserialize`: flattening would take apart the values that [`Json`](crate::Json)
/// keeps as text.
impl<E: Event> FromStr for Input<E> {
    type Err = InputError;

    fn from_str(payload: &str) -> Result<Self, InputError> {
        Self::in_session(payload.parse()?, payload)
    }
}

impl<E: Event> Serialize for Input<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<'a, E> {
            #[serde(flatten)]
            session: Session,
            #[serde(flatten)]
            event: &'a E,
        }

        let session = Session { hook_event_name: Some(E::NAME.into()), ..self.session.clone() };
        Flat { session, event: &self.event }.serialize(serializer)
    }
}

payload! {
    /// Where an event happened. A payload typed by hand may lack any of it.
    Session {
        /// The event's name. Without it, a hook's first handler gets the payload.
        hook_event_name: Option<String>,
        /// Survives compaction and `--resume`; `/clear`, `/bg` and `--fork-session` give a new one.
        #[serde(rename = "session_id")]
        id: Option<String>,
        /// The file may not exist yet, and never does under `--no-session-persistence`.
        transcript_path: Option<PathBuf>,
        /// Follows Claude's `cd`. After a Bash call it is where that call ended.
        cwd: Option<PathBuf>,
        /// Names the turn: a prompt typed during a turn has the id of the one that began it.
        prompt_id: Option<String>,
        /// How tool calls are approved.
        permission_mode: Option<PermissionMode>,
        /// Set inside a subagent, and on SubagentStart and SubagentStop.
        agent_id: Option<String>,
        /// Such as `general-purpose`; empty for the client's internal agents. A session started
        /// with `--agent` has one too, so tell a subagent by `agent_id`.
        agent_type: Option<String>,
        /// The model in use; inside a subagent, the subagent's.
        model: Option<String>,
        /// The reasoning effort of this turn, if the model has such a setting.
        effort: Option<Effort>,
        /// The context window of `model`.
        context_window: Option<ContextWindow>,
    }
    /// Reasoning effort.
    Effort {
        /// Such as `low` or `high`.
        level: String,
    }
    /// A model's context window.
    #[derive(Copy)]
    ContextWindow {
        /// In tokens.
        context_window_size: u64,
    }
}

impl Session {
    /// Whether the payload names the event called `event`, or none.
    pub(crate) fn may_be(&self, event: &str) -> bool {
        self.hook_event_name.as_deref().is_none_or(|name| name == event)
    }
}

/// Reads the shared fields of a payload of any event.
impl FromStr for Session {
    type Err = InputError;

    fn from_str(payload: &str) -> Result<Self, InputError> {
        if !payload.trim_start().starts_with('{') {
            return Err(InputError::NotAnObject);
        }
        serde_json::from_str(payload).map_err(InputError::Malformed)
    }
}

choice! {
    /// How tool calls are approved.
    PermissionMode as "camelCase" {
        /// The user is asked for whatever no rule allows.
        Default,
        /// Edits in the project need no approval.
        AcceptEdits,
        /// Nothing needs approval, but a hook's `ask` and `deny` still hold.
        BypassPermissions,
        /// Claude plans, and is not to change anything.
        Plan,
        /// Whatever would need approval is refused.
        DontAsk,
        /// A model decides in the user's place.
        Auto,
    }
}
