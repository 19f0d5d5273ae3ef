//! One subagent.

use std::fmt;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tenter_client::transcript::{AgentMeta, Tally};
use tenter_store::Tick;
use tenter_text::Redacted;

use crate::agents::Brief;

const MAX_SEND_BACKS: u32 = 2;

/// How a subagent stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentState {
    /// At work, also after being sent back.
    Running,
    /// It stopped.
    Done,
    /// It stopped without its deliverables.
    Incomplete,
    /// An API error ended it.
    Failed,
    /// It is gone, and never reported its stop.
    Lost,
}

impl fmt::Display for AgentState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One subagent, over all of its runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    /// The client's id.
    pub id: Redacted,
    /// Its type.
    pub kind: Redacted,
    /// The name by which the lead addresses it, if it has one.
    #[serde(default)]
    pub name: Option<Redacted>,
    /// A few words on its job.
    pub description: Redacted,
    /// What its brief said at its launch, if that is known.
    pub brief: Brief,
    /// When its latest run began, or was first heard of.
    pub started: DateTime<Utc>,
    /// Its tokens.
    pub tally: Tally,
    /// Whether it dies with the turn that launched it.
    pub is_foreground: bool,
    /// Working time up to `since`. Both are unknown without a start.
    worked: Option<Duration>,
    since: Option<Tick>,
    stops: u32,
    send_backs: u32,
    fate: Option<AgentState>,
    pub(crate) report: Option<Redacted>,
}

impl Agent {
    pub(crate) fn new(id: Redacted, kind: Redacted) -> Self {
        Self {
            id,
            kind,
            name: None,
            description: Redacted::default(),
            brief: Brief::default(),
            started: Utc::now(),
            tally: Tally::default(),
            is_foreground: false,
            worked: None,
            since: None,
            stops: 0,
            send_backs: 0,
            fate: None,
            report: None,
        }
    }

    /// How it stands.
    pub fn state(&self) -> AgentState {
        self.fate.unwrap_or(if self.stops > self.send_backs {
            AgentState::Done
        } else {
            AgentState::Running
        })
    }

    /// Its working time, if its start was seen.
    pub fn duration(&self, now: Tick) -> Option<Duration> {
        let current = match self.since {
            Some(since) if self.state() == AgentState::Running => now.since(since),
            _ => Duration::ZERO,
        };
        Some(self.worked? + current)
    }

    /// Its type and description, for a message.
    pub fn title(&self) -> String {
        let kind = tenter_text::one_line(&self.kind, 60);
        if self.description.is_empty() {
            kind
        } else {
            format!("{kind} ({})", tenter_text::one_line(&self.description, 80))
        }
    }

    /// Whether the lead means it by `name`. A teammate's name may be followed by `@team`.
    pub fn is_called(&self, name: &str) -> bool {
        let name = Redacted::identifier(name.split('@').next().unwrap_or_default().trim());
        self.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&name))
    }

    /// Takes in what the client has written down about it.
    pub fn learn(&mut self, meta: Option<&AgentMeta>) {
        if let Some(meta) = meta {
            self.is_foreground = meta.is_foreground();
            self.describe(&meta.description);
            if let Some(name) = &meta.name {
                self.name = Some(Redacted::identifier(name));
            }
        }
    }

    /// Sets its description, unless that is empty.
    pub fn describe(&mut self, description: &str) {
        if !description.is_empty() {
            self.description = Redacted::new(description, 160);
        }
    }

    pub(crate) fn start(&mut self, now: Tick) {
        self.worked = Some(self.duration(now).unwrap_or_default());
        self.started = Utc::now();
        self.since = Some(now);
        self.stops = 0;
        self.send_backs = 0;
        self.fate = None;
    }

    /// It has stopped, though it may yet be sent back.
    pub fn stop(&mut self, now: Tick) {
        if let (Some(worked), Some(since)) = (&mut self.worked, &mut self.since) {
            *worked += now.since(std::mem::replace(since, now));
        }
        self.stops = self.stops.saturating_add(1);
        self.fate.take_if(|fate| *fate == AgentState::Lost);
    }

    /// An API error has ended it.
    pub fn fail(&mut self, now: Tick) {
        self.stop(now);
        self.fate = Some(AgentState::Failed);
    }

    /// Sends it back and gives `true`; after two tries, gives up and keeps `report` for the lead.
    pub fn send_back(&mut self, report: &str) -> bool {
        let may_retry = self.send_backs < MAX_SEND_BACKS;
        if may_retry {
            self.send_backs += 1;
        } else {
            self.fate = Some(AgentState::Incomplete);
            self.report = Some(Redacted::lightly(report, 1500));
        }
        may_retry
    }

    pub(crate) fn lose(&mut self) {
        if self.state() == AgentState::Running {
            self.fate = Some(AgentState::Lost);
            self.worked.take_if(|worked| worked.is_zero());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started() -> Agent {
        let mut agent = Agent::new(Redacted::identifier("a"), Redacted::identifier("tester"));
        agent.start(Tick(1000));
        agent
    }

    #[test]
    fn a_sent_back_agent_runs_whichever_hook_is_first() {
        for tracker_is_first in [true, false] {
            let mut agent = started();
            let mut round = || {
                let steps: [fn(&mut Agent); 2] =
                    [|agent| agent.stop(Tick(2000)), |agent| _ = agent.send_back("owes")];
                steps[usize::from(!tracker_is_first)](&mut agent);
                steps[usize::from(tracker_is_first)](&mut agent);
                agent.state()
            };
            assert_eq!(
                [round(), round(), round()],
                [AgentState::Running, AgentState::Running, AgentState::Incomplete]
            );
        }
    }

    #[test]
    fn a_resumed_agent_adds_up_its_runs() {
        let mut agent = started();
        agent.stop(Tick(3000));
        agent.start(Tick(50_000));
        assert_eq!(agent.state(), AgentState::Running);
        agent.stop(Tick(51_000));
        assert_eq!(
            (agent.state(), agent.duration(Tick(99_000))),
            (AgentState::Done, Some(Duration::from_secs(3)))
        );
    }
}
