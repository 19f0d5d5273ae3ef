//! Records: small JSON files that are replaced whole, under a lock.

use std::fs::{self, File};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::Store;
use crate::files::{self, Lock};

/// The version of everything that this release stores.
pub const FORMAT: u32 = 1;

/// A value with a file of its own in a [`Folder`]. Until first written, it is the default.
pub trait Record: Serialize + DeserializeOwned + Default {
    /// The file's stem.
    const NAME: &'static str;
    /// Whether to wait for the disk. That is worth it for what users wrote.
    const FSYNC: bool = false;
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope<T> {
    pub format: u32,
    pub data: T,
}

pub(crate) fn encode(data: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&Envelope { format: FORMAT, data })
}

/// The state of one session or one repository.
#[derive(Clone, Debug)]
pub struct Folder<'a> {
    store: &'a Store,
    path: PathBuf,
    lock_timeout: Duration,
}

impl<'a> Folder<'a> {
    pub(crate) fn new(store: &'a Store, path: PathBuf) -> Self {
        Self { store, path, lock_timeout: files::LOCK_TIMEOUT }
    }

    /// The same folder, giving up on a held lock after `lock_timeout`.
    pub fn with_lock_timeout(self, lock_timeout: Duration) -> Self {
        Self { lock_timeout, ..self }
    }

    /// The folder called `name` in this one.
    pub fn child(&self, name: &str) -> Self {
        Self { path: self.path.join(name), ..self.clone() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For a session's folder, the session id.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// When anything in it was last written.
    pub fn modified(&self) -> SystemTime {
        fs::metadata(&self.path)
            .and_then(|metadata| metadata.modified())
            .unwrap_or(SystemTime::UNIX_EPOCH)
    }

    /// The files that have been set aside.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        let files =
            fs::read_dir(&self.path).into_iter().flatten().flatten().map(|entry| entry.path());
        files
            .filter(|file| file.extension().is_some_and(|extension| extension == "damaged"))
            .collect()
    }

    /// The record as last written. This takes no lock.
    pub fn read<R: Record>(&self) -> Result<R> {
        self.load(R::NAME)?.or_else(|_| {
            // Only the lock's holder may set a file aside: it might have been replaced just now.
            let _lock = self.lock_record(R::NAME)?;
            self.load_or_set_aside(R::NAME)
        })
    }

    /// Applies `change` to the record, so that no concurrent change is lost and a crash leaves
    /// the old record or the new one.
    pub fn update<R: Record, T>(&self, change: impl FnOnce(&mut R) -> T) -> Result<T> {
        let _lock = self.lock_record(R::NAME)?;
        let mut record: R = self.load_or_set_aside(R::NAME)?;
        let before = encode(&record)?;
        let result = change(&mut record);
        let after = encode(&record)?;
        if after != before {
            self.replace(R::NAME, &after, R::FSYNC)?;
        }
        Ok(result)
    }

    /// Replaces the record, whatever it said.
    pub fn write<R: Record>(&self, record: &R) -> Result<()> {
        let _lock = self.lock_record(R::NAME)?;
        self.load_or_set_aside::<IgnoredAny>(R::NAME)?;
        self.replace(R::NAME, &encode(record)?, R::FSYNC)
    }

    /// Deletes the record.
    pub fn remove<R: Record>(&self) -> Result<()> {
        let path = self.file(R::NAME, "json");
        if !path.exists() {
            return Ok(());
        }
        let _lock = self.lock_record(R::NAME)?;
        self.load_or_set_aside::<IgnoredAny>(R::NAME)?;
        match fs::remove_file(&path) {
            Err(error) if error.kind() == NotFound => Ok(()),
            removed => removed.with_context(|| format!("cannot remove {}", path.display())),
        }
    }

    /// Raises a flag for good, which needs neither a lock nor room for data.
    pub fn raise(&self, flag: &str) -> Result<()> {
        let path = self.file(flag, "flag");
        files::create(&path, File::options().write(true))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(())
    }

    /// Makes `name` a symbolic link to `target`, unless there is one. It fails on Windows.
    pub fn link(&self, name: &str, target: &Path) -> Result<()> {
        let place = self.path.join(name);
        if !place.is_symlink() {
            files::link(target, &place)
                .with_context(|| format!("cannot write {}", place.display()))?;
        }
        Ok(())
    }

    /// Whether the flag has been raised.
    pub fn is_raised(&self, flag: &str) -> bool {
        self.file(flag, "flag").exists()
    }

    /// Takes the lock called `name`, or gives `None` if it stays held for `lock_timeout`.
    pub fn lock(&self, name: &str, lock_timeout: Duration) -> Result<Option<Lock>> {
        Lock::attempt(&self.file(name, "lock"), lock_timeout)
    }

    fn file(&self, stem: &str, extension: &str) -> PathBuf {
        self.path.join(format!("{stem}.{extension}"))
    }

    fn lock_record(&self, name: &str) -> Result<Lock> {
        Lock::take(&self.file(name, "lock"), self.lock_timeout)
    }

    /// The inner error is damage.
    fn load<R: DeserializeOwned + Default>(&self, name: &str) -> Result<serde_json::Result<R>> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let path = self.file(name, "json");
        let bytes = match fs::read(&path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {
                return Ok(Ok(R::default()));
            }
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let parsed = serde_json::from_slice::<Envelope<R>>(&bytes);
        let format = match &parsed {
            Ok(envelope) => envelope.format,
            Err(_) => {
                serde_json::from_slice(&bytes).map_or(FORMAT, |version: Version| version.format)
            }
        };
        ensure!(
            format <= FORMAT,
            "{} is from a newer Tenter (format {format}); update Tenter",
            path.display()
        );
        // No damage turns one word into another, but a later release may add an outcome.
        ensure!(
            !parsed.as_ref().is_err_and(|error| error.to_string().starts_with("unknown variant")),
            "{} is from a newer Tenter; update Tenter",
            path.display()
        );
        Ok(parsed.map(|envelope| envelope.data))
    }

    fn load_or_set_aside<R: DeserializeOwned + Default>(&self, name: &str) -> Result<R> {
        let damage = match self.load(name)? {
            Ok(record) => return Ok(record),
            Err(damage) => damage,
        };
        let path = self.file(name, "json");
        let free = (1..u32::MAX)
            .map(|n| self.file(name, &format!("{n}.damaged")))
            .find(|aside| !aside.exists());
        let aside = free.context("no free name")?;
        fs::rename(&path, &aside)
            .with_context(|| format!("cannot set the damaged {} aside", path.display()))?;
        self.store.notify(format!(
            "{name}.json was damaged (line {}, column {}) and has been set aside as {}; Tenter goes on without it.",
            damage.line(),
            damage.column(),
            aside.display()
        ));
        Ok(R::default())
    }

    /// The caller holds the record's lock, so one name for the draft is enough and a crash
    /// leaves no growing litter.
    fn replace(&self, name: &str, bytes: &[u8], wait_for_disk: bool) -> Result<()> {
        let (draft, path) = (self.file(name, "draft"), self.file(name, "json"));
        let write = || {
            let mut file = files::create(&draft, File::options().write(true).truncate(true))?;
            file.write_all(bytes)?;
            if wait_for_disk {
                file.sync_all()?;
            }
            fs::rename(&draft, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
