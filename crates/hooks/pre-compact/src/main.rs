//! Saves what Claude must still know after a compaction. `session-start` gives it back.

use std::process::ExitCode;

use tenter_runtime::events::PreCompact;
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::checkpoint::Checkpoint;

fn main() -> ExitCode {
    hook!().on(save).run()
}

fn save(context: &Context, _: &PreCompact) -> Result<Reply<PreCompact>> {
    let Some(session) = context.lead_session()? else {
        return Ok(Reply::silent());
    };
    Checkpoint::save(&session)?;
    // A summary would otherwise list a dropped task as the work to go on with.
    Ok(match session.state.latest_loop()?.filter(|stored| stored.run.was_cancelled()) {
        Some(stored) => {
            Reply::instruct_summary(&format!("Say this in the summary: {}", stored.run.reminder()))
        }
        None => Reply::silent(),
    })
}
