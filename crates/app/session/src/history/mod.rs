//! What a loop has done to the files, iteration by iteration: to be told, shown and taken back.
//!
//! The contents are in a [`History`]. A timeline beside it says which changes came when, and
//! whether they were the loop's. That is what lets an undo keep everybody else's.

mod diff;
mod recording;
mod report;
mod timeline;
mod undo;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tenter_store::Folder;
use tenter_text::count;
use tenter_worktree::{Changes, History, Tree};

pub use diff::{FileDiff, Selection};
pub(crate) use recording::{record_start, record_stop, record_work_outside_loop};
pub use report::{Iteration, Report, UnsavedFile};
pub use timeline::Tests;
pub use undo::{Goal, Undone};

use self::timeline::{Cause, Save, Timeline};
use crate::SessionState;
use crate::loops::StoredLoop;
use crate::verdict::{Setup, WorkScope};

/// One loop's saved trees, and the work tree that they are of.
pub struct LoopHistory<'a> {
    state: SessionState<'a>,
    stored: StoredLoop,
    folder: Folder<'a>,
    root: PathBuf,
    setup: Setup,
    scope: WorkScope,
    trees: History,
    timeline: Timeline,
}

impl<'a> LoopHistory<'a> {
    /// The history of `stored`, a loop of the session `state`. One that an earlier release started
    /// may have none.
    pub fn open(state: &SessionState<'a>, stored: &StoredLoop) -> Result<Option<Self>> {
        let folder = state.folder_of(stored);
        let Some(trees) = History::open(folder.path())? else { return Ok(None) };
        let setup: Setup = folder.read()?;
        Ok(Some(Self {
            state: state.clone(),
            stored: stored.clone(),
            root: stored.project(&stored.root).root,
            scope: WorkScope::new(state.workspace(), &setup.parts),
            timeline: folder.read()?,
            folder,
            setup,
            trees,
        }))
    }

    /// Takes in what Claude has done in the iteration under way, if there is one. Nothing is
    /// written.
    pub fn up_to_now(mut self) -> Result<Self> {
        if self.stored.run.is_driving() {
            let now = self.trees.look(&self.root, &self.scope)?;
            let save = Save::new(Cause::Interruption, &self.state, &self.stored);
            self.timeline.add(save, &self.trees, &now);
        }
        Ok(self)
    }

    /// All that the loop has changed.
    fn work(&self) -> Changes {
        Changes::total(self.timeline.work().map(|save| &save.changes))
    }

    fn save_tree(&mut self) -> Result<Tree> {
        ensure!(self.root.is_dir(), "{} is gone", self.root.display());
        self.trees.save(&self.root, &self.scope)
    }

    fn ensure_has_iteration(&self, iteration: u32) -> Result<()> {
        let first = self.timeline.first_iteration().context("this loop has no saved history")?;
        let last = self.stored.run.iteration();
        ensure!(
            (1..=last).contains(&iteration),
            "there is no iteration {iteration}: the loop has had {}",
            count(last as usize, "iteration")
        );
        ensure!(iteration >= first, "this loop's history begins with iteration {first}");
        Ok(())
    }
}
