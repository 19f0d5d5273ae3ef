//! Prepares state and reports problems at `claude --init`; prunes at `claude --maintenance`.

use std::process::ExitCode;

use tenter_runtime::events::{Setup, SetupTrigger};
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_upkeep::Retention;

fn main() -> ExitCode {
    hook!().on(set_up).run()
}

fn set_up(context: &Context, event: &Setup) -> Result<Reply<Setup>> {
    if context.state()?.is_none() {
        return Ok(Reply::silent());
    }
    let mut lines = tenter_upkeep::problems(context);
    // Setup runs only without a terminal, where the client shows no message, so Claude passes it on.
    let reply = if lines.is_empty() {
        Reply::silent()
    } else {
        Reply::context(format!(
            "Tell the user that Tenter's setup found these problems:\n{}",
            lines.join("\n")
        ))
    };
    if event.trigger == SetupTrigger::Maintenance {
        let pruned = context.attempt(tenter_upkeep::prune(&context.store, Retention::ON_REQUEST));
        lines.extend(pruned.filter(|pruned| pruned.sessions > 0).map(|pruned| pruned.to_string()));
    }
    for line in &lines {
        context.log(line);
    }
    Ok(lines.into_iter().map(|line| format!("Tenter: {line}")).fold(reply, Reply::tell_user))
}
