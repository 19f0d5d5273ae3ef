//! The subagents of a session: what each was asked, and how it fared.
//!
//! Several hooks see one event at once, so each only counts what it saw and an agent's state
//! follows from the counts: the order in which they finish cannot matter.

mod agent;
mod brief;

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::transcript::AgentMeta;
use tenter_store::{Folder, Record, Tick};
use tenter_text::Redacted;

pub use agent::{Agent, AgentState};
pub use brief::Brief;

/// Past this, the oldest finished agents survive only in the totals.
const MAX_AGENTS: usize = 1000;
/// A launch that has not started by then was refused.
const LAUNCH_TIME: Duration = Duration::from_secs(10);

/// All subagents of one session.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Roster {
    agents: Vec<Agent>,
    launches: Vec<Launch>,
    dropped_agents: usize,
    dropped_tokens: u64,
}

impl Record for Roster {
    const NAME: &'static str = "agents";
}

/// An `Agent` call whose subagent has yet to start.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launch {
    /// The call.
    pub tool_use_id: Redacted,
    /// The agent type that it asks for.
    pub kind: Redacted,
    /// The name that it gives the agent.
    #[serde(default)]
    pub name: Option<Redacted>,
    /// A few words on the job.
    pub description: Redacted,
    /// What its brief says of roles and files.
    pub brief: Brief,
    /// When.
    pub at: Tick,
}

impl Roster {
    /// Every agent, oldest first.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// The agents that are at work.
    pub fn running(&self) -> impl Iterator<Item = &Agent> {
        self.agents.iter().filter(|agent| agent.state() == AgentState::Running)
    }

    /// How many agents there have been, and their tokens.
    pub fn totals(&self) -> (usize, u64) {
        let tokens = self
            .agents
            .iter()
            .map(|agent| agent.tally.tokens())
            .fold(self.dropped_tokens, u64::saturating_add);
        (self.agents.len() + self.dropped_agents, tokens)
    }

    /// The agent with this id, if it is known.
    pub fn find(&self, id: &str) -> Option<&Agent> {
        let id = Redacted::identifier(id);
        self.agents.iter().find(|agent| agent.id == id)
    }

    /// The agent with this id, added if it is new: a stop may come without a start.
    pub fn agent(&mut self, id: &str, kind: &str) -> &mut Agent {
        if self.agents.len() > MAX_AGENTS {
            let oldest = self
                .agents
                .iter()
                .position(|agent| agent.state() != AgentState::Running)
                .unwrap_or(0);
            self.dropped_tokens =
                self.dropped_tokens.saturating_add(self.agents.remove(oldest).tally.tokens());
            self.dropped_agents += 1;
        }
        let id = Redacted::identifier(id);
        let index = self.agents.iter().position(|agent| agent.id == id).unwrap_or_else(|| {
            self.agents.push(Agent::new(id, Redacted::identifier(kind)));
            self.agents.len() - 1
        });
        &mut self.agents[index]
    }

    /// Takes one of `limit` places for `launch`, if one is free. The calls of one message are
    /// all judged before any of their agents starts, so a launch counts as running.
    pub fn admit(&mut self, launch: Launch, limit: usize) -> bool {
        self.launches.retain(|other| {
            other.at.0 <= launch.at.0 + 1000 && launch.at.since(other.at) < LAUNCH_TIME
        });
        if !launch.tool_use_id.is_empty()
            && self.launches.iter().any(|other| other.tool_use_id == launch.tool_use_id)
        {
            return true;
        }
        let is_free = self.running().count() + self.launches.len() < limit;
        if is_free {
            self.launches.push(launch);
        }
        is_free
    }

    /// An agent starts, or is resumed.
    pub fn start(&mut self, id: &str, kind: &str, meta: Option<&AgentMeta>, now: Tick) {
        let launch = if self.find(id).is_none() { self.claim_launch(kind, meta) } else { None };
        let agent = self.agent(id, kind);
        agent.start(now);
        if let Some(launch) = launch {
            agent.name = launch.name;
            agent.description = launch.description;
            agent.brief = launch.brief;
        }
        agent.learn(meta);
    }

    /// Frees the place of a starting agent's launch, and gives it if it is surely that agent's.
    fn claim_launch(&mut self, kind: &str, meta: Option<&AgentMeta>) -> Option<Launch> {
        let call = meta.and_then(|meta| meta.tool_use_id.as_deref()).map(Redacted::identifier);
        if let Some(index) =
            self.launches.iter().position(|launch| Some(&launch.tool_use_id) == call.as_ref())
        {
            return Some(self.launches.remove(index));
        }
        let first_of_kind = self.launches.iter().position(|launch| *launch.kind == *kind)?;
        let launch = self.launches.remove(first_of_kind);
        let mut is_sure = true;
        for twin in self.launches.iter_mut().filter(|twin| twin.kind == launch.kind) {
            twin.name = None;
            twin.description = Redacted::default();
            twin.brief = Brief::default();
            is_sure = false;
        }
        is_sure.then_some(launch)
    }

    /// Marks as lost the running agents that `is_gone`: their stop will never come.
    pub fn mark_lost(session: &Folder, is_gone: impl Fn(&Agent) -> bool) -> Result<()> {
        let known: Self = session.read()?;
        if known.launches.is_empty() && !known.running().any(&is_gone) {
            return Ok(());
        }
        session.update(|roster: &mut Self| {
            roster.launches.clear();
            roster.agents.iter_mut().filter(|agent| is_gone(agent)).for_each(Agent::lose);
        })
    }

    /// What the lead has yet to be told of agents that ended without their deliverables.
    pub fn take_reports(session: &Folder) -> Result<Option<String>> {
        if session.read::<Self>()?.agents.iter().all(|agent| agent.report.is_none()) {
            return Ok(None);
        }
        session.update(|roster: &mut Self| {
            let reports: Vec<String> = roster
                .agents
                .iter_mut()
                .filter_map(|agent| agent.report.take())
                .map(|text| text.to_string())
                .collect();
            (!reports.is_empty()).then(|| tenter_text::clip(&reports.join("\n"), 4000).into_owned())
        })
    }
}
