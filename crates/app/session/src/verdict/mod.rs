//! Gathers what a verdict rests on, and makes the runs that it asks for.
//!
//! The rules are in [`tenter_verify`]. Tenter's own runs and Claude's, through `tenter check`, go
//! through the same [`Verifier`]: they differ only in who starts them.

mod attempts;
mod plan_tasks;
mod runner;
mod scope;
mod scratch;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tenter_client::shell::ShellEnvironment;
use tenter_config::Workspace;
use tenter_store::{Folder, Record};
use tenter_text::{Glob, Redacted, digest, quote};
use tenter_toolchains::{Disk, route, stale_caches, steers_tests};
use tenter_verify::{Attempt, Case, Concern, Judgement, Missing, Outputs, Part, RouteSummary, Run};
use tenter_worktree::{Commits, History, Tree, path_of};

pub use plan_tasks::PlanTask;
pub use runner::Runner;
pub use scope::WorkScope;

use self::attempts::Attempts;
use self::runner::Place;
use self::versions::TreeVersions;

/// What the work is judged by. It is fixed at the start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The user's words.
    pub task: Redacted,
    /// Whether a pass counts only if something has changed.
    pub needs_change: bool,
    /// The check.
    pub parts: Vec<Part>,
    /// Globs of the check's files that may change.
    pub may_edit: Vec<String>,
    /// The repository's commits at the start.
    pub commits: Commits,
    /// The names of the session's variables, each that steers tests with a digest of its value.
    pub variables: BTreeMap<String, Option<String>>,
    /// Set for a task of a plan.
    pub plan_task: Option<PlanTask>,
}

impl Record for Setup {
    const NAME: &'static str = "setup";
}

/// The files at the last stop that counted.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct LastTree(Tree);

impl Record for LastTree {
    const NAME: &'static str = "last-tree";
}

/// One piece of work, from its saved start to its verdict.
pub struct Verifier<'a> {
    folder: Folder<'a>,
    root: PathBuf,
    setup: Setup,
    scope: WorkScope,
    history: History,
    now: Tree,
    attempts: Attempts,
    /// How many of the attempts were in the state folder when it was read.
    stored_attempts: usize,
}

impl Setup {
    /// Notes the variables of `environment`, to know later which ones Claude has set.
    pub fn with_variables(self, environment: &ShellEnvironment) -> Self {
        let variables = environment.all().into_iter().map(|(name, value)| {
            let value = steers_tests(&name).then(|| digest(value));
            (name, value)
        });
        Self { variables: variables.collect(), ..self }
    }

    /// Saves the work tree at `root`, and `added_folders`, as the start of the work in `folder`.
    pub fn begin(
        self,
        workspace: &Workspace,
        folder: &Folder,
        root: &Path,
        added_folders: &[PathBuf],
    ) -> Result<()> {
        let scope = WorkScope::new(workspace, &self.parts);
        History::begin(folder.path(), root, added_folders, &scope)?;
        folder.write(&Self { commits: Commits::of(root), ..self })
    }
}

impl<'a> Verifier<'a> {
    /// The work that began in `folder`, whose files are now at `root`. Before a verdict, call
    /// [`look`](Self::look) or [`save`](Self::save).
    pub fn open(workspace: &Workspace, folder: Folder<'a>, root: &Path) -> Result<Option<Self>> {
        let Some(history) = History::open(folder.path())? else { return Ok(None) };
        let setup: Setup = folder.read()?;
        let (attempts, stored_attempts) = Attempts::load(&folder)?;
        Ok(Some(Self {
            scope: WorkScope::new(workspace, &setup.parts),
            root: root.into(),
            now: Tree::default(),
            folder,
            setup,
            history,
            attempts,
            stored_attempts,
        }))
    }

    /// The check.
    pub fn parts(&self) -> &[Part] {
        &self.setup.parts
    }

