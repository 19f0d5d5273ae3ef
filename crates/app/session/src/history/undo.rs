//! Takes a loop's changes back, and takes that back in turn.
//!
//! An undo is one more save in the timeline, written before any file is touched. Going back to
//! before an iteration takes back every later save that is not somebody else's, earlier undos
//! included, so the same command always leads to the same files.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tenter_toolchains::{Role, role};
use tenter_worktree::{Changes, Obstacle, OtherEdits, Tree};

use super::LoopHistory;
use super::timeline::{Cause, Progress, Save};
use crate::SessionState;

/// Where an undo leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// To before this iteration.
    Before(u32),
    /// To before the latest undo that has not been taken back.
    Redo,
}

/// What an undo has done. Paths are as in a [`Tree`].
#[derive(Debug)]
pub struct Undone {
    /// The files that it has written or removed.
    pub changes: Changes,
    /// Those of them that held somebody else's edits, and what became of these.
    pub edited_by_others: BTreeMap<String, OtherEdits>,
    /// The files that it could not put back.
    pub obstacles: BTreeMap<String, Obstacle>,
    /// The files that still differ from the goal because of changes that are not the loop's.
    pub left_alone: Vec<String>,
    /// The commit that the loop began at, if another is checked out now.
    pub head_moved_from: Option<String>,
    /// Whether the loop was cancelled from elsewhere, and Claude has not been seen to stop since.
    pub may_claude_be_writing: bool,
}

