//! Restores the job after a compaction, and pauses a loop that a crash left running.

use std::process::ExitCode;

use tenter_runtime::events::{SessionStart, StartSource};
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::agents::Roster;
use tenter_session::checkpoint::Checkpoint;

fn main() -> ExitCode {
    hook!().on(start).run()
}

fn start(context: &Context, event: &SessionStart) -> Result<Reply<SessionStart>> {
    let Some(session) = context.lead_session()? else {
        return Ok(Reply::silent());
    };
    let state = &session.state;
    if event.source == StartSource::Compact {
        let recap = Checkpoint::save(&session)?.recap(&session)?;
        return Ok(recap.map_or_else(Reply::silent, |recap| {
            context.log(&format!("restored {} bytes after a compaction", recap.len()));
            Reply::context(recap)
        }));
    }

    // Without it, messages give the program's whole path.
    let _ = tenter_session::loops::offer_tenter(context);
    context.attempt(tenter_session::upkeep::open_visit(state));
    let news = match event.source {
        StartSource::Resume => {
            Roster::mark_lost(state, |_| true)?;
            state.update_loop(|stored| {
                stored.run.recover(context.clock.now());
                stored
                    .take_end_message(state.now())
                    .unwrap_or_else(|| stored.run.headline(context.clock.now()))
            })?
        }
        StartSource::Clear => tenter_session::loops::take_cleared(context)?,
        _ => None,
    };
    let found = tenter_session::upkeep::take_problems(state)?;
    let reply = found.map_or_else(Reply::silent, |found| {
        Reply::context(format!("Tell the user that Tenter's setup found these problems:\n{found}"))
    });
    let complaint = context.config.complaint().or_else(|| context.config.trust_notice());
    Ok(news
        .into_iter()
        .chain(complaint.map(|text| format!("Tenter: {text}")))
        .fold(reply, Reply::tell_user))
}
