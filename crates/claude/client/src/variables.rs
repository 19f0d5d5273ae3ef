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

/// The file in which the client keeps its state, such as the folders that the user trusts.
pub(crate) fn client_state_file(client_folder: &Path) -> PathBuf {
    if variable("CLAUDE_CONFIG_DIR").is_some_and(|chosen| chosen == client_folder) {
        client_folder.join(".claude.json")
    } else {
        client_folder.with_file_name(".claude.json")
    }
}

/// The tokens that the client takes for the whole context window, as the user wrote them.
pub(crate) fn compaction_window() -> Option<String> {
    variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")?.into_string().ok()
}

/// How much of that window the client lets fill, as the user wrote it.
pub(crate) fn compaction_percent() -> Option<String> {
    variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")?.into_string().ok()
}

/// Whether a client started this process, or one above it.
pub fn is_under_client() -> bool {
    variable("CLAUDECODE").is_some()
}

/// The process id of the nearest client, in digits.
pub(crate) fn client_process_id() -> Option<String> {
    variable("CLAUDE_PID")?.into_string().ok()
}

/// Whether a program runs the client through the Agent SDK.
pub(crate) fn is_hosted_by_sdk() -> bool {
    variable("CLAUDE_CODE_ENTRYPOINT").is_some_and(|name| name == "sdk-ts" || name == "sdk-py")
}

/// Whether the client isolates every command, whatever its sandbox settings say.
pub(crate) fn isolates_commands() -> bool {
    variable("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB").is_some_and(|value| value != "0")
}

/// The one folder outside the project that a sandboxed command can write. A hook and a command of
/// the same session get the same path, whether the sandbox is on or off. All of the user's
/// sessions share it, and it need not exist yet.
pub fn sandbox_temporary_folder() -> PathBuf {
    #[cfg(unix)]
    let name = format!("claude-{}", rustix::process::getuid().as_raw());
    #[cfg(not(unix))]
    let name = String::from("claude");
    let base = match variable("CLAUDE_CODE_TMPDIR") {
        Some(chosen) => PathBuf::from(chosen),
        None if cfg!(target_os = "macos") => PathBuf::from("/tmp"),
        None => env::temp_dir(),
    };
    // Inside the sandbox the variable names the folder itself.
    if base.ends_with(&name) { base } else { base.join(name) }
}

/// The file through which a SessionStart hook sets variables for the Bash tool.
pub fn environment_file() -> Option<PathBuf> {
    variable("CLAUDE_ENV_FILE").map(PathBuf::from)
}

/// The session whose Bash tool has started this process, if it was not started as a hook.
pub fn session_of_bash_tool() -> Option<String> {
    let is_agents = variable("AI_AGENT").is_some_and(|it| it.to_string_lossy().ends_with("_agent"));
    if is_agents || starting_folder().is_none() { session_id() } else { None }
}
