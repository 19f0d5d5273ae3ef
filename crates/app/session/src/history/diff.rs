//! A loop's changes, file by file.

use anyhow::{Context, Result};
use tenter_toolchains::{Role, Version, role};
use tenter_worktree::{Change, Changes, Obstacle, SavedFile, put_back_like};

use super::LoopHistory;

/// Which of a loop's changes to show.
#[derive(Clone, Copy, Debug)]
pub enum Selection {
    /// All of them.
    All,
    /// Those of one iteration.
    Iteration(u32),
    /// Those to the check's files that the concerns are about.
    Concerns,
}

/// One changed file.
#[derive(Debug)]
pub struct FileDiff {
    /// From the root, or absolute in a folder that was added to the session.
    pub path: String,
    /// The file before and after, unless one of them was not saved.
    pub versions: Result<[Option<SavedFile>; 2], Obstacle>,
}

impl LoopHistory<'_> {
    /// The selected files, each read when its turn comes.
    pub fn diff(&self, selection: Selection) -> Result<impl Iterator<Item = Result<FileDiff>>> {
        self.timeline.first_iteration().context("this loop has no saved history")?;
        let changes = match selection {
            Selection::All => self.work(),
            Selection::Iteration(iteration) => {
                self.ensure_has_iteration(iteration)?;
                let saves = self.timeline.work().filter(|save| save.iteration == iteration);
                Changes::total(saves.map(|save| &save.changes))
            }
            Selection::Concerns => self.changes_of_concern(),
        };
        Ok(changes.0.into_iter().filter_map(move |(path, change)| {
            let diff = self.file_diff(path, change);
            match selection {
                Selection::Concerns => diff.map(|diff| self.checks_part_of(diff)).transpose(),
                _ => Some(diff),
            }
        }))
    }

    fn file_diff(&self, path: String, change: Change) -> Result<FileDiff> {
        let mut versions = [None, None];
        for (file, version) in versions.iter_mut().zip([change.before, change.after]) {
            let Some(version) = version else { continue };
            *file = self.trees.file(&self.root, &path, version)?;
            if file.is_none() {
                return Ok(FileDiff { path, versions: Err(Obstacle::unsaved(change)) });
            }
        }
        Ok(FileDiff { path, versions: Ok(versions) })
    }

    /// The files that the concerns name. A test whose own file is as it was has been changed through
    /// its data, a helper or a setting, so then every change may be the one.
    fn changes_of_concern(&self) -> Changes {
        let mut changes = self.work();
        let has_unknown_cause = self.stored.run.concerns().iter().any(|concern| {
            concern.is_about_an_edit()
                && concern.path.as_ref().is_none_or(|path| !changes.0.contains_key(path))
        });
        changes.0.retain(|path, _| has_unknown_cause || self.is_named_by_a_concern(path));
        changes
    }

    /// `diff` without the changes that are no part of the check, such as the code beside inline tests.
    fn checks_part_of(&self, mut diff: FileDiff) -> Option<FileDiff> {
        let is_named = self.is_named_by_a_concern(&diff.path);
        let Ok([before, after]) = &mut diff.versions else {
            return (is_named || role(&diff.path) != Role::Other).then_some(diff);
        };
        let [start, now] = [&*before, &*after].map(|file| file.as_ref().map(|it| it.1.as_slice()));
        let routes = self.setup.parts.iter().map(|part| &part.route);
        let mut starting = routes.map(|route| route.starting_version(&diff.path, start, now));
        match starting.find(|version| !matches!(version, Version::Current)) {
            Some(Version::Content(content)) => {
                if let (Some((_, start)), Some((_, now))) = (before, after) {
                    let partly_put_back = put_back_like(&content, start, now);
                    if partly_put_back != *now {
                        *start = partly_put_back;
                    }
                }
            }
            None if !is_named => return None,
            _ => {}
        }
        Some(diff)
    }

    fn is_named_by_a_concern(&self, path: &str) -> bool {
        self.stored.run.concerns().iter().any(|concern| concern.path.as_deref() == Some(path))
    }
}
