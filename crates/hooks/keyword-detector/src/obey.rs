//! Carries out what was decided on a prompt.

use tenter_config::Mode;
use tenter_engine::{Loop, Notice, State};
use tenter_orders::Request;
use tenter_runtime::{Context, Result};
use tenter_session::loops::{self, CANCELLED, Origin, Start, Status};
use tenter_session::prompts::{Action, Decision};

use crate::response::Response;

const MAY_HAVE_ASKED_TO_STOP: &str = "you may have asked it to stop";
const NOTHING_PAUSED: &str = "Tenter: there is no paused loop to resume.";

/// A prompt, as one of its events shows it.
pub struct Prompt<'a> {
    pub text: &'a str,
    /// The event is a slash command's UserPromptExpansion.
    pub is_expansion: bool,
}

pub fn obey(
    context: &Context,
    decision: Decision,
    prompt: &Prompt,
    live: Option<&Loop>,
) -> Result<Response> {
    let Decision { action, reason, reaches_claude } = decision;
    let response = match action {
        Action::Start { mode, request, .. } => start(context, mode, &request, prompt)?,
        Action::RefuseStart { mode, reason } => not_started(mode, &reason),
        Action::Correct(correction) => Response::Refuse(format!("Tenter: {correction}")),
        Action::Cancel { .. } => cancel(context, reaches_claude)?,
        Action::Pause => pause(context)?,
        // A slash command's first event has done it.
        Action::Resume { .. }
            if prompt.is_expansion && live.is_some_and(|run| *run.state() == State::Running) =>
        {
            Response::default()
        }
        Action::Resume { .. } => resume(context, reaches_claude)?,
        Action::Status => return Ok(Response::Answer(status(context)?)),
        Action::Hint { mode, advice } => {
            // The advice repeats the prompt, which no log may hold.
            context.log(&format!("no order: {reason}"));
            return Ok(Response::tell(format!("Tenter: {mode} was not started. {advice}")));
        }
        Action::PassOn => {
            if reason.concerns_keyword() {
                context.log(&format!("no order: {reason}"));
            }
            Response::default()
        }
    };
    for line in response.shown() {
        context.log(line);
    }
    Ok(response)
}

fn start(context: &Context, mode: &Mode, request: &Request, prompt: &Prompt) -> Result<Response> {
    let command = prompt.text.trim_start().strip_prefix("/tenter:");
    let (name, arguments) = command.map_or(("", prompt.text), |command| {
        command.split_once(char::is_whitespace).unwrap_or((command, ""))
    });
    let origin = Origin::new(&context.conversation, arguments, prompt.is_expansion);
    let started = match context.open_session()? {
        Some(session) => loops::start(&session, mode, request, origin)?,
        None => loops::preview(context, mode, request),
    };
    Ok(match started {
        Start::Started(notice) if name == mode.name && mode.has_own_skill() => notice.into(),
        Start::Started(Notice { user, claude }) => {
            Response::PassOn { user: vec![user], claude: vec![mode.instructions.clone(), claude] }
        }
        Start::AlreadyStarted => Response::default(),
        Start::Refused(reason) => not_started(&mode.name, &reason),
    })
}

fn not_started(mode: &str, reason: &str) -> Response {
    Response::Refuse(format!("Tenter: {mode} was not started: {}.", reason.trim_end_matches('.')))
}

fn cancel(context: &Context, reaches_claude: bool) -> Result<Response> {
    let cancelled = match context.state()? {
        Some(state) => state.cancel_loop(CANCELLED, Some(&context.conversation))?,
        None => None,
    };
    Ok(match cancelled {
        Some(run) if reaches_claude => notice_of(context, &run).into(),
        Some(run) => Response::Answer(run.headline(context.clock.now())),
        None if reaches_claude => {
            Response::tell("Tenter: no loop is running, so there is nothing to cancel.")
        }
        None => Response::Answer(status(context)?),
    })
}

fn pause(context: &Context) -> Result<Response> {
    let Some(state) = context.state()? else { return Ok(Response::default()) };
    let notice = state.update_loop(|stored| {
        let now = context.clock.now();
        stored.run.pause(MAY_HAVE_ASKED_TO_STOP, now);
        // The first prompt to a paused loop announces the pause.
        stored.run.prompt(true, now).unwrap_or_else(|| notice_of(context, &stored.run))
    })?;
    Ok(notice.map(Response::from).unwrap_or_default())
}

fn resume(context: &Context, reaches_claude: bool) -> Result<Response> {
    let resumed = match context.open_session()? {
        Some(session) => loops::resume(&session)?,
        None => None,
    };
    Ok(match resumed {
        Some(notice) => notice.into(),
        None if reaches_claude => Response::tell(NOTHING_PAUSED),
        None => Response::Answer(NOTHING_PAUSED.into()),
    })
}

fn status(context: &Context) -> Result<String> {
    let status = match context.state()? {
        Some(state) => state.status()?,
        None => Status::default(),
    };
    Ok(status.to_string())
}

fn notice_of(context: &Context, run: &Loop) -> Notice {
    Notice { user: run.headline(context.clock.now()), claude: run.reminder() }
}
