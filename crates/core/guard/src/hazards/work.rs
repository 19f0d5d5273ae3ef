//! Asks the repository what is at stake, in the light of what the line has done so far.

use std::path::{Path, PathBuf};

use tenter_bash::UNKNOWN;
use tenter_text::listed;

use super::{Sight, places};
use crate::{Files, Repository, Surroundings};

/// Each question costs a process. Beyond these, the answer is unknown.
const MOST_QUESTIONS: usize = 12;

pub(super) struct Work<'a> {
    repository: &'a dyn Repository,
    sight: Sight,
    questions: usize,
    /// The branch that an earlier command of the line switches to.
    pub switched_to: Option<String>,
    /// Whether an earlier command of the line makes a new work tree.
    pub makes_work_tree: bool,
    pub stash: Stash,
}

/// The last thing that the line has done with the stash.
pub(super) enum Stash {
    Untouched,
    /// It has surely put all such files aside, working in this folder.
    Holds(Files, PathBuf),
    /// It may have brought changes back, of which the repository knows nothing yet.
    Applied,
}

impl<'a> Work<'a> {
    pub fn new(around: &Surroundings<'a>, sight: Sight) -> Self {
        Self {
            repository: around.repository,
            sight,
            questions: 0,
            switched_to: None,
            makes_work_tree: false,
            stash: Stash::Untouched,
        }
    }

    /// Whether the line runs on this machine, so that its disk may be looked at.
    pub fn is_local(&self) -> bool {
        self.sight == Sight::Local
    }

    fn ask<T>(
        &mut self,
        folder: Option<&Path>,
        question: impl FnOnce(&dyn Repository, &Path) -> Option<T>,
    ) -> Option<T> {
        self.questions += 1;
        question(self.repository, folder.filter(|_| self.questions <= MOST_QUESTIONS)?)
    }

    /// A description of the uncommitted work under `paths`, unless there is surely none.
    pub fn at_stake(
        &mut self,
        folder: Option<&Path>,
        paths: &[&str],
        files: Files,
    ) -> Option<String> {
        let is_yet_to_be_made = || self.makes_work_tree && folder.is_some_and(|it| !it.exists());
        if self.sight == Sight::TextOnly || is_yet_to_be_made() {
            return None;
        }
        let folder = folder.filter(|_| !matches!(self.stash, Stash::Applied));
        let Some(mut found) = self.ask(folder, |it, folder| it.uncommitted(folder, paths, files))
        else {
            return Some("any uncommitted work".to_owned());
        };
        if files == Files::ChangedNewOrIgnored {
            found.retain(|file| !places::is_disposable(Path::new(file)));
        }
        (!found.is_empty())
            .then(|| format!("uncommitted work in {}", tenter_text::list(&found, 100)))
    }

    pub fn has_stashed(&self, folder: Option<&Path>, files: Files) -> bool {
        matches!(&self.stash, Stash::Holds(held, at) if *held >= files && folder == Some(at))
    }

    /// Uncommitted work counts too, since the line may stash it first.
    pub fn may_have_stashes(&mut self, folder: Option<&Path>) -> bool {
        self.ask(folder, |it, folder| it.has_stashes(folder))
            .unwrap_or(self.sight != Sight::TextOnly)
            || self.at_stake(folder, &[], Files::ChangedOrNew).is_some()
    }

    pub fn is_revision(&mut self, folder: Option<&Path>, name: &str) -> bool {
        self.ask(folder, |it, folder| Some(it.is_revision(folder, name))).unwrap_or(false)
    }

    /// Whether `branch` may be the default one. An unknown name most likely is the current one.
    pub fn is_default_branch(&mut self, folder: Option<&Path>, branch: &str) -> bool {
        let is_current = listed("HEAD @", branch) || branch.chars().eq([UNKNOWN]);
        let branch = if is_current {
            self.switched_to.clone().or_else(|| self.ask(folder, |it, at| it.current_branch(at)))
        } else {
            Some(branch.trim_start_matches("refs/").trim_start_matches("heads/").to_owned())
        };
        let Some(branch) = branch else { return self.sight != Sight::TextOnly };
        // `*` is every branch, and `-` whichever was checked out before.
        listed("main master * -", &branch)
            || self.ask(folder, |it, folder| it.default_branch(folder)) == Some(branch)
    }
}
