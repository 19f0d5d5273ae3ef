//! Merges verified work, checks the result, and moves the branch.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use tenter_plan::landing::{failing, harm};
use tenter_process::ScratchFolder;
use tenter_session::verdict::{PlanTask, Setup, Verifier};
use tenter_store::Store;
use tenter_text::{Redacted, list};
use tenter_verify::{Concern, ConcernKind, Judgement, Part, Run, summary};

use crate::assignment::name_of;
use crate::branch::landing_message;
use crate::records::Candidate;
use crate::shared::{Shared, Tip};
use crate::worktrees::Worktree;

/// So many of the latest tasks' own checks are run again at each landing, and all at the end.
const RECENT_OWN_CHECKS: usize = 20;

/// Tasks that are merged onto the tip, one commit each, and are not on the branch yet.
pub(crate) struct Batch<'a> {
    /// The tasks that could not be merged.
    pub conflicts: Vec<usize>,
    merged: Vec<Merged>,
    /// The runs of the plan's check on these very files, if a task has made them.
    known_runs: Option<Vec<Run>>,
    /// The own checks that have to be run, each with its task.
    own_checks: Vec<(usize, &'a Part)>,
    has_changed_check: bool,
}

struct Merged {
    task: usize,
    commit: String,
    candidate: Candidate,
}

/// What the check says of a batch.
pub(crate) enum Finding {
    /// It may land, and these are the runs of the plan's check on it.
    Sound(Vec<Run>),
    Unsound {
        reason: String,
        output: Redacted,
    },
    /// The run is stopping.
    Stopped,
}

impl<'a> Batch<'a> {
    /// Merges `tasks` onto `tip`. `own_runs` are those of the first of them, on its own files.
    pub fn merge(
        shared: &Shared<'a>,
        tasks: &[usize],
        tip: &Tip,
        own_runs: Option<Vec<Run>>,
    ) -> Result<Self> {
        let assignment = shared.assignment;
        let repository = &assignment.repository;
        let earlier = shared.board().landed.clone();
        let mut conflicts = Vec::new();
        let mut merged: Vec<Merged> = Vec::new();
        for &task in tasks {
            let record = shared.task(task);
            let (work, candidate) =
                record.work.zip(record.candidate).context("a task has no verified work")?;
            let parent = merged.last().map_or(&tip.commit, |last| &last.commit);
            let mut tree = format!("{work}^{{tree}}");
            if candidate.base != *parent {
                let merge = repository.merge(parent, &work)?;
                if !merge.conflicts.is_empty() {
                    let reason = format!(
                        "it conflicts with what has landed, in {}",
                        list(&merge.conflicts, 300)
                    );
                    shared.update_task(task, |record| record.reason = Some(reason));
                    conflicts.push(task);
                    continue;
                }
                tree = merge.tree;
            }
            if let Some(file) = &assignment.plan_file {
                let done =
                    earlier.iter().copied().chain(merged.iter().map(|it| it.task)).chain([task]);
                tree =
                    repository.with_file(&tree, file, assignment.plan.ticked(done).as_bytes())?;
            }
            let message = landing_message(
                &assignment.plan.tasks()[task],
                &record.evidence.unwrap_or_default(),
                &record.review,
            );
            merged.push(Merged {
                task,
                commit: repository.commit(&tree, parent, &message)?,
                candidate,
            });
        }

        let is_checked = matches!(&merged[..], [only] if only.task == tasks[0] && only.candidate.base == tip.commit);
        let known_runs = if is_checked { own_runs } else { None };
        let mut own_checks = Vec::new();
        if known_runs.is_none() {
            own_checks = own_checks_of(shared, merged.iter().map(|it| it.task)).collect();
        }
        own_checks.extend(own_checks_of(shared, earlier.into_iter().rev()).take(RECENT_OWN_CHECKS));
        let has_changed_check = shared.board().run.has_changed_check
            || merged.iter().any(|it| it.candidate.changes_check);
        Ok(Self { conflicts, merged, known_runs, own_checks, has_changed_check })
    }

