//! Runs a user's command with a time limit, bounded output and no process left behind.

mod group;
mod output;
mod parent;

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use anyhow::{Context, Result, bail};

use crate::group::ProcessGroup;
pub use crate::output::Output;
pub use crate::parent::{Ancestor, Parent, ancestors};

/// How often a running command is checked on.
const POLL: Duration = Duration::from_millis(25);

/// A command line for Bash.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The command line.
    pub script: &'a str,
    /// `$1`, `$2` and so on. They reach the script as text, whatever they hold.
    pub arguments: &'a [&'a OsStr],
    /// Where it runs.
    pub folder: &'a Path,
    /// When it is killed.
    pub limit: Duration,
}

/// Why a job is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It ended by itself.
    Exited(ExitStatus),
    /// It was killed at this limit.
    TimedOut(Duration),
    /// It was killed because the caller no longer wants it, or this process was told to end or orphaned.
    Abandoned,
}

impl Ending {
    /// What went wrong, as in "exit code 1"; nothing for a success.
    pub fn failure(self) -> Option<String> {
        match self {
            Self::Exited(status) if status.success() => None,
            Self::Exited(status) => {
                Some(status.code().map_or(status.to_string(), |code| format!("exit code {code}")))
            }
            Self::TimedOut(limit) => Some(format!("timed out after {} s", limit.as_secs())),
            Self::Abandoned => Some("interrupted".into()),
        }
    }
}

impl Job<'_> {
    /// Runs the job with an empty stdin until it ends or `abandon` says so, then kills whatever
    /// it started. On Linux that is every child of this process, so run one job at a time.
    pub fn run(self, mut abandon: impl FnMut() -> bool) -> Result<(Ending, Output)> {
        let mut group = ProcessGroup::new()?;
        let parent = Parent::current();
        let (pipe, writer) = io::pipe()?;
        let mut command = Command::new("bash");
        command
            .args(["-c", "--", self.script, "bash"])
            .args(self.arguments)
            .current_dir(self.folder);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut child = group
            .spawn(command)
            .with_context(|| format!("cannot run bash in {}", self.folder.display()))?;

        let output = Arc::new(Mutex::new(Output::default()));
        let sink = output.clone();
        let (drained, is_drained) = mpsc::channel();
        let (exited, has_exited) = mpsc::channel();
        thread::spawn(move || {
            output::each_line(pipe, |line| {
                sink.lock().unwrap_or_else(PoisonError::into_inner).push(line);
            });
            drained.send(())
        });
        thread::spawn(move || exited.send(child.wait()));

        let start = Instant::now();
        let ending = loop {
            match has_exited.recv_timeout(POLL) {
                _ if group.was_told_to_end() => break Ending::Abandoned,
                Ok(status) => break Ending::Exited(status?),
                Err(RecvTimeoutError::Disconnected) => bail!("lost track of the command"),
                Err(_) if start.elapsed() >= self.limit => break Ending::TimedOut(self.limit),
                Err(_) if parent.is_gone() || abandon() => break Ending::Abandoned,
                Err(_) => {}
            }
        };
        drop(group);
        // Bounded, because a process that escaped the group may still hold the pipe.
        let _ = is_drained.recv_timeout(Duration::from_millis(500));
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        Ok((ending, mem::take(&mut output)))
    }
}
