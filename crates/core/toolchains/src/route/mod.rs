//! Follows a shell line through scripts and task runners to the test runners that it starts.

mod call;
mod walk;

use serde::{Deserialize, Serialize};

pub(crate) use call::{Call, Manner};
pub(crate) use walk::Walk;

use crate::files::{FilePath, fits_any};
use crate::{Ecosystem, Files};

/// What a shell line goes through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Route {
    /// The files that are the check itself. [`Route::starting_version`] puts them back.
    pub scripts: Vec<String>,
    /// The other files that it names, such as the code under test or an output. They need not exist.
    pub named_files: Vec<String>,
    /// The ecosystems of the test runners that it surely starts.
    pub runners: Vec<Ecosystem>,
    /// The programs that the line itself needs on the `PATH`.
    pub programs: Vec<String>,
    /// Whether a filter, a path or an unknown flag may leave tests out. What the project's usual
    /// test task passes on does not count.
    pub narrows: bool,
    /// Whether it builds or configures the code in another way than the project does by default.
    pub alters_build: bool,
    pub(crate) details: Details,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Details {
    /// Each start of a test runner, sure or not.
    pub starts: Vec<Start>,
    /// Whether it runs a program that could start any runner.
    pub is_opaque: bool,
    /// The tasks and sections that it goes through, each after the name of its file.
    pub parts: Vec<(String, String)>,
    /// Patterns for the names of the settings of the linters that it runs.
    pub settings: Vec<String>,
    /// The names of the variables that it sets.
    pub variables: Vec<String>,
    /// The folders in which it runs tasks or runners.
    pub folders: Vec<String>,
}

/// One start of a test runner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub runner: String,
    pub folder: String,
    pub arguments: Vec<String>,
    /// Whether it may happen more than once, as in a loop.
    pub repeats: bool,
    /// Whether another command reads its output, and may drop some.
    pub is_piped: bool,
}

/// What `command` goes through when a shell runs it in `folder`.
pub fn route(command: &str, folder: &str, files: &dyn Files) -> Route {
    Walk::follow(command, folder, files)
}

impl Route {
    /// Whether it may start a test runner. A linter, or a look at a file, does not.
    pub fn may_run_tests(&self) -> bool {
        self.details.is_opaque || !self.details.starts.is_empty()
    }

    /// Whether the file at `path`, even a new one, is a script or a setting of this check.
    pub(crate) fn depends_on(&self, path: &str) -> bool {
        let name = FilePath::new(path).name;
        self.scripts.iter().any(|script| script == path)
            || self.details.settings.iter().any(|patterns| fits_any(patterns, name))
    }

    pub(crate) fn parts_of(&self, path: &str) -> impl Iterator<Item = &str> {
        let parts = self.details.parts.iter();
        parts.filter(move |(file, _)| file == path).map(|(_, part)| part.as_str())
    }

    pub(crate) fn visits(&self, folder: &str) -> bool {
        self.details.folders.iter().any(|visited| visited == folder)
    }

    pub(crate) fn starts_of(&self, runner: &str) -> impl Iterator<Item = &Start> {
        self.details.starts.iter().filter(move |start| start.runner == runner)
    }

    pub(crate) fn sets(&self, variable: &str) -> bool {
        self.details.variables.iter().any(|name| name == variable)
    }
}
