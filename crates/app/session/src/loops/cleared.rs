//! `/clear` ends a loop where nothing can be shown, so the session that follows tells of it.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_store::{Record, Tick};

use tenter_config::Workspace;

use crate::OpenSession;

pub(crate) const CLEARED: &str = "you cleared the conversation";
/// The new session starts at once. An older line is not meant for the session that finds it.
const FRESH: Duration = Duration::from_secs(10);

#[derive(Default, Serialize, Deserialize)]
struct Cleared(Option<(String, Tick)>);

impl Record for Cleared {
    const NAME: &'static str = "cleared";
}

/// Ends the live loop because its conversation is gone, and gives its last line.
pub fn clear(session: &OpenSession) -> Result<Option<String>> {
    let Some(run) = session.state.cancel_loop(CLEARED, Some(session.conversation))? else {
        return Ok(None);
    };
    let now = session.state.now();
    let line = run.headline(now);
    session.workspace.project_state()?.write(&Cleared(Some((line.clone(), now))))?;
    Ok(Some(line))
}

/// The last line of a loop that `/clear` has just ended in this project.
pub fn take_cleared(workspace: &Workspace) -> Result<Option<String>> {
    let project = workspace.project_state()?;
    let Cleared(cleared) = project.read()?;
    project.remove::<Cleared>()?;
    Ok(cleared.filter(|(_, at)| workspace.clock.now().since(*at) < FRESH).map(|(line, _)| line))
}
