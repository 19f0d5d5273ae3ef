//! Whether a line may run without asking.

use tenter_config::{Trust, Workspace};

use tenter_worktree::Project;

use tenter_guard::{AskRules, approve};

use super::with_surroundings;

/// Whether `line` may run without asking, or why the user must decide.
pub fn approve_in(workspace: &Workspace, line: &str) -> Result<(), String> {
    let (config, project) = (&workspace.config, &workspace.project);
    match config.trust {
        Trust::Granted => {}
        Trust::Revoked => {
            return Err("the project's configuration has changed since it was trusted".into());
        }
        Trust::Absent => return Err("the project is not trusted".into()),
    }
    // The mistake may hide a rule that would forbid the line.
    if !config.mistakes.is_empty() {
        return Err("the configuration has a mistake".into());
    }
    let here = Project::discover(&workspace.cwd);
    if here.is_git() && here != *project {
        return Err("the working folder is in another repository".into());
    }
    let rules = AskRules::load(&workspace.starting_folder, workspace.folders.client.as_deref());
    with_surroundings(workspace, |around| approve(line, around, &rules))
        .map_err(|doubt| doubt.to_string())
}
