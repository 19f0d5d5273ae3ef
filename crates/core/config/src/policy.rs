//! An organisation's `policy.toml`, which no user or project can loosen.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use tenter_worktree::read_text;

use crate::schema::{self, Report, Schema, schema};
use crate::settings::{DISPENSABLE, never};
use crate::sources::Source;
use crate::values::{CheckTime, Span, Switches};
use crate::{HOOKS, Place, Settings, UserFolders};

/// The machine's policy, in a folder that only an administrator can write.
pub const MACHINE_POLICY: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/tenter/policy.toml"
} else if cfg!(windows) {
    r"C:\Program Files\tenter\policy.toml"
} else {
    "/etc/tenter/policy.toml"
};

/// The client drops more context than this from a hook.
const MAX_INSTRUCTIONS: usize = 9000;

schema! {
    /// What one policy file says.
    #[derive(Clone, Debug)]
    pub struct PolicyRules {
        /// The standing rules that `tenter-server` gives to Claude.
        "instructions" => instructions: Option<String> = None, if never;
        /// Patterns of commands that Claude may not run.
        "commands.deny" => deny: Vec<String> = Vec::new(), if never;
        /// Patterns of commands that Claude must ask about.
        "commands.ask" => ask: Vec<String> = Vec::new(), if never;
        /// Patterns of commands that the built-in rules do not ask about.
        "commands.allow" => allow: Vec<String> = Vec::new(), if never;
        /// The most iterations that any loop may have.
        "loop.max" => max: Option<NonZeroU32> = None, if never;
        /// The longest that any loop may run.
        "loop.timeout" => timeout: Option<Span> = None, if never;
        /// The longest that any check may run.
        "loop.check_timeout" => check_timeout: Option<Span> = None, if never;
        /// The most subagents that may run at once.
        "agents.max_parallel" => max_parallel: Option<NonZeroU32> = None, if never;
        /// Hooks that must stay on, or off.
        "hooks.*" => hooks: Switches = Switches::default(), if never;
    }
}

/// One policy file. Each mistake costs only its own key, as in any configuration.
#[derive(Clone, Debug, Serialize)]
pub struct PolicyFile {
    /// Where it is.
    pub path: PathBuf,
    /// Its valid keys.
    #[serde(skip)]
    pub rules: PolicyRules,
    /// What is wrong in it, each with its place and its fix.
    pub mistakes: Vec<String>,
    #[serde(skip)]
    places: BTreeMap<String, Vec<Place>>,
}

impl PolicyFile {
    /// The policy in `text`, which was read from `path`.
    pub fn parse(path: &Path, text: &str) -> Self {
        let mut rules = PolicyRules::default();
        let mut report = Report::default();
        schema::apply(&mut rules, &Source::new(path.into(), text), true, &mut report);
        if rules.instructions.take_if(|text| text.len() > MAX_INSTRUCTIONS).is_some() {
            let path = path.display();
            report
                .mistakes
                .push(format!("{path}: `instructions` is over {MAX_INSTRUCTIONS} bytes"));
        }
        Self { path: path.into(), rules, mistakes: report.mistakes, places: report.places }
    }

    /// The policy at `path`, if there is a file.
    fn read(path: &Path) -> Option<Self> {
        match read_text(path) {
            Ok(text) => Some(Self::parse(path, &text?)),
            Err(error) => {
                Some(Self { mistakes: vec![format!("{error:#}")], ..Self::parse(path, "") })
            }
        }
    }

    /// Each key that the file sets, with its value.
    pub fn values(&self) -> Vec<(String, serde_json::Value)> {
        let mut values = self.rules.values();
        values.retain(|(key, _)| self.places.contains_key(key));
        values
    }

    /// Whether the hook called `name` must be on or off, unless that is left to the user.
    fn switch(&self, name: &str) -> Option<bool> {
        let rules = &self.rules;
        let is_needed = match name {
            "pre-tool-enforcer" => {
                !rules.deny.is_empty() || !rules.ask.is_empty() || rules.max_parallel.is_some()
            }
            "subagent-tracker" => rules.max_parallel.is_some(),
            _ => false,
        };
        // The mistake may hide the line that keeps the hook on.
        let may_be_needed =
            !self.mistakes.is_empty() && HOOKS.contains(&name) && !DISPENSABLE.contains(&name);
        if is_needed || may_be_needed { Some(true) } else { rules.hooks.chosen(name) }
    }
}

