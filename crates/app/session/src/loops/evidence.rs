//! Claude's own runs of the check, which alone can verify a detected one.

use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::transcript::Outcome;
use tenter_engine::{Check, CheckRun, Verdict};
use tenter_process::Output;
use tenter_text::code_span;
use tenter_toolchains::{Shortfall, proves};
use tenter_worktree::{Project, Snapshot};

use crate::OpenSession;
use crate::loops::StoredLoop;
use crate::loops::activity::Activity;
use crate::loops::last_snapshot::LastSnapshot;
use crate::loops::verify::check_run;

/// A Bash call that has ended.
pub struct BashRun<'a> {
    /// The command line.
    pub line: &'a str,
    /// How it ended.
    pub outcome: Outcome,
    /// What it printed, if it failed.
    pub error: &'a str,
    /// How long it took, if it succeeded.
    pub duration: Duration,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// The work tree on which the check last ran whole.
    tree: Option<String>,
    /// Why the latest run since then does not count.
    flaw: Option<String>,
    /// A shell task was running at the last stop.
    pub has_background: bool,
}

const DISTURBED: &str = "files changed while it ran beside other work";

/// Takes note of a Bash call, if it ran the live loop's detected check.
pub fn record_run(session: &OpenSession, bash: &BashRun) -> Result<()> {
    let began = SystemTime::now().checked_sub(bash.duration).unwrap_or(SystemTime::UNIX_EPOCH);
    let Some(stored) = session.state.live_loop()? else { return Ok(()) };
    let Check::Detected { command, folder } = &stored.run.terms.check else { return Ok(()) };
    let project = stored.project(&session.workspace.cwd);
    let proof = prove(bash.line, &session.workspace.cwd, command, &project.root.join(folder));
    let flaw = match (proof, bash.outcome) {
        (Ok(()), Outcome::Succeeded)
            if had_concurrent_writer(session, &stored, bash.duration)?
                && !project.written_since(began)?.is_empty() =>
        {
            Some(DISTURBED.into())
        }
        (Ok(()), Outcome::Succeeded | Outcome::Failed) | (Err(Shortfall::Unrelated), _) => None,
        (Ok(()), _) => Some("it did not run to its end in the foreground".into()),
        (Err(shortfall), _) => Some(shortfall.to_string()),
    };

    if let Some(flaw) = flaw {
        session.state.update_loop(|stored| {
            // Even a part of the check that fails casts doubt on an earlier pass.
            stored.evidence.tree.take_if(|_| bash.outcome == Outcome::Failed);
            stored.evidence.flaw = Some(flaw);
        })?;
    } else if proof.is_ok() {
        let now = Snapshot::take(&project, &session.state.read::<LastSnapshot>()?.snapshot)?;
        let tree = Some(identity(&project, &now));
        let run = bash.as_check_run();
        session.state.update_loop(|latest| {
            if latest.is_same_loop(&stored) && latest.run.is_live() {
                (latest.evidence.tree, latest.evidence.flaw) = (tree, None);
                latest.run.record(run);
            }
        })?;
    }
    Ok(())
}

/// Whether something else may have been editing in the last `duration`. A shell task is doubted
/// only once in a row: it may be a server that never ends, and the writes may be the check's own.
fn had_concurrent_writer(
    session: &OpenSession,
    stored: &StoredLoop,
    duration: Duration,
) -> Result<bool> {
    let (roster, own) = (session.state.roster()?, session.conversation.agent_id.as_deref());
    let mut others = roster.agents().iter().filter(|agent| Some(&*agent.id) != own);
    Ok(others.any(|agent| agent.has_worked_within(duration, session.state.now()))
        || (stored.evidence.flaw.as_deref() != Some(DISTURBED)
            && (stored.evidence.has_background
                || Activity::since(stored.cursor, session, stored)?.used_background)))
}

/// The client gives the folder in which the line ended, and a relative `cd` hides where it began.
/// So a line that ended elsewhere must lead to `folder` from anywhere.
fn prove(line: &str, cwd: &Path, check: &str, folder: &Path) -> Result<(), Shortfall> {
    proves(line, cwd, check, folder)?;
    if tenter_worktree::resolve(cwd) == folder {
        Ok(())
    } else {
        proves(line, Path::new("/"), check, folder)
    }
}

impl BashRun<'_> {
    fn as_check_run(&self) -> CheckRun {
        let (first, rest) = self.error.split_once('\n').unwrap_or((self.error, ""));
        let (failure, output) =
            if first.starts_with("Exit code") { (first, rest) } else { ("an error", self.error) };
        let failure = (self.outcome != Outcome::Succeeded).then(|| failure.to_lowercase());
        check_run(failure.as_deref(), &Output::from(output))
    }
}

/// Ignored files differ between work trees, so a pass holds only for its own.
fn identity(project: &Project, snapshot: &Snapshot) -> String {
    tenter_text::digest(format!("{} {}", snapshot.identity(), project.root.display()))
}

impl StoredLoop {
    /// Why Claude's runs do not show that `command` passes on the work tree as it is, if they
    /// don't.
    pub(crate) fn lack_of_proof(
        &self,
        cwd: &Path,
        project: &Project,
        now: &Snapshot,
        command: &str,
        folder: &Path,
    ) -> Option<Verdict> {
        let check = code_span(command);
        let is_current = self.evidence.tree == Some(identity(project, now));
        let why = match (self.run.last_check(), &self.evidence.flaw) {
            (Some(run), _) if is_current && run.failure.is_none() => return None,
            (_, Some(flaw)) => format!("your last run of {check} does not count, because {flaw}"),
            (Some(run), None) if is_current => return Some(Verdict::Failed(run.clone())),
            (Some(run), None) => format!("files or HEAD have changed since {check} last {run}"),
            (None, None) => format!("you have not run {check}"),
        };
        let folder: std::path::PathBuf = project.root.join(folder).components().collect();
        let line = match shlex::try_quote(&folder.to_string_lossy()) {
            Ok(quoted) if tenter_worktree::resolve(cwd) != folder => {
                format!("cd {quoted} && {command}")
            }
            _ => command.into(),
        };
        Some(Verdict::Unproven { why, line })
    }
}
