//! A process, named so that another process can ask later whether it still runs.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// One process. Linux tells it from a later one with the same id; elsewhere the id must do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessIdentity {
    /// Its process id.
    pub id: u32,
    boot: Option<String>,
    namespace: Option<PathBuf>,
    start_time: Option<String>,
}

impl ProcessIdentity {
    /// The process that has `id` now.
    pub fn of(id: u32) -> Self {
        Self {
            id,
            boot: fs::read_to_string("/proc/sys/kernel/random/boot_id").ok(),
            namespace: fs::read_link("/proc/self/ns/pid").ok(),
            start_time: start_time(id),
        }
    }

    /// Whether it still runs. That is not known on Windows, nor from another container.
    pub fn is_running(&self) -> Option<bool> {
        let now = Self::of(self.id);
        if now.boot.is_some() && now.boot != self.boot {
            Some(false)
        } else if now.namespace != self.namespace {
            None
        } else if self.start_time.is_some() {
            Some(now.start_time == self.start_time)
        } else {
            can_be_signalled(self.id)
        }
    }
}

/// `None` also for a process that has exited and waits for its parent to notice.
fn start_time(id: u32) -> Option<String> {
    let stat = crate::parent::stat_after_name(id)?;
    // The state is field 3, and the start time field 22.
    let (state, later_fields) = stat.split_once(' ')?;
    if state == "Z" { None } else { later_fields.split(' ').nth(18).map(String::from) }
}

#[cfg(unix)]
fn can_be_signalled(id: u32) -> Option<bool> {
    let id = rustix::process::Pid::from_raw(id.try_into().ok()?)?;
    Some(rustix::process::test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn can_be_signalled(_: u32) -> Option<bool> {
    None
}
