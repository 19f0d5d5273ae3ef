//! The two verdicts for a line in a real session, with its configuration and its repository.

use std::path::PathBuf;

use tenter_config::Trust;
use tenter_runtime::Context;
use tenter_worktree::{Project, resolve};

use tenter_guard::{AskRules, Git, Objection, Surroundings, approve, object};

/// What the enforcer has against `line`, if anything.
pub fn object_in(context: &Context, line: &str) -> Option<Objection> {
    with_surroundings(context, |around| object(line, around))
}

/// Whether `line` may run without asking, or why the user must decide.
pub fn approve_in(context: &Context, line: &str) -> Result<(), String> {
    let (config, project) = (&context.config, &context.project);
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
    let here = Project::discover(&context.cwd);
    if here.is_git() && here != *project {
        return Err("the working folder is in another repository".into());
    }
    let rules =
        AskRules::load(&context.starting_folder(), tenter_config::client_folder().as_deref());
    with_surroundings(context, |around| approve(line, around, &rules))
        .map_err(|doubt| doubt.to_string())
}

fn with_surroundings<T>(context: &Context, judge: impl FnOnce(&Surroundings) -> T) -> T {
    let state = context.store.root().ok().map(PathBuf::from);
    let protected: Vec<PathBuf> = state.into_iter().chain(tenter_config::user_folder()).collect();
    judge(&Surroundings {
        cwd: &resolve(&context.cwd),
        project_root: &context.project.root,
        home: dirs::home_dir().as_deref(),
        protected: &protected,
        deny: &context.config.settings.deny,
        ask: &context.config.settings.ask,
        repository: &Git,
    })
}
