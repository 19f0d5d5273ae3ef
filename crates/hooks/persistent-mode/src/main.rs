//! Keeps Claude working until the loop's check passes.

mod waking;

use std::process::ExitCode;

use tenter_engine::Step;
use tenter_runtime::events::{
    BackgroundTask, Interrupt, InterruptReason, Notification, PreToolUse, Stop, StopFailure,
    TaskKind,
};
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::agents::Roster;

fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some("--wake") {
        return waking::run();
    }
    hook!().on(stop).on(api_error).on(interrupt).on(dialog_tool).on(dialog).run()
}

fn stop(context: &Context, event: &Stop) -> Result<Reply<Stop>> {
    let Some(session) = context.lead_session()? else {
        return Ok(Reply::silent());
    };
    context.attempt(context.conversation.record_scheduled(
        context,
        event.session_crons.iter().map(|cron| cron.prompt.as_str()),
        false,
    ));
    let may_hold_agents = |task: &BackgroundTask| {
        task.is_live() && (task.is_delegated() || task.kind == TaskKind::Teammate)
    };
    if !event.background_tasks.iter().any(may_hold_agents) {
        context.attempt(Roster::mark_lost(&session.state, |_| true));
    }

    let step = tenter_session::loops::stop(&session, event)?;
    if let Step::Continue(text) | Step::Wait(text) | Step::Release(text) = &step {
        context.log(text.lines().next().unwrap_or_default());
    }
    Ok(match step {
        Step::Ignore => Reply::silent(),
        Step::Continue(text) => Reply::keep_working(text),
        Step::Release(text) if context.config.settings.notify => {
            Reply::silent().notify(&tenter_text::redact(&text)).tell_user(text)
        }
        Step::Wait(text) | Step::Release(text) => Reply::silent().tell_user(text),
    })
}

fn api_error(context: &Context, event: &StopFailure) -> Result<Reply<StopFailure>> {
    let Some(session) = context.open_session()? else { return Ok(Reply::silent()) };
    if let Some(id) = &context.session.agent_id {
        let kind = context.session.agent_type.as_deref().unwrap_or_default();
        session.state.update_roster(|roster| {
            roster.find(id).is_some().then(|| roster.agent(id, kind).fail(context.clock.now()))
        })?;
    } else if let Some(line) = session.record_api_error(event)? {
        context.log(&line);
    }
    Ok(Reply::silent())
}

fn dialog_tool(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    let Some(session) = context.open_session()? else { return Ok(Reply::silent()) };
    Ok(session.refusal_of_dialog_tool(&event.tool_name)?.map_or_else(Reply::silent, |refusal| {
        context.log(&format!("sent {} back", event.tool_name));
        Reply::deny(format!("Tenter: {refusal}"))
    }))
}

/// The client runs this in the background.
fn dialog(context: &Context, event: &Notification) -> Result<Reply<Notification>> {
    if let Some(session) = context.open_session()? {
        session.wait_for_dialog(&event.message)?;
    }
    Ok(Reply::silent())
}

fn interrupt(context: &Context, event: &Interrupt) -> Result<Reply<Interrupt>> {
    let Some(session) = context.lead_session()? else {
        return Ok(Reply::silent());
    };
    let why = match event.reason {
        InterruptReason::PermissionDenied => "a tool call was refused",
        _ => "Claude was interrupted",
    };
    if session.interrupt_loop(why)? {
        context.log(&format!("paused: {why}"));
    }
    Roster::mark_lost(&session.state, |agent| agent.is_foreground)?;
    Ok(Reply::silent())
}
