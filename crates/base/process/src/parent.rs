//! The processes above this one.

use std::fs;
use std::path::PathBuf;

/// The process that started this one. The client exits without ending its background hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent(u32);

impl Parent {
    /// The parent now.
    pub fn current() -> Self {
        #[cfg(unix)]
        return Self(std::os::unix::process::parent_id());
        #[cfg(not(unix))]
        Self(0)
    }

    /// Whether it has exited since. On Windows that is never known.
    pub fn is_gone(self) -> bool {
        self != Self::current()
    }
}

/// One of the processes above this one.
#[derive(Clone, Debug)]
pub struct Ancestor {
    /// Its program and arguments.
    pub arguments: Vec<String>,
    /// Its folder in `/proc`, in which `cwd` and `exe` are links.
    pub folder: PathBuf,
}

/// The processes above this one, nearest first. There are none where there is no `/proc`.
pub fn ancestors() -> impl Iterator<Item = Ancestor> {
    let ids = std::iter::successors(parent_of(std::process::id()), |id| parent_of(*id));
    ids.take(32).filter_map(|id| {
        let folder = PathBuf::from(format!("/proc/{id}"));
        let line = fs::read(folder.join("cmdline")).ok()?;
        let line = String::from_utf8_lossy(&line);
        Some(Ancestor {
            arguments: line.split_terminator('\0').map(String::from).collect(),
            folder,
        })
    })
}

pub(crate) fn parent_of(id: u32) -> Option<u32> {
    stat_after_name(id)?.split(' ').nth(1)?.parse().ok()
}

/// The end of Linux's "id (name) state parent …", where the name may hold anything.
pub(crate) fn stat_after_name(id: u32) -> Option<String> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    Some(String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.into())
}
