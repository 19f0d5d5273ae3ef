//! Owner-only files and their locks.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, bail};
use fs2::FileExt;

/// Long enough for hundreds of hooks to take turns, short enough not to hold up a conversation.
pub(crate) const LOCK_TIMEOUT: Duration = Duration::from_secs(3);

/// Opens `path` for writing, creating it and its folders if need be.
pub(crate) fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match options.create(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            create_folders_for(path)?;
            options.open(path)
        }
        opened => opened,
    }
}

pub(crate) fn link(target: &Path, place: &Path) -> io::Result<()> {
    create_folders_for(place)?;
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, place);
    #[cfg(not(unix))]
    Err(io::Error::other(format!("{} cannot be linked here", target.display())))
}

fn create_folders_for(path: &Path) -> io::Result<()> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(path.parent().unwrap_or(path))
}

/// Writes a file outside the state folder, as private as those inside it.
pub fn write_private(path: &Path, text: &str) -> Result<()> {
    create(path, File::options().write(true).truncate(true))
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// An exclusive lock, held until it is dropped or its process dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Takes the lock at `path`, or gives `None` if it stays held for `timeout`.
    pub(crate) fn attempt(path: &Path, timeout: Duration) -> Result<Option<Self>> {
        let context = || format!("cannot lock {}", path.display());
        let file = create(path, File::options().write(true)).with_context(context)?;
        let (start, mut pause) = (Instant::now(), Duration::from_micros(200));
        loop {
            match file.try_lock_exclusive() {
                Ok(()) => return Ok(Some(Self { _file: file })),
                Err(error) if error.kind() != fs2::lock_contended_error().kind() => {
                    return Err(error).with_context(context);
                }
                Err(_) if start.elapsed() >= timeout => return Ok(None),
                Err(_) => thread::sleep(pause),
            }
            pause = (pause * 2).min(Duration::from_millis(10));
        }
    }

    pub(crate) fn take(path: &Path, timeout: Duration) -> Result<Self> {
        match Self::attempt(path, timeout)? {
            Some(lock) => Ok(lock),
            None => bail!("another process holds the lock {}", path.display()),
        }
    }
}