    pub fn tasks(&self) -> impl Iterator<Item = usize> {
        self.merged.iter().map(|merged| merged.task)
    }

    /// Whether [`check`](Self::check) has any command to run.
    pub fn needs_runs(&self, shared: &Shared) -> bool {
        !self.merged.is_empty()
            && (self.known_runs.is_none()
                || !self.own_checks.is_empty()
                || self.needs_audit(shared))
    }

    /// Finds out whether the merged files are sound.
    pub fn check(&self, shared: &Shared, tip: &Tip) -> Result<Finding> {
        if !self.needs_runs(shared) {
            return Ok(Finding::Sound(self.known_runs.clone().unwrap_or_else(|| tip.runs.clone())));
        }
        let last = self.merged.last().context("nothing was merged")?;
        let Some(worktree) = Worktree::take(shared, &last.commit)? else {
            return Ok(Finding::Stopped);
        };
        let mut finding = self.run_checks(shared, tip, &worktree)?;
        if let Finding::Sound(runs) = &finding
            && self.needs_audit(shared)
        {
            finding = self.audit(shared, &worktree, &last.commit, runs)?;
        }
        worktree.put_away(shared)?;
        Ok(finding)
    }

    /// Moves the branch to the merged commits, and gives the new tip.
    pub fn land(&self, shared: &Shared, tip: &Tip, runs: Vec<Run>) -> Result<Tip> {
        let assignment = shared.assignment;
        let Some(last) = self.merged.last() else { return Ok(tip.clone()) };
        if self.has_changed_check {
            shared.update_run(|run| run.has_changed_check = true);
        }
        assignment.repository.move_branch(assignment.branch(), Some(&tip.commit), &last.commit)?;
        for Merged { task, commit, .. } in &self.merged {
            shared.board().landed.push(*task);
            shared.update_task(*task, |record| record.land(&assignment.repository, commit));
        }
        let tip = Tip { commit: last.commit.clone(), runs };
        note_failures(shared, &tip);
        Ok(tip)
    }

    fn run_checks(&self, shared: &Shared, tip: &Tip, worktree: &Worktree) -> Result<Finding> {
        let run = |part| {
            shared.with_runner(&worktree.environment, |runner| {
                runner.run_part(&worktree.git.root, part)
            })
        };
        let mut runs = self.known_runs.clone().unwrap_or_default();
        for (index, part) in shared.assignment.parts.iter().enumerate().skip(runs.len()) {
            let Some(merged) = run(part)? else { return Ok(Finding::Stopped) };
            let effects =
                self.merged.iter().filter_map(|it| it.candidate.admission.effects.get(index));
            if let Some(harm) = harm(&tip.runs[index], effects, &merged) {
                return Ok(Finding::Unsound {
                    reason: format!("merged with the branch, {harm}"),
                    output: merged.output,
                });
            }
            runs.push(merged);
        }
        let mut have_run = BTreeSet::new();
        for (task, part) in
            self.own_checks.iter().filter(|(_, part)| have_run.insert(&part.command))
        {
            let Some(merged) = run(part)? else { return Ok(Finding::Stopped) };
            if !merged.is_pass() {
                let reason = format!(
                    "merged with the branch, it fails {}, the check of task {}",
                    name_of(part),
                    task + 1
                );
                return Ok(Finding::Unsound { reason, output: merged.output });
            }
        }
        Ok(Finding::Sound(runs))
    }

    /// A task is judged by the check as it found it. If an earlier task has changed that, a later
    /// one could pass a check that is weaker than the user's.
    fn needs_audit(&self, shared: &Shared) -> bool {
        let has_other_tasks = self.merged.len() > 1 || !shared.board().landed.is_empty();
        self.has_changed_check && has_other_tasks && !shared.assignment.parts.is_empty()
    }

