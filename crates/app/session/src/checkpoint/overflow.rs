//! Files for Claude to read, with the user's words that the recap has no room for.
//!
//! Reading a file in Tenter's state folder would open a dialog, so they go where the client keeps
//! this session's long tool results. The session's state records where that is.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_store::{Folder, Record};

use crate::OpenSession;

#[derive(Default, Serialize, Deserialize)]
struct Written(BTreeSet<PathBuf>);

impl Record for Written {
    const NAME: &'static str = "overflow";
}

/// Writes `text` to a file called `name` that only the user can read, and gives its path.
pub(super) fn write(session: &OpenSession, name: &str, text: &str) -> Result<PathBuf> {
    let folder = session.conversation.readable_folder();
    let path = folder.as_deref().unwrap_or(session.state.path()).join(name);
    session.state.update(|Written(paths)| paths.insert(path.clone()))?;
    tenter_store::write_private(&path, text)?;
    Ok(path)
}

/// Removes the files of one session. The client may have done so already.
pub(super) fn remove(state: &Folder) -> Result<()> {
    let Written(paths) = state.read()?;
    for path in paths {
        let _ = fs::remove_file(path);
    }
    state.remove::<Written>()
}
