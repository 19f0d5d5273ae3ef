//! Records the type, description, duration, tokens and outcome of each subagent.

use std::process::ExitCode;

use tenter_client::transcript::{AgentFiles, Transcript};
use tenter_runtime::events::{PostToolUse, SubagentStart, SubagentStop};
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_session::agents::{Agent, Roster};

fn main() -> ExitCode {
    hook!().on(start).on(stop).on(stopped_by_lead).run()
}

fn start(context: &Context, _: &SubagentStart) -> Result<Reply<SubagentStart>> {
    if let Some(((id, kind), session)) = context.conversation.subagent().zip(context.state()?) {
        let meta = context.conversation.agent_files(id, None).and_then(|files| files.meta());
        session
            .update_roster(|roster| roster.start(id, kind, meta.as_ref(), context.clock.now()))?;
    }
    Ok(Reply::silent())
}

fn stop(context: &Context, event: &SubagentStop) -> Result<Reply<SubagentStop>> {
    let Some(((id, kind), session)) = context.conversation.subagent().zip(context.state()?) else {
        return Ok(Reply::silent());
    };
    let now = context.clock.now();
    let files = context.conversation.agent_files(id, event.agent_transcript_path.as_deref());
    let meta = files.as_ref().and_then(AgentFiles::meta);
    // Counted before the lock is taken, because a transcript can be long.
    let mut tally = None;
    if let Some(transcript) = files.and_then(|files| Transcript::open(&files.transcript)) {
        let known = session.roster()?.find(id).map(|agent| agent.tally.clone());
        transcript.count_tokens(tally.insert(known.unwrap_or_default()))?;
    }
    session.update_roster(|roster| {
        let agent = roster.agent(id, kind);
        agent.stop(now);
        agent.learn(meta.as_ref());
        if let Some(task) = event.background_tasks.iter().find(|task| task.id == id) {
            agent.describe(&task.description);
        }
        if let Some(tally) = tally {
            agent.tally = tally;
        }
    })?;
    Ok(Reply::silent())
}

/// An agent that is stopped from outside fires no SubagentStop.
fn stopped_by_lead(context: &Context, event: &PostToolUse) -> Result<Reply<PostToolUse>> {
    if event.tool_name != "TaskStop" {
        return Ok(Reply::silent());
    }
    let Some(session) = context.state()? else { return Ok(Reply::silent()) };
    let asked: tools::TaskStop = event.tool_input.parse()?;
    let stopped: tools::TaskStop = event.tool_response.parse().unwrap_or_default();
    let roster = session.roster()?;
    // A teammate's task has an id of its own, so only its name tells which agent it is.
    let has_that_name = |agent: &&Agent| {
        let mut agent = (*agent).clone();
        let files = context.conversation.agent_files(&agent.id, None);
        agent.learn(files.as_ref().and_then(AgentFiles::meta).as_ref());
        agent.is_called(&asked.task_id)
    };
    let agent = roster
        .find(&stopped.task_id)
        .or_else(|| roster.find(&asked.task_id))
        .or_else(|| roster.running().filter(has_that_name).last());
    if let Some(agent) = agent {
        Roster::mark_lost(&session, |other| other.id == agent.id)?;
    }
    Ok(Reply::silent())
}
