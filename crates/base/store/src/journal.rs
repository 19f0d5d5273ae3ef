//! Journals: JSON lines that are only added to, in two generations of bounded size.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Store;
use crate::files::{self, Lock};
use crate::record::{Envelope, encode};

/// One line of a journal.
pub trait Entry: Serialize + DeserializeOwned {
    /// The journal's file stem.
    const JOURNAL: &'static str;
    /// The size at which a generation gives way to a new one.
    const GENERATION_BYTES: u64;
}

impl Store {
    /// Adds `entry` to its journal, in one write that other processes cannot split.
    pub fn append<E: Entry>(&self, entry: &E) -> Result<()> {
        let path = self.journal::<E>("jsonl")?;
        let mut line = encode(entry)?;
        line.push(b'\n');
        let mut append = || -> io::Result<u64> {
            let mut file = files::create(&path, File::options().read(true).append(true))?;
            // A write that was cut short must not swallow this line too.
            let mut last = [b'\n'];
            if file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).is_ok()
                && last != [b'\n']
            {
                line.insert(0, b'\n');
            }
            file.write_all(&line)?;
            file.stream_position()
        };
        let size = append().with_context(|| format!("cannot write {}", path.display()))?;
        if size > E::GENERATION_BYTES
            && let Some(_lock) = Lock::attempt(&self.journal::<E>("lock")?, Duration::ZERO)?
            && fs::metadata(&path).is_ok_and(|current| current.len() > E::GENERATION_BYTES)
        {
            fs::rename(&path, self.journal::<E>("old.jsonl")?)?;
        }
        Ok(())
    }

    /// Every whole entry of a journal, oldest first.
    pub fn entries<E: Entry>(&self) -> Result<Vec<E>> {
        let mut entries = Vec::new();
        for path in [self.journal::<E>("old.jsonl")?, self.journal::<E>("jsonl")?] {
            let bytes = match fs::read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                read => read.with_context(|| format!("cannot read {}", path.display()))?,
            };
            let lines = bytes.split(|&byte| byte == b'\n');
            entries.extend(
                lines
                    .filter_map(|line| serde_json::from_slice(line).ok())
                    .map(|e: Envelope<E>| e.data),
            );
        }
        Ok(entries)
    }

    fn journal<E: Entry>(&self, extension: &str) -> Result<PathBuf> {
        Ok(self.root()?.join(format!("{}.{extension}", E::JOURNAL)))
    }
}
