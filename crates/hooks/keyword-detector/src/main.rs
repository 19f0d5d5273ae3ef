//! Starts, cancels and resumes modes at the user's order.

mod obey;

use std::process::ExitCode;

use tenter_orders::Order;
use tenter_runtime::events::{PreToolUse, PromptSource, UserPromptExpansion, UserPromptSubmit};
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_session::agents::Roster;
use tenter_session::checkpoint::Checkpoint;

use crate::obey::{Response, obey};

const NOT_THE_USERS: &str = "Tenter: this prompt was scheduled or relayed, so it gives no order. \
                             If you typed it, reword it.";

fn main() -> ExitCode {
    hook!().on(prompt).on(expansion).on(scheduling).run()
}

fn prompt(context: &Context, event: &UserPromptSubmit) -> Result<Reply<UserPromptSubmit>> {
    let (mut response, is_users) = respond(context, &event.prompt, event.source, false)?;
    let Some(Some(session)) = context.attempt(context.state()) else { return Ok(response.into()) };
    if response.is_empty() {
        let looks_typed = !is_users && !tenter_client::is_relayed(&event.prompt);
        let noticed = session.update_loop(|stored| {
            match stored.run.prompt(is_users, context.clock.now()) {
                Some(notice) => notice.into(),
                None if looks_typed && stored.run.awaits_user() => Response::tell(NOT_THE_USERS),
                None => Response::default(),
            }
        })?;
        response = noticed.unwrap_or_default();
    }
    if let Response::PassOn { claude, .. } = &mut response {
        claude.extend(context.attempt(Roster::take_reports(&session)).flatten());
        if is_users && context.conversation.transcript().is_none() {
            context.attempt(Checkpoint::keep_prompt(&session, &event.prompt));
        }
    }
    Ok(response.into())
}

/// The command's full name is only here: the user may have typed `/ralph`.
fn expansion(context: &Context, event: &UserPromptExpansion) -> Result<Reply<UserPromptExpansion>> {
    let prompt = format!("/{} {}", event.command_name, event.command_args);
    Ok(respond(context, &prompt, PromptSource::Unknown, true)?.0.into())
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

/// The response to any order in `prompt`, and whether the words are the user's.
fn respond(
    context: &Context,
    prompt: &str,
    source: PromptSource,
    is_expansion: bool,
) -> Result<(Response, bool)> {
    let reading = tenter_orders::read(prompt, &context.config.triggers());
    let is_users = match (context.conversation.is_users(context, prompt, source), &reading.order) {
        (Err(error), Some(Order::Start { .. } | Order::Resume { .. })) => return Err(error),
        (is_users, _) => context.attempt(is_users).unwrap_or(false),
    };
    let response = match reading.order {
        // In doubt over who spoke, a cancel is still honoured: it can only end something.
        Some(order) if is_users || matches!(order, Order::Cancel { .. }) => {
            obey(context, order, prompt, is_expansion)?
        }
        Some(_) => {
            context.log("ignored an order that the user did not type");
            Response::tell(NOT_THE_USERS)
        }
        None if prompt.split_whitespace().next() == Some("/tenter:start") => {
            let modes: Vec<&str> =
                context.config.modes.iter().map(|mode| mode.name.as_str()).collect();
            Response::Refuse(format!("Tenter: name a mode first, one of: {}.", modes.join(", ")))
        }
        None => {
            if reading.is_mention {
                context.log(&format!("no order: {}", reading.why));
            }
            Response::default()
        }
    };
    Ok((response, is_users))
}
