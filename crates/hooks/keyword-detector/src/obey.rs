//! Carries out one order.

use tenter_engine::{Notice, State};
use tenter_orders::{BadOption, Order, Request};
use tenter_runtime::{Context, Reply, Result, can};
use tenter_session::SessionState;
use tenter_session::loops::{CANCELLED, Origin, Start, Status};

/// A reply that suits both of a slash command's events.
pub enum Response {
    /// The prompt goes on to Claude, with these additions.
    PassOn { user: Option<String>, claude: Vec<String> },
    /// Tenter answers, and no model is called.
    Answer(String),
    /// The prompt is handed back to the user, with what is wrong.
    Refuse(String),
}

impl Response {
    pub fn tell(user: &str) -> Self {
        Self::PassOn { user: Some(user.into()), claude: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::PassOn { user: None, claude } if claude.is_empty())
    }
}

impl Default for Response {
    fn default() -> Self {
        Self::PassOn { user: None, claude: Vec::new() }
    }
}

impl From<Notice> for Response {
    fn from(notice: Notice) -> Self {
        Self::PassOn { user: Some(notice.user), claude: vec![notice.claude] }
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
                user.into_iter().fold(reply, Self::tell_user)
            }
        }
    }
}

pub fn obey(context: &Context, order: Order, prompt: &str, is_expansion: bool) -> Result<Response> {
    let command = prompt
        .trim_start()
        .strip_prefix("/tenter:")
        .map(|rest| rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len())));
    let state = context.state()?;
    let status = || state.as_ref().map_or(Ok(Status::default()), SessionState::status);
    let response = match order {
        Order::Start { mode, request } => {
            let origin = Origin::new(
                &context.conversation,
                command.map_or(prompt, |(_, arguments)| arguments),
                is_expansion,
            );
            start(context, mode, request, origin, command.is_some_and(|(name, _)| name == mode))?
        }
        Order::Cancel { .. } => {
            let cancelled = state
                .as_ref()
                .map(|state| state.cancel_loop(CANCELLED, Some(&context.conversation)))
                .transpose()?
                .flatten();
            match (cancelled, command) {
                (Some(run), None) => {
                    Notice { user: run.headline(context.clock.now()), claude: run.reminder() }
                        .into()
                }
                (Some(run), Some(_)) => Response::Answer(run.headline(context.clock.now())),
                (None, None) => {
                    Response::tell("Tenter: no loop is running, so there is nothing to cancel.")
                }
                (None, Some(_)) => Response::Answer(status()?.to_string()),
            }
        }
        Order::Resume { mode, otherwise } => {
            let live = state
                .as_ref()
                .map(SessionState::live_loop)
                .transpose()?
                .flatten()
                .map(|stored| stored.run);
            match (live, mode, otherwise) {
                // A slash command's first event has done it.
                (Some(run), ..) if is_expansion && *run.state() == State::Running => {
                    Response::default()
                }
                (None, Some(mode), Some(request)) => start(
                    context,
                    mode,
                    Ok(request),
                    Origin::new(&context.conversation, prompt, is_expansion),
                    false,
                )?,
                (Some(run), Some(named), _) if named != run.terms.mode => {
                    Response::Refuse(format!(
                        "Tenter: this session's loop is {0}. Say `resume {0}`.",
                        run.terms.mode
                    ))
                }
                _ => resume(context, command.is_some())?,
            }
        }
        Order::Status => return Ok(Response::Answer(status()?.to_string())),
    };
    if let Response::PassOn { user: Some(text), .. }
    | Response::Answer(text)
    | Response::Refuse(text) = &response
    {
        context.log(text);
    }
    Ok(response)
}

fn resume(context: &Context, is_command: bool) -> Result<Response> {
    const NOTHING_PAUSED: &str = "Tenter: there is no paused loop to resume.";
    Ok(
        match context
            .open_session()?
            .as_ref()
            .map(tenter_session::loops::resume)
            .transpose()?
            .flatten()
        {
            Some(notice) => notice.into(),
            None if is_command => Response::Answer(NOTHING_PAUSED.into()),
            None => Response::tell(NOTHING_PAUSED),
        },
    )
}

fn start(
    context: &Context,
    name: &str,
    request: Result<Request, BadOption>,
    origin: Origin,
    is_own_command: bool,
) -> Result<Response> {
    let Some(mode) = context.config.mode(name) else { return Ok(Response::default()) };
    let started = match request {
        Ok(request) => match context.open_session()? {
            Some(session) => tenter_session::loops::start(&session, mode, &request, origin)?,
            None => tenter_session::loops::preview(context, mode, &request),
        },
        Err(mistake) => Start::Refused(mistake.to_string()),
    };
    Ok(match started {
        Start::Started(notice) if is_own_command && mode.has_own_skill() => notice.into(),
        Start::Started(Notice { user, claude }) => {
            Response::PassOn { user: Some(user), claude: vec![mode.instructions.clone(), claude] }
        }
        Start::AlreadyStarted => Response::default(),
        Start::Refused(reason) => Response::Refuse(format!(
            "Tenter: {name} was not started: {}.",
            reason.trim_end_matches('.')
        )),
    })
}
