//! Where attempts are kept. In the client's sandbox `tenter check` cannot write to the state
//! folder, so it leaves them among the sandbox's temporary files, and the next stop fetches them.

use std::fs;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_store::{Folder, Record, Store};
use tenter_verify::Attempt;

/// Past this, the oldest but the first are dropped.
const MAX_ATTEMPTS: usize = 200;
/// Older attempts keep only their failing tests, except for the first.
const KEPT_WHOLE: usize = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Attempts {
    /// Oldest first.
    pub all: Vec<Attempt>,
    /// How many of them were made before Claude's previous stop.
    pub answered: usize,
}

impl Record for Attempts {
    const NAME: &'static str = "attempts";
}

impl Attempts {
    /// Those in `folder` and then those that wait in the sandbox, and how many were in `folder`.
    pub fn load(folder: &Folder) -> Result<(Self, usize)> {
        let mut attempts: Self = folder.read()?;
        let stored = attempts.all.len();
        attempts.all.extend(
            in_sandbox(folder, |waiting| Ok(waiting.read::<Self>()?.all)).unwrap_or_default(),
        );
        Ok((attempts, stored))
    }

    /// Keeps `attempt` for the next stop, from wherever this process may write.
    pub fn hand_in(folder: &Folder, attempt: &Attempt) -> Result<()> {
        let add = |folder: &Folder| {
            folder.update(|attempts: &mut Self| attempts.all.push(attempt.clone()))
        };
        add(folder).or_else(|error| in_sandbox(folder, add).map_err(|_| error))
    }

    /// Marks these as answered and stores them. `stored` of them were in `folder` when it was read.
    pub fn close(mut self, folder: &Folder, stored: usize) -> Result<()> {
        let older = self.all.len().saturating_sub(KEPT_WHOLE);
        self.all.iter_mut().take(older).skip(1).for_each(Attempt::forget_passing_tests);
        if self.all.len() > MAX_ATTEMPTS {
            self.all.drain(1..=self.all.len() - MAX_ATTEMPTS);
        }
        self.answered = self.all.len();
        folder.update(|latest: &mut Self| {
            // A run in the background may have been handed in meanwhile.
            self.all.extend(latest.all.drain(..).skip(stored));
            *latest = self;
        })?;
        let _ = in_sandbox(folder, |waiting| Ok(fs::remove_dir_all(waiting.path())?));
        Ok(())
    }
}

fn in_sandbox<T>(folder: &Folder, visit: impl FnOnce(&Folder) -> Result<T>) -> Result<T> {
    let name =
        format!("tenter-{}", tenter_text::digest(folder.path().as_os_str().as_encoded_bytes()));
    visit(&Store::at(&tenter_client::variables::sandbox_temporary_folder().join(name)).shared()?)
}
