//! Prepares state and reports problems at `claude --init`; prunes at `claude --maintenance`.

use std::process::ExitCode;

use tenter_runtime::events::{Setup, SetupTrigger};
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::upkeep::Retention;

fn main() -> ExitCode {
    hook!().on(set_up).run()
}

fn set_up(context: &Context, event: &Setup) -> Result<Reply<Setup>> {
    let Some(session) = context.state()? else { return Ok(Reply::silent()) };
    let mut lines = tenter_session::upkeep::problems(context);
    if !lines.is_empty() {
        context.attempt(tenter_session::upkeep::leave_problems(&session, &lines));
    }
    if event.trigger == SetupTrigger::Maintenance {
        let pruned = context.attempt(tenter_session::upkeep::prune(context, Retention::ON_REQUEST));
        lines.extend(pruned.filter(|pruned| pruned.sessions > 0).map(|pruned| pruned.to_string()));
    }
    for line in &lines {
        context.log(line);
    }
    Ok(lines
        .into_iter()
        .map(|line| format!("Tenter: {line}"))
        .fold(Reply::silent(), Reply::tell_user))
}
