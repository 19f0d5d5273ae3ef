//! A temporary folder that does not outlast its owner for long, however that ends.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

const PREFIX: &str = "tenter-scratch-";
const LOCK: &str = ".owner";

/// The ids of the processes that wait to remove a folder. A job's end must leave them alive.
static CLEANERS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// A folder that only its owner can read. It is removed when dropped; if this process is killed, by
/// a shell that waits for that; and if both are, by the next [`sweep`](Self::sweep).
pub struct ScratchFolder {
    path: PathBuf,
    _lock: File,
    cleaner: Option<Child>,
}

impl ScratchFolder {
    /// A new, empty folder among the temporary files.
    pub fn new() -> Result<Self> {
        Self::sweep(&std::env::temp_dir());
        let mut folder = Self::small()?;
        folder.cleaner = start_cleaner(&folder.path);
        Ok(folder)
    }

    /// Like [`new`](Self::new), but it starts no process: after a kill it waits for a sweep.
    pub fn small() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder: TempDir =
            builder.prefix(PREFIX).tempdir().context("cannot make a scratch folder")?;
        let lock = File::create(folder.path().join(LOCK))?;
        lock.lock()?;
        let path = dunce::canonicalize(folder.keep())?;
        Ok(Self { cleaner: None, path, _lock: lock })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the scratch folders in `temporary` whose owner is gone.
    pub fn sweep(temporary: &Path) {
        let entries = fs::read_dir(temporary).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
        {
            // A folder that is just being made has yet to be locked.
            let is_settled = |lock: &File| {
                let made = lock.metadata().and_then(|lock| lock.modified());
                made.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > Duration::from_secs(1)))
            };
            let lock = File::open(entry.path().join(LOCK));
            if lock.is_ok_and(|lock| is_settled(&lock) && lock.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
        if let Some(mut cleaner) = self.cleaner.take() {
            // This closes its input. It then removes what was write-protected, too.
            let _ = cleaner.wait();
            CLEANERS
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .retain(|id| *id != cleaner.id());
        }
    }
}

fn start_cleaner(folder: &Path) -> Option<Child> {
    const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r _
        [ ! -e "$1" ] || rm -rf -- "$1" || { sleep 1; chmod -R u+w "$1"; rm -rf -- "$1"; }"#;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "sh"]).arg(folder).current_dir("/");
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    let cleaner = shell.spawn().ok()?;
    CLEANERS.lock().unwrap_or_else(PoisonError::into_inner).push(cleaner.id());
    Some(cleaner)
}

#[cfg(target_os = "linux")]
pub(crate) fn is_cleaner(id: u32) -> bool {
    CLEANERS.lock().unwrap_or_else(PoisonError::into_inner).contains(&id)
}
