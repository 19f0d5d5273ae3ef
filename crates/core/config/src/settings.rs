//! Every key of `config.toml` and `.claude/tenter.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use crate::schema::schema;
use crate::values::{CheckTime, Formatters, Model, Span, Switches};

/// The hooks that ship with Tenter.
pub const HOOKS: [&str; 17] = [
    "audit-log",
    "code-simplifier",
    "context-guard",
    "keyword-detector",
    "permission-handler",
    "persistent-mode",
    "post-tool-failure",
    "post-tool-verifier",
    "pre-compact",
    "pre-tool-enforcer",
    "project-memory",
    "session-end",
    "session-start",
    "setup",
    "skill-injector",
    "subagent-tracker",
    "verify-deliverables",
];
/// The hooks that guard nothing, which any project may switch off.
pub(crate) const DISPENSABLE: [&str; 4] =
    ["code-simplifier", "permission-handler", "project-memory", "skill-injector"];

schema! {
    /// The effective settings.
    #[derive(Clone, Debug)]
    pub struct Settings {
        /// The command that verifies a loop, run by Tenter.
        "loop.check" => check: Option<String> = None, if never;
        /// The most iterations of a loop.
        "loop.max" => max: NonZeroU32 = const { NonZeroU32::new(50).unwrap() }, if lower;
        /// The longest running time of a loop.
        "loop.timeout" => timeout: Span = Span(Duration::from_hours(8)), if lower;
        /// The longest run of a check.
        "loop.check_timeout" =>
            check_timeout: CheckTime = CheckTime(Span(Duration::from_mins(30))), if lower;
        /// Only slash commands start modes.
        "loop.slash_only" => slash_only: bool = false, if |_, _, slash_only| *slash_only;
        /// A loop's end raises a terminal notification.
        "loop.notify" => notify: bool = true, if never;
        /// Globs of the tests and other check files that Claude may change.
        "loop.may_edit" => may_edit: Vec<String> = Vec::new(), if never;
        /// A command that is run when a loop ends or needs the user.
        "notify.command" => notify_command: Option<String> = None, if never;
        /// The command that prepares a worktree for a task of a plan.
        "work.setup" => work_setup: Option<String> = None, if never;
        /// Patterns of commands that the built-in rules do not ask about.
        "commands.allow" => allow: Vec<String> = Vec::new(), if never;
        /// Patterns of commands that Claude may not run.
        "commands.deny" => deny: Vec<String> = Vec::new(), if always;
        /// Patterns of commands that Claude must ask about.
        "commands.ask" => ask: Vec<String> = Vec::new(), if always;
        /// The most subagents that run at once.
        "agents.max_parallel" =>
            max_parallel: NonZeroU32 = const { NonZeroU32::new(32).unwrap() }, if lower;
        /// In team mode, the model for each role.
        "team.models.*" => models: BTreeMap<String, Model> = BTreeMap::new(), if never;
        /// The formatter for files that match each glob.
        "format.*" => formatters: Formatters = Formatters::default(), if never;
        /// A slow check that runs in the background after edits.
        "background.check" => background_check: Option<String> = None, if never;
        /// The most bytes of skills that one event adds.
        "skills.budget" => skill_budget: u64 = 6000, if lower;
        /// The files that each agent type or stage owes.
        "deliverables.*.files" =>
            deliverable_files: BTreeMap<String, Vec<String>> = BTreeMap::new(), if always;
        /// The least size of each of those files, in bytes.
        "deliverables.*.min_size" =>
            deliverable_sizes: BTreeMap<String, u64> = BTreeMap::new(), if larger_entry;
        /// Text that each of those files must hold.
        "deliverables.*.sections" =>
            deliverable_sections: BTreeMap<String, Vec<String>> = BTreeMap::new(), if always;
        /// Regular expressions that each of those files must match.
        "deliverables.*.patterns" =>
            deliverable_patterns: BTreeMap<String, Vec<String>> = BTreeMap::new(), if always;
        /// Hooks that are switched on or off.
        "hooks.*" => hooks: Switches = Switches::default(), if loses_no_guard;
    }
}

impl Settings {
    /// The time limit of one run of a check.
    pub fn check_limit(&self) -> Duration {
        self.check_timeout.0.0
    }
}

pub(crate) fn never<T>(_: &str, _: &T, _: &T) -> bool {
    false
}

fn always<T>(_: &str, _: &T, _: &T) -> bool {
    true
}

fn lower<T: PartialOrd>(_: &str, old: &T, new: &T) -> bool {
    new < old
}

fn larger_entry(name: &str, old: &BTreeMap<String, u64>, new: &BTreeMap<String, u64>) -> bool {
    new.get(name) > old.get(name)
}

fn loses_no_guard(hook: &str, old: &Switches, new: &Switches) -> bool {
    old.is_on(hook) == new.is_on(hook) || (!new.is_on(hook) && DISPENSABLE.contains(&hook))
}
