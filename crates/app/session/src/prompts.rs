//! What Tenter does with a prompt. Hooks run side by side, so each that must know asks here.

use anyhow::Result;
use tenter_client::{Conversation, is_relayed, typed_text};
use tenter_config::{Config, Mode, Workspace};
use tenter_engine::{Loop, Terms};
use tenter_orders::{Answer, BadOption, Doubt, LoopState, Order, Reading, Reason, Request};
use tenter_text::{code_span, one_line};

use crate::OpenSession;
use crate::loops::terms;

/// The longest task that a hint repeats.
const LONGEST_HINTED_TASK: usize = 200;

/// What is to be done with a prompt of the user's.
pub struct Decision<'a> {
    /// What is done.
    pub action: Action<'a>,
    /// Why the prompt was read so.
    pub reason: Reason,
    /// Whether the prompt goes on to Claude. If not, Tenter answers it or hands it back.
    pub reaches_claude: bool,
}

/// What a prompt makes Tenter do.
pub enum Action<'a> {
    /// Start a loop.
    Start {
        /// Its mode.
        mode: &'a Mode,
        /// Its task and options.
        request: Request,
        /// What it will be bound to.
        terms: Box<Terms>,
    },
    /// Start nothing, since the order cannot be obeyed.
    RefuseStart {
        /// The mode that was asked for.
        mode: &'a str,
        /// What is wrong.
        reason: String,
    },
    /// Hand the prompt back with this correction.
    Correct(String),
    /// Start nothing, and tell the user how to.
    Hint {
        /// The mode that may have been meant.
        mode: &'a str,
        /// One sentence, with the words that would start it.
        advice: String,
    },
    /// End the loop.
    Cancel {
        /// The mode that was named, if any.
        mode: Option<&'a str>,
    },
    /// Hold the loop, since the user may have asked to stop.
    Pause,
    /// Set the loop going again.
    Resume {
        /// The mode that was named, if any.
        mode: Option<&'a str>,
    },
    /// Say what is running.
    Status,
    /// Nothing.
    PassOn,
}

/// Decides on `prompt`, in a session whose loop is `live`. It changes nothing.
pub fn decide<'a>(workspace: &'a Workspace, prompt: &str, live: Option<&Loop>) -> Decision<'a> {
    let state = match live {
        None => LoopState::Absent,
        Some(run) if run.awaits_user() => LoopState::AwaitsAnswer,
        Some(_) => LoopState::Live,
    };
    let Reading { answer, reason } = read(&workspace.config, prompt, state);
    let action = match answer {
        Answer::Order(Order::Start { mode, request }) => start(workspace, mode, request),
        Answer::Order(Order::Cancel { mode }) => Action::Cancel { mode },
        Answer::Order(Order::Resume { mode }) => resume(mode, live),
        Answer::Order(Order::Status) => Action::Status,
        Answer::Doubt(Doubt::Start { mode, arguments }) => hint(workspace, mode, &arguments),
        Answer::Doubt(Doubt::Stop) => Action::Pause,
        Answer::Mention if reason == Reason::ModeMissing => {
            let modes: Vec<&str> = workspace.config.modes.iter().map(|mode| &*mode.name).collect();
            Action::Correct(format!("name a mode first, one of: {}.", modes.join(", ")))
        }
        Answer::Mention => Action::PassOn,
    };
    let is_command = reason == Reason::SlashCommand;
    let reaches_claude = match action {
        Action::RefuseStart { .. } | Action::Correct(_) | Action::Status => false,
        Action::Cancel { .. } => !is_command,
        Action::Resume { .. } => !is_command || live.is_some(),
        Action::Start { .. } | Action::Hint { .. } | Action::Pause | Action::PassOn => true,
    };
    Decision { action, reason, reaches_claude }
}

/// The loop that a prompt in `conversation` meets, if one is live.
pub fn live_loop(workspace: &Workspace, conversation: &Conversation) -> Result<Option<Loop>> {
    let Some(session) = OpenSession::new(workspace, conversation)? else { return Ok(None) };
    Ok(session.state.live_loop()?.map(|stored| stored.run))
}

/// The order that `prompt` gives in a session with a live loop.
pub(crate) fn order_in<'a>(config: &'a Config, prompt: &str) -> Option<Order<'a>> {
    read(config, prompt, LoopState::Live).into_order()
}

fn read<'a>(config: &'a Config, prompt: &str, state: LoopState) -> Reading<'a> {
    if is_relayed(prompt) {
        return Reading { answer: Answer::Mention, reason: Reason::Relayed };
    }
    tenter_orders::read(typed_text(prompt), &config.triggers(), state)
}

fn start<'a>(
    workspace: &'a Workspace,
    name: &'a str,
    request: Result<Request, BadOption>,
) -> Action<'a> {
    let Some(mode) = workspace.config.mode(name) else { return Action::PassOn };
    let planned = request.map_err(|mistake| mistake.to_string()).and_then(|request| {
        let terms = Box::new(terms(workspace, mode, &request)?);
        Ok(Action::Start { mode, request, terms })
    });
    planned.unwrap_or_else(|reason| Action::RefuseStart { mode: name, reason })
}

fn resume<'a>(named: Option<&'a str>, live: Option<&Loop>) -> Action<'a> {
    match live.map(|run| run.terms.mode.as_str()) {
        Some(mode) if named.is_some_and(|named| named != mode) => {
            Action::Correct(format!("this session's loop is {mode}. Say `resume {mode}`."))
        }
        _ => Action::Resume { mode: named },
    }
}

fn hint<'a>(workspace: &Workspace, mode: &'a str, arguments: &str) -> Action<'a> {
    let command = if workspace.config.mode(mode).is_some_and(Mode::has_own_skill) {
        format!("/tenter:{mode}")
    } else {
        format!("/tenter:start {mode}")
    };
    let advice = if one_line(arguments, LONGEST_HINTED_TASK) == arguments {
        format!("To start it, say {}.", code_span(format!("{command} {arguments}").trim_end()))
    } else {
        format!("To start it, put `{command}` before the task.")
    };
    Action::Hint { mode, advice }
}
