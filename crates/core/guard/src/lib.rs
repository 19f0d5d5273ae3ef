//! Two verdicts on a command line: whether to [`object`] to it, and whether to [`approve`] it.
//!
//! They lean opposite ways. An objection needs a known hazard, so what is not understood passes:
//! it guards against accidents and is no sandbox. An approval needs every part to be understood.

mod approval;
mod authorship;
mod disposable;
mod hazards;
mod objection;
mod repository;
mod rules;
mod wildcard;

use std::path::{Path, PathBuf};

use tenter_bash::{Script, Start, Unreadable};

pub use approval::{Doubt, approve, is_harmless_filter, literal_spellings};
pub use authorship::{Activity, FileEdit, Fingerprint, ShellCall, StartingStatus};
pub use hazards::{object, object_to_replacing, object_without_local_state};
pub use objection::{Objection, Severity};
pub use repository::{Commit, Files, Git, Repository, State, Uncommitted, UnknownRepository};
pub use rules::RuleSet;
pub use tenter_bash::Shell;

/// A command line. Plain text converts to a Bash line.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// As Claude wrote it.
    pub text: &'a str,
    /// Its language.
    pub shell: Shell,
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Line<'a> {
    fn from(text: &'a T) -> Self {
        Self { text: text.as_ref(), shell: Shell::Bash }
    }
}

/// Where a line would run. All paths are absolute.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The shell's working folder.
    pub cwd: &'a Path,
    /// The top of the work tree.
    pub project_root: &'a Path,
    /// The user's home folder.
    pub home: Option<&'a Path>,
    /// Tenter's state folder, which `$TENTER_HOME` is taken to name, then its configuration folder.
    pub protected: &'a [PathBuf],
    /// The rules from configuration and policy.
    pub rules: &'a RuleSet,
    /// Asked only when a verdict depends on it.
    pub repository: &'a dyn Repository,
    /// Called only when a verdict depends on who made a file or a commit.
    pub activity: &'a dyn Fn() -> Activity,
    /// Whether a loop has saved a file as it is now, so that `tenter undo` can bring it back.
    pub is_saved: &'a dyn Fn(&Path) -> bool,
}

/// Variables, and their usual values within the home folder.
const HOME_VARIABLES: [(&str, &str); 3] = [
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
];

impl Surroundings<'_> {
    fn read(&self, line: &str) -> Result<Script, Unreadable> {
        self.with_start(|start| tenter_bash::read(line, start))
    }

    fn with_start<T>(&self, read: impl FnOnce(Start) -> T) -> T {
        let in_home = HOME_VARIABLES.map(|(name, path)| (name, self.home.map(|it| it.join(path))));
        let known = [
            ("HOME", self.home),
            ("SHELL", Some(Path::new("/bin/sh"))),
            ("TENTER_HOME", self.protected.first().map(PathBuf::as_path)),
            ("CLAUDE_PROJECT_DIR", Some(self.project_root)),
        ];
        let all = known.into_iter().chain(in_home.iter().map(|(name, it)| (*name, it.as_deref())));
        let variables: Vec<_> = all.filter_map(|(name, path)| Some((name, path?))).collect();
        let work_tree = Some(self.project_root);
        read(Start { folder: self.cwd, work_tree, variables: &variables })
    }
}

/// `text`, made fit to be quoted in a reason.
fn shown(text: &str) -> String {
    tenter_text::code_span(&tenter_text::one_line(text, 80))
}
