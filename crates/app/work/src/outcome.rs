//! What has come of a session: its work as a commit, and whether that may land.

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use tenter_client::headless::{ApiError, End};
use tenter_config::Workspace;
use tenter_engine::{Outcome as LoopOutcome, Signal, State, Wait};
use tenter_plan::landing::{Harm, Refusal, admit};
use tenter_session::SessionState;
use tenter_session::loops::StoredLoop;
use tenter_session::verdict::Verifier;
use tenter_text::{Redacted, count, list, redact};
use tenter_verify::{Concern, ConcernKind, Evidence, Judgement, Run};
use tenter_worktree::{LinkedWorktree, Snapshot};

use crate::records::Candidate;
use crate::shared::{Shared, Tip};
use crate::task::Ending;
use crate::worktrees::{Worktree, is_left_by_tools};
use crate::{Assignment, Halt};

/// How a session ended for its task. The task's record says more.
pub(crate) enum Outcome {
    /// The work may land. If the plan's check has run on its very files, here are the runs.
    Verified(Option<Vec<Run>>),
    Setback(Setback),
    /// The run is stopping.
    Stopped,
}

pub(crate) enum Setback {
    /// A fresh session may do better.
    Stuck,
    /// The API will be back, perhaps at a known time.
    Outage(ApiError, Option<DateTime<Utc>>),
    /// Another session would end the same way.
    Final,
}

/// Saves the work of the session `state`, judges it if Claude has said that it is done, and gives
/// the worktree up.
pub(crate) fn conclude(
    shared: &Shared,
    task: usize,
    tip: &Tip,
    worktree: Worktree,
    workspace: &Workspace,
    state: &SessionState,
    ending: &Ending,
) -> Result<Outcome> {
    let stored = state.latest_loop()?.context("the task's loop is gone")?;
    state.cancel_loop("its client has ended", None)?;
    let verifier = Verifier::open(workspace, state.folder_of(&stored), &worktree.git.root)?;
    let mut verifier = verifier.context("the task's start is gone")?;
    verifier.save()?;
    let snapshot =
        save_work(shared.assignment, &worktree.git, &tip.commit, Some(&verifier), |path| {
            worktree.from_setup.contains(path)
        })?;
    let work = commit_work(shared.assignment, &snapshot, &tip.commit, &shared.task(task).title)?;
    shared.update_task(task, |record| {
        record.work = work;
        record.open = None;
    });
    let is_committed = |path: &str| snapshot.paths.iter().any(|committed| committed == path);
    let is_exact =
        verifier.work().into_iter().all(is_committed) && !worktree.has_hidden_changes(shared)?;

    let outcome = match shortfall(&stored, ending) {
        None => judge(shared, task, tip, &worktree, &mut verifier)?,
        Some(_) if shared.halted().is_some() => Outcome::Stopped,
        Some((_, reason)) if matches!(ending.end, End::NeverBegan(_)) => {
            shared.halt(Halt::Client(reason));
            Outcome::Stopped
        }
        Some((setback, reason)) => {
            let output = stored.run.last_check().map(|run| run.output.clone()).unwrap_or_default();
            set_back(shared, task, setback, &reason, output)
        }
    };
    if is_exact {
        worktree.give_back(shared, &snapshot.left_out);
        return Ok(outcome);
    }
    worktree.discard(shared);
    Ok(if matches!(outcome, Outcome::Verified(_)) { Outcome::Verified(None) } else { outcome })
}

/// The files of `worktree` without the plan, the packages and what runs have left.
pub(crate) fn save_work(
    assignment: &Assignment,
    worktree: &LinkedWorktree,
    base: &str,
    verifier: Option<&Verifier>,
    is_from_setup: impl Fn(&str) -> bool,
) -> Result<Snapshot> {
    let work = verifier.map(Verifier::work).unwrap_or_default();
    let is_output = |path: &str| {
        verifier.is_some_and(|it| it.tree().0.contains_key(path))
            && work.binary_search(&path).is_err()
    };
    let is_nobodys = |path: &str| {
        is_from_setup(path)
            || assignment.installed.provides(path)
            || is_left_by_tools(&worktree.root, path)
            || is_output(path)
    };
    worktree.snapshot(base, |path, is_new| {
        let is_judged = work.binary_search(&path).is_ok() && !assignment.installed.provides(path);
        assignment.plan_file.as_deref() != Some(path) && (!is_new || is_judged || !is_nobodys(path))
    })
}

/// A commit of `snapshot` on `base`, unless nothing has changed.
pub(crate) fn commit_work(
    assignment: &Assignment,
    snapshot: &Snapshot,
    base: &str,
    title: &str,
) -> Result<Option<String>> {
    let commit =
        || assignment.repository.commit(&snapshot.tree, base, &format!("Not landed: {title}\n"));
    (!snapshot.paths.is_empty()).then(commit).transpose()
}

