//! `hooks.json`, and the `hooks` key of a settings file.
//!
//! Keys that these types do not know are skipped, so edit a user's file as JSON, not through them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::payload::choice;

/// Which hooks run on which event. All of one event's hooks start at the same time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Registry {
    /// By event name. The client passes over a name that it does not know.
    pub hooks: BTreeMap<String, Vec<Group>>,
}

/// Hooks that share a matcher.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// Names joined by `|`, or a regular expression. Absent, empty and `*` match everything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matcher: Option<String>,
    /// What runs when the matcher matches.
    pub hooks: Vec<Registration>,
}

/// One hook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Registration {
    /// What runs.
    #[serde(flatten)]
    pub executor: Executor,
    /// A permission rule, such as `Bash(git *)`, that a tool call must match. It misses other
    /// spellings of a command, so use it only where a miss does no harm.
    #[serde(rename = "if", default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// Seconds, after which the hook is killed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// Shown beside the spinner while it runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status_message: Option<String>,
    /// What the client does when the hook cannot start, times out, fails or answers badly. It is
    /// ignored for `async`, `prompt` and `agent` hooks, and on Stop and SubagentStop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<OnFailure>,
    /// The client removes the hook after its first run. In a settings file it has no effect.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub once: bool,
}

choice! {
    /// What a hook's failure does to the action that its event guards.
    OnFailure as "snake_case" {
        /// The failure is shown, and the action goes ahead. This is the client's default.
        Continue,
        /// The action is refused, as by exit code 2.
        Block,
    }
}

/// How a hook is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Executor {
    /// A program, which gets the event on stdin.
    #[non_exhaustive]
    Command {
        /// With `args`, the program itself; without, a line for the shell.
        command: String,
        /// Even when empty, these make the client start the program without a shell.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        args: Option<Vec<String>>,
        /// Without `args`, the shell: `bash` or `powershell`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        shell: Option<String>,
        /// The client does not wait, and the reply can decide nothing.
        #[serde(rename = "async", default, skip_serializing_if = "std::ops::Not::not")]
        is_async: bool,
        /// Like `async`, but exit code 2 wakes Claude with stderr. `claude -p` waits for it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        async_rewake: bool,
    },
    /// One call to a model, which answers `{"ok": …, "reason": …}`.
    #[non_exhaustive]
    Prompt {
        /// The question. `$ARGUMENTS` stands for the event.
        prompt: String,
        /// By default a small, fast one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// A subagent that may use tools before it gives the same answer.
    #[non_exhaustive]
    Agent {
        /// What to verify. `$ARGUMENTS` stands for the event.
        prompt: String,
        /// By default a small, fast one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// A POST of the event, whose response is the reply. It never fires on SessionStart or Setup.
    /// If the server is down or answers badly the action goes ahead, unless
    /// [`on_failure`](Registration::on_failure) says otherwise.
    #[non_exhaustive]
    Http {
        /// Taken as it is, with no variables. The setting `allowedHttpHookUrls` can forbid it.
        url: String,
        /// Values may name the variables in `allowed_env_vars`.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        headers: BTreeMap<String, String>,
        /// The only variables that headers may use.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        allowed_env_vars: Vec<String>,
    },
    /// A call of a tool of an MCP server, whose result is the reply.
    #[non_exhaustive]
    McpTool {
        /// The name of a server that is already configured.
        server: String,
        /// The tool's name on that server.
        tool: String,
        /// Its arguments. A string may name a field of the event, as `${tool_input.file_path}`.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        input: Map<String, Value>,
    },
    /// Newer than this crate.
    #[serde(other)]
    Unknown,
}

impl Registry {
    /// Registers `hook` for the event called `event`, in a [`Group`] of its own.
    pub fn add(&mut self, event: &str, matcher: Option<&str>, hook: Registration) {
        let group = Group { matcher: matcher.map(String::from), hooks: vec![hook] };
        self.hooks.entry(event.into()).or_default().push(group);
    }
}

impl Registration {
    /// A hook with the client's defaults.
    pub fn new(executor: Executor) -> Self {
        Self {
            executor,
            condition: None,
            timeout: None,
            status_message: None,
            on_failure: None,
            once: false,
        }
    }
}

impl Executor {
    /// Starts `program` without a shell, and waits for it.
    pub fn command(program: impl Into<String>, args: Vec<String>) -> Self {
        Self::Command {
            command: program.into(),
            args: Some(args),
            shell: None,
            is_async: false,
            async_rewake: false,
        }
    }

    /// Posts the event to `url`. The values of `headers` may name the `allowed_env_vars`.
    pub fn http(
        url: impl Into<String>,
        headers: BTreeMap<String, String>,
        allowed_env_vars: Vec<String>,
    ) -> Self {
        Self::Http { url: url.into(), headers, allowed_env_vars }
    }
}
