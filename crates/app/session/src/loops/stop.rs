//! A stop: gather the facts, then let the rules decide.

use anyhow::Result;
use hook_contract::PermissionMode;
use hook_contract::events::{BackgroundTask, Stop, TaskKind};
use tenter_engine::{Findings, Need, Signal, Step, Task, Turn};
use tenter_text::{Redacted, code_span, list};
use tenter_worktree::Snapshot;

use crate::OpenSession;
use crate::loops::StoredLoop;
use crate::loops::activity::Activity;
use crate::loops::last_snapshot::{Baseline, LastSnapshot};
use crate::loops::verify::Verifier;

/// Judges a stop of `session`.
pub fn stop(session: &OpenSession, event: &Stop) -> Result<Step> {
    let step = match session.state.latest_loop()? {
        Some(stored) if stored.run.is_driving() => judge(session, &stored, &turn(session, event))?,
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

fn judge(session: &OpenSession, stored: &StoredLoop, turn: &Turn) -> Result<Step> {
    let activity = Activity::since(stored.cursor, session, stored)?;
    if activity.obey_queue(session)? {
        return Ok(Step::Ignore);
    }
    let (need, project) = (stored.run.need(turn), stored.project(&session.workspace.cwd));
    let mut findings = Findings {
        used_tools: activity.used_tools,
        was_refused: activity.was_refused,
        ..Findings::default()
    };
    let (mut check_run, mut tree) = (None, None);
    if need != Need::Nothing {
        let before: LastSnapshot = session.state.read()?;
        let mut snapshot = Snapshot::take(&project, &before.snapshot)?;
        findings.changed_files = activity.shows_progress(&project, &before.snapshot, &snapshot);
        if need == Need::Verdict {
            let mut verifier = Verifier {
                session,
                stored,
                project: &project,
                snapshot: &mut snapshot,
                cursor: activity.cursor,
                run: None,
            };
            let Some(verdict) = verifier.verdict()? else { return Ok(Step::Ignore) };
            (findings.verdict, check_run) = (Some(verdict), verifier.run);
        }
        let after = LastSnapshot { snapshot };
        if after != before {
            session.state.write(&after)?;
        }
        tree = Some(after.snapshot);
    }

    let mut has_fallen_short = false;
    let step = session.state.update_loop(|latest| {
        if !latest.is_same_loop(stored) || !latest.run.is_driving() {
            return Step::Ignore;
        }
        if need != Need::Nothing {
            latest.cursor = activity.cursor;
        }
        latest.evidence.has_background =
            turn.tasks.iter().any(|task| matches!(task, Task::Shell { .. }));
        if let Some(run) = check_run {
            latest.run.record(run);
        }
        (latest.root, latest.turn) = (project.root.clone(), session.conversation.turn.clone());
        let step = latest.run.stop(turn, findings, session.state.now());
        latest.is_end_told = !latest.run.is_live();
        has_fallen_short = latest.run.has_fallen_short();
        step
    })?;
    Ok(match (step.unwrap_or(Step::Ignore), tree.filter(|_| has_fallen_short)) {
        (Step::Release(line), Some(tree)) => {
            let lost = session
                .workspace
                .store
                .attempt(Baseline::losses(&session.state, &project, &tree))
                .unwrap_or_default();
            Step::Release(if lost.is_empty() {
                line
            } else {
                format!("{line} Claude also {}.", list(&lost, 400))
            })
        }
        (step, _) => step,
    })
}

fn turn(session: &OpenSession, event: &Stop) -> Turn {
    let background = event.background_tasks.iter().filter(|task| task.is_live()).map(task);
    let wake_up =
        (!event.session_crons.is_empty()).then(|| Task::Other("a scheduled wake-up".into()));
    Turn {
        signal: event.last_assistant_message.as_deref().and_then(Signal::in_message),
        is_planning: session.conversation.permission_mode == Some(PermissionMode::Plan),
        tasks: background.chain(wake_up).collect(),
    }
}

fn task(task: &BackgroundTask) -> Task {
    let name = [task.command.as_ref(), Some(&task.description), task.name.as_ref(), Some(&task.id)];
    let name = name.into_iter().flatten().find(|name| !name.is_empty()).map_or("", String::as_str);
    let name = Redacted::new(name, 100);
    match task.kind {
        TaskKind::Subagent => Task::Delegated(format!("the subagent \"{name}\"")),
        TaskKind::Workflow => Task::Delegated(format!("the workflow \"{name}\"")),
        TaskKind::Shell => Task::Shell { id: task.id.clone(), label: code_span(&name) },
        _ => Task::Other(format!("\"{name}\"")),
    }
}
