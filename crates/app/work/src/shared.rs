//! What the threads of a run share: its records, its worktrees, and whether it must stop.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::{DateTime, Utc};
use tenter_client::shell::ShellEnvironment;
use tenter_config::{UserFolders, Workspace};
use tenter_session::verdict::Runner;
use tenter_store::Clock;
use tenter_text::digest;
use tenter_verify::Run;

use crate::worktrees::Pool;
use crate::{Assignment, Halt, RunRecord, StoredRun, Summary, TaskRecord};

/// A commit of the run's branch, with a run of each part of the plan's check on it.
#[derive(Clone, Debug)]
pub(crate) struct Tip {
    pub commit: String,
    pub runs: Vec<Run>,
}

/// The records, as they are also stored.
pub(crate) struct Board {
    pub run: RunRecord,
    pub tasks: Vec<TaskRecord>,
    /// The tasks whose record has changed since the observer was last told.
    pub changed: BTreeSet<usize>,
    /// The tasks that have landed, in that order.
    pub landed: Vec<usize>,
    /// It is here because it may be used by only one thread at a time.
    workspace: Workspace,
}

pub(crate) struct Shared<'a> {
    pub assignment: &'a Assignment,
    /// The top of the user's work tree.
    pub checkout: PathBuf,
    pub pool: Pool,
    pub clock: Clock,
    pub check_limit: Duration,
    pub setup_command: Option<String>,
    cwd: PathBuf,
    folders: UserFolders,
    began: Instant,
    board: Mutex<Board>,
    halt: OnceLock<Halt>,
}

impl<'a> Shared<'a> {
    pub fn new(
        workspace: &Workspace,
        assignment: &'a Assignment,
        run: RunRecord,
        tasks: Vec<TaskRecord>,
    ) -> Result<Self> {
        let Workspace { cwd, folders, clock, .. } = workspace;
        let board = Board {
            run,
            tasks,
            changed: BTreeSet::new(),
            landed: assignment.branch.landed.keys().copied().collect(),
            workspace: Workspace::open(cwd, cwd, folders.clone(), *clock),
        };
        Ok(Self {
            assignment,
            checkout: workspace.project.root.clone(),
            pool: Pool::new(
                &StoredRun::of_branch(workspace, assignment.branch())?.trees(),
                &workspace.project.root,
            ),
            clock: *clock,
            check_limit: workspace.config.settings.check_limit(),
            setup_command: workspace.config.settings.work_setup.clone(),
            cwd: tenter_worktree::resolve(cwd),
            folders: folders.clone(),
            began: Instant::now(),
            board: Mutex::new(board),
            halt: OnceLock::new(),
        })
    }

    /// A workspace with the user's own configuration, for the worktree at `root`.
    pub fn workspace_in(&self, root: &Path) -> Workspace {
        let mut workspace = Workspace::open(&self.cwd, &self.cwd, self.folders.clone(), self.clock);
        let same_folder = root.join(self.cwd.strip_prefix(&self.checkout).unwrap_or(Path::new("")));
        workspace.cwd =
            if same_folder.is_dir() { same_folder.components().collect() } else { root.into() };
        workspace.project.root = root.into();
        workspace
    }

    pub fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn task(&self, task: usize) -> TaskRecord {
        self.board().tasks[task].clone()
    }

    /// Changes and stores the record of `task`. If it cannot be stored, the run stops.
    pub fn update_task(&self, task: usize, change: impl FnOnce(&mut TaskRecord)) {
        let mut board = self.board();
        change(&mut board.tasks[task]);
        board.changed.insert(task);
        let key = &board.run.tasks[task];
        self.or_halt(board.stored().and_then(|stored| stored.task(key).write(&board.tasks[task])));
    }

    /// Changes and stores the run's record. If it cannot be stored, the run stops.
    pub fn update_run(&self, change: impl FnOnce(&mut RunRecord)) {
        let mut board = self.board();
        change(&mut board.run);
        self.or_halt(board.stored().and_then(|stored| stored.folder().write(&board.run)));
    }

    pub fn set_action(&self, task: usize, action: &str) {
        self.update_task(task, |record| {
            record.action = action.into();
            record.is_waiting = false;
        });
    }

    /// The dollars that are left, if there is a budget.
    pub fn budget_left(&self) -> Option<f64> {
        self.assignment.request.budget.map(|budget| budget - self.board().run.cost)
    }

    /// Stops the run. The first reason is the one that counts.
    pub fn halt(&self, halt: Halt) {
        let _ = self.halt.set(halt);
    }

    /// The value of `result`. An error stops the run, and may itself come of a signal.
    pub fn or_halt<T>(&self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            self.halt(self.outside_halt().unwrap_or_else(|| Halt::Error(format!("{error:#}"))));
        }
        result.ok()
    }

    /// Why no more work may be done, if so.
    pub fn halted(&self) -> Option<Halt> {
        let is_spent = self.budget_left().is_some_and(|left| left <= 0.0);
        if let Some(halt) = self.outside_halt().or(is_spent.then_some(Halt::Budget)) {
            self.halt(halt);
        }
        self.halt.get().cloned()
    }

    /// Whether even checks must be given up.
    pub fn must_stop_checks(&self) -> bool {
        self.halted().is_some_and(|halt| !halt.lets_work_land()) || self.outside_halt().is_some()
    }

    /// Calls `check` with a runner that gives up when the run stops.
    pub fn with_runner<T>(
        &self,
        environment: &ShellEnvironment,
        check: impl FnOnce(&mut Runner) -> T,
    ) -> T {
        check(&mut Runner {
            environment,
            limit: self.check_limit,
            is_cancelled: &mut || self.must_stop_checks(),
            show: &mut |_| {},
        })
    }

    /// A digest of all that the verdict on `task` is bound to, to know whether an old one holds.
    pub fn terms(&self, task: usize) -> String {
        let Assignment { parts, own_checks, may_edit, plan, .. } = self.assignment;
        let commands =
            parts.iter().chain(&own_checks[task]).flat_map(|part| [&part.command, &part.folder]);
        let words: Vec<&str> = commands
            .chain(&may_edit[task])
            .chain([&plan.tasks()[task].text])
            .map(String::as_str)
            .collect();
        digest(words.join("\0"))
    }

    pub fn summary(&self, now: DateTime<Utc>) -> Summary {
        let board = self.board();
        Summary::of(&board.run, &board.tasks, now)
    }

    fn outside_halt(&self) -> Option<Halt> {
        if tenter_process::was_told_to_end() {
            return Some(Halt::Interrupted);
        }
        let board = self.board.try_lock().ok();
        if board.is_some_and(|board| {
            board.stored().is_ok_and(|stored| stored.is_cancelled(board.run.started))
        }) {
            return Some(Halt::Cancelled);
        }
        (self.began.elapsed() >= self.assignment.request.timeout).then_some(Halt::Timeout)
    }
}

impl Board {
    fn stored(&self) -> Result<StoredRun<'_>> {
        StoredRun::of_branch(&self.workspace, &self.run.branch)
    }
}
