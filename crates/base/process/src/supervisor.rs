//! Lets one process run many commands side by side.
//!
//! A process can clear away all that one command has left, but cannot tell the leavings of two
//! apart. So each command runs under a supervisor: a process of its own, which also outlives a
//! killed parent for long enough to clear up.

use std::ffi::OsString;
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::ProcessGroup;

const POLL: Duration = Duration::from_millis(10);
/// How long a command that is told to end may take over it.
const GRACE: Duration = Duration::from_millis(300);

static SUPERVISOR: OnceLock<Vec<OsString>> = OnceLock::new();

/// From now on every [`ProcessGroup`] of this process has a supervisor, and a signal to end is only
/// noted, for [`was_told_to_end`](crate::was_told_to_end). `supervisor` is a program and its first
/// arguments; it must hand the rest to [`supervise`].
pub fn run_side_by_side(supervisor: Vec<OsString>) {
    // On Windows each command's tree is killed by itself.
    if cfg!(unix) {
        SUPERVISOR.get_or_init(|| supervisor);
        crate::was_told_to_end();
    }
}

pub(crate) fn supervisor() -> Option<&'static [OsString]> {
    SUPERVISOR.get().map(Vec::as_slice)
}

/// Runs `words` until they end or this process is told to, then kills whatever they started. Gives
/// the exit code, as a shell would.
pub fn supervise(words: &[OsString]) -> Result<u8> {
    let (program, arguments) = words.split_first().context("there is no command to run")?;
    let mut command = Command::new(program);
    command.args(arguments);
    let mut group = ProcessGroup::new()?;
    let mut child =
        group.spawn(command).with_context(|| format!("cannot run {}", program.display()))?;
    let (exited, exit) = mpsc::channel();
    thread::spawn(move || exited.send(child.wait()));
    let status = loop {
        match exit.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) if crate::was_told_to_end() => {
                group.ask_to_end();
                break exit.recv_timeout(GRACE).ok();
            }
            Err(RecvTimeoutError::Timeout) => {}
            status => break status.ok(),
        }
    };
    Ok(status.transpose()?.and_then(exit_code).unwrap_or(u8::MAX))
}

fn exit_code(status: ExitStatus) -> Option<u8> {
    let code = status.code();
    #[cfg(unix)]
    let code = code.or_else(|| Some(128 + std::os::unix::process::ExitStatusExt::signal(&status)?));
    code?.try_into().ok()
}
