//! How a run stands, for people and for scripts.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use tenter_plan::Stage;
use tenter_text::{count, elapsed, redact};
use tenter_verify::Concern;

use crate::{Halt, RunRecord, StoredRun, TaskRecord};

/// A run at one moment.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The plan's path, or its words.
    pub plan: String,
    /// The branch that tasks land on.
    pub branch: String,
    /// The user's work tree.
    pub project: PathBuf,
    /// The commit on which the first task landed.
    pub base: String,
    /// The check, in words.
    pub check: String,
    /// Whether it is running.
    pub running: bool,
    /// Why it ended early.
    pub stopped: Option<Halt>,
    /// The exit code, once it has ended.
    pub exit_code: Option<u8>,
    /// When it was last started.
    pub started: DateTime<Utc>,
    /// The time since then, up to its end.
    pub seconds: u64,
    /// Dollars, over all resumes.
    pub cost_usd: f64,
    /// The most dollars.
    pub budget_usd: Option<f64>,
    /// The tests, or else the checks, that fail on the branch.
    pub still_failing: Vec<String>,
    /// Every task of the plan.
    pub tasks: Vec<TaskSummary>,
}

/// A task at one moment.
#[derive(Clone, Debug, Serialize)]
pub struct TaskSummary {
    /// Its position in the plan, from 1.
    pub task: usize,
    /// Its id and title.
    pub title: String,
    /// Where it stands.
    pub state: Stage,
    /// What it last did, while it is under way.
    pub action: Option<String>,
    /// Whether it waits out a usage limit or an outage.
    #[serde(rename = "waiting")]
    pub is_waiting: bool,
    /// The time that it has been worked on.
    pub seconds: u64,
    /// Dollars.
    pub cost_usd: f64,
    /// Its commit on the run's branch.
    pub commit: Option<String>,
    /// What its check showed.
    pub evidence: Option<String>,
    /// What the user should look at.
    pub review: Vec<Concern>,
    /// Why it has not landed.
    pub reason: Option<String>,
    /// The branch that keeps the work that has not landed.
    pub branch: Option<String>,
    /// The calls that the client did not permit.
    pub denials: Vec<String>,
    /// Its sessions, oldest first.
    pub sessions: Vec<String>,
}

/// "$1.25". A sum below a cent is not shown as nothing.
pub fn dollars(sum: f64) -> String {
    if sum > 0.0 && sum < 0.01 { format!("${sum:.3}") } else { format!("${sum:.2}") }
}

impl StoredRun<'_> {
    /// How the run stands.
    pub fn summary(&self, now: DateTime<Utc>) -> Result<Summary> {
        let mut record = self.record()?;
        let mut tasks = record
            .tasks
            .iter()
            .map(|key| self.task(key).read())
            .collect::<Result<Vec<TaskRecord>>>()?;
        if record.ended.is_none() && !self.is_live() {
            record.halt = Some(Halt::Interrupted);
            record.ended = Some(self.folder().modified().into());
            for task in tasks
                .iter_mut()
                .filter(|task| matches!(task.stage, Stage::Working | Stage::Landing))
            {
                task.stage = Stage::Pending;
                task.working_since = None;
            }
        }
        Ok(Summary::of(&record, &tasks, now))
    }
}

impl Summary {
    pub(crate) fn of(record: &RunRecord, tasks: &[TaskRecord], now: DateTime<Utc>) -> Self {
        let mut summary = Self {
            plan: record.plan.clone(),
            branch: record.branch.clone(),
            project: record.project.clone(),
            base: record.base.clone(),
            check: record.check.clone(),
            running: record.ended.is_none(),
            stopped: record.halt.clone(),
            exit_code: None,
            started: record.started,
            seconds: (record.ended.unwrap_or(now) - record.started)
                .num_seconds()
                .try_into()
                .unwrap_or(0),
            cost_usd: record.cost,
            budget_usd: record.budget,
            still_failing: record.still_failing.clone(),
            tasks: tasks.iter().map(|task| TaskSummary::of(task, now)).collect(),
        };
        summary.exit_code = (!summary.running).then(|| summary.final_code());
        summary
    }

    /// How many tasks are on the branch, or were ticked.
    pub fn done(&self) -> usize {
        self.tasks.iter().filter(|task| task.is_done()).count()
    }

    /// The whole run on one line.
    pub fn headline(&self) -> String {
        if self.tasks.iter().all(|task| task.state == Stage::Ticked) {
            return "nothing to do: every task is ticked".into();
        }
        self.in_words(&format!(" on {}", self.branch))
    }

    /// The same without the branch.
    pub fn progress(&self) -> String {
        self.in_words("")
    }

    fn in_words(&self, place: &str) -> String {
        let in_stage = |stage| self.tasks.iter().filter(|task| task.state == stage).count();
        let to_review = self.tasks.iter().filter(|task| task.needs_review()).count();
        let figures = [
            (in_stage(Stage::Ticked), "ticked before"),
            (to_review, "to review"),
            (in_stage(Stage::Working), "working"),
            (in_stage(Stage::Landing), "landing"),
            (in_stage(Stage::Failed), "failed"),
            (in_stage(Stage::HeldBack), "held back"),
        ];
        let figures = figures
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!(", {number} {what}"));
        let is_all_verified = self.exit_code == Some(0) && in_stage(Stage::Landed) > 0;
        format!(
            "{} of {} landed{place}{}{} ({}, {}{})",
            in_stage(Stage::Landed),
            count(self.tasks.len() - in_stage(Stage::Ticked), "task"),
            if is_all_verified { ", all verified" } else { "" },
            figures.collect::<String>(),
            elapsed(Duration::from_secs(self.seconds)),
            dollars(self.cost_usd),
            self.budget_usd.map(|budget| format!(" of {}", dollars(budget))).unwrap_or_default(),
        )
    }

    fn final_code(&self) -> u8 {
        match self.stopped {
            Some(Halt::Interrupted | Halt::Cancelled) => 130,
            Some(Halt::Client(_) | Halt::Error(_)) => 1,
            _ if self.done() < self.tasks.len() => 4,
            _ if self.tasks.iter().any(TaskSummary::needs_review)
                || !self.still_failing.is_empty() =>
            {
                3
            }
            _ => 0,
        }
    }
}

impl TaskSummary {
    pub(crate) fn of(record: &TaskRecord, now: DateTime<Utc>) -> Self {
        let is_under_way = matches!(record.stage, Stage::Working | Stage::Landing);
        Self {
            task: record.position,
            title: record.title.to_string(),
            state: record.stage,
            action: is_under_way.then(|| record.action.clone()),
            is_waiting: record.is_waiting && record.stage == Stage::Working,
            seconds: record.time(now).as_secs(),
            cost_usd: record.cost,
            commit: record.commit.clone(),
            evidence: record.evidence.clone(),
            review: record.review.clone(),
            reason: record.reason.as_deref().map(|reason| redact(reason).into()),
            branch: record.branch.clone(),
            denials: record.denials.clone(),
            sessions: record.sessions.clone(),
        }
    }

    /// Whether it is on the branch, or was ticked.
    pub fn is_done(&self) -> bool {
        matches!(self.state, Stage::Landed | Stage::Ticked)
    }

    /// Whether it has landed with something for the user to look at.
    pub fn needs_review(&self) -> bool {
        self.state == Stage::Landed && !self.review.is_empty()
    }
}
