//! Inputs and results of the built-in tools, for [`Json::parse`](crate::Json::parse).

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The input of `Bash` and of `Monitor`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Bash {
    /// The command line.
    pub command: String,
    /// Whether Claude asked not to wait for it.
    pub run_in_background: bool,
    /// Whether Claude asked to run it outside the sandbox.
    #[serde(rename = "dangerouslyDisableSandbox")]
    pub dangerously_disable_sandbox: bool,
    /// Hosts outside the sandbox's allow list that Claude asked to reach.
    pub allowed_domains: Vec<String>,
}

/// The input of `PowerShell`, the main shell tool on Windows. A `Bash` matcher misses it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct PowerShell {
    /// The command, in PowerShell's syntax.
    pub command: String,
    /// Whether Claude asked not to wait for it.
    pub run_in_background: bool,
    /// Whether Claude asked to run it outside the sandbox.
    #[serde(rename = "dangerouslyDisableSandbox")]
    pub dangerously_disable_sandbox: bool,
}

/// The result of `Bash` in PostToolUse, which alone does not prove exit code 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default, rename_all = "camelCase")]
pub struct BashResult {
    /// The command was cut short.
    pub interrupted: bool,
    /// Set when the command is still running: sent to the background, or timed out into it.
    pub background_task_id: Option<String>,
    /// Set when the client excuses a non-zero exit code, as for `grep`, `test` and `diff`.
    pub return_code_interpretation: Option<String>,
}

impl BashResult {
    /// Whether the command line ran to its end and exited with 0.
    pub fn exited_with_zero(&self) -> bool {
        !self.interrupted
            && self.background_task_id.is_none()
            && self.return_code_interpretation.is_none()
    }
}

/// The input of `Write`, `Edit` and `NotebookEdit`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct FileChange {
    /// The file.
    #[serde(alias = "notebook_path")]
    pub file_path: PathBuf,
    /// What `Edit` replaced.
    pub old_string: Option<String>,
    /// What `Edit` put in its place.
    pub new_string: Option<String>,
}

/// The result of `Write` and `Edit`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default, rename_all = "camelCase")]
pub struct FileChangeResult {
    /// The content before the change; absent for a new file.
    pub original_file: Option<String>,
}

/// The input of `Agent`, which starts a subagent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Agent {
    /// A few words on the job.
    pub description: String,
    /// The brief.
    pub prompt: String,
    /// The kind of agent.
    pub subagent_type: Option<String>,
    /// The name by which Claude will address it, where Claude gave one.
    pub name: Option<String>,
    /// The model, where Claude chose one.
    pub model: Option<String>,
}

/// The input of `CronCreate` and `ScheduleWakeup`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Schedule {
    /// Comes back as a UserPromptSubmit that looks typed.
    pub prompt: String,
    /// Whether it outlives the session, in `.claude/scheduled_tasks.json`.
    pub durable: bool,
}

/// The input of `TaskStop`, and its result, in which a name has become an id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct TaskStop {
    /// The background task's id. For a subagent or a teammate, its id or its name.
    pub task_id: String,
}
