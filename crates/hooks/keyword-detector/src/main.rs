//! Starts, stops and resumes modes at the user's order.

mod obey;
mod response;

use std::process::ExitCode;

use tenter_runtime::events::{PreToolUse, PromptSource, UserPromptExpansion, UserPromptSubmit};
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_session::agents::Roster;
use tenter_session::checkpoint::Checkpoint;
use tenter_session::prompts::{Action, decide, live_loop};

use crate::obey::{Prompt, obey};
use crate::response::Response;

const NOT_THE_USERS: &str = "Tenter: this prompt was scheduled or relayed, so it gives no order. \
                             If you typed it, reword it.";
const HOW_TO_HAND_BACK: &str =
    "If the user means that you should stop, end with the line TENTER: BLOCKED <why>.";

/// What came of a prompt.
struct Handled {
    response: Response,
    is_users: bool,
    /// A loop is live, and the prompt gave it no order.
    is_remark_in_loop: bool,
}

fn main() -> ExitCode {
    hook!().on(prompt).on(expansion).on(scheduling).run()
}

fn prompt(context: &Context, event: &UserPromptSubmit) -> Result<Reply<UserPromptSubmit>> {
    let prompt = Prompt { text: &event.prompt, is_expansion: false };
    let Handled { mut response, is_users, is_remark_in_loop } =
        handle(context, &prompt, event.source)?;
    let Some(Some(session)) = context.attempt(context.state()) else { return Ok(response.into()) };
    if let Response::PassOn { user, claude } = &mut response {
        if is_remark_in_loop {
            session.update_loop(|stored| {
                let looks_typed = !is_users && !tenter_client::is_relayed(&event.prompt);
                if let Some(notice) = stored.run.prompt(is_users, context.clock.now()) {
                    user.push(notice.user);
                    claude.push(notice.claude);
                } else if looks_typed && stored.run.awaits_user() {
                    user.push(NOT_THE_USERS.into());
                }
                if is_users && stored.run.is_driving() {
                    claude.push(HOW_TO_HAND_BACK.into());
                }
            })?;
        }
        if let Some(reports) = context.attempt(Roster::take_reports(&session)).flatten() {
            user.push(format!("Tenter: {reports}"));
            claude.push(reports);
        }
        if is_users && context.conversation.transcript().is_none() {
            context.attempt(Checkpoint::keep_prompt(&session, &event.prompt));
        }
    }
    Ok(response.into())
}

/// The command's full name is only here: the user may have typed `/ralph`.
fn expansion(context: &Context, event: &UserPromptExpansion) -> Result<Reply<UserPromptExpansion>> {
    let text = format!("/{} {}", event.command_name, event.command_args);
    let prompt = Prompt { text: &text, is_expansion: true };
    Ok(handle(context, &prompt, PromptSource::Unknown)?.response.into())
}

fn scheduling(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    if ["CronCreate", "ScheduleWakeup"].contains(&event.tool_name.as_str()) {
        let schedule: tools::Schedule = event.tool_input.parse()?;
        context.conversation.record_scheduled(
            context,
            [schedule.prompt.as_str()],
            schedule.durable,
        )?;
    }
    Ok(Reply::silent())
}

fn handle(context: &Context, prompt: &Prompt, source: PromptSource) -> Result<Handled> {
    let live = context.attempt(live_loop(context, &context.conversation)).flatten();
    let decision = decide(context, prompt.text, live.as_ref());
    let is_users =
        match (context.conversation.is_users(context, prompt.text, source), &decision.action) {
            (Err(error), Action::Start { .. } | Action::Resume { .. }) => return Err(error),
            (is_users, _) => context.attempt(is_users).unwrap_or(false),
        };
    let (response, is_remark) = match decision.action {
        Action::Hint { .. } | Action::Pause if !is_users => (Response::default(), true),
        Action::Hint { .. } | Action::PassOn => {
            (obey(context, decision, prompt, live.as_ref())?, true)
        }
        // In doubt over who spoke, a cancel is still honoured: it can only end something.
        _ if is_users || matches!(decision.action, Action::Cancel { .. }) => {
            (obey(context, decision, prompt, live.as_ref())?, false)
        }
        _ => {
            context.log("ignored an order that the user did not type");
            (Response::tell(NOT_THE_USERS), false)
        }
    };
    Ok(Handled { response, is_users, is_remark_in_loop: is_remark && live.is_some() })
}
