//! The environment variables through which the client speaks to what it starts.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The folder in which the session began. Hooks are told; the Bash tool is not.
pub fn starting_folder() -> Option<PathBuf> {
    variable("CLAUDE_PROJECT_DIR").map(PathBuf::from)
}

/// The session inside which this process runs.
pub fn session_id() -> Option<String> {
    variable("CLAUDE_CODE_SESSION_ID")?.into_string().ok()
}

/// The folder of the client's user settings.
pub fn client_folder(home: Option<&Path>) -> Option<PathBuf> {
    variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(|| Some(home?.join(".claude")))
}
