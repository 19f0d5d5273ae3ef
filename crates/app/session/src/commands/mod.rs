//! The two verdicts for a line in a real session, with its configuration and its repository.

mod approval;
mod objection;
mod policy;

use std::path::PathBuf;

use tenter_config::Workspace;
use tenter_guard::{Activity, Git, RuleSet, Surroundings};
use tenter_worktree::resolve;

pub use approval::{
    Approval, LeftToUser, PermissionPrompt, approve_in, with_rules_for_wrapped_checks,
};
pub use objection::{JudgedCall, object_in, object_to_writing};

fn with_surroundings<T>(workspace: &Workspace, judge: impl FnOnce(&Surroundings) -> T) -> T {
    let state = workspace.store.root().ok().map(PathBuf::from);
    let mut protected: Vec<PathBuf> =
        state.into_iter().chain(workspace.folders.settings.clone()).collect();
    protected.extend(workspace.config.policy.files.iter().map(|file| file.path.clone()));
    let settings = &workspace.config.settings;
    judge(&Surroundings {
        cwd: &resolve(&workspace.cwd),
        project_root: &workspace.project.root,
        home: workspace.folders.home.as_deref(),
        protected: &protected,
        rules: &RuleSet::new(&settings.deny, &settings.ask).allowing(&settings.allow),
        repository: &Git,
        activity: &Activity::default,
        is_saved: &|_| false,
    })
}
