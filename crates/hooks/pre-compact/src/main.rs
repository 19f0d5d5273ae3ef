//! Saves what Claude must still know after a compaction. `session-start` gives it back.

use std::process::ExitCode;

use tenter_runtime::events::PreCompact;
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::checkpoint::Checkpoint;
use tenter_session::loops::Loops;

fn main() -> ExitCode {
    hook!().on(save).run()
}

fn save(context: &Context, _: &PreCompact) -> Result<Reply<PreCompact>> {
    let Some(loops) = Loops::of_lead(context)? else {
        return Ok(Reply::silent());
    };
    Checkpoint::save(context, &loops.0)?;
    // A summary would otherwise list a dropped task as the work to go on with.
    Ok(match loops.latest()?.filter(|active| active.run.was_cancelled()) {
        Some(active) => {
            Reply::instruct_summary(&format!("Say this in the summary: {}", active.run.reminder()))
        }
        None => Reply::silent(),
    })
}
