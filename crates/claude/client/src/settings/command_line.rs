//! The client's flags that bear on permissions and settings.

use std::path::Path;

use tenter_text::listed;

use super::{Level, Source};
use crate::variables;

/// Flags that take every argument up to the next flag.
const LIST_FLAGS: &str =
    "--allowedTools --allowed-tools --disallowedTools --disallowed-tools --tools --add-dir";
/// Flags that take the next argument, even if it looks like a flag.
const VALUE_FLAGS: &str = "--settings --managed-settings --setting-sources --agent --agents \
    --system-prompt --append-system-prompt --append-subagent-system-prompt --system-prompt-file \
    --append-system-prompt-file --name -n --model --fallback-model --json-schema --debug-file \
    --plugin-dir --plugin-url --mcp-config --betas --file --permission-prompt-tool --autocompact";

#[derive(Clone, Debug, Default)]
pub(crate) struct CommandLine {
    pub allowed: Vec<String>,
    pub disallowed: Vec<String>,
    pub added_folders: Vec<String>,
    /// An agent brings its own list of tools.
    pub names_agent: bool,
    /// It takes the place of `autoCompactWindow`.
    pub autocompact: Option<String>,
    pub(super) settings: Option<Source>,
    pub(super) managed_settings: Option<Source>,
    tools: Option<Vec<String>>,
    sources: Option<String>,
    is_restricted: bool,
}

impl CommandLine {
    /// That of the client that this process runs under. A client further up has no say.
    pub fn of_nearest_client() -> Self {
        if !variables::is_under_client() {
            return Self::default();
        }
        let id = variables::client_process_id();
        let client = tenter_process::ancestors().find(|process| match &id {
            Some(id) => process.folder.ends_with(id),
            // Clients before 2.1.214 do not give their id.
            None => process.arguments.first().is_some_and(|it| Path::new(it).ends_with("claude")),
        });
        match client {
            Some(client) => {
                let arguments = client.arguments.get(1..).unwrap_or_default();
                let folder = variables::starting_folder();
                Self::parse(arguments, &folder.unwrap_or_else(|| client.folder.join("cwd")))
            }
            None if cfg!(target_os = "macos") => {
                id.map(|id| Self::shown_by_ps(&id)).unwrap_or_default()
            }
            None => Self::default(),
        }
    }

    /// `ps` does not show where an argument ends, so all that can be told is that rules are missed.
    fn shown_by_ps(id: &str) -> Self {
        let printed =
            std::process::Command::new("ps").args(["-ww", "-o", "args=", "-p", id]).output();
        let line = printed.map(|it| String::from_utf8_lossy(&it.stdout).into_owned());
        let line = line.unwrap_or_default();
        let restricting = ["--disallowed", "--setting", "--managed-settings", "--restricted"];
        let may_restrict = restricting.iter().any(|flag| line.contains(flag));
        let settings = may_restrict.then(|| Source::Opaque("the client's command line".into()));
        Self { settings, ..Self::default() }
    }

    /// The flags among the `arguments` of a client that was started in `folder`.
    pub fn parse(arguments: &[String], folder: &Path) -> Self {
        let mut line = Self::default();
        let mut rest = arguments.iter().map(String::as_str).peekable();
        while let Some(argument) = rest.next().filter(|argument| *argument != "--") {
            let (flag, values) = match argument.split_once('=') {
                Some((flag, value)) => (flag, vec![value]),
                None if listed(LIST_FLAGS, argument) => {
                    let mut values = Vec::from_iter(rest.next());
                    values.extend(std::iter::from_fn(|| rest.next_if(|it| !it.starts_with('-'))));
                    (argument, values)
                }
                None if listed(VALUE_FLAGS, argument) => (argument, Vec::from_iter(rest.next())),
                None => (argument, Vec::new()),
            };
            let rules = values.iter().flat_map(|value| split_rules(value));
            let source = || values.first().map(|value| source(value, folder));
            match flag {
                "--allowedTools" | "--allowed-tools" => line.allowed.extend(rules),
                "--disallowedTools" | "--disallowed-tools" => line.disallowed.extend(rules),
                "--add-dir" => line.added_folders.extend(values.iter().map(ToString::to_string)),
                "--tools" => line.tools.get_or_insert_default().extend(rules),
                "--settings" => line.settings = source(),
                "--managed-settings" => line.managed_settings = source(),
                "--setting-sources" => line.sources = Some(values.concat()),
                "--autocompact" => line.autocompact = Some(values.concat()),
                "--agent" => line.names_agent = true,
                "--restricted" => line.is_restricted = true,
                _ => {}
            }
        }
        line
    }

    /// Whether the client reads the settings of `level`.
    pub fn reads(&self, level: Level) -> bool {
        let name = match level {
            Level::User => "user",
            Level::Project => "project",
            Level::Local => "local",
            Level::CommandLine | Level::Managed => return true,
        };
        let is_named = |sources: &String| sources.split(',').any(|source| source.trim() == name);
        !self.is_restricted && self.sources.as_ref().is_none_or(is_named)
    }

    /// Whether Claude has the Bash tool at all.
    pub fn offers_bash(&self) -> bool {
        match &self.tools {
            Some(tools) if tools.iter().any(|tool| tool == "Bash") => true,
            Some(tools) => !self.is_restricted && tools[..] == ["default"],
            None => !self.is_restricted,
        }
    }
}

fn source(value: &str, folder: &Path) -> Source {
    if value.trim_start().starts_with('{') {
        Source::Inline(value.to_owned())
    } else {
        Source::Named(folder.join(value))
    }
}

/// Commas and blanks separate rules, except between parentheses.
fn split_rules(list: &str) -> impl Iterator<Item = String> {
    let mut is_inside = false;
    let rules = list.split(move |character| {
        is_inside = character == '(' || (is_inside && character != ')');
        !is_inside && matches!(character, ',' | ' ')
    });
    rules.map(str::trim).filter(|rule| !rule.is_empty()).map(String::from)
}
