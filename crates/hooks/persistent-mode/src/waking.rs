//! The hook's second registration, with `asyncRewake`: it waits, and then wakes Claude.

use std::process::ExitCode;

use tenter_runtime::events::{Event, SessionStart, StopFailure};
use tenter_runtime::{Context, FinalReply, Reply, Result, can, hook};
use tenter_session::OpenSession;

pub fn run() -> ExitCode {
    hook!()
        .on(|context, _: &StopFailure| wake(context, |session| session.wake_after_api_error()))
        .on(|context, _: &SessionStart| wake(context, |session| session.wake_after_move()))
        .run()
}

fn wake<E: Event + can::Wake>(
    context: &Context,
    wait: fn(&OpenSession) -> Result<Option<String>>,
) -> Result<FinalReply<E>> {
    let Some(session) = context.lead_session()? else { return Ok(FinalReply::silent()) };
    Ok(wait(&session)?.map_or_else(FinalReply::silent, |text| {
        context.log(&format!("woke Claude: {text}"));
        Reply::wake(text)
    }))
}
