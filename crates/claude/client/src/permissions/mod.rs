//! What the user's own permission rules say of a Bash line.
//!
//! Each answer errs towards asking the user. A grant is reported only where the client is known to
//! give it, and a restriction wherever the client might apply it.

mod files;
mod grants;
mod plain_line;
mod rule;
mod sandbox;
mod wrapped_check;

use std::path::{Path, PathBuf};

use hook_contract::PermissionMode;
use serde_json::Value;
use tenter_bash::{Command, Kind, Start};
use tenter_text::listed;
use tenter_worktree::resolve;

use crate::settings::{Fault, Layer, Level, Settings, Standing};
use files::{Access, NamedFile};
use grants::Grants;
pub use rule::Rule;
pub use wrapped_check::{WrappedCheck, line_of_check, without_check_wrappers, wrapped_checks};

/// Wrappers that a deny or ask rule does not look through, so that `Bash(pytest:*)` can be denied
/// and `uv run pytest` allowed.
const ENVIRONMENT_RUNNERS: &str =
    "uv uvx poetry pipenv pdm hatch pixi conda npx bunx pnpx npm pnpm yarn bun bundle";

/// The allow, ask and deny rules and the sandbox settings of every level.
#[derive(Clone, Debug, Default)]
pub struct Permissions {
    settings: Settings,
    starting_folder: PathBuf,
    allow: Vec<Rule>,
    /// The deny rules, then the ask rules.
    restrictions: Vec<Restriction>,
}

/// A deny or ask rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restriction {
    /// Whether it is a deny rule.
    pub denies: bool,
    /// The rule.
    pub rule: Rule,
}

impl Permissions {
    /// The permissions in a session that began in `starting_folder`. On Linux they include the
    /// command line of the client that this process runs under.
    pub fn load(starting_folder: &Path, client_folder: Option<&Path>) -> Self {
        Self::new(Settings::load(starting_folder, client_folder), starting_folder)
    }

    /// The permissions that `settings` give a session that began in `starting_folder`.
    pub fn new(settings: Settings, starting_folder: &Path) -> Self {
        let flags = &settings.command_line;
        let is_managed = |layer: &&Layer| layer.level == Level::Managed;
        let only_managed = (settings.layers.iter().filter(is_managed))
            .any(|layer| layer.is_on("/allowManagedPermissionRulesOnly"));
        let granting = settings.layers_from(Standing::Full);
        let mut allow: Vec<&str> = (granting.filter(|layer| !only_managed || is_managed(layer)))
            .flat_map(|layer| layer.strings("/permissions/allow"))
            .collect();
        if !only_managed {
            allow.extend(flags.allowed.iter().map(String::as_str));
        }
        let allow = allow.into_iter().map(Rule::parse).filter(Rule::grants_bash).collect();

        let listed_at = |pointer| settings.layers.iter().flat_map(move |it| it.strings(pointer));
        let restriction = |denies| move |text| Restriction { denies, rule: Rule::parse(text) };
        let deny =
            listed_at("/permissions/deny").chain(flags.disallowed.iter().map(String::as_str));
        let ask = listed_at("/permissions/ask").map(restriction(false));
        let restrictions = deny.map(restriction(true)).chain(ask).collect();
        Self { allow, restrictions, starting_folder: resolve(starting_folder), settings }
    }

    /// Whether Claude could run `line` in `cwd` with no dialog. That includes bypass mode, and never
    /// plan mode or a session in which a hook of the user's own could object.
    pub fn allows(&self, line: &str, cwd: &Path, mode: Option<PermissionMode>) -> bool {
        !self.has_own_bash_hook() && self.rules_allow(line, cwd, mode)
    }

    /// Like [`allows`](Self::allows), for a call that the user's hooks have already seen.
    pub fn rules_allow(&self, line: &str, cwd: &Path, mode: Option<PermissionMode>) -> bool {
        let mode = mode.unwrap_or(PermissionMode::Default);
        let rules = match mode {
            PermissionMode::Default
            | PermissionMode::AcceptEdits
            | PermissionMode::DontAsk
            | PermissionMode::BypassPermissions => self.allow.iter().collect(),
            PermissionMode::Auto if self.any_layer_is_on("/autoMode/classifyAllShell") => {
                return false;
            }
            PermissionMode::Auto => {
                self.allow.iter().filter(|it| it.holds_in_auto_mode()).collect()
            }
            _ => return false,
        };
        let flags = &self.settings.command_line;
        let has_agent = flags.names_agent || self.settings.value("/agent").is_some();
        let has_restrictions = self.bash_restrictions().next().is_some();
        let grants =
            Grants { rules, mode, starting_folder: &self.starting_folder, has_restrictions };
        flags.offers_bash() && !has_agent && !self.objects_to(line, cwd) && grants.cover(line, cwd)
    }

