//! A session's loop and subagents, for people and for scripts.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use tenter_engine::{Check, CheckRun, Outcome, State};
use tenter_store::Tick;
use tenter_text::{code_span, elapsed, one_line, redact};
use tenter_verify::{Concern, Evidence};

use super::StoredLoop;
use crate::SessionState;
use crate::agents::{Agent, AgentState};

/// People see only this many finished subagents.
const SHOWN_AGENTS: usize = 10;
const SHOWN_CONCERNS: usize = 20;

/// What `tenter status --json` prints.
#[derive(Debug, Default, Serialize)]
pub struct Status {
    /// The session id.
    pub session: Option<String>,
    /// The session in which its loop goes on, after a move to the background or an approved plan.
    pub moved_to: Option<String>,
    /// The live loop's mode.
    pub mode: Option<String>,
    /// `running`, `waiting` or `paused`.
    pub state: Option<&'static str>,
    /// The iteration under way, or the one in which the loop ended.
    pub iteration: u32,
    /// The most iterations.
    pub max: Option<u32>,
    /// The phase under way.
    pub phase: Option<String>,
    /// How the latest loop ended.
    pub outcome: Option<Outcome>,
    /// Why it ended, waits or is paused.
    pub reason: Option<String>,
    /// The latest loop's mode, also once it has ended.
    pub last_mode: Option<String>,
    /// Its task.
    pub task: Option<String>,
    /// Its work tree.
    pub project: Option<PathBuf>,
    /// Its check.
    pub check: Option<String>,
    /// `given` or `detected`.
    pub check_kind: Option<&'static str>,
    /// The check's latest run.
    pub last_check: Option<LastCheck>,
    /// Where the check runs, from the root.
    pub check_folder: Option<PathBuf>,
    /// What the check's latest pass showed.
    pub evidence: Option<Evidence>,
    /// What stood in the way of `verified` at the latest verdict, the worst first.
    pub concerns: Vec<Concern>,
    /// Its running time.
    pub seconds: u64,
    /// The session's subagents.
    pub agents: Vec<AgentStatus>,
    /// The line on how the latest loop stands.
    #[serde(skip)]
    pub headline: Option<String>,
}

/// A run of the check.
#[derive(Debug, Serialize)]
pub struct LastCheck {
    /// Whether it passed.
    pub passed: bool,
    #[serde(flatten)]
    run: CheckRun,
}

/// One subagent.
#[derive(Debug, Serialize)]
pub struct AgentStatus {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    /// How it stands.
    pub state: AgentState,
    description: String,
    duration_ms: Option<u64>,
    tokens: u64,
    #[serde(skip)]
    title: String,
}

impl SessionState<'_> {
    /// How the session stands now.
    pub fn status(&self) -> Result<Status> {
        let now = self.now();
        let agents =
            self.roster()?.agents().iter().map(|agent| AgentStatus::of(agent, now)).collect();
        let status = match (self.shown_loop()?, self.successor()?) {
            (Some(stored), _) => Status::of_loop(&stored, now),
            (None, Some(id)) => Status {
                headline: Some(format!("Tenter: this session's loop has moved to session {id}.")),
                moved_to: Some(id),
                ..Status::default()
            },
            (None, None) => Status::default(),
        };
        Ok(Status { session: Some(self.id()), agents, ..status })
    }
}

impl Status {
    /// How many subagents are at work.
    pub fn running_agents(&self) -> usize {
        self.agents.iter().filter(|agent| agent.state == AgentState::Running).count()
    }

    pub(super) fn of_loop(stored: &StoredLoop, now: Tick) -> Self {
        let run = &stored.run;
        let headline = run.headline(now);
        let (state, outcome, reason) = match run.state() {
            State::Running => (Some("running"), None, None),
            State::Waiting(_) => {
                (Some("waiting"), None, Some(headline.trim_start_matches("Tenter: ").into()))
            }
            State::Paused { why, .. } => (Some("paused"), None, Some(why.clone())),
            State::Ended { outcome, reason } => (None, Some(*outcome), Some(reason.clone())),
        };
        Self {
            mode: state.map(|_| run.terms.mode.clone()),
            state,
            iteration: run.iteration(),
            max: Some(run.terms.max),
            phase: run.phase().map(String::from),
            outcome,
            reason,
            last_mode: Some(run.terms.mode.clone()),
            task: Some(run.terms.task.to_string()),
            project: Some(stored.root.clone()),
            check: run.terms.check.command().map(String::from),
            check_kind: match run.terms.check {
                Check::Given { .. } => Some("given"),
                Check::Detected { .. } => Some("detected"),
                Check::None => None,
            },
            last_check: run
                .last_check()
                .map(|run| LastCheck { passed: run.failure.is_none(), run: run.clone() }),
            check_folder: run.terms.check.command().map(|_| run.terms.check.folder().into()),
            evidence: run.evidence().cloned(),
            concerns: run.concerns().to_vec(),
            seconds: run.running_time(now).as_secs(),
            headline: Some(headline),
            ..Self::default()
        }
    }
}

impl AgentStatus {
    fn of(agent: &Agent, now: Tick) -> Self {
        Self {
            id: agent.id.to_string(),
            kind: agent.kind.to_string(),
            state: agent.state(),
            description: agent.description.to_string(),
            duration_ms: agent
                .duration(now)
                .and_then(|duration| duration.as_millis().try_into().ok()),
            tokens: agent.tally.tokens(),
            title: agent.title(),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&redact(
            self.headline.as_deref().unwrap_or("Tenter: no loop is running."),
        ))?;
        let mut row = |label: &str, text: &str| write!(formatter, "\n  {label:8} {}", redact(text));
        if let Some(task) = self.task.as_ref().filter(|task| !task.is_empty()) {
            row("task", &one_line(task, 200))?;
        }
        if self.mode.is_some()
            && let Some(phase) = &self.phase
        {
            row("phase", phase)?;
        }
        if let Some((check, kind)) = self.check.as_ref().zip(self.check_kind) {
            let last = self
                .last_check
                .as_ref()
                .map_or("not run yet".into(), |last| format!("last {}", last.run));
            row("check", &format!("{} ({kind}), {last}", code_span(&one_line(check, 200))))?;
        }
        for concern in self.concerns.iter().take(SHOWN_CONCERNS) {
            row(
                "concern",
                format!("{}: {}", concern.kind, concern.subject()).trim_end_matches([':', ' ']),
            )?;
        }
        if self.concerns.iter().any(Concern::is_about_an_edit) {
            row("review", "`tenter diff --concerns` shows just those edits")?;
        }
        let older = self.agents.len().saturating_sub(SHOWN_AGENTS);
        for (index, agent) in self.agents.iter().enumerate() {
            if index < older && agent.state != AgentState::Running {
                continue;
            }
            let time =
                agent.duration_ms.map(|ms| format!(", {}", elapsed(Duration::from_millis(ms))));
            let tokens = (agent.tokens > 0).then(|| format!(", {} tokens", agent.tokens));
            let figures: String = time.into_iter().chain(tokens).collect();
            row("subagent", &format!("{}: {}{figures}", agent.title, agent.state))?;
        }
        Ok(())
    }
}