    /// Asks for the verdict on the whole branch, from where it began to `commit`.
    fn audit(
        &self,
        shared: &Shared,
        worktree: &Worktree,
        commit: &str,
        runs: &[Run],
    ) -> Result<Finding> {
        let assignment = shared.assignment;
        let root = &worktree.git.root;
        let tasks: Vec<usize> = shared.board().landed.iter().copied().chain(self.tasks()).collect();
        let may_edit: BTreeSet<String> =
            tasks.iter().flat_map(|task| assignment.may_edit[*task].clone()).collect();
        let setup = Setup {
            parts: assignment.parts.clone(),
            may_edit: may_edit.into_iter().collect(),
            plan_task: Some(PlanTask {
                plan_file: assignment.plan_file.clone(),
                shares_the_check: true,
            }),
            ..Setup::default()
        };
        let workspace = shared.workspace_in(root);
        let scratch = ScratchFolder::new()?;
        let store = Store::at(scratch.path());
        worktree.git.check_out(&assignment.branch.base)?;
        setup.begin_apart_from_commits(&workspace, &store.shared()?, root)?;
        worktree.git.check_out(commit)?;
        let mut verifier = Verifier::open(&workspace, store.shared()?, root)?
            .context("the branch's start was not saved")?;
        verifier.save()?;
        assignment.parts.iter().zip(runs).for_each(|(part, run)| verifier.adopt(part, run.clone()));

        let mut concerns = match shared
            .with_runner(&worktree.environment, |runner| verifier.settle_finally(runner))?
        {
            Some(Judgement::Passed { concerns, .. }) => concerns,
            Some(_) => Vec::new(),
            None => return Ok(Finding::Stopped),
        };
        let accepted: Vec<Concern> =
            tasks.iter().flat_map(|task| shared.task(*task).review).collect();
        concerns.retain(|concern| {
            let is_weaker = matches!(
                concern.kind,
                ConcernKind::WeakenedCheck | ConcernKind::EditedToPass | ConcernKind::ChangedTest
            );
            is_weaker && !accepted.iter().any(|known| known.test == concern.test)
        });
        Ok(if concerns.is_empty() {
            Finding::Sound(runs.to_vec())
        } else {
            let reason = format!(
                "it passes only the check as an earlier task changed it; {}",
                summary(&concerns)
            );
            Finding::Unsound { reason, output: Redacted::default() }
        })
    }
}

/// Records what fails at `tip`.
pub(crate) fn note_failures(shared: &Shared, tip: &Tip) {
    let failed = shared.assignment.parts.iter().zip(&tip.runs).filter(|(_, run)| !run.is_pass());
    let names = failed.flat_map(|(part, run)| {
        let tests = failing(run);
        if tests.is_empty() { [name_of(part)].into() } else { tests }
    });
    let names: Vec<String> = names.collect();
    if shared.board().run.still_failing != names {
        shared.update_run(|run| run.still_failing = names);
    }
}

/// Runs the own checks that the last landing had no room for, and records those that fail.
pub(crate) fn check_older_tasks(shared: &Shared, tip: &Tip) -> Result<()> {
    let landed = shared.board().landed.clone();
    let older: Vec<_> =
        own_checks_of(shared, landed.into_iter().rev()).skip(RECENT_OWN_CHECKS).collect();
    if older.is_empty() {
        return Ok(());
    }
    let Some(worktree) = Worktree::take(shared, &tip.commit)? else { return Ok(()) };
    for (task, part) in older {
        let run = shared.with_runner(&worktree.environment, |runner| {
            runner.run_part(&worktree.git.root, part)
        })?;
        if !run.is_some_and(|run| run.is_pass()) {
            shared.update_run(|run| {
                run.still_failing.push(format!("{} (task {})", name_of(part), task + 1));
            });
        }
    }
    Ok(())
}

fn own_checks_of<'a>(
    shared: &Shared<'a>,
    tasks: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, &'a Part)> {
    let checks = &shared.assignment.own_checks;
    tasks.filter_map(|task| Some((task, checks[task].as_ref()?)))
}
