//! The hook's second registration, with `asyncRewake`: it waits, and then wakes Claude.

use std::process::ExitCode;

use tenter_runtime::events::{SessionStart, StopFailure};
use tenter_runtime::{Context, FinalReply, Reply, Result, can, hook};

pub fn run() -> ExitCode {
    hook!().on(after_api_error).on(after_move).run()
}

fn after_api_error(context: &Context, _: &StopFailure) -> Result<FinalReply<StopFailure>> {
    let Some(session) = context.lead_session()? else { return Ok(FinalReply::silent()) };
    Ok(wake(context, session.wake_after_api_error()?))
}

fn after_move(context: &Context, _: &SessionStart) -> Result<FinalReply<SessionStart>> {
    let Some(session) = context.lead_session()? else { return Ok(FinalReply::silent()) };
    Ok(wake(context, session.wake_after_move()?))
}

fn wake<E: can::Wake>(context: &Context, text: Option<String>) -> FinalReply<E> {
    text.map_or_else(FinalReply::silent, |text| {
        context.log(&format!("woke Claude: {text}"));
        Reply::wake(text)
    })
}
