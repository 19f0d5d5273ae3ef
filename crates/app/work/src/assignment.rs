//! What a run is to do, worked out and checked before anything is written or spent.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tenter_client::headless::{self, Grant};
use tenter_client::shell::ShellEnvironment;
use tenter_config::Workspace;
use tenter_plan::{Format, Order, Plan};
use tenter_session::loops::{choose_check, may_edit};
use tenter_text::{code_span, count, elapsed, has_secret, list, listed, one_line};
use tenter_toolchains::installation::running_every_test;
use tenter_verify::Part;
use tenter_worktree::{Repository, read_text, resolve};

use crate::branch::{self, Branch};
use crate::dollars;
use crate::packages::Installed;

/// What the user has asked for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The path of a plan, or a task in words.
    pub plan: String,
    /// The command given with `--check`.
    pub check: Option<String>,
    /// Globs of the check's files that every task may change.
    pub may_edit: Vec<String>,
    /// The most clients at a time.
    pub jobs: usize,
    /// Whether only stated dependencies order the tasks.
    pub is_parallel: bool,
    /// The branch to land on.
    pub branch: Option<String>,
    /// The most dollars, over all resumes.
    pub budget: Option<f64>,
    /// The longest running time.
    pub timeout: Duration,
    /// More arguments for each client.
    pub client_arguments: Vec<String>,
    /// The plugin that each client loads.
    pub plugin: PathBuf,
}

/// A request that has been found sound.
pub struct Assignment {
    /// What was asked.
    pub request: Request,
    /// The plan, in which what has landed is done.
    pub plan: Plan,
    /// What each open task needs.
    pub order: Order,
    /// The plan's check.
    pub parts: Vec<Part>,
    pub(crate) repository: Repository,
    pub(crate) branch: Branch,
    /// The plan as people know it: its path, or its words.
    pub(crate) name: String,
    pub(crate) is_sentence: bool,
    /// The plan's file from the root, if the branch is to hold it.
    pub(crate) plan_file: Option<String>,
    /// By task: its own check.
    pub(crate) own_checks: Vec<Option<Part>>,
    /// By task: the globs of all that it may edit.
    pub(crate) may_edit: Vec<Vec<String>>,
    pub(crate) installed: Installed,
    pub(crate) accepts_edits: bool,
}

impl Assignment {
    /// Reads the plan and the repository, and writes nothing.
    pub fn new(workspace: &Workspace, request: Request) -> Result<Self> {
        let project = &workspace.project;
        if let Some(complaint) = workspace.config.complaint() {
            bail!("mend the configuration first: {complaint}");
        }
        let settings = &workspace.config.settings;
        ensure!(
            settings.hooks.is_on("persistent-mode"),
            "the persistent-mode hook, which runs each task's loop, is switched off"
        );
        headless::check_arguments(&request.client_arguments)?;
        let (mut plan, file) = read_plan(&workspace.cwd, &request.plan)?;
        let name = file
            .as_deref()
            .map_or_else(|| one_line(&request.plan, 80), |file| project.relative(file));

        ensure!(
            project.is_git(),
            "a plan needs a git repository, and {} is in none",
            workspace.cwd.display()
        );
        let repository = Repository::open(&project.root)?;
        let installed = Installed::in_checkout(&project.root)?;
        let is_for_branch =
            file.as_deref().is_some_and(|file| project.holds(file)) && !installed.ignores(&name);
        let default_branch = branch::default_name(
            if file.is_some() { &name } else { &request.plan },
            file.is_some(),
        );
        let branch_name = request.branch.clone().unwrap_or(default_branch);
        let keeps_no_ticks = file.is_some() && !is_for_branch;
        let branch =
            Branch::survey(workspace, &repository, branch_name, keeps_no_ticks, &mut plan)?;
        let order = plan.order(request.is_parallel).map_err(|bad| anyhow!("{name}: {bad}"))?;

        let parts = plans_check(workspace, request.check.as_deref())?;
        let mut own_checks = Vec::new();
        let mut globs = Vec::new();
        for task in plan.tasks() {
            let at_line = |reason: String| anyhow!("{name}: line {}: {reason}", task.line);
            let own =
                task.check.as_deref().map(|command| given_check(workspace, command)).transpose();
            let own = if task.is_done { own.unwrap_or_default() } else { own.map_err(at_line)? };
            if parts.is_empty() && own.is_none() && !task.is_done {
                bail!(
                    "no check was found, so nothing could be verified. Give one with --check \"CMD\", or set `loop.check`"
                );
            }
            own_checks.push(own.filter(|own| !parts.contains(own)));
            let typed = settings.may_edit.iter().chain(&request.may_edit).chain(&task.may_edit);
            globs.push(may_edit(project, typed).map_err(at_line)?);
        }
        let client_folder = workspace.folders.client.as_deref();
        Ok(Self {
            accepts_edits: Grant::may_accept_edits(
                &workspace.cwd,
                client_folder,
                &request.client_arguments,
            ),
            plan_file: is_for_branch.then(|| name.clone()),
            may_edit: globs,
            is_sentence: file.is_none(),
            request,
            plan,
            order,
            parts,
            repository,
            branch,
            name,
            own_checks,
            installed,
        })
    }

