//! Works out what files must hold for a series of changes to be taken back, and the edits that
//! others have made between and after them to be kept.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::lines::merge;
use super::{Change, Changes, ContentId, FileKind, FileVersion, History, MAX_SAVED_FILE, Tree};

/// What to do with a file in which somebody else's edit does not merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherEdits {
    /// Leave the file alone.
    Keep,
    /// Put the old version back whole.
    Overwrite,
}

/// What an undo will write, and what it will not.
#[derive(Debug, Default)]
pub struct UndoPlan {
    /// From the files as they are to the files as they will be. Every version here is saved.
    pub changes: Changes,
    /// Those of them that hold somebody else's edits, and what becomes of these.
    pub edited_by_others: BTreeMap<String, OtherEdits>,
    /// The files that cannot be put back.
    pub obstacles: BTreeMap<String, Obstacle>,
}

/// Why a file cannot be put back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", content = "error", rename_all = "snake_case")]
pub enum Obstacle {
    /// Somebody else's edit touches what would be taken back.
    Conflict,
    /// A version of it is over [`MAX_SAVED_FILE`].
    TooLarge,
    /// A version of it was not saved for another reason.
    NotSaved,
    /// It was ignored at the start, and is gone.
    Ignored,
    /// Something that the undo does not cover stands in its place, or in that of a folder above it.
    InTheWay,
    /// The file system refused.
    Failed(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflict => formatter.write_str("it has an edit of yours that does not merge"),
            Self::TooLarge => {
                write!(formatter, "it is over {} MiB, so it was not saved", MAX_SAVED_FILE >> 20)
            }
            Self::NotSaved => formatter.write_str("its contents were not saved"),
            Self::Ignored => formatter.write_str("it is gone, and ignored files are not saved"),
            Self::InTheWay => formatter.write_str("another file, folder or link is in the way"),
            Self::Failed(error) => formatter.write_str(error),
        }
    }
}

impl Obstacle {
    /// Why the contents of `change` are missing.
    pub fn unsaved(change: Change) -> Self {
        let mut versions = change.before.into_iter().chain(change.after);
        if versions.any(|it| it.size > MAX_SAVED_FILE) { Self::TooLarge } else { Self::NotSaved }
    }
}

impl History {
    /// The plan that takes back `series`, oldest first, from `now`, which must have been saved.
    pub fn plan_undo<'a>(
        &self,
        series: impl IntoIterator<Item = &'a Changes>,
        now: &Tree,
        other_edits: OtherEdits,
    ) -> Result<UndoPlan> {
        let mut plan = UndoPlan::default();
        for (path, steps) in steps_by_path(series) {
            let current = self.in_tree(now, path);
            let Some(oldest) = steps.first().map(|step| step.before) else { continue };
            if current == oldest {
                continue;
            }
            let is_edited = steps.len() > 1 || steps[0].after != current;
            let (result, fate) = match (self.take_back(&steps, current)?, other_edits) {
                (Err(_), OtherEdits::Overwrite) => (Ok(oldest), OtherEdits::Overwrite),
                (result, _) => (result, OtherEdits::Keep),
            };
            match result.map(|after| Change { before: current, after }) {
                Ok(change) if change.before == change.after => {}
                Ok(change) if self.has_saved(change) => {
                    plan.changes.0.insert(path.into(), change);
                    plan.edited_by_others.extend(is_edited.then(|| (path.into(), fate)));
                }
                Ok(change) => _ = plan.obstacles.insert(path.into(), Obstacle::unsaved(change)),
                Err(obstacle) => _ = plan.obstacles.insert(path.into(), obstacle),
            }
        }
        Ok(plan)
    }

    fn take_back(
        &self,
        steps: &[Change],
        mut current: Option<FileVersion>,
    ) -> Result<Result<Option<FileVersion>, Obstacle>> {
        for &step in steps.iter().rev() {
            current = match (step.after, current, step.before) {
                _ if current == step.after || current == step.before => step.before,
                _ if !self.has_saved(step) => return Ok(Err(Obstacle::unsaved(step))),
                (Some(base), Some(edited), Some(old)) => match self.merged(base, edited, old)? {
                    None => return Ok(Err(Obstacle::Conflict)),
                    merged => merged,
                },
                _ => return Ok(Err(Obstacle::Conflict)),
            };
        }
        Ok(Ok(current))
    }

    /// Saves and gives `base` with the changes of both `edited` and `old`, if they merge.
    fn merged(
        &self,
        base: FileVersion,
        edited: FileVersion,
        old: FileVersion,
    ) -> Result<Option<FileVersion>> {
        if [base, edited, old].iter().any(|version| version.kind == FileKind::Link) {
            return Ok(None);
        }
        let kind = if edited.kind == base.kind { old.kind } else { edited.kind };
        let read = |version| self.contents.get(version);
        let (Some(base), Some(edited), Some(old)) = (read(base)?, read(edited)?, read(old)?) else {
            return Ok(None);
        };
        let Some(content) = merge(&base, &edited, &old) else { return Ok(None) };
        let version = FileVersion { id: ContentId::of(&content), kind, size: content.len() as u64 };
        self.contents.put(version, &content)?;
        Ok(Some(version))
    }
}

/// Each path's changes, oldest first. Those with no other edit between them become one.
fn steps_by_path<'a>(
    series: impl IntoIterator<Item = &'a Changes>,
) -> BTreeMap<&'a str, Vec<Change>> {
    let mut by_path = BTreeMap::<_, Vec<Change>>::new();
    for (path, change) in series.into_iter().flat_map(|changes| &changes.0) {
        let steps = by_path.entry(path.as_str()).or_default();
        let previous = steps.pop_if(|previous| previous.after == change.before);
        let before = previous.map_or(change.before, |previous| previous.before);
        if before != change.after {
            steps.push(Change { before, after: change.after });
        }
    }
    by_path
}
