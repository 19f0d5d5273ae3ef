//! What keeps Tenter from working as configured.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_config::Workspace;
use tenter_knowledge::skills::Index;
use tenter_store::{Folder, Record, Store};
use tenter_text::Redacted;

use crate::deliverables::Catalog;

/// Creates the state folder if need be, and proves that it can be written.
pub fn prepare(store: &Store) -> Result<()> {
    store.shared()?.lock("setup", std::time::Duration::ZERO).map(drop)
}

/// What is wrong in the settings, modes, skills and deliverables that apply to a project.
pub fn mistakes(workspace: &Workspace) -> Vec<String> {
    let catalog = Catalog::load(workspace);
    let patterns = catalog.bad_patterns().collect();
    let all = [
        workspace.config.mistakes.clone(),
        Index::load(workspace, false).mistakes,
        catalog.mistakes,
        patterns,
    ]
    .concat();
    all.iter().take(20).map(|mistake| tenter_text::one_line(mistake, 500)).collect()
}

/// All that keeps Tenter from working as configured, a line each.
pub fn problems(workspace: &Workspace) -> Vec<String> {
    let unwritable = prepare(&workspace.store)
        .err()
        .map(|error| format!("{error:#}; set TENTER_HOME to a folder that you can write"));
    unwritable
        .into_iter()
        .chain(mistakes(workspace))
        .chain(workspace.config.trust_notice())
        .collect()
}

/// What Setup found. The client passes nothing from that event to the user or to Claude, so it
/// waits here for the SessionStart that follows.
#[derive(Default, Serialize, Deserialize)]
struct SetupProblems(Option<Redacted>);

impl Record for SetupProblems {
    const NAME: &'static str = "setup";
}

/// Leaves `problems` for [`take_problems`].
pub fn leave_problems(session: &Folder, problems: &[String]) -> Result<()> {
    session.write(&SetupProblems(Some(Redacted::new(&problems.join("\n"), 4000))))
}

/// What Setup has just found in this session, once.
pub fn take_problems(session: &Folder) -> Result<Option<Redacted>> {
    let SetupProblems(found) = session.read()?;
    session.remove::<SetupProblems>()?;
    Ok(found)
}
