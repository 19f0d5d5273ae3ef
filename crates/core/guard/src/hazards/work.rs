//! Asks the repository what is at stake, in the light of what the line has done so far.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tenter_bash::UNKNOWN;
use tenter_text::listed;

use super::judge::{Judge, Sight};
use super::losses::Losses;
use crate::{Activity, Files, Repository, State, Surroundings, Uncommitted};

/// Each question costs a process. Beyond these, the answer is unknown.
const MOST_QUESTIONS: usize = 12;
/// The most files and folders that are looked at for one line.
const MOST_LOOKS: usize = 20_000;

pub(super) struct Work<'a> {
    judge: Judge<'a>,
    questions: usize,
    looks: usize,
    /// All that is uncommitted in each work tree that was asked about.
    statuses: BTreeMap<PathBuf, Option<Rc<[Uncommitted]>>>,
    /// The branch that an earlier command of the line switches to.
    pub switched_to: Option<String>,
    /// The branches whose commits an earlier command of the line has surely put elsewhere too.
    pub saved_branches: Vec<String>,
    /// Whether an earlier command of the line makes a new work tree.
    pub makes_work_tree: bool,
    /// Whether an earlier command of the line may change which files git tracks.
    pub changes_tracking: bool,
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
    pub fn new(judge: Judge<'a>) -> Self {
        Self {
            judge,
            questions: 0,
            looks: 0,
            statuses: BTreeMap::new(),
            switched_to: None,
            saved_branches: Vec::new(),
            makes_work_tree: false,
            changes_tracking: false,
            stash: Stash::Untouched,
        }
    }

    pub fn around(&self) -> &'a Surroundings<'a> {
        self.judge.around
    }

    pub fn sight(&self) -> Sight {
        self.judge.sight
    }

    /// Whether the line runs on this machine, so that its disk may be looked at.
    pub fn is_local(&self) -> bool {
        self.sight() == Sight::Local
    }

    pub fn activity(&self) -> &'a Activity {
        self.judge.activity()
    }

    /// Counts one more file as looked at, and says whether that is within the limit.
    pub fn may_look_further(&mut self) -> bool {
        self.looks += 1;
        self.looks <= MOST_LOOKS
    }

    fn ask<T>(
        &mut self,
        folder: Option<&Path>,
        question: impl FnOnce(&dyn Repository, &Path) -> Option<T>,
    ) -> Option<T> {
        self.questions += 1;
        question(self.around().repository, folder.filter(|_| self.questions <= MOST_QUESTIONS)?)
    }

    /// A description of the uncommitted work under `paths`, unless there is surely none.
    pub fn at_stake(
        &mut self,
        folder: Option<&Path>,
        paths: &[&str],
        files: Files,
    ) -> Option<String> {
        let is_yet_to_be_made = || self.makes_work_tree && folder.is_some_and(|it| !it.exists());
        if self.sight() == Sight::TextOnly || is_yet_to_be_made() {
            return None;
        }
        let folder = folder.filter(|_| !matches!(self.stash, Stash::Applied));
        let all = if files.includes(State::Ignored) {
            Files::ChangedNewOrIgnored
        } else {
            Files::ChangedOrNew
        };
        let Some(found) = self.ask(folder, |it, folder| it.uncommitted(folder, paths, all)) else {
            return Some("any uncommitted work".to_owned());
        };
        // Claude may drop its own work beside the user's. If it has none, it must mean the user's.
        let is_exact = !found.is_empty() && !self.changes_tracking && !self.activity().is_empty();
        let mut losses = Losses::new(self, if is_exact { files } else { all });
        for entry in &found {
            losses.add_entry(entry, None);
        }
        Some(format!("uncommitted work in {}", losses.description()?))
    }

    /// All that is uncommitted in the work tree whose top is `top`, sorted by path.
    pub fn all_uncommitted(&mut self, top: &Path) -> Option<Rc<[Uncommitted]>> {
        if !self.statuses.contains_key(top) {
            let all =
                self.ask(Some(top), |it, top| it.uncommitted(top, &[], Files::ChangedNewOrIgnored));
            self.statuses.insert(top.to_owned(), all.map(sorted));
        }
        self.statuses.get(top)?.clone()
    }

    /// Whether only `references`, or with none some branch, hold a commit that is not Claude's.
    pub fn may_lose_commits(&mut self, folder: Option<&Path>, references: &[String]) -> bool {
        match self.ask(folder, |it, folder| it.commits_only_on(folder, references)) {
            Some(commits) => !commits.iter().all(|commit| self.activity().made_commit(commit)),
            None => self.sight() != Sight::TextOnly && !self.makes_work_tree,
        }
    }

    pub fn has_stashed(&self, folder: Option<&Path>, files: Files) -> bool {
        let Stash::Holds(held, at) = &self.stash else { return false };
        let states = [State::Changed, State::New, State::Ignored];
        folder == Some(at) && states.into_iter().all(|it| held.includes(it) || !files.includes(it))
    }

    /// Uncommitted work counts too, since the line may stash it first.
    pub fn may_have_stashes(&mut self, folder: Option<&Path>) -> bool {
        self.ask(folder, |it, folder| it.has_stashes(folder))
            .unwrap_or(self.sight() != Sight::TextOnly)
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
        let Some(branch) = branch else { return self.sight() != Sight::TextOnly };
        // `*` is every branch, and `-` whichever was checked out before.
        listed("main master * -", &branch)
            || self.ask(folder, |it, folder| it.default_branch(folder)) == Some(branch)
    }
}

fn sorted(mut entries: Vec<Uncommitted>) -> Rc<[Uncommitted]> {
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries.into()
}
