//! The worktrees of a run. One serves task after task, so packages are installed and code is built
//! once for each job and not once for each task.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tenter_client::shell::ShellEnvironment;
use tenter_toolchains::{Role, is_generated_on_disk, role};
use tenter_worktree::{LinkedWorktree, Repository, resolve};

use crate::packages::{self, Prepared};
use crate::shared::Shared;

/// A worktree in which the check can run.
pub(crate) struct Worktree {
    pub git: LinkedWorktree,
    /// The variables under which all that runs there keeps to it.
    pub environment: ShellEnvironment,
    /// The untracked files that came with its packages.
    pub from_setup: BTreeSet<String>,
    prepared: Prepared,
    /// The ignored files that no task has made.
    ignored: BTreeSet<String>,
}

/// The worktrees that nobody is using.
pub(crate) struct Pool {
    folder: PathBuf,
    /// Each worktree is called as the checkout is, since some tools name a project after its folder.
    name: PathBuf,
    /// The ignored files that runs of the check have made.
    made_by_checks: Mutex<BTreeSet<String>>,
    free: Mutex<Vec<Worktree>>,
    made: AtomicUsize,
}

impl Pool {
    pub fn new(folder: &Path, checkout: &Path) -> Self {
        Self {
            folder: resolve(folder),
            name: checkout.file_name().unwrap_or("project".as_ref()).into(),
            made_by_checks: Mutex::default(),
            free: Mutex::default(),
            made: AtomicUsize::new(0),
        }
    }

    /// Removes every worktree of this run and of earlier ones, but those at `kept`.
    pub fn remove_all(&self, repository: &Repository, kept: &[PathBuf]) {
        self.free().clear();
        for slot in
            entries(&self.folder).filter(|slot| !kept.iter().any(|root| root.starts_with(slot)))
        {
            // Git may still know of one whose files are gone.
            let roots =
                entries(&slot).filter(|root| !root.is_symlink()).chain([slot.join(&self.name)]);
            for root in roots.collect::<BTreeSet<_>>() {
                repository.remove_worktree(&LinkedWorktree { root });
            }
            let _ = fs::remove_dir_all(slot);
        }
    }

    fn made_by_checks(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.made_by_checks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn free(&self) -> MutexGuard<'_, Vec<Worktree>> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Worktree {
    /// A worktree with the files of `commit` and their packages. `None` if the run stops meanwhile.
    pub fn take(shared: &Shared, commit: &str) -> Result<Option<Self>> {
        let reused = shared.pool.free().pop();
        if let Some(mut worktree) = reused {
            worktree.git.check_out(commit)?;
            return Ok(worktree.refresh(shared)?.then_some(worktree));
        }
        let slot = shared.pool.made.fetch_add(1, Ordering::Relaxed) + 1;
        let name = &shared.pool.name;
        let git = shared
            .assignment
            .repository
            .add_worktree(&shared.pool.folder.join(slot.to_string()).join(name), commit)?;
        git.check_out(commit)?;
        let Some(prepared) =
            packages::prepare(shared, &git.root).context("a worktree cannot be prepared")?
        else {
            return Ok(None);
        };
        let environment = packages::environment(shared, &git.root);
        let from_setup = git.untracked()?.into_iter().collect();
        Ok(Some(Self {
            from_setup,
            ignored: git.ignored()?.into_iter().collect(),
            git,
            environment,
            prepared,
        }))
    }

    /// Brings the packages up to date with the lock files. Gives whether the run goes on.
    pub fn refresh(&mut self, shared: &Shared) -> Result<bool> {
        if packages::refresh(shared, &self.git.root, &mut self.prepared) {
            self.ignored = self.git.ignored()?.into_iter().collect();
        }
        Ok(!shared.must_stop_checks())
    }

    /// Whether something that no commit holds has been added here, on which a pass may rest: an
    /// ignored file, or a package.
    pub fn has_hidden_changes(&self, shared: &Shared) -> Result<bool> {
        let is_new = |path: &String| {
            let is_known = self.ignored.contains(path)
                || shared.pool.made_by_checks().contains(path)
                || shared.assignment.plan_file.as_ref() == Some(path);
            !is_known && !is_left_by_tools(&self.git.root, path)
        };
        // Git also lists a folder that holds only ignored files, beside those files.
        let ignored = self.git.ignored()?;
        let holds_others = |index: usize| {
            ignored.get(index + 1).is_some_and(|next| {
                ignored[index].ends_with('/') && next.starts_with(&ignored[index])
            })
        };
        let has_new_file =
            ignored.iter().enumerate().any(|(index, path)| !holds_others(index) && is_new(path));
        Ok(has_new_file || self.prepared.has_other_packages(shared, &self.git.root))
    }

    /// Lets another use it after a run of the check. What that run has left is no task's work.
    pub fn put_away(mut self, shared: &Shared) -> Result<()> {
        let ignored = self.git.ignored()?;
        shared.pool.made_by_checks().extend(ignored);
        self.prepared.note_packages(shared, &self.git.root);
        let leavings = self.git.untracked()?;
        self.give_back(shared, &leavings);
        Ok(())
    }

    /// Lets another use it, without the untracked `leavings` that no tool would use again.
    pub fn give_back(self, shared: &Shared, leavings: &[String]) {
        let root = &self.git.root;
        let is_kept =
            |path: &&String| self.from_setup.contains(*path) || is_left_by_tools(root, path);
        for path in leavings.iter().filter(|path| !is_kept(path)).map(|path| root.join(path)) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
        shared.pool.free().push(self);
    }

    /// Removes it, for what it holds would mislead the next task.
    pub fn discard(self, shared: &Shared) {
        shared.assignment.repository.remove_worktree(&self.git);
    }
}

/// Whether `path`, from `root`, is a log, a cache or a build's output.
pub(crate) fn is_left_by_tools(root: &Path, path: &str) -> bool {
    let is_generated = |(end, _): (usize, &str)| is_generated_on_disk(&root.join(&path[..end]));
    role(path) == Role::ByProduct
        || path.match_indices('/').any(is_generated)
        || tenter_client::is_clients_own(&root.join(path))
}

pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
