//! One masked JSON line for each decision.
//!
//! Requests add to a buffer, which a thread of its own writes out, so a slow disk holds up none.
//! No line is dropped: while the buffer is full, the server makes no decisions.

use std::borrow::Cow;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::Serialize;
use tenter_text::Redacted;

use crate::decision::{Decision, Event};
use crate::report;

const TIME_BETWEEN_WRITES: Duration = Duration::from_millis(20);
const MAX_PENDING_BYTES: usize = 16 << 20;

#[derive(Serialize)]
pub struct Entry<'a> {
    at: DateTime<Utc>,
    peer: IpAddr,
    session: Option<Cow<'a, str>>,
    cwd: Option<Redacted>,
    tool: &'a str,
    command: Redacted,
    decision: Decision,
    rule: Option<Redacted>,
}

impl<'a> Entry<'a> {
    pub fn new(
        peer: IpAddr,
        event: &'a Event,
        command: &str,
        decision: Decision,
        rule: Option<&str>,
    ) -> Self {
        Self {
            at: Utc::now(),
            peer,
            session: event.session_id.as_deref().map(session_name),
            cwd: event.cwd.as_ref().map(|cwd| Redacted::new(cwd, 300)),
            tool: &event.tool_name,
            command: Redacted::new(command, 2000),
            decision,
            rule: rule.map(|rule| Redacted::new(rule, 200)),
        }
    }
}

/// The client's ids are UUIDs, which need no search for secrets.
fn session_name(id: &str) -> Cow<'_, str> {
    let is_uuid = id.len() == 36 && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
    if is_uuid { id.into() } else { Redacted::identifier(id).to_string().into() }
}

pub struct AuditLog {
    /// `None` for stdout.
    file: Option<PathBuf>,
    pending: Mutex<Vec<u8>>,
    /// Taken from `pending`, and not yet written.
    writing: Mutex<Vec<u8>>,
}

impl AuditLog {
    pub fn open(file: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &file {
            open_to_append(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(Self { file, pending: Mutex::default(), writing: Mutex::default() })
    }

    pub fn record(&self, entry: &Entry) {
        let mut line = Vec::with_capacity(512);
        serde_json::to_writer(&mut line, entry).expect("an entry has only text for keys");
        line.push(b'\n');
        lock(&self.pending).extend_from_slice(&line);
    }

    pub fn is_behind(&self) -> bool {
        lock(&self.pending).len() >= MAX_PENDING_BYTES
    }

    pub fn keep_writing(&self) {
        let mut was_failing = false;
        loop {
            std::thread::sleep(TIME_BETWEEN_WRITES);
            let result = self.write_pending();
            match &result {
                Err(error) if !was_failing => {
                    report(&format!("cannot write the audit log: {error}"));
                }
                Ok(()) if was_failing => report("the audit log is written again"),
                _ => {}
            }
            was_failing = result.is_err();
        }
    }

    /// Writes all that has been recorded so far.
    pub fn write_pending(&self) -> io::Result<()> {
        let mut writing = lock(&self.writing);
        self.write(&mut writing)?;
        std::mem::swap(&mut *writing, &mut *lock(&self.pending));
        self.write(&mut writing)
    }

    /// Leaves in `lines` what could not be written. The file is opened anew, so it can be rotated.
    fn write(&self, lines: &mut Vec<u8>) -> io::Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let mut output: Box<dyn Write> = match &self.file {
            Some(path) => Box::new(open_to_append(path)?),
            None => Box::new(io::stdout()),
        };
        while !lines.is_empty() {
            match output.write(lines)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => drop(lines.drain(..written)),
            }
        }
        output.flush()
    }
}

fn open_to_append(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}

fn lock(buffer: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    buffer.lock().unwrap_or_else(PoisonError::into_inner)
}
