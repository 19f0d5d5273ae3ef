//! Tells the work from what a run, or a server beside it, writes along the way.

use std::collections::{BTreeMap, BTreeSet};

use tenter_toolchains::{Role, role};
use tenter_worktree::Tree;

use crate::{Attempt, Part, Versions};

/// The files whose changes neither void a pass nor count as work.
#[derive(Debug, Default)]
pub struct Outputs {
    written_by_runs: BTreeSet<String>,
    /// A file that the check names counts even if it looks like a log.
    named: BTreeSet<String>,
}

impl Outputs {
    /// The outputs that `attempts` show. Code and settings are never among them; any
    /// other file is, if a run created it or two runs changed it.
    pub fn of(parts: &[Part], attempts: &[Attempt], versions: &dyn Versions) -> Self {
        let mut times_written = BTreeMap::<&str, u32>::new();
        let mut written_by_runs = BTreeSet::new();
        for Attempt { before, after, .. } in attempts {
            for path in before.differences(after) {
                let times = times_written.entry(path).or_default();
                *times += 1;
                // A snapshot that was deleted, and is written anew, is no new file.
                let was_there = versions.existed(path) || before.0.contains_key(path);
                let is_no_code = matches!(role(path), Role::Other | Role::ByProduct | Role::Data);
                if is_lock_file(path) || (is_no_code && (!was_there || *times > 1)) {
                    written_by_runs.insert(path.to_owned());
                }
            }
        }
        let named = parts.iter().flat_map(|part| &part.route.named_files).cloned().collect();
        Self { written_by_runs, named }
    }

    /// The files that differ between two trees, without the outputs.
    pub fn changes<'a>(&self, one: &'a Tree, other: &'a Tree) -> Vec<&'a str> {
        one.differences(other).into_iter().filter(|path| !self.holds(path)).collect()
    }

    /// The files of `tree` that differ from the start, without the outputs.
    pub fn work<'a>(&self, tree: &'a Tree) -> Vec<&'a str> {
        tree.changed_paths().filter(|path| !self.holds(path)).collect()
    }

    pub(crate) fn are_same(&self, one: &Tree, other: &Tree) -> bool {
        self.changes(one, other).is_empty()
    }

    fn holds(&self, path: &str) -> bool {
        self.written_by_runs.contains(path)
            || (role(path) == Role::ByProduct && !self.named.contains(path))
    }
}

/// A package manager brings these up to date before it runs the tests.
fn is_lock_file(path: &str) -> bool {
    [".lock", "-lock.json", "-lock.yaml", "go.sum", "go.work.sum"]
        .iter()
        .any(|end| path.ends_with(end))
}
