//! Starting a loop.

use crate::deliverables::Catalog;
use anyhow::Result;
use hook_contract::PermissionMode;
use serde::{Deserialize, Serialize};
use tenter_client::Conversation;
use tenter_config::{Goal, Mode, Trust, Workspace};
use tenter_engine::{Check, Loop, Notice, Terms};
use tenter_orders::Request;
use tenter_text::{digest, has_secret, list};
use tenter_worktree::Project;

use crate::OpenSession;
use crate::loops::StoredLoop;
use crate::loops::evidence::Evidence;
use crate::loops::last_snapshot::LastSnapshot;

const MAX_CHECK_BYTES: usize = 8000;

/// The event that carried an order. A slash command fires two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    order: String,
    is_expansion: bool,
}

impl Origin {
    /// The origin of an order with these `arguments`, as seen by UserPromptSubmit or
    /// UserPromptExpansion.
    pub fn new(conversation: &Conversation, arguments: &str, is_expansion: bool) -> Self {
        let turn = conversation.turn.as_deref().unwrap_or_default();
        Self {
            order: digest(format!("{turn} {}", tenter_text::clip(arguments.trim(), 4000))),
            is_expansion,
        }
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        self.order == other.order && self.is_expansion != other.is_expansion
    }
}

/// What came of an order to start.
pub enum Start {
    /// The loop runs. Claude's notice lacks the mode's own instructions.
    Started(Notice),
    /// The order's other event has started it.
    AlreadyStarted,
    /// Nothing was started, for this reason.
    Refused(String),
}

/// Starts `mode` in `session`.
pub fn start(
    session: &OpenSession,
    mode: &Mode,
    request: &Request,
    origin: Origin,
) -> Result<Start> {
    let OpenSession { state, workspace, conversation } = session;
    let live = state.live_loop()?;
    if live.is_some_and(|live| live.run.terms.mode == mode.name && live.origin.is_twin_of(&origin))
    {
        return Ok(Start::AlreadyStarted);
    }
    let project = workplace(workspace);
    let run = match terms_in(&project, workspace, mode, request) {
        Ok(terms) => Loop::start(terms, workspace.clock.date(), state.now()),
        Err(reason) => return Ok(Start::Refused(reason)),
    };
    let mut notice = opening(workspace, conversation, &run);
    let (snapshot, baseline) = match LastSnapshot::survey(&project) {
        Ok(survey) => survey,
        Err(error) => return Ok(Start::Refused(format!("{error:#}"))),
    };
    state.write(&snapshot)?;
    state.write(&baseline)?;
    let replaced = state.begin_loop(StoredLoop {
        run,
        root: project.root,
        repository: project.repository,
        turn: conversation.turn.clone(),
        is_end_told: false,
        origin,
        cursor: conversation.transcript().map(|transcript| transcript.end()).unwrap_or_default(),
        evidence: Evidence::default(),
    })?;
    notice
        .user
        .extend(replaced.map(|mode| format!(" It replaces the {mode} loop, which is cancelled.")));
    Ok(Start::Started(notice))
}

/// What [`start`] would say, for an event without a session. Nothing is stored.
pub fn preview(workspace: &Workspace, mode: &Mode, request: &Request) -> Start {
    match terms(workspace, mode, request) {
        Ok(terms) => {
            let run = Loop::start(terms, workspace.clock.date(), workspace.clock.now());
            Start::Started(opening(workspace, &Conversation::default(), &run))
        }
        Err(reason) => Start::Refused(reason),
    }
}

/// What the loop would be bound to, or why it may not start.
pub fn terms(workspace: &Workspace, mode: &Mode, request: &Request) -> Result<Terms, String> {
    terms_in(&workplace(workspace), workspace, mode, request)
}

fn terms_in(
    project: &Project,
    workspace: &Workspace,
    mode: &Mode,
    request: &Request,
) -> Result<Terms, String> {
    let settings = &workspace.config.settings;
    // The mistake may be in the very key that names the check.
    if let Some(complaint) = workspace.config.complaint() {
        return Err(complaint);
    }
    if !settings.hooks.is_on("persistent-mode") {
        return Err("the persistent-mode hook, which runs the loop, is switched off".into());
    }
    let check = match request.check.as_ref().or(settings.check.as_ref()) {
        Some(command) if command.len() > MAX_CHECK_BYTES || command.contains('\0') => {
            return Err(format!(
                "a check is text of at most {MAX_CHECK_BYTES} bytes; put it in a script"
            ));
        }
        Some(command) if has_secret(command) => {
            return Err("the check seems to hold a secret, and Tenter would store it. Put the secret in an \
                        environment variable, and use $NAME in the check"
                .into());
        }
        Some(command) => Check::Given { command: command.clone(), limit: settings.check_limit() },
        None => match project.detect_check(&workspace.cwd) {
            Some(found) => Check::Detected { command: found.command.into(), folder: found.folder },
            None if mode.until == Goal::Check => {
                let name = &mode.name;
                return Err(format!(
                    "it needs a check, and none was found. Give one: {name} --check \"CMD\", or set `loop.check`"
                ));
            }
            None => Check::None,
        },
    };
    let max = request.max.unwrap_or(mode.max.unwrap_or(settings.max).get());
    let timeout = request.timeout.unwrap_or(mode.timeout.unwrap_or(settings.timeout).0);
    Ok(Terms::new(mode, &request.task, check, max, timeout))
}

fn workplace(workspace: &Workspace) -> Project {
    workspace.project.clone().for_work_in(&workspace.starting_folder)
}

fn opening(workspace: &Workspace, conversation: &Conversation, run: &Loop) -> Notice {
    let config = &workspace.config;
    let is_approved = conversation.permission_mode == Some(PermissionMode::BypassPermissions)
        || (config.trust == Trust::Granted && config.settings.hooks.is_on("permission-handler"));
    let mut notice = Notice { user: run.opening(!is_approved), claude: run.reminder() };
    notice.user.extend(config.trust_notice().map(|text| format!(" {text}")));
    if run.terms.team {
        let stages = list(&Catalog::load(workspace).outline(), 400);
        if !stages.is_empty() {
            notice.claude += "\nA brief with a line `Stage: NAME` owes that stage's files: ";
            notice.claude += &stages;
        }
    }
    notice
}
