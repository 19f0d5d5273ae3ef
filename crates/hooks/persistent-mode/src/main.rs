//! Keeps Claude working until the loop's check passes.

use std::process::ExitCode;
use std::time::Duration;

use tenter_client::transcript::Outcome;
use tenter_engine::Step;
use tenter_runtime::events::{
    BackgroundTask, Interrupt, InterruptReason, PostToolUse, PostToolUseFailure, Stop, StopFailure,
    TaskKind,
};
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_session::agents::Roster;
use tenter_session::loops::BashRun;

fn main() -> ExitCode {
    hook!().on(stop).on(api_error).on(interrupt).on(bash_returned).on(bash_failed).run()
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
            Reply::silent().notify(&text).tell_user(text)
        }
        Step::Wait(text) | Step::Release(text) => Reply::silent().tell_user(text),
    })
}

fn api_error(context: &Context, event: &StopFailure) -> Result<Reply<StopFailure>> {
    let Some(state) = context.state()? else { return Ok(Reply::silent()) };
    if let Some(id) = &context.session.agent_id {
        let kind = context.session.agent_type.as_deref().unwrap_or_default();
        state.update_roster(|roster| {
            roster.find(id).is_some().then(|| roster.agent(id, kind).fail(context.clock.now()))
        })?;
    } else if state
        .update_loop(|stored| stored.run.api_error(&event.error, context.clock.now()))?
        .is_some()
    {
        context.log("waiting for the next prompt after an API error");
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
    if session.state.update_loop(|stored| stored.run.pause(why, context.clock.now()))?.is_some() {
        context.log(&format!("paused: {why}"));
    }
    Roster::mark_lost(&session.state, |agent| agent.is_foreground)?;
    Ok(Reply::silent())
}

fn bash_returned(context: &Context, event: &PostToolUse) -> Result<Reply<PostToolUse>> {
    if event.tool_name == "Bash"
        && let Some(session) = context.open_session()?
    {
        let (bash, result): (tools::Bash, tools::BashResult) =
            (event.tool_input.parse()?, event.tool_response.parse()?);
        let outcome = if result.exited_with_zero() && !bash.run_in_background {
            Outcome::Succeeded
        } else {
            Outcome::Unclear
        };
        let seconds = event.duration_ms.unwrap_or_default() / 1000.0;
        let duration = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        tenter_session::loops::record_run(
            &session,
            &BashRun { line: &bash.command, outcome, error: "", duration },
        )?;
    }
    Ok(Reply::silent())
}

fn bash_failed(context: &Context, event: &PostToolUseFailure) -> Result<Reply<PostToolUseFailure>> {
    if event.tool_name == "Bash"
        && let Some(session) = context.open_session()?
    {
        let bash: tools::Bash = event.tool_input.parse()?;
        let outcome = if event.is_interrupt { Outcome::Unclear } else { Outcome::Failed };
        let (line, error) = (&bash.command, &event.error);
        tenter_session::loops::record_run(
            &session,
            &BashRun { line, outcome, error, duration: Duration::ZERO },
        )?;
    }
    Ok(Reply::silent())
}
