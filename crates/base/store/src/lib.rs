//! Tenter's per-user folder. No other crate works out a path in it.
//!
//! ```text
//! sessions/<session id>/<record>.json
//! projects/<digest of the repository's path>/<record>.json
//! trash/<session id>, until it has been deleted
//! <journal>.jsonl, <journal>.old.jsonl
//! ```
//!
//! Nothing is created until something is written, and everything is for the owner alone.

mod clock;
mod files;
mod journal;
mod log;
mod record;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

pub use clock::{Clock, Tick};
pub use files::{Lock, write_private};
pub use journal::Entry;
pub use log::{AuditEntry, LogEntry};
pub use record::{FORMAT, Folder, Record};

/// The state folder.
#[derive(Debug)]
pub struct Store {
    root: Option<PathBuf>,
    notices: RefCell<Vec<String>>,
}

impl Store {
    /// A store in `root`. Without one, every use of it is an error.
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, notices: RefCell::default() }
    }

    /// A store in `root`.
    pub fn at(root: &Path) -> Self {
        Self::new(Some(root.into()))
    }

    /// The folder itself.
    pub fn root(&self) -> Result<&Path> {
        let root = self.root.as_deref().context("there is no home folder; set TENTER_HOME")?;
        // A relative path would follow Claude's `cd` and strew state over the project.
        ensure!(root.is_absolute(), "the state folder {} is not an absolute path", root.display());
        Ok(root)
    }

    /// What belongs to no session and no project.
    pub fn shared(&self) -> Result<Folder<'_>> {
        Ok(Folder::new(self, self.root()?.into()))
    }

    /// One session's state.
    pub fn session(&self, id: &str) -> Result<Folder<'_>> {
        ensure!(is_plain_name(id), "{:?} is not a session id", tenter_text::clip(id, 40));
        Ok(Folder::new(self, self.root()?.join("sessions").join(id)))
    }

    /// One repository's state.
    pub fn project(&self, repository: &Path) -> Result<Folder<'_>> {
        let name = tenter_text::digest(repository.as_os_str().as_encoded_bytes());
        Ok(Folder::new(self, self.root()?.join("projects").join(name)))
    }

    /// Every session that has state.
    pub fn sessions(&self) -> Result<Vec<Folder<'_>>> {
        self.folders_in("sessions")
    }

    /// Every repository that has state.
    pub fn projects(&self) -> Result<Vec<Folder<'_>>> {
        self.folders_in("projects")
    }

    /// The value of a step that can be done without. Its failure becomes a notice.
    pub fn attempt<T>(&self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.notify(format!("{error:#}"))).ok()
    }

    /// Keeps `notice` for [`take_notices`](Self::take_notices).
    pub fn notify(&self, notice: String) {
        self.notices.borrow_mut().push(notice);
    }

    /// What the user has yet to be told, such as that a damaged file was set aside.
    pub fn take_notices(&self) -> Vec<String> {
        self.notices.take()
    }

    fn folders_in(&self, name: &str) -> Result<Vec<Folder<'_>>> {
        let parent = self.root()?.join(name);
        let entries = match fs::read_dir(&parent) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("cannot list {}", parent.display()))?,
        };
        let folders =
            entries.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        Ok(folders.map(|entry| Folder::new(self, entry.path())).collect())
    }
}

/// Whether an id from outside can be used as a file name.
pub fn is_plain_name(id: &str) -> bool {
    (1..=128).contains(&id.len())
        && !id.starts_with('.')
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