/// Why the work is not even a candidate; `None` if Claude has said that it is done.
fn shortfall(stored: &StoredLoop, Ending { end, seen }: &Ending) -> Option<(Setback, String)> {
    // What was denied would be denied again.
    let stuck = if seen.was_denied { Setback::Final } else { Setback::Stuck };
    let is_signed_off =
        stored.run.concerns().iter().all(|concern| concern.kind != ConcernKind::NotSignedOff);
    Some(match (stored.run.state(), end) {
        (State::Ended { outcome: LoopOutcome::Verified | LoopOutcome::Unverified, .. }, _)
            if is_signed_off =>
        {
            return None;
        }
        (State::Ended { outcome: LoopOutcome::Stalled | LoopOutcome::Unverified, reason }, _) => {
            (stuck, reason.clone())
        }
        (State::Ended { reason, .. }, _) => (Setback::Final, reason.clone()),
        (State::Waiting(Wait::Blocked(why)), _) => {
            (Setback::Final, format!("Claude is blocked: {}", why.trim_end_matches('.')))
        }
        // Without its hooks the client ends at the first claim, which is then judged here.
        (_, End::Finished(words)) => match Signal::in_message(words) {
            Some(Signal::Done) => return None,
            Some(Signal::Blocked(why)) => (Setback::Final, format!("Claude is blocked: {why}")),
            _ => (stuck, "Claude stopped without saying that the task is done".into()),
        },
        (
            _,
            End::Api { error: error @ (ApiError::UsageLimit | ApiError::Outage), message, resets },
        ) => (Setback::Outage(*error, *resets), format!("the API was not available: {message}")),
        (_, End::Api { message, .. }) => {
            (Setback::Stuck, format!("the API refused the request: {message}"))
        }
        (_, End::OverBudget) => (Setback::Final, "the client reached its --max-budget-usd".into()),
        (_, End::Stopped) if seen.has_filled_context => {
            (Setback::Stuck, "the session filled its context".into())
        }
        (_, End::Stopped) => {
            (Setback::Stuck, "it waited for background work that did not end".into())
        }
        (_, End::Crashed(cause)) => (Setback::Stuck, format!("the client ended early: {cause}")),
        (_, End::NeverBegan(cause)) => {
            (Setback::Final, format!("`claude` does not start: {cause}"))
        }
    })
}

fn judge(
    shared: &Shared,
    task: usize,
    tip: &Tip,
    worktree: &Worktree,
    verifier: &mut Verifier,
) -> Result<Outcome> {
    let assignment = shared.assignment;
    let refuse = |refusal: Refusal, output| {
        Ok(set_back(shared, task, Setback::Final, &refusal.to_string(), output))
    };
    let Some(work) = shared.task(task).work else {
        return refuse(
            Refusal::Concerns(vec![Concern::new(ConcernKind::NothingDone)]),
            Redacted::default(),
        );
    };
    let unresolved = assignment.repository.unresolved_files(&tip.commit, &work)?;
    if !unresolved.is_empty() {
        let reason = format!(
            "a conflict is not resolved: git's markers are still in {}",
            list(&unresolved, 300)
        );
        return Ok(set_back(shared, task, Setback::Stuck, &reason, Redacted::default()));
    }
    let judgement =
        shared.with_runner(&worktree.environment, |runner| verifier.settle_finally(runner))?;
    let runs: Vec<Option<Run>> =
        assignment.parts.iter().map(|part| verifier.current_run(part).cloned()).collect();
    let has_own_check = assignment.own_checks[task].is_some();
    let (evidence, concerns) = match judgement {
        Some(Judgement::Passed { evidence, concerns }) => (evidence, concerns),
        Some(Judgement::Failed(attempt)) => {
            let refusal = admit(&tip.runs, &runs, &[], has_own_check)
                .err()
                .unwrap_or(Refusal::Harm(Harm::Fails));
            return refuse(refusal, verifier.attempts()[attempt].run.output.clone());
        }
        Some(Judgement::Needs(_)) | None => return Ok(Outcome::Stopped),
    };
    let admission = match admit(&tip.runs, &runs, &concerns, has_own_check) {
        Ok(admission) => admission,
        Err(refusal) => return refuse(refusal, Redacted::default()),
    };
    shared.update_task(task, |record| {
        record.evidence = Some(in_words(&evidence, &concerns));
        record.review.clone_from(&admission.review);
        record.candidate = Some(Candidate {
            base: tip.commit.clone(),
            admission,
            changes_check: verifier.changes_how_tests_run(),
            terms: shared.terms(task),
        });
    });
    Ok(Outcome::Verified(runs.into_iter().collect()))
}

fn in_words(evidence: &Evidence, concerns: &[Concern]) -> String {
    let still_failing =
        concerns.iter().filter(|concern| concern.kind == ConcernKind::OldFailure).count();
    if concerns.is_empty() {
        return evidence.to_string();
    }
    let standing = match still_failing {
        0 => format!("{} passed", evidence.command_names()),
        _ => format!(
            "nothing new fails in {} ({still_failing} failed before and still do)",
            evidence.command_names()
        ),
    };
    let passed = count(evidence.passed as usize, "test");
    format!(
        "{standing}. {passed} passed: {} fixed, {} new",
        evidence.fixed.unwrap_or(0),
        evidence.added
    )
}

fn set_back(
    shared: &Shared,
    task: usize,
    setback: Setback,
    reason: &str,
    output: Redacted,
) -> Outcome {
    shared.update_task(task, |record| {
        record.reason = Some(redact(reason).into());
        record.output = output;
    });
    Outcome::Setback(setback)
}
