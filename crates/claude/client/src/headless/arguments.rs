//! The arguments of a headless run: the user's own, and the permissions that are added to them.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;
use tenter_text::listed;

use crate::settings::Settings;

/// These would drop the hooks, move the work elsewhere, share a session or change the stream.
const RESERVED: &str = "--bare --safe-mode --worktree -w --resume -r --continue -c --session-id \
    --fork-session --input-format --output-format --background --bg";

/// What a headless run may do beyond the user's own rules.
#[derive(Clone, Debug, Default)]
pub struct Grant {
    /// The folder in which it may edit.
    pub folder: PathBuf,
    /// The exact commands that it may run.
    pub commands: Vec<String>,
    /// Whether to use the mode `acceptEdits`, in which commands such as `mkdir` are edits too.
    pub accepts_edits: bool,
}

impl Grant {
    /// Whether `acceptEdits` would neither replace a mode that the user has chosen nor reach beyond
    /// the working folder.
    pub fn may_accept_edits(
        starting_folder: &Path,
        client_folder: Option<&Path>,
        arguments: &[String],
    ) -> bool {
        let settings = Settings::for_arguments(starting_folder, client_folder, arguments);
        let mode = settings.value("/permissions/defaultMode").and_then(Value::as_str);
        // Nobody is there to approve a plan.
        let is_planning = mode == Some("plan");
        let is_plain = mode.is_none_or(|mode| listed("default manual", mode))
            && settings.added_folders(starting_folder, None).is_empty();
        let is_chosen = flags(arguments)
            .any(|flag| listed("--permission-mode --dangerously-skip-permissions", flag));
        (is_plain || is_planning) && !is_chosen
    }

    pub(super) fn arguments(&self) -> Vec<String> {
        let folder = self.folder.to_string_lossy().replace('\\', "/").replace(':', "");
        let mut arguments =
            vec!["--allowedTools".into(), format!("Edit(//{}/**)", folder.trim_start_matches('/'))];
        // A rule cannot quote these, so it would allow more than the command.
        let exact =
            self.commands.iter().filter(|command| !command.contains(['*', '(', ')', '\\', '\n']));
        arguments.extend(exact.map(|command| format!("Bash({command})")));
        arguments.extend(["--disallowedTools", "EnterWorktree"].map(String::from));
        if self.accepts_edits {
            arguments.extend(["--permission-mode", "acceptEdits"].map(String::from));
        }
        arguments
    }
}

/// Refuses arguments of the user's with which a headless run could not do its work.
pub fn check_arguments(arguments: &[String]) -> Result<()> {
    if let Some(flag) = flags(arguments).find(|flag| listed(RESERVED, flag)) {
        bail!(
            "{flag} cannot be passed to the client: each task needs a session of its own, with Tenter's hooks"
        );
    }
    if arguments.join("=").contains("--permission-mode=plan") {
        bail!("in plan mode Claude can change nothing; choose another --permission-mode");
    }
    Ok(())
}

/// A random UUID, which is the only form of session id that the client takes.
pub fn new_session_id() -> String {
    let hex = tenter_text::digest(
        [0_u8, 1].map(|salt| RandomState::new().hash_one(salt).to_le_bytes()).concat(),
    );
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

fn flags(arguments: &[String]) -> impl Iterator<Item = &str> {
    arguments.iter().filter_map(|argument| argument.split('=').next())
}
