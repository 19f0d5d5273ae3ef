//! The content of a work tree at one moment, cheap enough to take at every stop.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::stamp::{Stamp, hash};
use crate::{Project, git, slashed};

/// The most files that a project may hold outside git's care.
const MAX_FILES: usize = 250_000;
/// Past these, size and time stand in for content.
const MAX_HASHED_FILE: u64 = 16 << 20;
const MAX_HASHED_IN_ALL: u64 = 512 << 20;

/// What tools write as they run, and projects without a `.gitignore` do not ignore.
const BY_PRODUCTS: [&str; 9] = [
    ".git",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    "node_modules",
    ".venv",
    ".tox",
    ".gradle",
];

/// HEAD and the files that differ from it; outside git, every file. Ignored files are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(crate) head: Option<String>,
    pub(crate) files: BTreeMap<String, Fingerprint>,
}

/// A hash of a file's content (0 once deleted), and the stamp under which it is known to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(u64, Option<u64>);

impl Snapshot {
    /// Looks at `project` now, reading only the files whose stamp has changed since `previous`.
    pub fn take(project: &Project, previous: &Self) -> Result<Self> {
        let mut builder = SnapshotBuilder {
            root: &project.root,
            previous,
            files: BTreeMap::new(),
            allowance: MAX_HASHED_IN_ALL,
        };
        let head = builder.folder(Path::new(""))?;
        Ok(Self { head, files: builder.files })
    }

    /// Equal for two snapshots of the same commit and content.
    pub fn identity(&self) -> u64 {
        hash((
            &self.head,
            self.files.iter().map(|(path, print)| (path, print.0)).collect::<Vec<_>>(),
        ))
    }

    /// Whether HEAD has moved since `earlier`.
    pub fn has_new_head(&self, earlier: &Self) -> bool {
        self.head != earlier.head
    }

    /// The uncommitted files whose content differs from `earlier`.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> BTreeSet<&'a str> {
        let content = |snapshot: &Self, path: &str| snapshot.files.get(path).map(|print| print.0);
        let paths = self.files.keys().chain(earlier.files.keys()).map(String::as_str);
        paths.filter(|path| content(self, path) != content(earlier, path)).collect()
    }
}

impl Project {
    /// The uncommitted files that were last written at or after `time`.
    pub fn written_since(&self, time: SystemTime) -> Result<Vec<String>> {
        let modified = |path: &Path| fs::symlink_metadata(self.root.join(path))?.modified();
        let (_, paths) = uncommitted(&self.root)?;
        Ok(paths
            .iter()
            .filter(|path| modified(path).is_ok_and(|at| at >= time))
            .map(|path| slashed(path))
            .collect())
    }
}

/// HEAD and the files that differ from it; where git cannot say, every file.
fn uncommitted(top: &Path) -> Result<(Option<String>, Vec<PathBuf>)> {
    Ok(match top.join(".git").exists().then(|| git::status(top, &["--untracked-files=all"])) {
        Some(Ok(status)) => {
            (status.head, [status.changed, without_by_products(top, status.untracked)].concat())
        }
        _ => (None, walk(top)?),
    })
}

struct SnapshotBuilder<'a> {
    root: &'a Path,
    previous: &'a Snapshot,
    files: BTreeMap<String, Fingerprint>,
    allowance: u64,
}

impl SnapshotBuilder<'_> {
    /// Takes in the project itself, a submodule or a nested repository, and gives its HEAD.
    fn folder(&mut self, relative: &Path) -> Result<Option<String>> {
        let (head, paths) = uncommitted(&self.root.join(relative))?;
        for path in paths.iter().map(|path| relative.join(path)) {
            let (name, full) = (slashed(&path), self.root.join(&path));
            let print = match fs::symlink_metadata(&full) {
                Ok(metadata) if metadata.is_dir() && full.join(".git").exists() => {
                    Fingerprint(hash(self.folder(&path)?), None)
                }
                Ok(metadata) if metadata.is_file() => self.file(&name, &full, &metadata),
                Ok(_) => Fingerprint(hash(fs::read_link(full).ok()), None),
                Err(_) => Fingerprint::default(),
            };
            self.files.insert(name, print);
        }
        Ok(head)
    }

    fn file(&mut self, name: &str, path: &Path, metadata: &Metadata) -> Fingerprint {
        let (size, Stamp { value: stamp, is_settled }) = (metadata.len(), Stamp::of(metadata));
        if let Some(&known) = self.previous.files.get(name).filter(|known| known.1 == Some(stamp)) {
            return known;
        }
        if size > MAX_HASHED_FILE.min(self.allowance) {
            return Fingerprint(stamp, Some(stamp));
        }
        self.allowance -= size;
        Fingerprint(fs::read(path).map_or(stamp, hash), is_settled.then_some(stamp))
    }
}

fn is_by_product(folder: &Path) -> bool {
    BY_PRODUCTS.iter().any(|name| folder.ends_with(name))
        || (folder.ends_with("target")
            && ["Cargo.toml", "pom.xml"].iter().any(|m| folder.with_file_name(m).exists()))
}

fn without_by_products(top: &Path, mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    // Paths come sorted, so one verdict serves a whole folder.
    let (mut folder, mut keep) = (PathBuf::new(), true);
    paths.retain(|path| {
        if let Some(parent) = path.parent().filter(|parent| *parent != folder) {
            keep =
                !parent.ancestors().any(|up| up != Path::new("") && is_by_product(&top.join(up)));
            folder = parent.into();
        }
        keep
    });
    paths
}

fn walk(top: &Path) -> Result<Vec<PathBuf>> {
    let mut walker = ignore::WalkBuilder::new(top);
    walker
        .hidden(false)
        .parents(false)
        .require_git(false)
        .filter_entry(|entry| !is_by_product(entry.path()));
    let files = walker
        .build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    let paths: Vec<PathBuf> = files
        .filter_map(|entry| Some(entry.path().strip_prefix(top).ok()?.into()))
        .take(MAX_FILES + 1)
        .collect();
    ensure!(
        paths.len() <= MAX_FILES,
        "{} holds over {MAX_FILES} files outside git; start Claude in the project's own folder",
        top.display()
    );
    Ok(paths)
}
