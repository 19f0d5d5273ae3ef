//! What is stored of a run. Each task has a record of its own, so a change costs the same in a
//! plan of any length.
//!
//! ```text
//! projects/DIGEST/runs/DIGEST_OF_BRANCH/run.json
//!                                       tasks/KEY/task.json
//!                                       trees/N/PROJECT/
//! ```

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tenter_config::Workspace;
use tenter_plan::Stage;
use tenter_plan::landing::Admission;
use tenter_store::{Folder, Lock, Record};
use tenter_text::{Redacted, digest};
use tenter_verify::Concern;

const OWNER_LOCK: &str = "owner";
/// Long enough for `tenter status` to have had its look at the lock.
const CLAIM_TIME: Duration = Duration::from_millis(500);

/// Why a run has ended before its tasks did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "detail", rename_all = "snake_case")]
pub enum Halt {
    /// By Ctrl-C or another signal.
    Interrupted,
    /// By `tenter cancel`.
    Cancelled,
    /// It has spent its budget.
    Budget,
    /// It has used up its time.
    Timeout,
    /// The client cannot work until the user has seen to this.
    Client(String),
    /// Tenter cannot go on, for this reason.
    Error(String),
}

/// A run as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RunRecord {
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
    /// When it was last started.
    pub started: DateTime<Utc>,
    /// When it ended after that, unless it runs or was killed.
    pub ended: Option<DateTime<Utc>>,
    /// Why it ended early.
    pub halt: Option<Halt>,
    /// Dollars, over all resumes.
    pub cost: f64,
    /// The most dollars.
    pub budget: Option<f64>,
    /// The tests, or else the checks, that fail on the branch.
    pub still_failing: Vec<String>,
    /// The keys of the plan's tasks, in order.
    pub tasks: Vec<String>,
    /// Whether a task has changed the check's scripts or settings.
    pub has_changed_check: bool,
}

impl Record for RunRecord {
    const NAME: &'static str = "run";
}

/// One task of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TaskRecord {
    /// Its position in the plan, from 1.
    pub position: usize,
    /// Its id and title.
    pub title: Redacted,
    /// Where it stands.
    pub stage: Stage,
    /// What it last did.
    pub action: String,
    /// Whether that is to wait for the API.
    pub is_waiting: bool,
    /// Dollars, over all its sessions.
    pub cost: f64,
    /// The time that it has been worked on, up to `working_since`.
    pub worked: Duration,
    /// When the work that is under way began.
    pub working_since: Option<DateTime<Utc>>,
    /// Its sessions, oldest first.
    pub sessions: Vec<String>,
    /// The calls that the client did not permit.
    pub denials: Vec<String>,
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
    /// The output of the check that kept it from landing.
    pub output: Redacted,
    /// What Claude last said.
    pub notes: Redacted,
    /// The commit of the work that has not landed.
    pub work: Option<String>,
    /// The commit that Tenter last put on `branch`.
    pub kept: Option<String>,
    /// Set while that work is verified and waits to land.
    pub candidate: Option<Candidate>,
    /// Set while a worktree may hold work that is in no commit.
    pub open: Option<OpenWork>,
}

impl Record for TaskRecord {
    const NAME: &'static str = "task";
}

/// Verified work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Candidate {
    /// The commit that it was verified on.
    pub base: String,
    pub admission: Admission,
    /// Whether it changes the check's scripts or settings.
    pub changes_check: bool,
    /// The [`terms`](crate::shared::Shared::terms) under which it was verified.
    pub terms: String,
}

/// A session at work in a worktree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OpenWork {
    pub root: PathBuf,
    pub base: String,
    pub session: String,
}

/// The stored state of the run on one branch.
#[derive(Clone, Debug)]
pub struct StoredRun<'a>(Folder<'a>);

