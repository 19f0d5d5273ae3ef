//! What the client itself writes into a project.

use std::path::Path;

const OWN: [&str; 5] = [
    ".claude/worktrees",
    ".claude/settings.local.json",
    ".claude/scheduled_tasks.json",
    ".claude/scheduled_tasks.lock",
    ".claude/.cc-writes",
];

/// Whether the client has put `path` there, so that it is no part of anybody's work.
pub fn is_clients_own(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_in_own_folder = path.parent().is_some_and(|folder| folder.ends_with(".claude"));
    // While a sandboxed command runs, an empty file stands at each path that it may not create.
    let is_placeholder = || {
        path.symlink_metadata()
            .is_ok_and(|it| it.is_file() && it.len() == 0 && it.permissions().readonly())
    };
    (is_in_own_folder && OWN.iter().any(|own| path.ends_with(own)))
        || ((is_hidden || is_in_own_folder) && is_placeholder())
}
