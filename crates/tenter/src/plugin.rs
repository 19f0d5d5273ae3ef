//! The plugin folder that this program came with, and `tenter run`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use clap::Args;
use hook_contract::registry::Registry;
use tenter_text::nearest;

use crate::output::Output;

/// Run one hook by name, on the event on stdin
#[derive(Args)]
#[command(after_help = "Example:
  echo '{\"prompt\":\"ralph fix it\"}' | tenter run keyword-detector")]
pub struct Run {
    /// The hook
    name: String,
    /// Its arguments
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Run {
    pub fn run(self) -> Result<Output> {
        let program = hook_program(&root()?, &self.name);
        if !program.is_file() {
            let nearest = nearest(&self.name, tenter_config::HOOKS).unwrap_or_default();
            bail!("there is no hook {}; did you mean {nearest}?", program.display());
        }
        let status = Command::new(&program).args(self.arguments).status();
        let status = status.with_context(|| format!("cannot run {}", program.display()))?;
        let exit_code = status.code().and_then(|code| code.try_into().ok());
        Ok(Output::default().exit_with(exit_code.unwrap_or(1)))
    }
}

/// The plugin folder that holds this program. In a checkout that is `.built`.
pub fn root() -> Result<PathBuf> {
    let program = tenter_worktree::resolve(&env::current_exe()?);
    Ok(program.ancestors().nth(2).context("this program is in no plugin folder")?.into())
}

/// Like [`root`], but in a checkout the checkout itself, whose registry may have been edited since
/// the last build.
pub fn source_root() -> Result<PathBuf> {
    let mut root = root()?;
    if root.ends_with(".built") {
        root.pop();
    }
    Ok(root)
}

pub fn hook_program(root: &Path, name: &str) -> PathBuf {
    root.join("libexec").join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// The registry of the plugin in `root`, in either of its usual places.
pub fn registry(root: &Path) -> Result<Registry> {
    let path = ["hooks.json", "hooks/hooks.json"]
        .iter()
        .map(|name| root.join(name))
        .find(|path| path.exists());
    let path = path.with_context(|| format!("there is no hooks.json in {}", root.display()))?;
    let text = tenter_worktree::read_text(&path)?.unwrap_or_default();
    serde_json::from_str(&text).with_context(|| format!("{} is not a registry", path.display()))
}
