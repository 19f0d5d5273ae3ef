//! A stop: gather the facts, then let the rules decide.

use std::collections::BTreeSet;

use anyhow::Result;
use hook_contract::PermissionMode;
use hook_contract::events::{BackgroundTask, Stop, TaskKind};
use tenter_engine::{Findings, Need, Signal, Step, Task, Turn};
use tenter_text::{Redacted, code_span, digest, failure_digest};
use tenter_toolchains::{Role, Status, role};
use tenter_verify::Attempt;

use crate::loops::StoredLoop;
use crate::loops::activity::{Activity, runs_check};
use crate::loops::verdict::{check_run, verdict};
use crate::{OpenSession, history};

/// Judges a stop of `session`.
pub fn stop(session: &OpenSession, event: &Stop) -> Result<Step> {
    let state = &session.state;
    history::record_work_outside_loop(session, event)?;
    let latest = state.update_loop(|stored| {
        stored.host.has_proposed_plan = false;
        stored.run.see_claude_at_work(state.now());
        stored.clone()
    })?;
    let step = match latest {
        Some(stored) if stored.run.is_driving() => judge(session, &stored, event)?,
        Some(_) => Step::Ignore,
        None => return Ok(Step::Ignore),
    };
    Ok(match step {
        // A cancel from elsewhere is told here.
        Step::Ignore if session.state.live_loop()?.is_none() => session
            .state
            .update_loop(|stored| stored.take_end_message(session.state.now()))?
            .flatten()
            .map_or(step, Step::Release),
        step => step,
    })
}

fn judge(session: &OpenSession, stored: &StoredLoop, event: &Stop) -> Result<Step> {
    let turn = &turn(session, event)?;
    let activity = Activity::since(stored.cursor, session)?;
    if activity.obey_queue(session)? {
        return Ok(Step::Ignore);
    }
    let project = stored.project(&session.workspace.cwd);
    let mut findings = Findings {
        used_tools: activity.used_tools,
        was_refused: activity.was_refused,
        ..Findings::default()
    };
    let need = stored.run.need(turn);
    let mut new_runs = Vec::new();
    if need != Need::Nothing {
        let mut verifier = session.verifier(stored, &project)?;
        verifier.save()?;
        let has_only_checked = activity.has_only_checked(verifier.parts());
        let is_work = |path: &String| !has_only_checked || role(path) != Role::Other;
        findings.changed_files = verifier.changes_since_last_stop()?.iter().any(is_work);
        findings.failure = latest_failure(verifier.new_attempts());
        let is_last_stop =
            |findings: &_| stored.run.is_last_stop(turn, findings, session.state.now());
        let is_at_limit = is_last_stop(&findings);
        if need == Need::Verdict || is_at_limit {
            findings.verdict = verdict(session, stored, &project, &mut verifier, activity.cursor)?;
            if findings.verdict.is_none() {
                return Ok(Step::Ignore);
            }
            findings.failure = latest_failure(verifier.new_attempts());
        }
        let has_failed_for_good = findings.failure.is_some() && is_last_stop(&findings);
        if is_at_limit || has_failed_for_good {
            findings.concerns_without_pass = verifier.concerns_without_check();
        }
        new_runs = verifier.new_attempts().iter().map(check_run).collect();
        history::record_stop(session, stored, event, &verifier);
        verifier.close()?;
    }

    let step = session.state.update_loop(|latest| {
        if !latest.is_same_loop(stored) || !latest.run.is_driving() {
            return Step::Ignore;
        }
        if need != Need::Nothing {
            latest.cursor = activity.cursor;
        }
        for run in new_runs {
            latest.run.record(run);
        }
        latest.root = project.root;
        latest.turn.clone_from(&session.conversation.turn);
        let step = latest.run.stop(turn, findings, session.state.now());
        latest.is_end_told = !latest.run.is_live();
        step
    })?;
    Ok(step.unwrap_or(Step::Ignore))
}

/// A digest of how the latest of `attempts` failed: by its failing tests, or else by its output.
fn latest_failure(attempts: &[Attempt]) -> Option<String> {
    let run = &attempts.last()?.run;
    let failure = run.failure()?;
    let tests: BTreeSet<&str> =
        run.tests_that(Status::Failed).map(|test| test.id.as_str()).collect();
    Some(if tests.is_empty() {
        failure_digest(&format!("{failure}\n{}", run.output))
    } else {
        digest(format!("{} {tests:?}", run.failed()))
    })
}

fn turn(session: &OpenSession, event: &Stop) -> Result<Turn> {
    let live = event.background_tasks.iter().filter(|task| task.is_live());
    // A teammate's task runs on while it is idle. The roster knows whether it is at work.
    let (teammates, others): (Vec<_>, Vec<_>) =
        live.partition(|task| task.kind == TaskKind::Teammate);
    let mut tasks: Vec<Task> = others.into_iter().map(task).collect();
    if !teammates.is_empty() {
        let roster = session.state.roster()?;
        tasks.extend(
            roster
                .running()
                .map(|agent| Task::Delegated(format!("the teammate {}", agent.title()))),
        );
    }
    if !event.session_crons.is_empty() {
        tasks.push(Task::Other("a scheduled wake-up".into()));
    }
    Ok(Turn {
        signal: event.last_assistant_message.as_deref().and_then(Signal::in_message),
        is_planning: session.conversation.permission_mode == Some(PermissionMode::Plan),
        tasks,
    })
}

fn task(task: &BackgroundTask) -> Task {
    let name = [task.command.as_ref(), Some(&task.description), task.name.as_ref(), Some(&task.id)];
    let name = name.into_iter().flatten().find(|name| !name.is_empty()).map_or("", String::as_str);
    let name = Redacted::new(name, 100);
    match task.kind {
        TaskKind::Subagent => Task::Delegated(format!("the subagent \"{name}\"")),
        TaskKind::Workflow => Task::Delegated(format!("the workflow \"{name}\"")),
        TaskKind::Shell if task.command.as_deref().is_some_and(runs_check) => {
            Task::Delegated("the check".into())
        }
        TaskKind::Shell => Task::Shell { id: task.id.clone(), label: code_span(&name) },
        _ => Task::Other(format!("\"{name}\"")),
    }
}
