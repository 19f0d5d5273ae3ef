//! What the verdict offers a plan, whose tasks and landings share their runs of the check.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_config::Workspace;
use tenter_store::Folder;
use tenter_text::Redacted;
use tenter_toolchains::{Role, Version, role};
use tenter_verify::{Attempt, Judgement, Part, Run};
use tenter_worktree::Commits;

use super::runner::Place;
use super::{Runner, Setup, Verifier};

/// What sets a task of a plan apart from other work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanTask {
    /// The plan's file, from the root. Only Tenter ticks it, so a change to it is no work.
    pub plan_file: Option<String>,
    /// Whether a test that failed at the start may be another task's to fix.
    pub shares_the_check: bool,
}

impl Setup {
    /// Like [`begin`](Self::begin), but no commit that arrives later is taken for somebody else's.
    pub fn begin_apart_from_commits(
        self,
        workspace: &Workspace,
        folder: &Folder,
        root: &Path,
    ) -> Result<()> {
        self.begin(workspace, folder, root, &[])?;
        folder.update(|setup: &mut Self| setup.commits = Commits::default())
    }
}

impl Runner<'_> {
    /// Runs `part` in the work tree at `root`. `None` if the run was given up.
    pub fn run_part(&mut self, root: &Path, part: &Part) -> Result<Option<Run>> {
        self.run(Place { command: &part.command, root, folder: &part.folder, copied_from: None })
    }
}

impl Verifier<'_> {
    /// Takes `run`, which was made elsewhere on the same files as those last seen, for an attempt.
    pub fn adopt(&mut self, part: &Part, run: Run) {
        self.attempts.all.push(Attempt {
            command: Redacted::new(&part.command, 400),
            folder: part.folder.clone(),
            spelling: Attempt::spelling_of(&part.command, &part.folder),
            route: part.route.clone().into(),
            before: self.now.clone(),
            after: self.now.clone(),
            run,
            ..Attempt::default()
        });
    }

    /// How the work stands once Claude has gone. Nothing can be mended any more, so a failure on
    /// these files is not tried again. `None` if a run was given up.
    pub fn settle_finally(&mut self, runner: &mut Runner) -> Result<Option<Judgement>> {
        self.attempts.answered = 0;
        self.setup.plan_task.get_or_insert_default().shares_the_check = true;
        self.settle(runner, |_| true)
    }

    /// The latest run of `part` on the files as last seen.
    pub fn current_run(&self, part: &Part) -> Option<&Run> {
        let outputs = self.outputs();
        let is_current =
            |it: &&Attempt| it.is_exactly(part) && outputs.changes(&it.after, &self.now).is_empty();
        self.attempts().iter().rfind(is_current).map(|attempt| &attempt.run)
    }

    /// The files that differ from the start, without what runs and servers write.
    pub fn work(&self) -> Vec<&str> {
        self.outputs().work(&self.now)
    }

    /// Whether the work changes the check's scripts or settings.
    pub fn changes_how_tests_run(&self) -> bool {
        let versions: &dyn tenter_verify::Versions = &self.versions();
        self.work().into_iter().any(|path| {
            let steers = |part: &&Part| {
                matches!(role(path), Role::Settings | Role::Manifest)
                    || part.route.scripts.iter().any(|it| it == path)
            };
            self.parts().iter().filter(steers).any(|part| {
                let start = versions.starting(path).unwrap_or_default();
                let now = versions.current(path).unwrap_or_default();
                !matches!(
                    part.route.starting_version(path, start.as_deref(), now.as_deref()),
                    Version::Current
                )
            })
        })
    }

    pub(super) fn overlook_plan_file(&mut self) {
        if let Some(PlanTask { plan_file: Some(path), .. }) = &self.setup.plan_task {
            self.now.0.remove(path);
        }
    }
}
