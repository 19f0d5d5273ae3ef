//! A reply that suits both of a slash command's events.

use tenter_engine::Notice;
use tenter_runtime::{Reply, can};

pub enum Response {
    /// The prompt goes on to Claude, with these additions.
    PassOn { user: Vec<String>, claude: Vec<String> },
    /// Tenter answers, and no model is called.
    Answer(String),
    /// The prompt is handed back to the user, with what is wrong.
    Refuse(String),
}

impl Response {
    pub fn tell(user: impl Into<String>) -> Self {
        Self::PassOn { user: vec![user.into()], claude: Vec::new() }
    }

    /// What the user is shown.
    pub fn shown(&self) -> &[String] {
        match self {
            Self::PassOn { user, .. } => user,
            Self::Answer(text) | Self::Refuse(text) => std::slice::from_ref(text),
        }
    }
}

impl Default for Response {
    fn default() -> Self {
        Self::PassOn { user: Vec::new(), claude: Vec::new() }
    }
}

impl From<Notice> for Response {
    fn from(notice: Notice) -> Self {
        Self::PassOn { user: vec![notice.user], claude: vec![notice.claude] }
    }
}

impl<E: can::Block + can::AddContext + can::TellUser> From<Response> for Reply<E> {
    fn from(response: Response) -> Self {
        match response {
            Response::Answer(text) => Self::answer(text),
            Response::Refuse(reason) => Self::block(reason),
            Response::PassOn { user, claude } => {
                let reply = if claude.is_empty() {
                    Self::silent()
                } else {
                    Self::context(claude.join("\n\n"))
                };
                if user.is_empty() { reply } else { reply.tell_user(user.join("\n")) }
            }
        }
    }
}