/// The policy files in force.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Policy {
    /// Where two differ on a hook, the earlier wins. Otherwise the stricter does.
    pub files: Vec<PolicyFile>,
}

impl Policy {
    /// Reads those of the policy files of `folders` that exist.
    pub fn load(folders: &UserFolders) -> Self {
        Self { files: folders.policies.iter().filter_map(|path| PolicyFile::read(path)).collect() }
    }

    /// Whether the hook called `name` runs whatever the user says.
    pub fn keeps_on(&self, name: &str) -> bool {
        self.switch(name) == Some(true)
    }

    /// What is wrong in the files. While anything is, their rules are not all known.
    pub fn mistakes(&self) -> impl Iterator<Item = &String> {
        self.files.iter().flat_map(|file| &file.mistakes)
    }

    /// The most iterations that a loop gets when it is asked for `wanted`.
    pub fn limit_iterations(&self, wanted: u32) -> u32 {
        self.files.iter().filter_map(|file| file.rules.max).map(u32::from).fold(wanted, u32::min)
    }

    /// The longest running time that a loop gets when it is asked for `wanted`.
    pub fn limit_running_time(&self, wanted: Duration) -> Duration {
        let limits = self.files.iter().filter_map(|file| file.rules.timeout);
        limits.map(|span| span.0).fold(wanted, Duration::min)
    }

    /// Whether a loop with these limits has all that the policy allows of either.
    pub fn is_at_a_limit(&self, iterations: u32, running_time: Duration) -> bool {
        self.files.iter().any(|PolicyFile { rules, .. }| {
            rules.max.map(u32::from) == Some(iterations)
                || rules.timeout == Some(Span(running_time))
        })
    }

    fn switch(&self, name: &str) -> Option<bool> {
        self.files.iter().find_map(|file| file.switch(name))
    }

    /// Brings `settings` within the policy, and notes in `places` which values it decides.
    pub(crate) fn enforce(
        &self,
        settings: &mut Settings,
        places: &mut BTreeMap<String, Vec<Place>>,
    ) {
        for file in self.files.iter().rev() {
            let rules = &file.rules;
            let mut decides = |key: &str| {
                let first_line = || vec![Place { file: file.path.clone(), line: 1 }];
                places.insert(key.into(), file.places.get(key).cloned().unwrap_or_else(first_line));
            };
            for (key, is_lowered) in [
                ("loop.max", lower(&mut settings.max, rules.max)),
                ("loop.timeout", lower(&mut settings.timeout, rules.timeout)),
                (
                    "loop.check_timeout",
                    lower(&mut settings.check_timeout, rules.check_timeout.map(CheckTime)),
                ),
                ("agents.max_parallel", lower(&mut settings.max_parallel, rules.max_parallel)),
            ] {
                if is_lowered {
                    decides(key);
                }
            }
            for name in HOOKS {
                if let Some(is_on) = file.switch(name) {
                    settings.hooks.choose(name, is_on);
                    decides(&format!("hooks.{name}"));
                }
            }
            for (key, list, added) in [
                ("commands.deny", &mut settings.deny, &rules.deny),
                ("commands.ask", &mut settings.ask, &rules.ask),
                ("commands.allow", &mut settings.allow, &rules.allow),
            ] {
                list.extend_from_slice(added);
                let lines = file.places.get(key).into_iter().flatten().cloned();
                places.entry(key.into()).or_default().extend(lines);
            }
        }
    }
}

/// Brings `value` down to `limit`, and says whether the limit is what decides it.
fn lower<T: PartialOrd>(value: &mut T, limit: Option<T>) -> bool {
    match limit {
        Some(limit) if limit <= *value => {
            *value = limit;
            true
        }
        _ => false,
    }
}
