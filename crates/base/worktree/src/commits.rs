//! Tells commits that came from elsewhere from those that were made here since the start.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{FileVersion, ask_git, git};

/// Reflog entries that only move a branch to a commit that exists already.
const MOVES: [&str; 6] = ["fetch", "clone", "checkout", "branch", "reset", "update by push"];
/// Older commits are those of branches that nobody merges any more.
const MAX_TIPS: usize = 500;

/// The commits of a repository at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Commits {
    /// The commit that was checked out.
    pub head: Option<String>,
    /// The tips of the branches.
    #[serde(default)]
    tips: Vec<String>,
    /// The length of HEAD's reflog.
    #[serde(default)]
    reflog_size: usize,
}

impl Commits {
    /// Those of the repository at `root` now. There are none outside git.
    pub fn of(root: &Path) -> Self {
        let listed = ask_git(root, &["rev-parse", "HEAD", "--branches", "--remotes"]);
        let mut commits = listed.iter().flat_map(|listed| listed.lines()).map(String::from);
        let reflog_size = reflog(root).map_or(0, |reflog| reflog.len());
        Self { head: commits.next(), tips: commits.take(MAX_TIPS).collect(), reflog_size }
    }

    /// The commit that was checked out, if the repository at `root` is at another by now.
    pub fn head_if_moved(&self, root: &Path) -> Option<&str> {
        let then = self.head.as_deref()?;
        (ask_git(root, &["rev-parse", "HEAD"])? != then).then_some(then)
    }

    /// The files that other people's commits have changed and that were merged since, each as
    /// those commits left it. If git cannot say, there are none.
    pub fn merged_since(&self, root: &Path) -> Option<BTreeMap<String, Option<FileVersion>>> {
        let start = self.head.as_deref()?;
        if self.has_only_committed(root) {
            return None;
        }
        let arrived =
            ask_git(root, &["rev-list", "--topo-order", "--parents", "HEAD", "--not", start])?;
        if arrived.is_empty() {
            return None;
        }
        let made_here = self.made_here(root)?;
        // Oldest first, so that a commit on top of one made here is known for that too.
        let mut tainted = BTreeSet::new();
        let mut foreign_tips = Vec::new();
        for line in arrived.lines().rev() {
            let (commit, parents) = line.split_once(' ').unwrap_or((line, ""));
            if made_here.contains(commit) || parents.split(' ').any(|it| tainted.contains(it)) {
                tainted.insert(commit);
            } else {
                foreign_tips.retain(|tip| !parents.contains(tip));
                foreign_tips.push(commit);
            }
        }
        let mut merged = BTreeMap::new();
        for tip in foreign_tips {
            let range = format!("{start}...{tip}");
            let changed = ask_git(root, &["diff", "--name-only", "--no-renames", "-z", &range])?;
            let files: BTreeMap<_, _> = git::files_of(root, tip).ok()?.into_iter().collect();
            let paths = changed.split_terminator('\0');
            merged.extend(paths.map(|path| (path.into(), files.get(path.as_bytes()).copied())));
        }
        Some(merged)
    }

    /// Whether the reflog shows that nothing was merged, which spares asking git.
    fn has_only_committed(&self, root: &Path) -> bool {
        let reflog = reflog(root).unwrap_or_default();
        let Some(new) = reflog.get(self.reflog_size..) else { return false };
        !reflog.is_empty()
            && String::from_utf8_lossy(new).lines().all(|line| line.contains("\tcommit: "))
    }

    /// The commits that no branch had at the start and that no fetch has brought.
    fn made_here(&self, root: &Path) -> Option<BTreeSet<String>> {
        let reflog = ask_git(
            root,
            &["log", "--walk-reflogs", "--all", "--max-count=2000", "--format=%H %gs"],
        )?;
        let mut created = BTreeSet::new();
        let mut fetched = Vec::new();
        for (commit, action) in reflog.lines().filter_map(|line| line.split_once(' ')) {
            let is_move = MOVES.iter().any(|name| action.starts_with(name))
                || ["fast-forward", "forced-update", "storing head", "(start)", "(finish)"]
                    .iter()
                    .any(|mark| action.to_lowercase().contains(mark));
            if !is_move || action.starts_with("commit") {
                created.insert(commit);
            } else if action.starts_with("fetch") || action.starts_with("pull") {
                fetched.push(commit);
            }
        }
        let fetch_head = ask_git(root, &["rev-parse", "--verify", "--quiet", "FETCH_HEAD"]);
        let list = |more: &[&str]| {
            let tips = self.head.iter().chain(&self.tips).map(String::as_str);
            let known: Vec<&str> = tips.chain(more.iter().copied()).collect();
            ask_git(
                root,
                &[&["rev-list", "--ignore-missing", "HEAD", "--not"], &known[..]].concat(),
            )
        };
        fetched.extend(fetch_head.as_deref());
        fetched.truncate(MAX_TIPS);
        let (new, unfetched) = (list(&[])?, list(&fetched)?);
        let pushed_and_fetched_back = new.lines().filter(|commit| created.contains(commit));
        Some(unfetched.lines().chain(pushed_and_fetched_back).map(String::from).collect())
    }
}

fn reflog(root: &Path) -> Option<Vec<u8>> {
    std::fs::read(root.join(".git/logs/HEAD")).ok()
}
