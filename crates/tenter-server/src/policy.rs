//! The policy in force, which follows its file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tenter_config::PolicyFile;
use tenter_guard::RuleSet;
use tenter_text::count;

use crate::metrics::Metrics;
use crate::report;

/// A change counts once two looks in a row agree on it, so that half a write is not taken for it.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(300);

pub struct Policy {
    pub rules: RuleSet,
    pub rule_count: usize,
    pub instructions: Option<String>,
}

impl Policy {
    fn compile(path: &Path, text: &str) -> Result<Self> {
        let file = PolicyFile::parse(path, text);
        ensure!(file.mistakes.is_empty(), "{}", file.mistakes.join("; "));
        let is_served = |key: &str| key == "instructions" || key.starts_with("commands.");
        for (key, _) in file.values().iter().filter(|(key, _)| !is_served(key)) {
            report(&format!("`{key}` takes effect only in a machine's own policy.toml"));
        }
        let rules = file.rules;
        Ok(Self {
            rules: RuleSet::new(&rules.deny, &rules.ask).allowing(&rules.allow),
            rule_count: rules.deny.len() + rules.ask.len(),
            instructions: rules.instructions,
        })
    }
}

pub struct WatchedPolicy {
    path: PathBuf,
    first_text: String,
    current: RwLock<Arc<Policy>>,
}

impl WatchedPolicy {
    pub fn load(path: PathBuf) -> Result<Self> {
        let first_text = read(&path)?;
        let current = RwLock::new(Arc::new(Policy::compile(&path, &first_text)?));
        Ok(Self { path, first_text, current })
    }

    pub fn current(&self) -> Arc<Policy> {
        Arc::clone(&self.current.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes up each change of the file, for ever. It compares contents, so it follows a renamed
    /// file or a swapped link too.
    pub fn watch(&self, metrics: &Metrics) {
        let mut last_tried = Ok(self.first_text.clone());
        let mut last_seen = last_tried.clone();
        loop {
            std::thread::sleep(TIME_BETWEEN_LOOKS);
            let seen = read(&self.path).map_err(|error| format!("{error:#}"));
            if seen == last_seen && seen != last_tried {
                let result =
                    seen.clone().map_err(anyhow::Error::msg).and_then(|it| self.take_up(&it));
                metrics.count_reload(result.is_ok());
                if let Err(error) = result {
                    report(&format!("keeping the last good policy: {error:#}"));
                }
                last_tried.clone_from(&seen);
            }
            last_seen = seen;
        }
    }

    fn take_up(&self, text: &str) -> Result<()> {
        // A failed write leaves an empty file far more often than someone means to drop every rule.
        ensure!(!text.trim().is_empty(), "{} is empty", self.path.display());
        let policy = Arc::new(Policy::compile(&self.path, text)?);
        let rules = count(policy.rule_count, "rule");
        *self.current.write().unwrap_or_else(PoisonError::into_inner) = policy;
        report(&format!("reloaded {}, with {rules}", self.path.display()));
        Ok(())
    }
}

fn read(path: &Path) -> Result<String> {
    tenter_worktree::read_text(path)?.with_context(|| format!("there is no {}", path.display()))
}
