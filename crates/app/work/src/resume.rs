//! Takes up what an earlier run has left, however it ended, and keeps unlanded work on branches.

use anyhow::Result;
use tenter_config::Workspace;
use tenter_plan::{Stage, Task};
use tenter_session::SessionState;
use tenter_session::verdict::Verifier;
use tenter_text::Redacted;
use tenter_verify::{Concern, ConcernKind};
use tenter_worktree::{LinkedWorktree, Repository};

use crate::outcome::{commit_work, save_work};
use crate::records::OpenWork;
use crate::worktrees::Pool;
use crate::{Assignment, RunRecord, StoredRun, TaskRecord};

/// Saves the work in any worktree that is left, removes those, puts the branch where the run starts,
/// and gives the records to go on with.
pub(crate) fn resume(
    workspace: &Workspace,
    assignment: &Assignment,
    stored: &StoredRun,
) -> Result<(RunRecord, Vec<TaskRecord>)> {
    let Assignment { repository, branch, plan, .. } = assignment;
    save_open_work(workspace, assignment, stored)?;
    repository.unlock_branch(&branch.name)?;

    // The user may have merged what has landed, and come back for the rest.
    let is_unfinished = |task: &Task| {
        let record = stored.task(&task.key).read::<TaskRecord>();
        !task.is_done && record.is_ok_and(|record| record.position > 0 && record.commit.is_none())
    };
    let goes_on =
        branch.goes_on || (branch.tip.is_some() && plan.tasks().iter().any(is_unfinished));
    let earlier = if goes_on { stored.record()? } else { RunRecord::default() };
    let mut tasks = Vec::new();
    for (index, task) in plan.tasks().iter().enumerate() {
        let landed = branch.landed.get(&index);
        let earlier: TaskRecord =
            stored.task(landed.map_or(&task.key, |landed| &landed.key)).read()?;
        let mut record = TaskRecord {
            position: index + 1,
            title: Redacted::new(&task.headline(400), 120),
            stage: if task.is_done { Stage::Ticked } else { Stage::Pending },
            working_since: None,
            commit: None,
            ..if goes_on { earlier } else { TaskRecord::default() }
        };
        if let Some(landed) = landed {
            record.land(repository, &landed.commit);
            if landed.needs_review && record.review.is_empty() {
                record.review.push(
                    Concern::new(ConcernKind::ChangedTest).because("see its commit's message"),
                );
            }
        } else if let Some(kept) = &record.branch {
            // The user may have mended that branch, or deleted it to be rid of the work.
            let work = repository.tip(kept);
            if work != record.work {
                record.candidate = None;
            }
            if work.is_none() {
                record.branch = None;
            }
            record.kept.clone_from(&work);
            record.work = work;
        }
        if record.sessions.is_empty() {
            record.reason = None;
        }
        record.work = record.work.and_then(|work| repository.find(&work));
        stored.task(&task.key).write(&record)?;
        tasks.push(record);
    }
    let run = RunRecord {
        plan: assignment.name.clone(),
        branch: branch.name.clone(),
        project: workspace.project.root.clone(),
        base: branch.base.clone(),
        check: assignment.check_names(),
        started: workspace.clock.date(),
        ended: None,
        halt: None,
        budget: assignment.request.budget,
        tasks: plan.tasks().iter().map(|task| task.key.clone()).collect(),
        ..earlier
    };
    stored.folder().write(&run)?;
    Ok((run, tasks))
}

/// Puts all work that has not landed on branches, and then removes the run's worktrees.
pub(crate) fn save_open_work(
    workspace: &Workspace,
    assignment: &Assignment,
    stored: &StoredRun,
) -> Result<()> {
    let mut kept_worktrees = Vec::new();
    let mut result = Ok(());
    for folder in stored.all_tasks() {
        let mut record: TaskRecord = folder.read()?;
        if record.open.is_none() && (record.work.is_none() || record.work == record.kept) {
            continue;
        }
        if let Some(open) = record.open.take() {
            match recover(workspace, assignment, &open, &record.title) {
                Ok(work) => record.work = work.or(record.work),
                Err(error) => {
                    result = Err(error.context(format!(
                        "the work in {} cannot be saved; move it away",
                        open.root.display()
                    )));
                    kept_worktrees.push(open.root);
                    continue;
                }
            }
        }
        record.keep_work(&assignment.repository, assignment.branch())?;
        folder.write(&record)?;
    }
    Pool::new(&stored.trees(), &workspace.project.root)
        .remove_all(&assignment.repository, &kept_worktrees);
    result
}

/// A commit of what a session has left in its worktree.
fn recover(
    workspace: &Workspace,
    assignment: &Assignment,
    open: &OpenWork,
    title: &str,
) -> Result<Option<String>> {
    let state = SessionState::named(workspace, &open.session)?;
    let stored = state.latest_loop()?;
    state.cancel_loop("its run was interrupted", None)?;
    if !open.root.join(".git").exists() {
        return Ok(None);
    }
    let verifier = stored
        .and_then(|stored| Verifier::open(workspace, state.folder_of(&stored), &open.root).ok()?);
    let verifier = verifier.and_then(|mut verifier| verifier.look().is_ok().then_some(verifier));
    let worktree = LinkedWorktree { root: open.root.clone() };
    let snapshot = save_work(assignment, &worktree, &open.base, verifier.as_ref(), |_| false)?;
    commit_work(assignment, &snapshot, &open.base, title)
}

impl TaskRecord {
    /// The task is on the run's branch as `commit`, so no other branch need keep its work.
    pub(crate) fn land(&mut self, repository: &Repository, commit: &str) {
        if let Some((branch, kept)) = self.branch.take().zip(self.kept.take()) {
            // One that the user has checked out or added to stays.
            let _ = repository.delete_branch(&branch, &kept);
        }
        self.stage = Stage::Landed;
        self.commit = Some(commit.into());
        self.work = None;
        self.candidate = None;
        self.reason = None;
        self.output = Redacted::default();
    }

    /// Puts the work that has not landed on a branch beside `run_branch`.
    pub(crate) fn keep_work(&mut self, repository: &Repository, run_branch: &str) -> Result<()> {
        let Some(work) = self.work.as_ref().filter(|work| self.kept.as_ref() != Some(work)) else {
            return Ok(());
        };
        let has_moved = |branch: &String| {
            repository.tip(branch).as_ref() == Some(work)
                || repository.move_branch(branch, self.kept.as_deref(), work).is_ok()
        };
        if !self.branch.as_ref().is_some_and(has_moved) {
            let stem = format!("{run_branch}-task-{}", self.position);
            let mut names = [stem.clone()]
                .into_iter()
                .chain((2..u32::MAX).map(|number| format!("{stem}-{number}")));
            let name = names.find(|name| repository.tip(name).is_none()).unwrap_or(stem.clone());
            repository.move_branch(&name, None, work)?;
            self.branch = Some(name);
        }
        self.kept = Some(work.clone());
        Ok(())
    }
}
