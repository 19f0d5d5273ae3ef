//! Settings, modes, trust and policy: what the user, the project and the organisation have chosen.
//!
//! Loading never fails. A mistake costs only the key or file that holds it, so that a typo cannot
//! switch off a guard; [`Config::mistakes`] lets each caller decide how careful to be.

mod modes;
mod policy;
mod schema;
mod settings;
mod sources;
mod trust;
mod values;
mod workspace;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use tenter_orders::Trigger;
use tenter_store::Store;
use tenter_worktree::Project;

pub use modes::{Goal, Mode};
pub use policy::{MACHINE_POLICY, Policy, PolicyFile, PolicyRules};
pub use settings::{HOOKS, Settings};
pub use sources::{PROJECT_FILE, PROJECT_FOLDER};
pub use trust::Trust;
pub use values::{CheckTime, Formatters, Model, Span, Switches};
pub use workspace::{UserFolders, Workspace};

use crate::schema::Report;
use crate::sources::Files;
use crate::trust::Grant;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The file.
    pub file: PathBuf,
    /// The line, from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file.display(), self.line)
    }
}

/// One effective value.
#[derive(Clone, Debug, Serialize)]
pub struct Effective {
    /// Such as `loop.max`.
    pub key: String,
    /// The value.
    pub value: serde_json::Value,
    /// Where it was set: nowhere for a default, more than once for a list that files add to.
    pub from: Vec<Place>,
}

/// The defaults, then the user's files, then the project's, all within the policy.
#[derive(Clone, Debug)]
pub struct Config {
    /// The effective settings.
    pub settings: Settings,
    /// The built-in modes and the ones from files.
    pub modes: Vec<Mode>,
    /// Whether the project may do more than tighten.
    pub trust: Trust,
    /// What is wrong in the files, each with its place and its fix.
    pub mistakes: Vec<String>,
    /// What the project asks for that takes trust.
    pub needs_trust: Vec<String>,
    /// The organisation's rules, which `settings` already obey.
    pub policy: Policy,
    places: BTreeMap<String, Vec<Place>>,
    project_files: Files,
    trusted_a_check: bool,
}

impl Config {
    /// The configuration in effect for `project`.
    pub fn load(folders: &UserFolders, project: &Project, store: &Store) -> Self {
        let policy = Policy::load(folders);
        let mut report = Report::default();
        report.mistakes.extend(policy.mistakes().cloned());
        let users = match &folders.settings {
            Some(folder) => Files::of_user(folder, &mut report.mistakes),
            None => Files::default(),
        };
        let projects = Files::of_project(project, &mut report.mistakes);
        let grant = Grant::read(project, &projects, store);
        let trust = grant.trust_in(&projects);

        let hooks = Switches::new(folders.programs.clone());
        let mut settings = Settings { hooks, ..Settings::default() };
        let mut modes = Mode::built_in();
        if let Some(file) = &users.settings {
            schema::apply(&mut settings, file, true, &mut report);
        }
        if let Some(file) = &projects.settings {
            apply_project(&mut settings, file, trust == Trust::Granted, &mut report);
        }
        for (files, is_trusted) in [(&users, true), (&projects, trust == Trust::Granted)] {
            for file in &files.modes {
                if is_trusted {
                    modes::define(&mut modes, file, &mut report.mistakes);
                } else {
                    report.needs_trust.push(file.path.display().to_string());
                }
            }
        }
        let Report { mistakes, needs_trust, mut places } = report;
        policy.enforce(&mut settings, &mut places);
        Self {
            settings,
            modes,
            trust,
            mistakes,
            needs_trust,
            policy,
            places,
            project_files: projects,
            trusted_a_check: grant.sets_check,
        }
    }

    /// The mode called `name`.
    pub fn mode(&self, name: &str) -> Option<&Mode> {
        self.modes.iter().find(|mode| mode.name == name)
    }

    /// How prompts can name each mode.
    pub fn triggers(&self) -> Vec<Trigger<'_>> {
        let slash_only = self.settings.slash_only;
        self.modes
            .iter()
            .map(|mode| Trigger { mode: &mode.name, keywords: &mode.keywords, slash_only })
            .collect()
    }

    /// Every value in effect, and where it came from.
    pub fn effective(&self) -> Vec<Effective> {
        let with_places = |(key, value)| Effective {
            from: self.places.get(&key).cloned().unwrap_or_default(),
            key,
            value,
        };
        schema::Schema::values(&self.settings).into_iter().map(with_places).collect()
    }

    /// One line on the mistakes, if there are any.
    pub fn complaint(&self) -> Option<String> {
        let more = if self.mistakes.len() > 1 { " (`tenter config` lists the others)" } else { "" };
        Some(format!("{}{more}", self.mistakes.first()?))
    }

    /// One line on what the project asks for in vain, if anything.
    pub fn trust_notice(&self) -> Option<String> {
        let why = if self.trust == Trust::Revoked {
            "has changed since you trusted it"
        } else {
            "is not trusted"
        };
        let ignored = tenter_text::list(&self.needs_trust, 160);
        let notice = format!("This project's configuration {why}, so Tenter ignores {ignored}");
        (!ignored.is_empty()).then(|| notice + "; see `tenter trust`.")
    }
}

/// Not even a trusted project may silence the guard.
fn apply_project(
    settings: &mut Settings,
    file: &sources::Source,
    is_trusted: bool,
    report: &mut Report,
) {
    const ALLOW: &str = "commands.allow";
    let users_own = settings.allow.len();
    schema::apply(settings, file, is_trusted, report);
    if settings.allow.len() > users_own {
        settings.allow.truncate(users_own);
        report.places.get_mut(ALLOW).and_then(Vec::pop);
        report
            .mistakes
            .push(format!("{}: `{ALLOW}` counts only in your own config.toml", file.name()));
    }
}
