//! A loop's verdict: its [`Verifier`], and what Claude must be told of the judgement.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tenter_client::shell::ShellEnvironment;
use tenter_client::transcript::Cursor;
use tenter_config::Goal;
use tenter_engine::{Check, CheckRun, Terms, Verdict};
use tenter_process::Parent;
use tenter_store::Record;
use tenter_text::Redacted;
use tenter_verify::{Attempt, Flaw, Judgement, Missing, Part};
use tenter_worktree::{Commits, History, Project};

use super::StoredLoop;
use super::activity::Activity;
use super::choice::{self, Authority};
use crate::OpenSession;
use crate::deliverables::{Assignment, Catalog};
use crate::verdict::{Runner, Setup, Verifier, WorkScope};

/// All that a loop of the first release kept of its start.
#[derive(Default, Serialize, Deserialize)]
struct StartingCommit(Commits);

impl Record for StartingCommit {
    const NAME: &'static str = "tests";
}

/// What the work of a loop with these `terms` is judged by.
pub(super) fn setup(terms: &Terms, parts: Vec<Part>, environment: &ShellEnvironment) -> Setup {
    let setup = Setup {
        task: terms.task.clone(),
        needs_change: terms.until == Goal::Done,
        parts,
        may_edit: terms.may_edit.clone(),
        ..Setup::default()
    };
    setup.with_variables(environment)
}

impl<'a> OpenSession<'a> {
    /// The environment of this session's Bash tool.
    pub fn shell_environment(&self) -> ShellEnvironment {
        ShellEnvironment::of(self.workspace.folders.client.as_deref(), &self.state.id())
    }

    /// The verifier of `stored`, whose files are now in `project`.
    pub fn verifier(&self, stored: &StoredLoop, project: &Project) -> Result<Verifier<'a>> {
        let open = || Verifier::open(self.workspace, self.state.folder_of(stored), &project.root);
        if let Some(verifier) = open()? {
            return Ok(verifier);
        }
        self.migrate(stored, project)?;
        open()?.context("the loop's start was not saved")
    }

    /// A loop of the first release has no saved start. Its commit stands in, or else the files now.
    fn migrate(&self, stored: &StoredLoop, project: &Project) -> Result<()> {
        let file = self.state.path().join("tests.json");
        anyhow::ensure!(file.exists(), "the files of the loop's start are gone; start it again");
        let terms = &stored.run.terms;
        let folder = project.relative(&project.root.join(terms.check.folder()));
        let is_given = matches!(terms.check, Check::Given { .. });
        let part = terms
            .check
            .command()
            .map(|command| choice::part(&project.root, command, folder, is_given));
        let StartingCommit(commits) = self.state.read()?;
        let setup = Setup {
            needs_change: false,
            commits,
            ..setup(terms, Vec::from_iter(part), &self.shell_environment())
        };
        let (own, scope) =
            (self.state.folder_of(stored), WorkScope::new(self.workspace, &setup.parts));
        own.write(&setup)?;
        match &setup.commits.head {
            Some(commit) => History::begin_at(own.path(), &project.root, commit, &scope)?,
            None => History::begin(own.path(), &project.root, &[], &scope)?,
        };
        Ok(())
    }
}

/// Finds out how the work stands, making the runs that Tenter may. `None` if the loop was cancelled
/// meanwhile. `cursor` is where to look for a cancel that waits in the client's queue.
pub(super) fn verdict(
    session: &OpenSession,
    stored: &StoredLoop,
    project: &Project,
    verifier: &mut Verifier,
    mut cursor: Cursor,
) -> Result<Option<Verdict>> {
    let owed = undelivered(session, stored)?;
    if !owed.is_empty() {
        return Ok(Some(Verdict::Undelivered(owed)));
    }
    if verifier.parts().is_empty() {
        return Ok(Some(Verdict::Unchecked { concerns: verifier.concerns_without_check() }));
    }

    let client = Parent::current();
    let environment = session.shell_environment();
    let authority = Authority::new(session.workspace, session.conversation, &project.root);
    let mut runner = Runner {
        environment: &environment,
        limit: stored.check_limit(session.workspace),
        is_cancelled: &mut || {
            client.is_gone() || is_cancelled(session, stored, &mut cursor).unwrap_or(false)
        },
        show: &mut |_| {},
    };
    let judgement = verifier.settle(&mut runner, |part| authority.lets_tenter_run(part))?;
    Ok(judgement.map(|judgement| match judgement {
        Judgement::Passed { evidence, concerns } => Verdict::Passed { evidence, concerns },
        Judgement::Failed(attempt) => Verdict::Failed(check_run(&verifier.attempts()[attempt])),
        Judgement::Needs(needs) => {
            let why = match needs.first().map(|need| &need.run) {
                Some(Missing::Attempt(flaw)) => flaw.to_string(),
                _ => Flaw::NotRun.to_string(),
            };
            let parts = needs.iter().map(|need| &verifier.parts()[need.part]);
            let line = choice::check_line(session.workspace, &environment, &project.root, parts);
            Verdict::Unproven { why, line }
        }
    }))
}

/// What a loop keeps of an attempt.
pub(super) fn check_run(attempt: &Attempt) -> CheckRun {
    CheckRun {
        command: Some(attempt.command.clone()),
        failure: attempt.run.failure().map(|failure| Redacted::new(&failure, 60)),
        output: attempt.run.output.clone(),
    }
}

fn is_cancelled(session: &OpenSession, stored: &StoredLoop, cursor: &mut Cursor) -> Result<bool> {
    let activity = Activity::since(*cursor, session)?;
    *cursor = activity.cursor;
    activity.obey_queue(session)?;
    let latest = session.state.latest_loop()?;
    Ok(!latest.is_some_and(|latest| latest.is_same_loop(stored) && latest.run.is_driving()))
}

/// What the team's subagents owe and the lead's work tree lacks.
fn undelivered(session: &OpenSession, StoredLoop { run, .. }: &StoredLoop) -> Result<Vec<String>> {
    let workspace = session.workspace;
    if !run.terms.team || !workspace.config.settings.hooks.is_on("verify-deliverables") {
        return Ok(Vec::new());
    }
    let catalog = Catalog::load(workspace);
    let mut owed = Vec::new();
    for agent in
        session.state.roster()?.agents().iter().filter(|agent| agent.started >= run.started)
    {
        let files = session.conversation.agent_files(&agent.id, None);
        owed.extend(
            Assignment::of(&agent.kind, files, Some(agent)).missing(&catalog, true, workspace),
        );
    }
    owed.sort();
    owed.dedup();
    Ok(owed)
}
