//! Starting a loop.

use crate::deliverables::Catalog;
use anyhow::Result;
use chrono::Utc;
use hook_contract::PermissionMode;
use serde::{Deserialize, Serialize};
use tenter_config::{Goal, Mode, Trust};
use tenter_engine::{Check, Loop, Notice, Terms};
use tenter_orders::Request;
use tenter_runtime::Context;
use tenter_store::Tick;
use tenter_text::{digest, has_secret, list};
use tenter_worktree::Project;

use crate::loops::evidence::Evidence;
use crate::loops::worksite::Worksite;
use crate::loops::{Active, Loops};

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
    pub fn new(context: &Context, arguments: &str, is_expansion: bool) -> Self {
        let turn = context.session.prompt_id.as_deref().unwrap_or_default();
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

/// Starts `mode` in the session of `context`. Without a session id, only says what it would.
pub fn start(context: &Context, mode: &Mode, request: &Request, origin: Origin) -> Result<Start> {
    let loops = Loops::of(context)?;
    let live = loops.as_ref().map(Loops::live).transpose()?.flatten();
    if live.is_some_and(|live| live.run.terms.mode == mode.name && live.origin.is_twin_of(&origin))
    {
        return Ok(Start::AlreadyStarted);
    }
    let project = workplace(context);
    let run = match terms_in(&project, context, mode, request) {
        Ok(terms) => Loop::start(terms, Utc::now(), Tick::now()),
        Err(reason) => return Ok(Start::Refused(reason)),
    };
    let mut notice = opening(context, &run);
    let Some(loops) = loops else { return Ok(Start::Started(notice)) };

    let (worksite, baseline) = match Worksite::survey(&project) {
        Ok(survey) => survey,
        Err(error) => return Ok(Start::Refused(format!("{error:#}"))),
    };
    loops.0.write(&worksite)?;
    loops.0.write(&baseline)?;
    let replaced = loops.begin(Active {
        run,
        root: project.root,
        repository: project.repository,
        turn: context.session.prompt_id.clone(),
        is_end_told: false,
        origin,
        cursor: context.transcript().map(|transcript| transcript.end()).unwrap_or_default(),
        evidence: Evidence::default(),
    })?;
    notice
        .user
        .extend(replaced.map(|mode| format!(" It replaces the {mode} loop, which is cancelled.")));
    Ok(Start::Started(notice))
}

/// What the loop would be bound to, or why it may not start.
pub fn terms(context: &Context, mode: &Mode, request: &Request) -> Result<Terms, String> {
    terms_in(&workplace(context), context, mode, request)
}

fn terms_in(
    project: &Project,
    context: &Context,
    mode: &Mode,
    request: &Request,
) -> Result<Terms, String> {
    let settings = &context.config.settings;
    // The mistake may be in the very key that names the check.
    if let Some(complaint) = context.config.complaint() {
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
        None => match project.detect_check(&context.cwd) {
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

fn workplace(context: &Context) -> Project {
    context.project.clone().for_work_in(&context.starting_folder())
}

fn opening(context: &Context, run: &Loop) -> Notice {
    let config = &context.config;
    let is_approved = context.session.permission_mode == Some(PermissionMode::BypassPermissions)
        || (config.trust == Trust::Granted && config.settings.hooks.is_on("permission-handler"));
    let mut notice = Notice { user: run.opening(!is_approved), claude: run.reminder() };
    notice.user.extend(config.trust_notice().map(|text| format!(" {text}")));
    if run.terms.team {
        let stages = list(&Catalog::load(context).outline(), 400);
        if !stages.is_empty() {
            notice.claude += "\nA brief with a line `Stage: NAME` owes that stage's files: ";
            notice.claude += &stages;
        }
    }
    notice
}
