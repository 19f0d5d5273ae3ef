//! `/clear` ends a loop where nothing can be shown, so the session that follows tells of it.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_runtime::Context;
use tenter_store::{Record, Tick};

use crate::loops::Loops;

pub(crate) const CLEARED: &str = "you cleared the conversation";
/// The new session starts at once. An older line is not meant for the session that finds it.
const FRESH: Duration = Duration::from_secs(10);

#[derive(Default, Serialize, Deserialize)]
struct Cleared(Option<(String, Tick)>);

impl Record for Cleared {
    const NAME: &'static str = "cleared";
}

impl Loops<'_> {
    /// Ends the live loop because its conversation is gone.
    pub fn clear(&self, context: &Context) -> Result<()> {
        if let Some(run) = self.cancel(CLEARED, Some(context))? {
            let line = run.headline(Tick::now());
            context.log(&line);
            context.project_state()?.write(&Cleared(Some((line, Tick::now()))))?;
        }
        Ok(())
    }
}

/// The last line of a loop that `/clear` has just ended in this project.
pub fn take_cleared(context: &Context) -> Result<Option<String>> {
    let project = context.project_state()?;
    let Cleared(cleared) = project.read()?;
    project.remove::<Cleared>()?;
    Ok(cleared.filter(|(_, at)| Tick::now().since(*at) < FRESH).map(|(line, _)| line))
}
