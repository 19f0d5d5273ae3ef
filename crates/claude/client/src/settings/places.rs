//! Where the client's settings come from.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tenter_worktree::{Project, read_text, resolve};

use super::{CommandLine, Fault, Level, Standing};
use crate::variables;

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};
const MANAGED_PREFERENCES: &str = "/Library/Managed Preferences/com.anthropic.claudecode.plist";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// A file that need not exist.
    Usual(PathBuf),
    /// A file that the client was told to read, and may have read before it went away.
    Named(PathBuf),
    /// Settings that the client has, in a form that Tenter cannot read.
    Opaque(String),
    Inline(String),
}

pub(super) struct Place {
    pub level: Level,
    pub standing: Standing,
    pub source: Source,
}

/// The file of the user's own settings.
pub fn user_file(client_folder: &Path) -> PathBuf {
    client_folder.join("settings.json")
}

impl Source {
    /// The settings, if there are any here.
    pub(super) fn read(&self) -> Result<Option<Value>, Fault> {
        let (name, text) = match self {
            Source::Opaque(name) => return Err(Fault::Unreadable(name.clone())),
            Source::Inline(text) => ("--settings".to_owned(), text.clone()),
            Source::Usual(path) | Source::Named(path) => {
                let name = path.display().to_string();
                match read_text(path) {
                    Ok(Some(text)) => (name, text),
                    Ok(None) if matches!(self, Source::Usual(_)) => return Ok(None),
                    _ => return Err(Fault::Unreadable(name)),
                }
            }
        };
        if text.trim().is_empty() {
            return Ok(None);
        }
        let mut values = serde_json::from_str::<Value>(&text).unwrap_or_default();
        // A cache of remote settings may wrap them.
        if name.ends_with("remote-settings.json") && values["settings"].is_object() {
            values = values["settings"].take();
        }
        let lists = ["allow", "ask", "deny"].map(|kind| &values["permissions"][kind]);
        if values.is_object() && lists.iter().all(|list| list.is_null() || list.is_array()) {
            Ok(Some(values))
        } else {
            Err(Fault::Malformed(name))
        }
    }
}

/// Every place, weakest first.
pub(super) fn all(
    starting_folder: &Path,
    client_folder: Option<&Path>,
    command_line: &CommandLine,
) -> Vec<Place> {
    let mut places = Vec::new();
    let mut add = |level, standing, source: Source| {
        let is_new = !places.iter().any(|place: &Place| place.source == source);
        if is_new && command_line.reads(level) {
            places.push(Place { level, standing, source });
        }
    };
    let start = resolve(starting_folder);
    let project = Project::discover(&start);
    let shared = |folder: &Path| Source::Usual(folder.join(".claude/settings.json"));
    let local = |folder: &Path| Source::Usual(folder.join(".claude/settings.local.json"));

    if let Some(folder) = client_folder {
        add(Level::User, Standing::Full, Source::Usual(user_file(&resolve(folder))));
    }
    add(Level::Project, Standing::Full, shared(&start));
    add(Level::Local, Standing::Full, local(&start));
    let is_home = client_folder.and_then(Path::parent).map(resolve) == Some(project.root.clone());
    if !(cfg!(windows) || is_home || variables::is_hosted_by_sdk()) {
        add(Level::Local, Standing::Full, local(&project.repository));
    }
    // A session can move to these folders.
    for folder in [&project.root, &project.repository] {
        add(Level::Project, Standing::Doubtful, shared(folder));
        add(Level::Local, Standing::Doubtful, local(folder));
    }
    if let Some(source) = &command_line.settings {
        add(Level::CommandLine, Standing::Full, source.clone());
    }

    // The client takes its managed settings from one kind of source only.
    if let Some(source) = &command_line.managed_settings {
        add(Level::Managed, Standing::Doubtful, source.clone());
    }
    let remote = client_folder.map(|folder| Source::Usual(folder.join("remote-settings.json")));
    let has_remote = remote.as_ref().is_some_and(|remote| {
        remote.read().is_ok_and(|values| values.is_some_and(|it| it != serde_json::json!({})))
    });
    for source in managed_files(Path::new(MANAGED_FOLDER)) {
        add(Level::Managed, if has_remote { Standing::Doubtful } else { Standing::Full }, source);
    }
    if cfg!(target_os = "macos") && Path::new(MANAGED_PREFERENCES).exists() {
        add(Level::Managed, Standing::Doubtful, Source::Opaque(MANAGED_PREFERENCES.into()));
    }
    if let Some(remote) = remote {
        add(Level::Managed, Standing::Doubtful, remote);
    }
    places.sort_by_key(|place| place.level);
    places
}

fn managed_files(folder: &Path) -> Vec<Source> {
    let main = Source::Usual(folder.join("managed-settings.json"));
    let drop_ins = folder.join("managed-settings.d");
    let mut files: Vec<PathBuf> = match fs::read_dir(&drop_ins) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Vec::new()
        }
        Err(_) => return vec![main, Source::Opaque(drop_ins.display().to_string())],
    };
    files.retain(|file| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        !is_hidden && file.extension().is_some_and(|extension| extension == "json")
    });
    files.sort();
    [main].into_iter().chain(files.into_iter().map(Source::Usual)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn managed_settings_include_drop_ins() {
        let folder = tempfile::tempdir().unwrap();
        let drop_in = folder.path().join("managed-settings.d/10-team.json");
        fs::create_dir(drop_in.parent().unwrap()).unwrap();
        fs::write(&drop_in, "{}").unwrap();
        assert_eq!(
            managed_files(folder.path()),
            [folder.path().join("managed-settings.json"), drop_in].map(Source::Usual)
        );
    }

    #[test]
    fn only_a_usual_file_may_be_missing() {
        assert_eq!(Source::Usual("/no/such.json".into()).read(), Ok(None));
        assert_eq!(
            Source::Named("/no/such.json".into()).read(),
            Err(Fault::Unreadable("/no/such.json".into()))
        );
    }
}
