//! Runs a user's command with a time limit, bounded output and no process left behind.

mod group;
mod identity;
mod output;
mod parent;
mod scratch;
mod supervisor;

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, io, iter, thread};

use anyhow::{Context, Result, bail};

pub use crate::group::{ProcessGroup, was_told_to_end};
pub use crate::identity::ProcessIdentity;
pub use crate::output::Output;
pub use crate::parent::{Ancestor, Parent, ancestors};
pub use crate::scratch::ScratchFolder;
pub use crate::supervisor::{run_side_by_side, supervise};

const MAX_LINE: u64 = 64 << 10;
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

/// What reaches the thread that waits for a job.
enum News {
    Printed(Vec<u8>),
    Exited(io::Result<ExitStatus>),
}

impl Job<'_> {
    /// Runs the job with an empty stdin until it ends, `abandon` says so or this process is
    /// orphaned, then kills whatever it started. On Linux that is every child of this process, so
    /// run one job at a time, or call [`run_side_by_side`] first.
    pub fn run(self, mut abandon: impl FnMut() -> bool) -> Result<(Ending, Output)> {
        let parent = Parent::current();
        self.run_with(&[], || parent.is_gone() || abandon(), |_| true)
    }

    /// Like [`run`](Self::run), with more variables, and showing `watch` each line that the job
    /// prints, line break included; it says whether the line is worth keeping. The job may outlive
    /// this process's parent.
    pub fn run_with(
        self,
        variables: &[(String, String)],
        mut abandon: impl FnMut() -> bool,
        mut watch: impl FnMut(&[u8]) -> bool,
    ) -> Result<(Ending, Output)> {
        let mut group = ProcessGroup::new()?;
        let news = self.spawn(&mut group, variables)?;
        let mut output = Output::default();
        let mut take_in = |printed: &[u8]| {
            for line in printed.split_inclusive(|&byte| byte == b'\n') {
                if watch(line) {
                    output.push(line);
                }
            }
        };

        let start = Instant::now();
        let mut next_poll = start + POLL;
        let ending = loop {
            match news.recv_timeout(next_poll.saturating_duration_since(Instant::now())) {
                _ if was_told_to_end() => break Ending::Abandoned,
                Ok(News::Exited(status)) => break Ending::Exited(status?),
                Ok(News::Printed(printed)) => take_in(&printed),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("lost track of the command"),
            }
            if Instant::now() >= next_poll {
                if start.elapsed() >= self.limit {
                    break Ending::TimedOut(self.limit);
                } else if abandon() {
                    break Ending::Abandoned;
                }
                next_poll = Instant::now() + POLL;
            }
        };
        drop(group);
        // Bounded, because a process that escaped the group may still hold the pipe.
        for news in iter::from_fn(|| news.recv_timeout(Duration::from_millis(500)).ok()).take(64) {
            if let News::Printed(printed) = news {
                take_in(&printed);
            }
        }
        Ok((ending, output))
    }

    fn spawn(
        self,
        group: &mut ProcessGroup,
        variables: &[(String, String)],
    ) -> Result<Receiver<News>> {
        let (pipe, writer) = io::pipe()?;
        let mut command = ProcessGroup::command(bash());
        command.args(["-c", "--", self.script, "bash"]).args(self.arguments);
        command.current_dir(self.folder).envs(variables.iter().cloned());
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut child = group
            .spawn(command)
            .with_context(|| format!("cannot run bash in {}", self.folder.display()))?;

        let (printed, news) = mpsc::sync_channel(16);
        let exited = printed.clone();
        thread::spawn(move || each_batch(pipe, |lines| printed.send(News::Printed(lines)).is_ok()));
        thread::spawn(move || exited.send(News::Exited(child.wait())));
        Ok(news)
    }
}

/// Gives `send` what `pipe` holds, in whole lines, until either has had enough. A line over
/// [`MAX_LINE`] is given in pieces.
fn each_batch(pipe: impl Read, mut send: impl FnMut(Vec<u8>) -> bool) -> io::Result<()> {
    let mut pipe = BufReader::with_capacity(64 << 10, pipe);
    loop {
        let mut lines = pipe.fill_buf()?.to_vec();
        pipe.consume(lines.len());
        if lines.last().is_some_and(|&last| last != b'\n') {
            pipe.by_ref().take(MAX_LINE).read_until(b'\n', &mut lines)?;
        }
        if lines.is_empty() || !send(lines) {
            return Ok(());
        }
    }
}

/// The Bash that Claude's own commands run in. On Windows the one on the PATH may be WSL's, so it
/// is the one that came with git.
pub fn bash() -> PathBuf {
    if !cfg!(windows) {
        return "bash".into();
    }
    let beside_git = || {
        let folders = env::var_os("PATH")?;
        let git = env::split_paths(&folders).find(|folder| folder.join("git.exe").is_file())?;
        git.ancestors().map(|top| top.join("bin/bash.exe")).find(|bash| bash.is_file())
    };
    let chosen = env::var_os("CLAUDE_CODE_GIT_BASH_PATH").map(PathBuf::from);
    chosen.or_else(beside_git).unwrap_or_else(|| r"C:\Program Files\Git\bin\bash.exe".into())
}
