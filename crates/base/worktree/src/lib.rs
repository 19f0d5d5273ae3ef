//! A work tree: its repository, its files, and their history during a loop. All of git is here.

mod commits;
mod git;
mod history;
mod recent;
mod repository;
mod stamp;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use commits::Commits;
pub use git::{Status, ask_git, status};
pub use history::{
    Change, Changes, ContentId, FileKind, FileVersion, History, LineKind, MAX_SAVED_FILE, Obstacle,
    OtherEdits, Patch, Replacement, SavedFile, Scope, Tree, UndoPlan, copy_work_tree, path_of,
    put_back_like, quoted,
};
pub use repository::{LinkedWorktree, Merge, Repository, Snapshot, copy_installed, mentions_of};
pub use stamp::Stamp;

/// The largest configuration, skill or manifest that is read, in bytes.
pub const MAX_FILE: u64 = 1 << 20;

/// A work tree; outside git, a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    /// The top of this work tree.
    pub root: PathBuf,
    /// The top of the main work tree, which names the repository for all of them.
    pub repository: PathBuf,
}

impl Project {
    /// The work tree that holds `folder`. This runs on every event, so it starts no `git`.
    pub fn discover(folder: &Path) -> Self {
        let folder = resolve(folder);
        let root = folder.ancestors().find(|top| top.join(".git").exists()).unwrap_or(&folder);
        Self { root: root.into(), repository: main_work_tree(root).unwrap_or_else(|| root.into()) }
    }

    /// The work tree that holds `cwd` if that belongs to the same repository, or else this one.
    pub fn following(self, cwd: &Path) -> Self {
        if cwd == self.root {
            return self;
        }
        Some(Self::discover(cwd))
            .filter(|other| other.repository == self.repository)
            .unwrap_or(self)
    }

    /// The project for work that was started in `folder`. A repository that ignores all of that
    /// folder, as one for a home's dotfiles does, could show none of the work.
    pub fn for_work_in(self, folder: &Path) -> Self {
        let folder = resolve(folder);
        if folder != self.root && folder.starts_with(&self.root) && git::ignores(&folder) {
            return Self { root: folder.clone(), repository: folder };
        }
        self
    }

    /// Whether git manages it.
    pub fn is_git(&self) -> bool {
        self.root.join(".git").exists()
    }

    /// Whether `path` really is inside the work tree.
    pub fn holds(&self, path: &Path) -> bool {
        resolve(path).starts_with(&self.root)
    }

    /// Where `path` really is, if it exists. It is an error for it to lead out of the project.
    pub fn locate(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let path = self.root.join(path);
        if !path.exists() {
            return Ok(None);
        }
        let real = resolve(&path);
        ensure!(real.starts_with(&self.root), "{} leads out of the project", path.display());
        Ok(Some(real))
    }

    /// The text of a project file, as by [`read_text`], never through a link out of the project.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Option<String>> {
        self.locate(path)?.map_or(Ok(None), |real| read_text(&real))
    }

    /// `path` as people name it: from the root, where it is inside. A relative one is from the root.
    pub fn relative(&self, path: &Path) -> String {
        let inside = |path: &Path| path.strip_prefix(&self.root).ok().map(slashed);
        inside(path)
            .or_else(|| inside(&resolve(&self.root.join(path))))
            .unwrap_or_else(|| path.display().to_string())
    }
}

/// The text of a file that people edit, without a byte order mark; `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let context = || format!("cannot read {}", path.display());
    let metadata = match fs::metadata(path) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(None);
        }
        metadata => metadata.with_context(context)?,
    };
    ensure!(metadata.is_file(), "{} is not a file", path.display());
    ensure!(
        metadata.len() <= MAX_FILE,
        "{} is over the limit of {} MiB",
        path.display(),
        MAX_FILE >> 20
    );
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE).read_to_end(&mut bytes))
        .with_context(context)?;
    let text = str::from_utf8(&bytes)
        .ok()
        .with_context(|| format!("{} is not UTF-8; save it as UTF-8", path.display()))?;
    Ok(Some(tenter_text::without_bom(text).into()))
}

/// `path` without links, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|existing| {
        let mut real = dunce::canonicalize(existing).ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    });
    resolved.unwrap_or_else(|| path.into())
}

/// A relative path with `/` between its parts, as git writes it on every platform.
fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// For a linked worktree, the main one. Trust follows from this, so the repository must name the
/// worktree too: any folder can hold a `.git` file that claims to belong to it.
fn main_work_tree(root: &Path) -> Option<PathBuf> {
    let link = |file: PathBuf, prefix: &str| {
        let text = read_text(&file).ok()??;
        Some(resolve(&file.parent()?.join(text.strip_prefix(prefix)?.trim())))
    };
    let dot_git = Some(root.join(".git")).filter(|path| path.is_file())?;
    let own = link(dot_git.clone(), "gitdir:")?;
    let common = own.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?;
    let main = if common.ends_with(".git") { common.parent()? } else { common };
    (link(own.join("gitdir"), "")? == dot_git).then(|| main.into())
}
