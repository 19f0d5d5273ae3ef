//! The notes that people wrote under oh-my-claudecode.

use anyhow::Result;
use serde::Deserialize;

/// Where OMC keeps a project's memory, from the root.
pub const OMC_FILE: &str = ".omc/project-memory.json";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "OMC's project memory")]
struct OmcMemory {
    custom_notes: Option<Vec<Written>>,
    user_directives: Option<Vec<Written>>,
}

#[derive(Deserialize)]
struct Written {
    #[serde(alias = "directive")]
    content: String,
}

/// What the user wrote, in the text of an [`OMC_FILE`]. What OMC guessed is left behind.
pub fn omc_notes(json: &str) -> Result<Vec<String>> {
    let memory: OmcMemory = serde_json::from_str(json)?;
    let written = memory.custom_notes.into_iter().chain(memory.user_directives).flatten();
    Ok(written.map(|note| note.content).filter(|text| !text.trim().is_empty()).collect())
}
