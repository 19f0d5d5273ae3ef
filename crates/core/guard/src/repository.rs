//! The facts about a repository that some verdicts depend on.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tenter_worktree::{Project, ask_git};

/// Which files count as uncommitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Files {
    /// Tracked files with changes.
    Changed,
    /// Untracked files that are not ignored.
    New,
    /// Both of those.
    ChangedOrNew,
    /// All untracked files.
    NewOrIgnored,
    /// All of them.
    ChangedNewOrIgnored,
}

/// How a file differs from the last commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It is tracked, and changed or deleted.
    Changed,
    /// It is untracked.
    New,
    /// It is untracked and ignored.
    Ignored,
}

impl Files {
    /// Whether a file in `state` is one of them.
    pub fn includes(self, state: State) -> bool {
        match state {
            State::Changed => !matches!(self, Self::New | Self::NewOrIgnored),
            State::New => self != Self::Changed,
            State::Ignored => matches!(self, Self::NewOrIgnored | Self::ChangedNewOrIgnored),
        }
    }
}

/// A file, or a folder in which nothing is tracked.
#[derive(Clone, Debug)]
pub struct Uncommitted {
    /// Absolute.
    pub path: PathBuf,
    /// How it differs.
    pub state: State,
}

/// What tells who made a commit.
#[derive(Clone, Debug)]
pub struct Commit {
    /// When it was first written.
    pub time: SystemTime,
    /// The first line of its message.
    pub subject: String,
}

/// The repository around a folder. `None` means unknown, for which the worst is assumed.
pub trait Repository {
    /// The uncommitted files that match `paths`, or all of them if there are no `paths`. It may
    /// give more kinds than `files`.
    fn uncommitted(&self, folder: &Path, paths: &[&str], files: Files) -> Option<Vec<Uncommitted>>;

    /// The text of `file` in the last commit, if it is there.
    fn committed_text(&self, file: &Path) -> Option<String>;

    /// The commits that only the full `references` hold. With none, those that only branches other
    /// than the current and the default one do.
    fn commits_only_on(&self, folder: &Path, references: &[String]) -> Option<Vec<Commit>>;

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
    fn uncommitted(&self, _: &Path, _: &[&str], _: Files) -> Option<Vec<Uncommitted>> {
        None
    }

    fn committed_text(&self, _: &Path) -> Option<String> {
        None
    }

    fn commits_only_on(&self, _: &Path, _: &[String]) -> Option<Vec<Commit>> {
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
    fn uncommitted(&self, folder: &Path, paths: &[&str], files: Files) -> Option<Vec<Uncommitted>> {
        let ignored =
            if files.includes(State::Ignored) { "--ignored=matching" } else { "--ignored=no" };
        let status =
            tenter_worktree::status(folder, &[&["-unormal", ignored, "--"], paths].concat())
                .ok()?;
        let top = Project::discover(folder).root;
        let lists = [
            (State::Changed, status.changed),
            (State::New, status.untracked),
            (State::Ignored, status.ignored),
        ];
        let all = lists.iter().flat_map(|(state, paths)| {
            paths.iter().map(|path| Uncommitted {
                path: top.join(path).components().collect(),
                state: *state,
            })
        });
        Some(all.collect())
    }

    fn committed_text(&self, file: &Path) -> Option<String> {
        ask_git(
            file.parent()?,
            &["cat-file", "blob", &format!("HEAD:./{}", file.file_name()?.to_str()?)],
        )
    }

    fn commits_only_on(&self, folder: &Path, references: &[String]) -> Option<Vec<Commit>> {
        let exclusions: Vec<_> = references.iter().map(|it| format!("--exclude={it}")).collect();
        let mut arguments =
            vec!["log", "--format=%at %s", "--no-show-signature", "--ignore-missing"];
        if references.is_empty() {
            arguments.extend([
                "--branches",
                "--not",
                "--remotes",
                "--tags",
                "HEAD",
                "main",
                "master",
            ]);
        } else {
            arguments.extend(
                references.iter().map(String::as_str).chain(["--not", "--exclude=refs/stash"]),
            );
            arguments.extend(exclusions.iter().map(String::as_str).chain(["--glob=refs/*"]));
        }
        arguments.push("--");
        let commit = |row: &str| {
            let (seconds, subject) = row.split_once(' ').unwrap_or((row, ""));
            let time =
                SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds.parse().ok()?))?;
            Some(Commit { time, subject: subject.to_owned() })
        };
        ask_git(folder, &arguments)?.lines().map(commit).collect()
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
