//! Sends back a subagent that still owes files, at most twice; after that, tells the lead.

use std::process::ExitCode;

use tenter_runtime::events::{PostToolUse, SubagentStop};
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::agents::Roster;
use tenter_session::deliverables::{Assignment, Catalog};

fn main() -> ExitCode {
    hook!().on(verify).on(tell_lead).run()
}

fn verify(context: &Context, event: &SubagentStop) -> Result<Reply<SubagentStop>> {
    let Some(((id, kind), state)) = context.conversation.subagent().zip(context.state()?) else {
        return Ok(Reply::silent());
    };
    let is_team = state.live_loop()?.is_some_and(|stored| stored.run.terms.team);
    let catalog = Catalog::load(context);
    let reply = |reply: Reply<_>| {
        catalog
            .mistakes
            .iter()
            .take(1)
            .fold(reply, |reply, mistake| reply.warn(format!("Tenter: {mistake}")))
    };
    if !is_team && catalog.is_empty() {
        return Ok(reply(Reply::silent()));
    }
    let files = context.conversation.agent_files(id, event.agent_transcript_path.as_deref());
    let missing =
        Assignment::of(kind, files, state.roster()?.find(id)).missing(&catalog, is_team, context);
    if missing.is_empty() {
        return Ok(reply(Reply::silent()));
    }

    let missing = tenter_text::list(&missing, 1200);
    let gave_up = state.update_roster(|roster| {
        let agent = roster.agent(id, kind);
        let report =
            format!("The subagent {} ended without its deliverables: {missing}.", agent.title());
        (!agent.send_back(&report)).then_some(report)
    })?;
    context.log(&gave_up.clone().unwrap_or_else(|| format!("sent back {kind}: {missing}")));
    Ok(reply(match gave_up {
        None => Reply::keep_working(format!(
            "Your deliverables are incomplete: {missing}. Supply them, then finish."
        )),
        // The client shows no message from here, so the user is told along with the lead.
        Some(_) => Reply::silent(),
    }))
}

/// For a foreground agent. Of one in the background, `keyword-detector` tells with its
/// notification.
fn tell_lead(context: &Context, _: &PostToolUse) -> Result<Reply<PostToolUse>> {
    let reports = context.state()?.map(|session| Roster::take_reports(&session)).transpose()?;
    Ok(reports.flatten().map_or_else(Reply::silent, |reports| {
        Reply::context(&reports).tell_user(format!("Tenter: {reports}"))
    }))
}
