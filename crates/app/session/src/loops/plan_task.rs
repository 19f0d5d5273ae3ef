//! Starts the loop for one task of a plan, from values and before its client has started.

use anyhow::{Context, Result};
use tenter_client::Conversation;
use tenter_client::shell::ShellEnvironment;
use tenter_client::transcript::Cursor;
use tenter_config::{Mode, Workspace};
use tenter_engine::{Loop, Terms};
use tenter_text::Redacted;
use tenter_verify::{Part, Run};

use super::choice::{as_check, check_line};
use super::host::Host;
use super::{Origin, StoredLoop, verdict};
use crate::verdict::{PlanTask, Setup, Verifier};
use crate::{OpenSession, SessionState};

/// The name under which these loops are shown and counted.
const MODE: &str = "work";

/// What one task's loop is bound to.
pub struct TaskOrder<'a> {
    /// The task's words. They are never read for an order or an option.
    pub task: &'a str,
    /// Each part of the check, with its run on the starting files if that is known.
    pub parts: Vec<(Part, Option<Run>)>,
    /// Globs of the check's files that may change.
    pub may_edit: Vec<String>,
    /// How it stands to its plan.
    pub plan: PlanTask,
    /// Whether it is a sentence, and no part of a file. Only then is a checklist that it names its own.
    pub is_sentence: bool,
    /// The variables that the client will get.
    pub environment: &'a ShellEnvironment,
}

impl StoredLoop {
    /// Whether it is the loop of one task of a plan. Its worktree goes on to serve other tasks.
    pub fn is_task_of_plan(&self) -> bool {
        self.host.is_task_of_plan
    }
}

/// Starts the loop of the session `state` in the project of `workspace`, and gives what Claude must
/// be told of it.
pub fn start_task(workspace: &Workspace, state: &SessionState, order: TaskOrder) -> Result<String> {
    let TaskOrder { task, parts, may_edit, plan, is_sentence, environment } = order;
    let (parts, known_runs): (Vec<Part>, Vec<Option<Run>>) = parts.into_iter().unzip();
    let settings = &workspace.config.settings;
    let root = &workspace.project.root;
    let conversation = &Conversation::default();
    let mode = Mode { name: MODE.into(), ..Mode::default() };
    let terms = Terms {
        check_line: Some(check_line(workspace, environment, root, &parts)),
        may_edit,
        ..Terms::new(
            &mode,
            task,
            as_check(workspace, &parts),
            settings.max.get(),
            settings.timeout.0,
        )
    };
    let setup = Setup {
        task: if is_sentence { terms.task.clone() } else { Redacted::default() },
        plan_task: Some(plan),
        ..verdict::setup(&terms, parts.clone(), environment)
    };
    let stored = StoredLoop {
        run: Loop::start(terms, workspace.clock.date(), workspace.clock.now()),
        number: state.next_loop_number(),
        root: root.clone(),
        repository: workspace.project.repository.clone(),
        turn: None,
        is_end_told: false,
        origin: Origin::new(conversation, task, false),
        cursor: Cursor::default(),
        host: Host { is_task_of_plan: true, ..Host::default() },
    };
    let folder = state.folder_of(&stored);
    setup.begin_apart_from_commits(workspace, &folder, root)?;
    let mut verifier =
        Verifier::open(workspace, folder, root)?.context("the task's start was not saved")?;
    for (part, run) in parts.iter().zip(known_runs) {
        if let Some(run) = run {
            verifier.adopt(part, run);
        }
    }
    verifier.close()?;
    crate::history::record_start(
        &OpenSession { state: state.clone(), workspace, conversation },
        &stored,
    );
    let reminder = stored.run.reminder();
    state.begin_loop(stored)?;
    Ok(reminder)
}
