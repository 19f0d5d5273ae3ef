//! Restores the job after a compaction, brings a loop along to a new session id, and pauses one that
//! a crash left running.

use std::process::ExitCode;

use tenter_runtime::events::{SessionStart, StartSource};
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::OpenSession;
use tenter_session::agents::Roster;
use tenter_session::checkpoint::Checkpoint;
use tenter_session::loops::AfterClear;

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
    let mut for_claude = Vec::new();
    let news = match event.source {
        StartSource::Resume => {
            Roster::mark_lost(state, |_| true)?;
            session.reopen_loop()?
        }
        StartSource::Fork if session.follow_fork()? => followed(context, &session)?,
        StartSource::Clear => match session.follow_clear()? {
            AfterClear::Nothing => None,
            AfterClear::Ended(line) => {
                context.log(&line);
                Some(line)
            }
            AfterClear::Followed => {
                for_claude.extend(Checkpoint::save(&session)?.recap(&session)?);
                followed(context, &session)?
            }
        },
        _ => None,
    };
    if let Some(found) = tenter_session::upkeep::take_problems(state)? {
        for_claude
            .push(format!("Tell the user that Tenter's setup found these problems:\n{found}"));
    }
    let reply = if for_claude.is_empty() {
        Reply::silent()
    } else {
        Reply::context(for_claude.join("\n\n"))
    };
    let complaint = context.config.complaint().or_else(|| context.config.trust_notice());
    Ok(news
        .into_iter()
        .chain(complaint.map(|text| format!("Tenter: {text}")))
        .fold(reply, Reply::tell_user))
}

/// The user's line on a loop that has come along to this session.
fn followed(context: &Context, session: &OpenSession) -> Result<Option<String>> {
    context.log("the loop has followed its conversation to this session");
    Ok(session.state.live_loop()?.map(|stored| stored.run.headline(context.clock.now())))
}
