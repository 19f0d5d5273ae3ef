//! Where configuration files are.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tenter_worktree::{Project, read_text};

/// The project's settings, from its root.
pub const PROJECT_FILE: &str = ".claude/tenter.toml";
/// The folder of the project's modes and skills, from its root.
pub const PROJECT_FOLDER: &str = ".claude/tenter";

const MAX_MODES: usize = 100;

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn new(path: PathBuf, text: &str) -> Self {
        // Text copied from a web page has no-break spaces, with which a rule would never match.
        Self { path, text: text.replace('\u{a0}', " ") }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn unix_text(&self) -> String {
        self.text.replace("\r\n", "\n")
    }
}

/// The user's files or the project's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    pub settings: Option<Source>,
    pub modes: Vec<Source>,
}

impl Files {
    pub fn of_user(folder: &Path, mistakes: &mut Vec<String>) -> Self {
        Self::read(folder.join("config.toml"), folder, read_text, mistakes)
    }

    pub fn of_project(project: &Project, mistakes: &mut Vec<String>) -> Self {
        let (file, folder) = (project.root.join(PROJECT_FILE), project.root.join(PROJECT_FOLDER));
        Self::read(file, &folder, |path| project.read(path), mistakes)
    }

    fn read(
        settings: PathBuf,
        folder: &Path,
        read: impl Fn(&Path) -> Result<Option<String>>,
        mistakes: &mut Vec<String>,
    ) -> Self {
        let listed = fs::read_dir(folder.join("modes"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_toml = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        };
        let mut modes: Vec<PathBuf> = listed.filter(is_toml).take(MAX_MODES + 1).collect();
        if modes.len() > MAX_MODES {
            mistakes.push(format!("{} holds more than {MAX_MODES} modes", folder.display()));
            modes.clear();
        }
        modes.sort();
        let mut open = |path: PathBuf| {
            let text =
                read(&path).inspect_err(|error| mistakes.push(format!("{error:#}"))).ok()??;
            Some(Source::new(path, &text))
        };
        Self { settings: open(settings), modes: modes.into_iter().filter_map(open).collect() }
    }
}