    /// The branch that the tasks land on.
    pub fn branch(&self) -> &str {
        &self.branch.name
    }

    /// The lines that tell the user what is about to happen.
    pub fn opening(&self, workspace: &Workspace) -> Vec<String> {
        let Request { jobs, budget, timeout, .. } = &self.request;
        let tasks = self.plan.tasks();
        let done = tasks.iter().filter(|task| task.is_done).count();
        let already = if done > 0 { format!(" ({done} done already)") } else { String::new() };
        let verb =
            if self.branch.tip.is_some() { "goes on with" } else { "lands on the new branch" };
        let budget = budget.map(|budget| format!(" or {}", dollars(budget))).unwrap_or_default();
        let mut lines = vec![
            format!(
                "{}: {}{already}. Verified work {verb} {}.",
                self.name,
                count(tasks.len(), "task"),
                self.branch.name
            ),
            format!(
                "Check: {}. Up to {} at a time, for at most {}{budget}.",
                self.check_names(),
                count(*jobs, "task"),
                elapsed(*timeout)
            ),
            "Claude has your own permissions, plus edits in its worktree and the check.".into(),
        ];
        let uncommitted: Vec<_> =
            self.installed.uncommitted.iter().filter(|path| **path != self.name).collect();
        if !uncommitted.is_empty() {
            lines.push(format!(
                "Tasks do not see what you have not committed: {}.",
                list(&uncommitted, 120)
            ));
        }
        let stray: Vec<String> = self.plan.stray_boxes().iter().map(usize::to_string).collect();
        if !stray.is_empty() {
            lines.push(format!(
                "The boxes on these lines belong to no task, and stay open: {}.",
                list(&stray, 120)
            ));
        }
        lines.extend(workspace.config.trust_notice());
        lines
    }

    /// The plan's check, for a sentence.
    pub(crate) fn check_names(&self) -> String {
        let names = self.parts.iter().map(|part| match part.folder.as_str() {
            "" => name_of(part),
            folder => format!("{} in {folder}/", name_of(part)),
        });
        names
            .reduce(|all, next| format!("{all} and {next}"))
            .unwrap_or_else(|| "each task's own".into())
    }
}

/// The command of `part`, for a sentence.
pub(crate) fn name_of(part: &Part) -> String {
    code_span(&one_line(&part.command, 160))
}

/// The plan that `typed` names or is, and its file.
fn read_plan(cwd: &Path, typed: &str) -> Result<(Plan, Option<PathBuf>)> {
    let file = resolve(&cwd.join(typed));
    let extension =
        Path::new(typed).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !file.exists() || typed.trim().is_empty() {
        // A mistyped path must not become a task.
        let mut first_word = typed.split_whitespace().take(1);
        // Chinese and Japanese need no blanks.
        let is_path = (typed.split_whitespace().count() == 1
            && (typed.is_ascii() || !extension.is_empty()))
            || (listed("md markdown json", &extension)
                && first_word.any(|word| word.contains('/')));
        ensure!(
            !is_path,
            "there is no plan {}. To give a task in words, use several",
            code_span(&one_line(typed, 200))
        );
        ensure!(
            !has_secret(typed),
            "the task seems to hold a secret, which would go into its commit"
        );
        return Ok((
            Plan::of_sentence(typed).ok().context("give a plan's file, or a task in words")?,
            None,
        ));
    }
    read_text(&file)?;
    // With its byte order mark, so that ticking a box changes nothing else.
    let text = fs::read_to_string(&file)?;
    let format = if extension == "json" { Format::Prd } else { Format::Markdown };
    Ok((Plan::parse(&text, format).map_err(|bad| anyhow!("{typed}: {bad}"))?, Some(file)))
}

/// To start a run is to choose its check, so Tenter runs even one that it has detected.
fn plans_check(workspace: &Workspace, typed: Option<&str>) -> Result<Vec<Part>> {
    ensure!(typed.is_none_or(|typed| !typed.trim().is_empty()), "--check needs a command");
    let chosen = choose_check(workspace, &workspace.project, typed, &ShellEnvironment::default());
    Ok(chosen.map_err(|reason| anyhow!(reason))?.into_iter().map(as_given).collect())
}

fn given_check(workspace: &Workspace, command: &str) -> Result<Part, String> {
    let chosen =
        choose_check(workspace, &workspace.project, Some(command), &ShellEnvironment::default())?;
    chosen.into_iter().map(as_given).next().ok_or_else(|| "the check is empty".into())
}

fn as_given(part: Part) -> Part {
    Part { command: running_every_test(&part.command), is_given: true, ..part }
}
