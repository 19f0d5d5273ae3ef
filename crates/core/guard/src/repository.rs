//! The facts about a repository that some verdicts depend on.

use std::path::Path;

use tenter_worktree::ask_git;

/// Which files count as uncommitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Files {
    /// Tracked files with changes.
    Changed,
    /// Those, and untracked files.
    ChangedOrNew,
    /// Those, and ignored files.
    ChangedNewOrIgnored,
}

/// The repository around a folder. `None` means unknown, for which the worst is assumed.
pub trait Repository {
    /// The uncommitted files that match `paths`, or all of them if there are no `paths`.
    fn uncommitted(&self, folder: &Path, paths: &[&str], files: Files) -> Option<Vec<String>>;

    /// Whether anything is stashed.
    fn has_stashes(&self, folder: &Path) -> Option<bool>;

    /// The branch that is checked out.
    fn current_branch(&self, folder: &Path) -> Option<String>;

    /// The branch that `origin` starts on. `main` and `master` count as default branches anyway.
    fn default_branch(&self, folder: &Path) -> Option<String>;

    /// Whether `name` is known to be a commit, a tag or a branch, here or on `origin`.
    fn is_revision(&self, folder: &Path, name: &str) -> bool;
}

/// Knows nothing, and starts no `git`.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnknownRepository;

impl Repository for UnknownRepository {
    fn uncommitted(&self, _: &Path, _: &[&str], _: Files) -> Option<Vec<String>> {
        None
    }

    fn has_stashes(&self, _: &Path) -> Option<bool> {
        None
    }

    fn current_branch(&self, _: &Path) -> Option<String> {
        None
    }

    fn default_branch(&self, _: &Path) -> Option<String> {
        None
    }

    fn is_revision(&self, _: &Path, _: &str) -> bool {
        false
    }
}

/// Answers by running `git`, without taking locks or starting a file system monitor.
#[derive(Clone, Copy, Debug, Default)]
pub struct Git;

impl Repository for Git {
    fn uncommitted(&self, folder: &Path, paths: &[&str], files: Files) -> Option<Vec<String>> {
        let selection: &[&str] = match files {
            Files::Changed => &["-uno"],
            Files::ChangedOrNew => &["-unormal"],
            Files::ChangedNewOrIgnored => &["-unormal", "--ignored=matching"],
        };
        let status = tenter_worktree::status(folder, &[selection, &["--"], paths].concat()).ok()?;
        let files = [status.changed, status.untracked, status.ignored].concat();
        Some(files.iter().map(|it| it.to_string_lossy().into_owned()).collect())
    }

    fn has_stashes(&self, folder: &Path) -> Option<bool> {
        ask_git(folder, &["for-each-ref", "refs/stash"]).map(|found| !found.is_empty())
    }

    fn current_branch(&self, folder: &Path) -> Option<String> {
        ask_git(folder, &["symbolic-ref", "--short", "HEAD"])
    }

    fn default_branch(&self, folder: &Path) -> Option<String> {
        let target = ask_git(folder, &["symbolic-ref", "refs/remotes/origin/HEAD"])?;
        target.strip_prefix("refs/remotes/origin/").map(str::to_owned)
    }

    fn is_revision(&self, folder: &Path, name: &str) -> bool {
        let exists =
            |name: &str| ask_git(folder, &["rev-parse", "--verify", "--end-of-options", name]);
        exists(name).or_else(|| exists(&format!("refs/remotes/origin/{name}"))).is_some()
    }
}
