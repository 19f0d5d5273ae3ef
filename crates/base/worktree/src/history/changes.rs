//! What happened to files between two moments.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{FileVersion, History, Tree};

/// What stood at one path before and after; `None` where there was no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The earlier version.
    pub before: Option<FileVersion>,
    /// The later version.
    pub after: Option<FileVersion>,
}

/// The paths that changed, named as in a [`Tree`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Changes(pub BTreeMap<String, Change>);

impl Changes {
    /// Each path's first version in `series` and its last, where those differ.
    pub fn total<'a>(series: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut total = BTreeMap::<&String, Change>::new();
        for (path, change) in series.into_iter().flat_map(|changes| &changes.0) {
            total.entry(path).or_insert(*change).after = change.after;
        }
        Self::of(total.into_iter().map(|(path, change)| (path.clone(), change)))
    }

    /// The paths, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    fn of(changes: impl Iterator<Item = (String, Change)>) -> Self {
        Self(changes.filter(|(_, change)| change.before != change.after).collect())
    }
}

impl History {
    /// How `now` differs from the start with `earlier` applied to it.
    pub fn changes_after(&self, earlier: &Changes, now: &Tree) -> Changes {
        let paths: BTreeSet<&str> = earlier.paths().chain(now.changed_paths()).collect();
        Changes::of(paths.into_iter().map(|path| {
            let before = earlier.0.get(path).map_or_else(|| self.at_start(path), |it| it.after);
            (path.into(), Change { before, after: self.in_tree(now, path) })
        }))
    }

    /// Whether the contents on both sides of `change` were saved.
    pub fn has_saved(&self, change: Change) -> bool {
        change.before.into_iter().chain(change.after).all(|version| self.contents.has(version))
    }
}