    /// Whether a deny or ask rule could match any part of `line`, or the rules cannot be read.
    pub fn objects_to(&self, line: &str, cwd: &Path) -> bool {
        !self.faults().is_empty() || !self.restrictions_on(line, cwd).is_empty()
    }

    /// The settings whose rules are unknown.
    pub fn faults(&self) -> &[Fault] {
        &self.settings.faults
    }

    /// The deny rules, then the ask rules, that could match any part of `line`.
    pub fn restrictions_on(&self, line: &str, cwd: &Path) -> Vec<&Restriction> {
        if self.restrictions.is_empty() {
            return Vec::new();
        }
        let commands = legible_commands(line, cwd);
        let spellings = spellings(line, &commands);
        let files: Vec<NamedFile> = commands.iter().flat_map(files::named_by).collect();
        let entered: Vec<PathBuf> =
            commands.iter().filter_map(files::entered_by).flatten().collect();
        let could_match = |Restriction { rule, .. }: &&Restriction| {
            (rule.restricts("Bash") && spellings.iter().any(|text| rule.could_match(text)))
                || files.iter().any(|file| could_guard(rule, file))
                || (rule.restricts("Read") && entered.iter().any(|it| rule.could_match_path(it)))
        };
        self.restrictions.iter().filter(could_match).collect()
    }

    /// A deny or ask rule that could match one `command` in just this spelling.
    pub fn restriction_on_spelling(&self, command: &str) -> Option<&Restriction> {
        self.bash_restrictions().find(|it| it.rule.could_match(command))
    }

    /// A deny or ask rule, such as `Bash(run_in_background:true)`, on a parameter in `input`.
    pub fn restriction_on_parameters(&self, input: &Value) -> Option<&Restriction> {
        self.bash_restrictions().find(|it| it.rule.matches_parameter(input))
    }

    /// Whether the settings have a hook, other than Tenter's, that can stop a Bash call.
    pub fn has_own_bash_hook(&self) -> bool {
        let could_see_bash = |group: &&Value| {
            let is_other_tool = |name: &str| {
                name.starts_with("mcp__")
                    || (!name.is_empty() && name != "Bash" && name.chars().all(char::is_alphabetic))
            };
            !group["matcher"].as_str().unwrap_or_default().split('|').all(is_other_tool)
        };
        let can_stop = |hook: &Value| {
            let command = hook["command"].as_str().unwrap_or_default();
            hook["async"] != true && command != "tenter" && !command.starts_with("tenter run ")
        };
        let layers = self.settings.layers.iter();
        let groups = layers.filter_map(|layer| layer.values["hooks"]["PreToolUse"].as_array());
        let hooks = groups.flatten().filter(could_see_bash).filter_map(|it| it["hooks"].as_array());
        hooks.flatten().any(can_stop)
    }

    fn bash_restrictions(&self) -> impl Iterator<Item = &Restriction> {
        self.restrictions.iter().filter(|it| it.rule.restricts("Bash"))
    }

    fn any_layer_is_on(&self, pointer: &str) -> bool {
        self.settings.layers.iter().any(|layer| layer.is_on(pointer))
    }
}

/// The texts that the client may hold a deny or ask rule against.
fn spellings(line: &str, commands: &[Command]) -> Vec<String> {
    let launches = |command: &Command| {
        command.kind == Kind::Wrapper && listed(ENVIRONMENT_RUNNERS, command.program())
    };
    let later = commands.windows(2).filter(|pair| !launches(&pair[0])).map(|pair| &pair[1]);
    tenter_guard::literal_spellings(line, commands.first().into_iter().chain(later))
}

/// Whether a `Read` or `Edit` rule could be about `file`, or about something in it.
fn could_guard(rule: &Rule, file: &NamedFile) -> bool {
    let tools = if file.access == Access::Read { "Read" } else { "Read Edit Write" };
    let could_match = |path: &PathBuf| rule.could_match_path(path) || path.is_dir();
    rule.restricts(tools) && file.spellings().is_none_or(|paths| paths.iter().any(could_match))
}

/// The commands of `line`, as far as it can be read.
fn legible_commands(line: &str, cwd: &Path) -> Vec<Command> {
    let script = tenter_bash::read(line, Start::in_folder(cwd));
    script.unwrap_or_else(|unreadable| unreadable.legible).commands
}
