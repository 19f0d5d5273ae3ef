//! The notes that people wrote under oh-my-claudecode.

use anyhow::Result;
use serde::Deserialize;

/// Where OMC keeps a project's memory, from the root.
pub const OMC_FILE: &str = ".omc/project-memory.json";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "OMC's project memory")]
struct OmcMemory {
    custom_notes: Option<Vec<Entry>>,
    user_directives: Option<Vec<Entry>>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(alias = "directive")]
    content: String,
    /// OMC always says where an entry came from, so one without this was typed into the file.
    source: Option<String>,
}

impl Entry {
    /// OMC's own guesses are `learned` and `inferred`.
    fn is_users(&self) -> bool {
        self.source.as_deref().is_none_or(|source| {
            ["manual", "explicit"].iter().any(|own| own.eq_ignore_ascii_case(source.trim()))
        })
    }
}

/// What the user wrote, in the text of an [`OMC_FILE`]. What OMC guessed is left behind.
pub fn omc_notes(json: &str) -> Result<Vec<String>> {
    let memory: OmcMemory = serde_json::from_str(json)?;
    let entries = memory.custom_notes.into_iter().chain(memory.user_directives).flatten();
    let written = entries.filter(Entry::is_users).map(|entry| entry.content);
    Ok(written.filter(|text| !text.trim().is_empty()).collect())
}
