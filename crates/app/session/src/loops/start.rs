//! Starting a loop.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::Conversation;
use tenter_client::settings::Settings;
use tenter_client::shell::ShellEnvironment;
use tenter_config::{Goal, Mode, Workspace};
use tenter_engine::{Loop, Notice, Terms};
use tenter_orders::Request;
use tenter_text::{Glob, code_span, digest, list, one_line};
use tenter_verify::Part;
use tenter_worktree::{Project, resolve};

use super::choice::{Authority, as_check, check_line, choose_check};
use super::host::Host;
use super::{StoredLoop, verdict};
use crate::OpenSession;
use crate::deliverables::Catalog;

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
    let environment = session.shell_environment();
    let order = match Prepared::new(workspace, conversation, &environment, mode, request) {
        Ok(order) => order,
        Err(reason) => return Ok(Start::Refused(reason)),
    };
    let (run, mut notice) = order.open(workspace);
    let stored = StoredLoop {
        run,
        number: state.next_loop_number(),
        root: order.project.root,
        repository: order.project.repository,
        turn: conversation.turn.clone(),
        is_end_told: false,
        origin,
        host: Host::current(),
        cursor: conversation.transcript_end(),
    };
    let folder = state.folder_of(&stored);
    let setup = verdict::setup(&order.terms, order.parts, &environment);
    if let Err(error) = setup.begin(workspace, &folder, &stored.root, &added_folders(workspace)) {
        let _ = std::fs::remove_dir_all(folder.path());
        return Ok(Start::Refused(format!("{error:#}")));
    }
    crate::history::record_start(session, &stored);
    let replaced = state.begin_loop(stored)?;
    notice
        .user
        .extend(replaced.map(|mode| format!(" It replaces the {mode} loop, which is cancelled.")));
    Ok(Start::Started(notice))
}

/// What [`start`] would say, for an event without a session. Nothing is stored.
pub fn preview(workspace: &Workspace, mode: &Mode, request: &Request) -> Start {
    let environment = ShellEnvironment::default();
    match Prepared::new(workspace, &Conversation::default(), &environment, mode, request) {
        Ok(order) => Start::Started(order.open(workspace).1),
        Err(reason) => Start::Refused(reason),
    }
}

/// What the loop would be bound to, or why it may not start.
pub fn terms(workspace: &Workspace, mode: &Mode, request: &Request) -> Result<Terms, String> {
    let environment = match tenter_client::variables::session_id() {
        Some(id) => ShellEnvironment::of(workspace.folders.client.as_deref(), &id),
        None => ShellEnvironment::default(),
    };
    Ok(Prepared::new(workspace, &Conversation::default(), &environment, mode, request)?.terms)
}

/// An order that has been found sound, with all that is settled before its loop starts.
struct Prepared {
    project: Project,
    terms: Terms,
    parts: Vec<Part>,
    /// Whether Claude must run the check, and may meet a dialog for it.
    may_need_approval: bool,
}

impl Prepared {
    fn new(
        workspace: &Workspace,
        conversation: &Conversation,
        environment: &ShellEnvironment,
        mode: &Mode,
        request: &Request,
    ) -> Result<Self, String> {
        let settings = &workspace.config.settings;
        // The mistake may be in the very key that names the check.
        if let Some(complaint) = workspace.config.complaint() {
            return Err(complaint);
        }
        if let (None, Some(doubt)) = (&request.check, workspace.config.doubt_about_check()) {
            return Err(doubt.into());
        }
        if !settings.hooks.is_on("persistent-mode") {
            return Err("the persistent-mode hook, which runs the loop, is switched off".into());
        }
        let project = workspace.project.clone().for_work_in(&workspace.starting_folder);
        let parts = choose_check(workspace, &project, request.check.as_deref(), environment)?;
        if parts.is_empty() && mode.until == Goal::Check {
            let name = &mode.name;
            return Err(format!(
                "it needs a check, and none was found. Give one: {name} --check \"CMD\", or set `loop.check`"
            ));
        }

        let max = request.max.unwrap_or(mode.max.unwrap_or(settings.max).get());
        let timeout = request.timeout.unwrap_or(mode.timeout.unwrap_or(settings.timeout).0);
        let max = workspace.config.policy.limit_iterations(max);
        let timeout = workspace.config.policy.limit_running_time(timeout);
        let authority = Authority::new(workspace, conversation, &project.root);
        let left_to_claude: Vec<&Part> =
            parts.iter().filter(|part| !authority.lets_tenter_run(part)).collect();
        let terms = Terms {
            check_line: (!parts.is_empty())
                .then(|| check_line(workspace, environment, &project.root, &parts)),
            must_claude_check: !left_to_claude.is_empty(),
            may_edit: may_edit(&project, settings.may_edit.iter().chain(&request.may_edit))?,
            ..Terms::new(mode, &request.task, as_check(workspace, &parts), max, timeout)
        };
        let may_need_approval = left_to_claude.iter().any(|part| !authority.lets_claude_run(part));
        Ok(Self { project, terms, parts, may_need_approval })
    }

    /// The loop, and what is said of its start.
    fn open(&self, workspace: &Workspace) -> (Loop, Notice) {
        let run = Loop::start(self.terms.clone(), workspace.clock.date(), workspace.clock.now());
        let mut notice =
            Notice { user: run.opening(self.may_need_approval), claude: run.reminder() };
        notice.user.extend(workspace.config.trust_notice().map(|text| format!(" {text}")));
        if workspace.config.policy.is_at_a_limit(run.terms.max, run.terms.timeout) {
            notice.user += " The machine's policy allows no longer loop.";
        }
        if run.terms.team {
            let stages = list(&Catalog::load(workspace).outline(), 400);
            if !stages.is_empty() {
                notice.claude += "\nA brief with a line `Stage: NAME` owes that stage's files: ";
                notice.claude += &stages;
            }
        }
        (run, notice)
    }
}

/// `globs` from the root, however people spell a path.
pub fn may_edit<'a>(
    project: &Project,
    globs: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<String>, String> {
    let root = format!("{}/", project.root.display());
    let plain = globs.into_iter().map(|typed| {
        let glob = typed.trim().strip_prefix(&root).unwrap_or(typed.trim()).replace('\\', "/");
        let glob = glob.trim_start_matches("./").trim_matches('/');
        Glob::new(glob).map_err(|error| format!("{}: {error}", code_span(&one_line(typed, 80))))?;
        Ok(glob.to_owned())
    });
    plain.collect()
}

/// The folders that the user has added to the session, unless one is as wide as the home.
fn added_folders(workspace: &Workspace) -> Vec<PathBuf> {
    let Workspace { starting_folder, folders, .. } = workspace;
    let settings = Settings::load(starting_folder, folders.client.as_deref());
    let added = settings.added_folders(starting_folder, folders.home.as_deref()).into_iter();
    let wide = folders.home.iter().cloned().chain([std::env::temp_dir()]).map(|it| resolve(&it));
    let wide: Vec<PathBuf> = wide.collect();
    added
        .filter(|folder| folder.is_dir() && !wide.iter().any(|wide| wide.starts_with(folder)))
        .collect()
}
