//! Whether the user has vouched for a repository's configuration as it is now.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tenter_store::{Folder, Record, Store};
use tenter_text::digest;
use tenter_worktree::Project;

use crate::Config;
use crate::sources::{Files, Source};

/// A repository's standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// Never trusted.
    Absent,
    /// Trusted, but its configuration has changed since.
    Revoked,
    /// Trusted as it is.
    Granted,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Grant {
    /// Of the files' text. While that is the same, nothing needs to be parsed.
    digest: Option<String>,
    /// Of their keys and values, which comments and layout do not change.
    #[serde(default)]
    values_digest: Option<String>,
    /// Whether they set `loop.check`.
    #[serde(default)]
    pub sets_check: bool,
}

impl Record for Grant {
    const NAME: &'static str = "trust";
    const FSYNC: bool = true;
}

impl Grant {
    /// The grant on record for `project`. What cannot be read grants nothing.
    pub fn read(project: &Project, files: &Files, store: &Store) -> Self {
        let Ok(folder) = store.project(&project.repository) else { return Self::default() };
        let grant = folder.read::<Self>().unwrap_or_default();
        // A grant that knows only the text learns its values while the text is still there.
        let lacks_values =
            |grant: &Self| grant.values_digest.is_none() && grant.covers_text_of(files);
        if lacks_values(&grant) {
            let _ = folder.update(|stored: &mut Self| {
                if lacks_values(stored) {
                    *stored = Self::covering(files);
                }
            });
        }
        grant
    }

    pub fn trust_in(&self, files: &Files) -> Trust {
        if self.digest.is_none() {
            Trust::Absent
        } else if self.covers_text_of(files) || self.values_digest == Some(values_digest(files)) {
            Trust::Granted
        } else {
            Trust::Revoked
        }
    }

    fn covering(files: &Files) -> Self {
        let settings = files.settings.as_ref().map(values).unwrap_or_default();
        Self {
            digest: Some(text_digest(files)),
            values_digest: Some(values_digest(files)),
            sets_check: settings.pointer("/loop/check").is_some(),
        }
    }

    fn covers_text_of(&self, files: &Files) -> bool {
        self.digest.as_ref().is_some_and(|trusted| *trusted == text_digest(files))
    }
}

/// Covers exactly the text that gets parsed, so a file cannot change between the two.
fn text_digest(files: &Files) -> String {
    let sources = files.settings.iter().chain(&files.modes);
    let parts = sources.flat_map(|source| [source.name(), source.unix_text()]);
    digest(parts.map(digest).collect::<String>())
}

/// Settings without a key are the same as none.
fn values_digest(files: &Files) -> String {
    let settings = files.settings.as_ref().map_or(Value::Object(Map::new()), values);
    let modes = files.modes.iter().flat_map(|source| [source.name().into(), values(source)]);
    digest([settings].into_iter().chain(modes).collect::<Value>().to_string())
}

/// A file that does not parse stands for its text.
fn values(source: &Source) -> Value {
    let text = source.unix_text();
    let mut values = toml::from_str(&text).unwrap_or(Value::String(text));
    values.sort_all_objects();
    values
}

impl Trust {
    /// Whether a repository's state may hold a grant, valid or not.
    pub fn is_recorded_in(project: &Folder) -> bool {
        !project.read::<Grant>().is_ok_and(|grant| grant.digest.is_none())
    }
}

impl Config {
    /// Trusts the project's files as this configuration read them, or withdraws trust.
    pub fn set_trust(&self, project: &Project, store: &Store, is_trusted: bool) -> Result<()> {
        let grant =
            if is_trusted { Grant::covering(&self.project_files) } else { Grant::default() };
        store.project(&project.repository)?.update(|stored: &mut Grant| *stored = grant)
    }

    /// Why a loop without a check of its own may not start: the user trusted the project with a
    /// check, or it has one now, and any other would verify the wrong thing.
    pub fn doubt_about_check(&self) -> Option<&'static str> {
        let has_check =
            self.trusted_a_check || self.needs_trust.iter().any(|it| it == "loop.check");
        (self.trust == Trust::Revoked && has_check).then_some(
            "this project's configuration has changed since you trusted it, so its `loop.check` is \
             not in effect. Read .claude/tenter.toml and run `tenter trust`, or give --check \"CMD\"",
        )
    }
}
