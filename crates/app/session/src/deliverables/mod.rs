//! The files that a subagent owes, and which of them are missing.

mod catalog;
mod requirement;

use tenter_client::transcript::{AgentFiles, Transcript};
use tenter_config::Workspace;

pub use catalog::Catalog;

use crate::agents::{Agent, Brief};
use crate::deliverables::requirement::Requirement;

/// What Tenter knows of a subagent's job.
pub struct Assignment {
    kind: String,
    brief: Brief,
}

impl Assignment {
    /// Reads the brief from the agent's transcript; without one, takes it from its launch.
    pub fn of(kind: &str, files: Option<AgentFiles>, known: Option<&Agent>) -> Self {
        let written =
            files.and_then(|files| Transcript::open(&files.transcript)?.first_prompt().ok()?);
        let brief = written.map(|text| Brief::read(&text)).or_else(|| Some(known?.brief.clone()));
        Self { kind: kind.to_lowercase(), brief: brief.unwrap_or_default() }
    }

    /// Each thing that is missing in the work tree that `workspace` is in. Only under team mode
    /// does a brief's own list of files bind.
    pub fn missing(&self, catalog: &Catalog, is_team: bool, workspace: &Workspace) -> Vec<String> {
        let files = if is_team {
            self.brief.files.iter().map(ToString::to_string).collect()
        } else {
            Vec::new()
        };
        let briefed = Requirement { files, ..Requirement::default() };
        // A plugin's agent is called `plugin:name`.
        let kinds = [self.kind.as_str(), self.kind.rsplit(':').next().unwrap_or_default()];
        let names: Vec<&str> =
            kinds.into_iter().chain(self.brief.names.iter().map(AsRef::as_ref)).collect();
        let mut missing = Vec::new();
        for gap in catalog.matching(&names).chain([&briefed]).flat_map(|owed| owed.gaps(workspace))
        {
            if !missing.contains(&gap) {
                missing.push(gap);
            }
        }
        missing
    }
}
