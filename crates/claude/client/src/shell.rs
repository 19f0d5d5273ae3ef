//! The environment of Claude's Bash tool, which SessionStart hooks add to through files.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use tenter_text::quote;

use crate::variables;

/// Ends the line that Tenter adds, so that it is known again.
const MARK: &str = "# for tenter check";

/// The variables that one session's Bash tool has beyond those of this process.
#[derive(Clone, Debug, Default)]
pub struct ShellEnvironment {
    added: BTreeMap<String, String>,
    has_tenter: bool,
}

impl ShellEnvironment {
    /// That of the session called `id`. Bash is started only if another hook has added anything.
    pub fn of(client_folder: Option<&Path>, id: &str) -> Self {
        let listed = client_folder.map(|folder| fs::read_dir(folder.join("session-env").join(id)));
        let mut files: Vec<PathBuf> =
            listed.into_iter().flatten().flatten().flatten().map(|entry| entry.path()).collect();
        files.sort();
        let files = variables::environment_file().into_iter().chain(files);
        let script: String = files
            .filter_map(|file| fs::read_to_string(file).ok())
            .map(|text| text + "\n")
            .collect();
        let is_only_ours = script.lines().all(|line| line.is_empty() || line.ends_with(MARK));
        let added = if is_only_ours { BTreeMap::new() } else { exported_by(&script) };
        Self { added, has_tenter: script.contains(MARK) }
    }

    /// That of a session which will be started with `variables`.
    pub fn with(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { added: variables.into_iter().collect(), has_tenter: false }
    }

    /// The variables to add to a command's.
    pub fn added(&self) -> Vec<(String, String)> {
        self.added.clone().into_iter().collect()
    }

    /// The value of a variable.
    pub fn get(&self, name: &str) -> Option<String> {
        self.added.get(name).cloned().or_else(|| env::var(name).ok())
    }

    /// Every variable.
    pub fn all(&self) -> BTreeMap<String, String> {
        let own = env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        own.chain(self.added.clone()).collect()
    }

    /// Whether `program` is on the PATH.
    pub fn finds(&self, program: &str) -> bool {
        let suffixes: &[&str] = if cfg!(windows) { &["", ".exe", ".cmd", ".bat"] } else { &[""] };
        let path = self.get("PATH").unwrap_or_default();
        env::split_paths(OsStr::new(&path)).any(|folder| {
            suffixes.iter().any(|suffix| folder.join(format!("{program}{suffix}")).is_file())
        })
    }

    /// Whether [`put_on_path`] has been called for the session.
    pub fn has_tenter(&self) -> bool {
        self.has_tenter
    }
}

/// Puts `folder` first on the Bash tool's PATH. Only a SessionStart hook can.
pub fn put_on_path(folder: &Path) -> Result<()> {
    if let Some(file) = variables::environment_file() {
        let line = format!("export PATH={}:\"$PATH\" {MARK}\n", quote(&folder.to_string_lossy()));
        if !fs::read_to_string(&file).is_ok_and(|text| text.contains(&line)) {
            File::options().create(true).append(true).open(file)?.write_all(line.as_bytes())?;
        }
    }
    Ok(())
}

fn exported_by(script: &str) -> BTreeMap<String, String> {
    let mut bash = Command::new(tenter_process::bash());
    bash.args(["-c", "eval \"$1\" >/dev/null; env -0", "bash", script]);
    let printed =
        bash.stdin(Stdio::null()).output().map(|output| output.stdout).unwrap_or_default();
    let printed = String::from_utf8_lossy(&printed);
    let pairs = printed.split('\0').filter_map(|pair| pair.split_once('='));
    pairs
        .filter(|(name, value)| {
            !["_", "PWD", "OLDPWD", "SHLVL"].contains(name)
                && env::var(name).ok().as_deref() != Some(value)
        })
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}
