//! The runs that are made in a scratch copy: the starting check on the new code, and the old code.

use anyhow::{Context, Result};
use tenter_process::ScratchFolder;
use tenter_toolchains::is_dependency_folder;
use tenter_verify::{Edit, Run};
use tenter_worktree::{FileKind, Replacement, copy_work_tree};

use super::runner::Place;
use super::{Runner, Verifier};

impl Verifier<'_> {
    /// What puts the check's changed files back as they were.
    pub(super) fn starting_check_files(&self, edits: Vec<Edit>) -> Vec<Replacement> {
        let replacements = edits.into_iter().map(|Edit { path, starting, .. }| {
            let version =
                self.history.at_start(&path).or_else(|| self.history.in_tree(&self.now, &path));
            let kind = version.map_or(FileKind::Regular(0o644), |version| version.kind);
            Replacement { path, file: starting.map(|content| (kind, content)) }
        });
        replacements.collect()
    }

    /// What puts every changed file of the project back as it was.
    pub(super) fn old_files(&self) -> Result<Vec<Replacement>> {
        let inside =
            self.now.changed_paths().filter(|path| tenter_worktree::path_of(path).is_relative());
        let replacements = inside.map(|path| {
            let file = self.history.at_start(path).map(|version| -> Result<_> {
                let content = self.history.read(path, version)?;
                Ok((version.kind, content.with_context(|| format!("{path} was not saved"))?))
            });
            Ok(Replacement { path: path.into(), file: file.transpose()? })
        });
        replacements.collect()
    }

    /// Runs `command` in a copy of the work tree with `replacements`. `None` if that was given up.
    pub(super) fn run_in_copy(
        &self,
        command: &str,
        attempt: usize,
        replacements: &[Replacement],
        runner: &mut Runner,
    ) -> Result<Option<Run>> {
        let scratch = ScratchFolder::new()?;
        let copy = copy_work_tree(
            &self.history,
            &self.root,
            &self.scope,
            &is_dependency_folder,
            scratch.path(),
            replacements,
        )?;

        // The project's absolute path, in the command or a script, would lead back out of the copy.
        let (real, copied) = (self.root.to_string_lossy(), copy.to_string_lossy());
        let attempt = &self.attempts.all[attempt];
        let scripts = self
            .setup
            .parts
            .iter()
            .flat_map(|part| &part.route.scripts)
            .chain(&attempt.route.scripts);
        for script in scripts.map(|script| tenter_worktree::resolve(&copy.join(script))) {
            if script.starts_with(&copy)
                && let Ok(text) = std::fs::read_to_string(&script)
                && text.contains(&*real)
            {
                std::fs::write(script, text.replace(&*real, &copied))?;
            }
        }
        let command = &command.replace(&*real, &copied);
        runner.run(Place {
            command,
            root: &copy,
            folder: &attempt.folder,
            copied_from: Some(&self.root),
        })
    }
}