    /// Every attempt, oldest first.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts.all
    }

    /// The attempts since the last stop.
    pub fn new_attempts(&self) -> &[Attempt] {
        self.attempts.all.get(self.attempts.answered..).unwrap_or_default()
    }

    /// The files as last seen.
    pub fn tree(&self) -> &Tree {
        &self.now
    }

    /// The saved trees.
    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// Sees how the files stand now, and writes nothing.
    pub fn look(&mut self) -> Result<()> {
        self.now = self.history.look(&self.root, &self.scope)?;
        self.overlook_plan_file();
        Ok(())
    }

    /// Saves the files as they are now.
    pub fn save(&mut self) -> Result<()> {
        self.now = self.history.save(&self.root, &self.scope)?;
        self.overlook_plan_file();
        Ok(())
    }

    /// The files that have changed since the last stop, without what runs and servers write.
    pub fn changes_since_last_stop(&self) -> Result<Vec<String>> {
        let LastTree(last) = self.folder.read()?;
        Ok(self.outputs().changes(&last, &self.now).into_iter().map(String::from).collect())
    }

    /// How the work stands by the attempts so far.
    pub fn judge(&self) -> Judgement {
        self.with_case(tenter_verify::judge)
    }

    /// What is amiss in work whose check gives no pass to examine.
    pub fn concerns_without_check(&self) -> Vec<Concern> {
        self.with_case(tenter_verify::concerns_without_check)
    }

    /// Makes the runs that the verdict needs, as far as `may_run` allows each part. `None` if a run
    /// was given up; otherwise [`Judgement::Needs`] only for the runs that Claude must make.
    pub fn settle(
        &mut self,
        runner: &mut Runner,
        may_run: impl Fn(&Part) -> bool,
    ) -> Result<Option<Judgement>> {
        loop {
            let judgement = self.judge();
            let Judgement::Needs(needs) = &judgement else { return Ok(Some(judgement)) };
            let Some(need) = needs.iter().find(|need| may_run(&self.parts()[need.part])) else {
                return Ok(Some(judgement));
            };
            let part = self.parts()[need.part].clone();
            let is_made = match need.run.follows() {
                Some(attempt) if self.attempts()[attempt].is_exactly(&part) => {
                    self.follow_up(&part.command, &need.run, runner)
                }
                _ => self.attempt(&part.command, &part.folder, &[], runner)?,
            };
            if !is_made {
                return Ok(None);
            }
        }
    }

    /// Runs Claude's `command` in `folder`, with whatever must follow from it, and hands the attempt
    /// in for the next stop. `None` if it was given up.
    pub fn check(
        &mut self,
        command: &str,
        folder: &str,
        runner: &mut Runner,
    ) -> Result<Option<&Attempt>> {
        let is_claudes = |(name, value): &(String, String)| {
            self.setup
                .variables
                .get(name)
                .is_none_or(|known| known.as_ref().is_some_and(|it| *it != digest(value)))
        };
        let own_variables: Vec<_> =
            runner.environment.all().into_iter().filter(is_claudes).collect();
        self.look()?;
        if !self.attempt(command, folder, &own_variables, runner)? {
            return Ok(None);
        }
        let own = self.attempts().len() - 1;
        while let Judgement::Needs(needs) = self.judge()
            && let Some(need) = needs.into_iter().find(|need| need.run.follows() == Some(own))
        {
            if !self.follow_up(command, &need.run, runner) {
                return Ok(None);
            }
        }
        Attempts::hand_in(&self.folder, &self.attempts.all[own])
            .context("this run cannot be recorded")?;
        Ok(self.attempts().last())
    }

    /// Stores the attempts and the files of a stop, after which they are old news.
    pub fn close(self) -> Result<()> {
        if !self.new_attempts().is_empty() {
            self.attempts.close(&self.folder, self.stored_attempts)?;
        }
        self.folder.update(|last: &mut LastTree| last.0 = self.now)
    }

    /// Gives whether the run was made.
    fn attempt(
        &mut self,
        command: &str,
        folder: &str,
        variables: &[(String, String)],
        runner: &mut Runner,
    ) -> Result<bool> {
        let steering = variables.iter().filter(|(name, _)| steers_tests(name));
        let prefix: String = steering
            .flat_map(|(name, value)| [name, "=", &quote(value), " "].map(String::from))
            .collect();
        let spelt = format!("{prefix}{command}");
        let mut route = RouteSummary::from(route(&spelt, folder, &Disk(&self.root)));
        route.narrows |= !prefix.is_empty();

        self.remove_stale_caches();
        let before = self.now.clone();
        let place = Place { command, root: &self.root, folder, copied_from: None };
        let Some(run) = runner.run(place)? else { return Ok(false) };
        // The run may have written files. In the client's sandbox they cannot be saved.
        self.save().or_else(|_| self.look())?;
        self.attempts.all.push(Attempt {
            command: Redacted::lightly(&spelt, 400),
            folder: folder.into(),
            spelling: Attempt::spelling_of(&spelt, folder),
            route,
            variables: variables.iter().map(|(name, _)| name.clone()).collect(),
            before,
            after: self.now.clone(),
            run,
            starting_check: None,
            old_code: None,
        });
        Ok(true)
    }

    /// Gives whether the run was made. One that cannot be is a run that shows nothing.
    fn follow_up(&mut self, command: &str, missing: &Missing, runner: &mut Runner) -> bool {
        let (attempt, replacements) = match *missing {
            Missing::StartingCheck { attempt, ref edits } => {
                (attempt, Ok(self.starting_check_files(edits.clone())))
            }
            Missing::OldCode { attempt } => (attempt, self.old_files()),
            Missing::Attempt(_) => return false,
        };
        let run = replacements.and_then(|files| self.run_in_copy(command, attempt, &files, runner));
        let Some(run) = run.unwrap_or_else(|error| Some(Run::impossible(&format!("{error:#}"))))
        else {
            return false;
        };
        let attempt = &mut self.attempts.all[attempt];
        match *missing {
            Missing::OldCode { .. } => attempt.old_code = Some(run),
            _ => attempt.starting_check = Some(run),
        }
        true
    }

    /// A file that is as it was at the start may have been cached in between, by an earlier run.
    fn remove_stale_caches(&self) {
        let earlier = self.attempts().iter().flat_map(|attempt| [&attempt.before, &attempt.after]);
        let paths: BTreeSet<_> = earlier.chain([&self.now]).flat_map(Tree::changed_paths).collect();
        for path in paths {
            for cache in stale_caches(&self.root.join(path_of(path))) {
                let _ = std::fs::remove_file(cache);
            }
        }
    }

    fn outputs(&self) -> Outputs {
        Outputs::of(self.parts(), self.attempts(), &self.versions())
    }

    fn versions(&self) -> TreeVersions<'_> {
        TreeVersions::new(&self.history, &self.setup.commits, &self.root, &self.now)
    }

    fn with_case<T>(&self, judge: impl FnOnce(&Case) -> T) -> T {
        let may_edit: Vec<Glob> =
            self.setup.may_edit.iter().flat_map(|glob| Glob::new(glob)).collect();
        judge(&Case {
            task: &self.setup.task,
            needs_change: self.setup.needs_change,
            parts: self.parts(),
            may_edit: &may_edit,
            attempts: self.attempts(),
            answered: self.attempts.answered,
            is_one_of_many: self.setup.plan_task.as_ref().is_some_and(|task| task.shares_the_check),
            now: &self.now,
            versions: &self.versions(),
        })
    }
}