impl LoopHistory<'_> {
    /// Takes the files back to `goal`. The loop must be over.
    pub fn undo(mut self, goal: Goal, other_edits: OtherEdits) -> Result<Undone> {
        self.ensure_no_loop_is_at_work()?;
        let _lock =
            self.folder.lock("undo", Duration::ZERO)?.context("another undo is under way")?;
        self.timeline = self.folder.read()?;
        if let Goal::Before(iteration) = goal {
            self.ensure_has_iteration(iteration)?;
        }
        let now = self.catch_up()?;
        let first = match goal {
            Goal::Before(iteration) => self.first_save_of(iteration),
            Goal::Redo => self.undos_in_effect().pop().context("there is no undo to take back")?.0,
        };
        let series = self.timeline.saves[first..].iter();
        let series = series.filter(|save| !matches!(save.cause, Cause::OtherEdits));
        let mut plan = self.trees.plan_undo(series.map(|save| &save.changes), &now, other_edits)?;

        if !plan.changes.0.is_empty() || goal == Goal::Redo {
            let cause = Cause::Undo { goal, progress: Progress::Planned };
            let save = Save::new(cause, &self.state, &self.stored);
            self.timeline.saves.push(Save { changes: plan.changes.clone(), ..save });
            self.folder.write(&self.timeline)?;
            plan.obstacles.extend(self.trees.restore(&self.root, &self.scope, &plan.changes));
            plan.changes.0.retain(|path, _| !plan.obstacles.contains_key(path));
            plan.edited_by_others.retain(|path, _| !plan.obstacles.contains_key(path));
            let is_complete = plan.obstacles.is_empty();
            let progress = if is_complete { Progress::Complete } else { Progress::Partial };
            self.settle_planned_undo(progress, |path| plan.changes.0.contains_key(path))?;
        }

        let at_goal = Changes::total(self.timeline.saves[..first].iter().map(|it| &it.changes));
        let now = self.trees.look(&self.root, &self.scope)?;
        let mut left_alone = self.trees.changes_after(&at_goal, &now).0;
        left_alone.retain(|path, _| {
            !plan.obstacles.contains_key(path) && !plan.changes.0.contains_key(path)
        });
        if goal != Goal::Redo {
            let lost = self.trees.lost_ignored_paths(&self.root);
            let lost = lost.filter(|path| role(path) != Role::ByProduct);
            plan.obstacles.extend(lost.map(|path| (path, Obstacle::Ignored)));
        }
        Ok(Undone {
            changes: plan.changes,
            edited_by_others: plan.edited_by_others,
            obstacles: plan.obstacles,
            left_alone: left_alone.into_keys().collect(),
            head_moved_from: self.setup.commits.head_if_moved(&self.root).map(String::from),
            may_claude_be_writing: self.may_claude_be_writing(),
        })
    }

    /// The goal of an undo that is given none: as far back as the history reaches.
    pub fn start(&self) -> Goal {
        Goal::Before(self.timeline.first_iteration().unwrap_or(1))
    }

    /// The iteration to before which the files have been taken back, if they have.
    pub(super) fn undone_to(&self) -> Option<u32> {
        self.undos_in_effect().pop().map(|(_, iteration)| iteration)
    }

    fn ensure_no_loop_is_at_work(&self) -> Result<()> {
        for state in SessionState::all(self.state.workspace())? {
            let Ok(Some(live)) = state.live_loop() else { continue };
            let id = state.id();
            ensure!(
                id != self.state.id() && !(live.root == self.root && live.run.is_driving()),
                "a {} loop is still live here; end it first with `tenter cancel --session {id}`",
                live.run.terms.mode
            );
        }
        Ok(())
    }

    fn may_claude_be_writing(&self) -> bool {
        let mut saves = self.timeline.saves.iter().rev();
        let last = saves.find(|save| save.is_work());
        !self.stored.is_end_told && last.is_some_and(|it| matches!(it.cause, Cause::Interruption))
    }

    /// Saves the files as they are, and records what a killed undo and others have done to them.
    fn catch_up(&mut self) -> Result<Tree> {
        let killed = self.timeline.saves.iter().find(|save| is_planned(save));
        let killed = killed.map(|save| save.changes.clone()).unwrap_or_default();
        self.trees.tidy_up(&self.root, &killed);
        let now = self.save_tree()?;
        let mut made = killed.0;
        made.retain(|path, change| self.trees.in_tree(&now, path) == change.after);
        self.settle_planned_undo(Progress::Partial, |path| made.contains_key(path))?;

        let save = Save::new(Cause::OtherEdits, &self.state, &self.stored);
        self.timeline.add(save, &self.trees, &now);
        self.timeline.saves.pop_if(|save| save.changes.0.is_empty());
        Ok(now)
    }

    /// Keeps, of the undo that is only planned, the changes that were made.
    fn settle_planned_undo(
        &mut self,
        reached: Progress,
        was_made: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let planned = self.timeline.saves.iter_mut().find(|save| is_planned(save));
        let Some(Save { cause: Cause::Undo { progress, .. }, changes, .. }) = planned else {
            return Ok(());
        };
        *progress = reached;
        changes.0.retain(|path, _| was_made(path));
        self.folder.write(&self.timeline)
    }

    fn first_save_of(&self, iteration: u32) -> usize {
        let saves = &self.timeline.saves;
        let is_later = |save: &Save| {
            matches!(save.cause, Cause::Undo { .. })
                || (save.is_work() && save.iteration >= iteration)
        };
        saves.iter().position(is_later).unwrap_or(saves.len())
    }

    /// The undos that have not been taken back, oldest first: the index of each one's first save, and
    /// its iteration. One that carries on an unfinished one is the same undo.
    fn undos_in_effect(&self) -> Vec<(usize, u32)> {
        let mut undos = Vec::new();
        let mut unfinished = None;
        for (index, save) in self.timeline.saves.iter().enumerate() {
            let Cause::Undo { goal, progress } = save.cause else { continue };
            match goal {
                Goal::Before(iteration) if unfinished != Some(goal) => {
                    undos.push((index, iteration));
                }
                Goal::Redo if progress == Progress::Complete => _ = undos.pop(),
                _ => {}
            }
            unfinished = (progress != Progress::Complete).then_some(goal);
        }
        undos
    }
}

fn is_planned(save: &Save) -> bool {
    matches!(save.cause, Cause::Undo { progress: Progress::Planned, .. })
}
