//! Pauses or ends the loop, records the session, and clears out old ones.

use std::process::ExitCode;
use std::time::Duration;

use tenter_process::ScratchFolder;
use tenter_runtime::events::SessionEnd;
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::agents::Roster;
use tenter_session::checkpoint::Checkpoint;
use tenter_session::upkeep::Retention;

/// The client kills this hook after 1.5 s, so the steps go in order of importance and none waits
/// long.
const LOCK_TIMEOUT: Duration = Duration::from_millis(150);

fn main() -> ExitCode {
    hook!().on(end).run()
}

fn end(context: &Context, event: &SessionEnd) -> Result<Reply<SessionEnd>> {
    let Some(mut session) = context.open_session()? else {
        return Ok(Reply::silent());
    };
    session.state = session.state.with_lock_timeout(LOCK_TIMEOUT);
    let state = &session.state;
    session.leave_loop(event.reason)?;
    Roster::mark_lost(state, |_| true)?;
    tenter_session::upkeep::close_visit(&session)?;
    if state.latest_loop()?.is_some() {
        ScratchFolder::sweep(&std::env::temp_dir());
    }
    // The user has asked the client to keep no transcript, and this is a digest of one.
    if context.conversation.transcript().is_none() {
        Checkpoint::remove(state)?;
    }
    tenter_session::upkeep::prune(context, Retention::AUTOMATIC)?;
    Ok(Reply::silent())
}
