//! Pauses or ends the loop, records the session, and clears out old ones.

use std::process::ExitCode;
use std::time::Duration;

use tenter_runtime::events::{EndReason, SessionEnd};
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::agents::Roster;
use tenter_session::checkpoint::Checkpoint;
use tenter_session::loops::Loops;
use tenter_session::upkeep::Retention;
use tenter_store::Tick;

/// The client kills this hook after 1.5 s, so the steps go in order of importance and none waits
/// long.
const PATIENCE: Duration = Duration::from_millis(150);

fn main() -> ExitCode {
    hook!().on(end).run()
}

fn end(context: &Context, event: &SessionEnd) -> Result<Reply<SessionEnd>> {
    let Some(session) = context.state()?.map(|folder| folder.with_patience(PATIENCE)) else {
        return Ok(Reply::silent());
    };
    let loops = Loops(session.clone());
    if event.reason == EndReason::Clear {
        loops.clear(context)?;
    } else {
        loops.update(|active| active.run.leave(Tick::now()))?;
    }
    Roster::settle(&session, |_| true)?;
    tenter_session::upkeep::close_visit(context, &session)?;
    loops.tidy()?;
    // The user has asked the client to keep no transcript, and this is a digest of one.
    if context.transcript().is_none() {
        session.remove::<Checkpoint>()?;
    }
    tenter_session::upkeep::prune(&context.store, Retention::AUTOMATIC)?;
    Ok(Reply::silent())
}
