//! The values of settings that are more than a number or a text.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::HOOKS;
use crate::schema::{Slot, Toml};
use tenter_text::Glob;

const OPT_IN: &str = "code-simplifier";
/// The names that the client's `Agent` tool takes.
const MODELS: [&str; 4] = ["haiku", "sonnet", "opus", "fable"];
/// No check runs longer, so that it ends before the client's limit for the hook, an hour.
const MAX_CHECK_TIME: Duration = Duration::from_mins(55);

/// A length of time, written as in `"90m"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "String")]
pub struct Span(pub Duration);

impl TryFrom<Value> for Span {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text =
            value.as_str().ok_or("expected a time with its unit, in quotes, as in \"90m\"")?;
        tenter_text::parse_duration(text).map(Self).map_err(|error| error.to_string())
    }
}

impl From<Span> for String {
    fn from(span: Span) -> Self {
        span.to_string()
    }
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(formatter)
    }
}

/// A [`Span`] that a hook has the time for.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct CheckTime(pub(crate) Span);

impl Slot for CheckTime {
    fn put(&mut self, name: &str, value: &Toml) -> Result<(), String> {
        self.0.put(name, value)?;
        if self.0.0 > MAX_CHECK_TIME {
            Err(format!("the limit is {}", Span(MAX_CHECK_TIME)))
        } else {
            Ok(())
        }
    }
}

/// Which hooks are on.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Switches {
    chosen: BTreeMap<String, bool>,
    /// A hook of the user's own is built into the same folder as the rest.
    #[serde(skip)]
    programs: Option<PathBuf>,
}

impl Switches {
    pub(crate) fn new(programs: Option<PathBuf>) -> Self {
        Self { chosen: BTreeMap::new(), programs }
    }

    /// Whether the hook called `name` is on.
    pub fn is_on(&self, name: &str) -> bool {
        self.chosen(name).unwrap_or(name != OPT_IN)
    }

    pub(crate) fn chosen(&self, name: &str) -> Option<bool> {
        self.chosen.get(name).copied()
    }

    pub(crate) fn choose(&mut self, name: &str, is_on: bool) {
        self.chosen.insert(name.into(), is_on);
    }
}

impl Slot for Switches {
    fn put(&mut self, name: &str, value: &Toml) -> Result<(), String> {
        let is_users = || {
            let file = format!("{name}{}", env::consts::EXE_SUFFIX);
            self.programs.as_ref().is_some_and(|folder| folder.join(file).is_file())
        };
        if !HOOKS.contains(&name) && !is_users() {
            let nearest = tenter_text::nearest(name, HOOKS).unwrap_or_default();
            return Err(format!("there is no such hook; did you mean `hooks.{nearest}`?"));
        }
        self.chosen.put(name, value)
    }

    fn values(&self, key: &str) -> Vec<(String, Value)> {
        let mut all = self.chosen.clone();
        all.extend(HOOKS.map(|name| (name.into(), self.is_on(name))));
        Slot::values(&all, key)
    }
}

/// A model for a subagent.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Model(pub String);

impl Slot for Model {
    fn put(&mut self, name: &str, value: &Toml) -> Result<(), String> {
        self.0.put(name, value)?;
        self.0.make_ascii_lowercase();
        if MODELS.contains(&self.0.as_str()) {
            Ok(())
        } else {
            Err(format!("expected one of {}", MODELS.join(", ")))
        }
    }
}

/// Commands, by the glob of the files that they format.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Formatters(BTreeMap<String, String>);

impl Formatters {
    /// The command of the longest glob that matches `path`, or its name for a glob without a `/`.
    pub fn choose(&self, path: impl FnOnce() -> Option<String>) -> Option<&str> {
        let path = (!self.0.is_empty()).then(path)??;
        let fits = self.0.iter().filter_map(|(glob, command)| {
            let glob = Glob::new(glob).ok()?;
            glob.matches_file(&path).then(|| (glob.specificity(), command.as_str()))
        });
        fits.max().map(|(_, command)| command)
    }
}

impl Slot for Formatters {
    fn put(&mut self, name: &str, value: &Toml) -> Result<(), String> {
        Glob::new(name).map_err(|error| error.to_string())?;
        self.0.put(name, value)
    }

    fn values(&self, key: &str) -> Vec<(String, Value)> {
        Slot::values(&self.0, key)
    }
}