impl<'a> StoredRun<'a> {
    /// The run on `branch` in the repository of `workspace`, whether or not there has been one.
    pub fn of_branch(workspace: &'a Workspace, branch: &str) -> Result<Self> {
        Ok(Self(workspace.project_state()?.child("runs").child(&digest(branch)[..8])))
    }

    /// The runs of every repository, the latest first.
    pub fn all(workspace: &'a Workspace) -> Result<Vec<Self>> {
        let projects = workspace.store.projects()?;
        let runs = projects.iter().flat_map(|it| children(&it.child("runs"))).map(Self);
        let with_start = |run: Self| {
            let record = run.record().ok().filter(|record| !record.branch.is_empty())?;
            Some((record.started, run))
        };
        let mut runs: Vec<_> = runs.filter_map(with_start).collect();
        runs.sort_by_key(|(started, _)| Reverse(*started));
        Ok(runs.into_iter().map(|(_, run)| run).collect())
    }

    /// Whether it belongs to the repository of `workspace`.
    pub fn is_in(&self, workspace: &Workspace) -> bool {
        workspace.project_state().is_ok_and(|project| self.0.path().starts_with(project.path()))
    }

    /// The branch that its tasks land on.
    pub fn branch(&self) -> String {
        self.record().unwrap_or_default().branch
    }

    /// The run as last written.
    pub(crate) fn record(&self) -> Result<RunRecord> {
        self.0.read()
    }

    /// Whether a process is running it now.
    pub fn is_live(&self) -> bool {
        self.0.lock(OWNER_LOCK, Duration::ZERO).is_ok_and(|lock| lock.is_none())
    }

    /// Tells the process that runs it to stop.
    pub fn cancel(&self) -> Result<()> {
        self.0.raise(&cancel_flag(self.record()?.started))
    }

    pub(crate) fn is_cancelled(&self, started: DateTime<Utc>) -> bool {
        self.0.is_raised(&cancel_flag(started))
    }

    /// Makes this process the only one that runs on `branch`, for as long as it holds the lock.
    pub(crate) fn claim(&self, branch: &str) -> Result<Lock> {
        self.0.lock(OWNER_LOCK, CLAIM_TIME)?.with_context(|| {
            format!("another run is already working on {branch}; see `tenter status`, or name another branch with --branch")
        })
    }

    pub(crate) fn folder(&self) -> &Folder<'a> {
        &self.0
    }

    pub(crate) fn task(&self, key: &str) -> Folder<'a> {
        self.0.child("tasks").child(key)
    }

    /// Also those that the plan no longer has.
    pub(crate) fn all_tasks(&self) -> Vec<Folder<'a>> {
        children(&self.0.child("tasks"))
    }

    /// The folder that holds the worktrees.
    pub(crate) fn trees(&self) -> PathBuf {
        self.0.path().join("trees")
    }
}

fn children<'a>(folder: &Folder<'a>) -> Vec<Folder<'a>> {
    let entries = fs::read_dir(folder.path()).into_iter().flatten().flatten();
    entries.map(|entry| folder.child(&entry.file_name().to_string_lossy())).collect()
}

fn cancel_flag(started: DateTime<Utc>) -> String {
    format!("cancel-{}", started.timestamp_micros())
}

impl TaskRecord {
    /// The time that it has been worked on.
    pub fn time(&self, now: DateTime<Utc>) -> Duration {
        self.worked
            + self.working_since.and_then(|since| (now - since).to_std().ok()).unwrap_or_default()
    }
}

impl Halt {
    /// Whether work that is verified already may still land. That takes no model.
    pub(crate) fn lets_work_land(&self) -> bool {
        matches!(self, Self::Budget | Self::Client(_))
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Interrupted => "it was interrupted",
            Self::Cancelled => "it was cancelled",
            Self::Budget => "its budget is spent (raise --budget to go on)",
            Self::Timeout => "it reached its time limit (--timeout)",
            Self::Client(reason) | Self::Error(reason) => reason,
        })
    }
}
