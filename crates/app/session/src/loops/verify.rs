//! Finds out whether the work is done.

use std::time::Duration;

use crate::deliverables::{Assignment, Catalog};
use anyhow::Result;
use tenter_client::transcript::Cursor;
use tenter_engine::{Check, CheckRun, Verdict};
use tenter_process::{Ending, Job, Output};
use tenter_text::Redacted;
use tenter_worktree::{Project, Snapshot};

use crate::OpenSession;
use crate::loops::StoredLoop;
use crate::loops::activity::Activity;
use crate::loops::last_snapshot::Baseline;

/// Leaves room for the rest of a message of 2 KB.
const OUTPUT_BYTES: usize = 1600;

/// What is kept of a run of the check, whoever made it. Only a failure's output matters.
pub(crate) fn check_run(failure: Option<&str>, output: &Output) -> CheckRun {
    let excerpt = failure.map(|_| Redacted::new(&output.excerpt(OUTPUT_BYTES), OUTPUT_BYTES));
    CheckRun {
        failure: failure.map(|failure| Redacted::new(failure, 60)),
        output: excerpt.unwrap_or_default(),
    }
}

pub(crate) struct Verifier<'a> {
    pub session: &'a OpenSession<'a>,
    pub stored: &'a StoredLoop,
    pub project: &'a Project,
    /// The work tree now. A check that Tenter runs moves it on, so that its writes are no progress.
    pub snapshot: &'a mut Snapshot,
    /// Where to look for a cancel that is typed while the check runs.
    pub cursor: Cursor,
    /// The run that Tenter made, if any.
    pub run: Option<CheckRun>,
}

impl Verifier<'_> {
    /// `None` if the check was abandoned.
    pub fn verdict(&mut self) -> Result<Option<Verdict>> {
        let owed = self.undelivered()?;
        if !owed.is_empty() {
            return Ok(Some(Verdict::Undelivered(owed)));
        }
        Ok(Some(match &self.stored.run.terms.check {
            Check::None => Verdict::Unchecked { lost_tests: self.lost_tests()? },
            Check::Detected { command, folder } => {
                match self.stored.lack_of_proof(
                    &self.session.workspace.cwd,
                    self.project,
                    self.snapshot,
                    command,
                    folder,
                ) {
                    Some(verdict) => verdict,
                    None => Verdict::Passed { lost_tests: self.lost_tests()? },
                }
            }
            Check::Given { command, limit } => match self.run_check(command, *limit)? {
                None => return Ok(None),
                Some(run) if run.failure.is_some() => Verdict::Failed(run),
                Some(_) => Verdict::Passed { lost_tests: self.lost_tests()? },
            },
        }))
    }

    fn run_check(&mut self, script: &str, limit: Duration) -> Result<Option<CheckRun>> {
        let job = Job { script, arguments: &[], folder: &self.project.root, limit };
        let (ending, output) = job.run(|| self.is_cancelled().unwrap_or(false))?;
        if ending == Ending::Abandoned {
            return Ok(None);
        }
        let failure = ending.failure();
        if failure.is_some() {
            *self.snapshot = Snapshot::take(self.project, self.snapshot)?;
        }
        self.run = Some(check_run(failure.as_deref(), &output));
        Ok(self.run.clone())
    }

    fn is_cancelled(&mut self) -> Result<bool> {
        let activity = Activity::since(self.cursor, self.session, self.stored)?;
        self.cursor = activity.cursor;
        activity.obey_queue(self.session)?;
        Ok(!self
            .session
            .state
            .latest_loop()?
            .is_some_and(|latest| latest.is_same_loop(self.stored) && latest.run.is_driving()))
    }

    fn lost_tests(&self) -> Result<Vec<String>> {
        Baseline::losses(&self.session.state, self.project, self.snapshot)
    }

    /// What the team's subagents owe and the lead's work tree lacks.
    fn undelivered(&self) -> Result<Vec<String>> {
        let (session, run) = (self.session, &self.stored.run);
        if !run.terms.team || !session.workspace.config.settings.hooks.is_on("verify-deliverables")
        {
            return Ok(Vec::new());
        }
        let (roster, catalog) = (session.state.roster()?, Catalog::load(session.workspace));
        let mut owed = Vec::new();
        for agent in roster.agents().iter().filter(|agent| agent.started >= run.started) {
            let files = session.conversation.agent_files(&agent.id, None);
            owed.extend(Assignment::of(&agent.kind, files, Some(agent)).missing(
                &catalog,
                true,
                session.workspace,
            ));
        }
        owed.sort();
        owed.dedup();
        Ok(owed)
    }
}
