//! `tenter status` and `tenter cancel`, and how a command finds the loop that is meant.

use std::cmp::Reverse;

use anyhow::{Context as _, Result, bail};
use chrono::{DateTime, Utc};
use clap::Args;
use serde_json::json;
use tenter_runtime::Context;
use tenter_session::SessionState;
use tenter_session::history::LoopHistory;
use tenter_session::loops::{CANCELLED, StoredLoop};
use tenter_store::LogEntry;
use tenter_work::Summary;

use crate::output::{HEADING, Output};
use crate::work::runs::{self, Detail};

/// Show live runs and loops, their subagents and their last check
#[derive(Args)]
#[command(after_help = "Examples:\n  tenter status\n  tenter status --json --session 3f2a9c1e")]
pub struct Status {
    /// Only this session; the start of its id is enough
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

/// End a loop or a run, also from another terminal and while its check runs
#[derive(Args)]
#[command(after_help = "Examples:\n  tenter cancel\n  tenter cancel --session 3f2a9c1e")]
pub struct Cancel {
    /// This session's loop [default: the one in this project]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// The run of a plan that lands on this branch
    #[arg(long, value_name = "NAME", conflicts_with = "session")]
    branch: Option<String>,
    /// Every live loop and run, in every project
    #[arg(long, conflicts_with_all = ["session", "branch"])]
    all: bool,
}

/// The loop that a command looks back on.
#[derive(Args)]
pub struct LoopChoice {
    /// This session's latest loop; the start of its id is enough [default: the latest loop here]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

impl LoopChoice {
    pub fn find<'a>(&self, context: &'a Context) -> Result<(SessionState<'a>, StoredLoop)> {
        if let Some(id) = &self.session {
            let state = last_successor(context, find(context, id)?)?;
            let stored = state.latest_loop()?;
            return Ok((state, stored.with_context(|| format!("no session {id} has had a loop"))?));
        }
        let here = latest_first(context)?.into_iter().filter(|state| is_here(context, state));
        let loops = here.filter_map(|state| Some((state.latest_loop().ok()??, state)));
        // A loop of this very work tree goes before those of the repository's others.
        let (stored, state) = loops
            .max_by_key(|(stored, _)| (stored.root == context.project.root, stored.run.started))
            .context("no loop has run here; name one with --session")?;
        Ok((state, stored))
    }

    pub fn history<'a>(&self, context: &'a Context) -> Result<LoopHistory<'a>> {
        let (state, stored) = self.find(context)?;
        if stored.is_task_of_plan() {
            bail!(
                "this session did a task of a plan, so its work is in git; `tenter report` says where"
            );
        }
        LoopHistory::open(&state, &stored)?.context("this loop has no saved history")
    }

    /// Whether the user has named no session, and no loop here has started since `time`.
    pub fn has_none_since(&self, context: &Context, time: DateTime<Utc>) -> bool {
        self.session.is_none()
            && !self.find(context).is_ok_and(|(_, stored)| stored.run.started > time)
    }

    /// What makes another command choose the same loop.
    pub fn option(&self) -> String {
        self.session.as_ref().map(|id| format!(" --session {id}")).unwrap_or_default()
    }
}

impl Status {
    pub fn run(self, context: &Context) -> Result<Output> {
        if let Some(id) = self.session {
            let status = find(context, &id)?.status()?;
            return Ok(Output::new(json!(status)).with_line(status));
        }
        let all = latest_first(context)?;
        let statuses = all.iter().filter_map(|state| Some((state, state.status().ok()?)));
        let (mut shown, idle): (Vec<_>, Vec<_>) =
            statuses.partition(|(_, status)| status.mode.is_some() || status.running_agents() > 0);
        let mut runs = runs::live(context)?;
        let is_quiet = shown.is_empty() && runs.is_empty();
        if is_quiet {
            let is_latest =
                |run: &Summary| LoopChoice { session: None }.has_none_since(context, run.started);
            runs.extend(runs::latest_here(context, None)?.filter(is_latest));
            if runs.is_empty() {
                shown.extend(idle.into_iter().find(|(state, _)| is_here(context, state)));
            }
        }

        let mut json =
            json!({"sessions": shown.iter().map(|(_, status)| status).collect::<Vec<_>>()});
        if !runs.is_empty() {
            json["runs"] = json!(runs);
        }
        let mut output = Output::new(json);
        if is_quiet {
            output.line(if shown.is_empty() && runs.is_empty() {
                "No loop is running."
            } else {
                "No loop is running. The last one here:"
            });
        }
        for run in &runs {
            runs::describe(&mut output, run, Detail::Status);
        }
        for (state, status) in &shown {
            let project = status.project.as_ref().map(|root| format!(" in {}", root.display()));
            output
                .styled(HEADING, format!("Session {}", state.id()), project.unwrap_or_default())
                .line(status);
        }
        Ok(output)
    }
}

impl Cancel {
    pub fn run(self, context: &Context) -> Result<Output> {
        let runs = self.cancel_runs(context)?;
        let chosen = match &self.session {
            Some(id) => vec![last_successor(context, find(context, id)?)?],
            None if !runs.is_empty() && !self.all => Vec::new(),
            None => self.choose(context)?,
        };
        let mut ended = Vec::new();
        for state in &chosen {
            if let Some(run) = state.cancel_loop(CANCELLED, None)? {
                let (session, line) = (state.id(), run.headline(context.clock.now()));
                let _ = context.store.append(&LogEntry {
                    session: Some(session.clone()),
                    ..LogEntry::new("tenter", &line)
                });
                ended.push((session, line));
            }
        }
        let sessions = ended.iter().map(|(session, _)| session);
        let mut output =
            Output::new(json!({"cancelled": sessions.chain(&runs).collect::<Vec<_>>()}));
        for branch in &runs {
            output.line(format!(
                "The run on {branch} is cancelled. Its work is kept, and the same command goes on."
            ));
        }
        if ended.is_empty() && !runs.is_empty() {
            return Ok(output);
        }
        for (_, line) in &ended {
            output.line(line);
        }
        Ok(output.with_line(if ended.is_empty() {
            "No loop is running."
        } else {
            "Claude will stop at the end of its current reply."
        }))
    }

    /// Cancels the runs that are meant, and gives their branches.
    fn cancel_runs(&self, context: &Context) -> Result<Vec<String>> {
        let is_for_own_session =
            tenter_client::variables::session_id().is_some() && self.branch.is_none() && !self.all;
        if self.session.is_some() || is_for_own_session {
            return Ok(Vec::new());
        }
        let has_loop_here =
            latest_first(context)?.iter().any(|state| is_here(context, state) && is_driving(state));
        runs::cancel(context, self.branch.as_deref(), self.all, has_loop_here)
    }

    /// A cancel is final, so it never guesses between two loops that run, or two that do not.
    fn choose<'a>(&self, context: &'a Context) -> Result<Vec<SessionState<'a>>> {
        let mut live = latest_first(context)?;
        live.retain(|state| state.live_loop().is_ok_and(|live| live.is_some()));
        if self.all || live.is_empty() {
            return Ok(live);
        }
        // Set when this runs inside a session, whose loop is then the one that is meant.
        let own = tenter_client::variables::session_id()
            .filter(|id| context.store.session(id).is_ok_and(|own| own.path().exists()));
        let is_meant = |state: &SessionState| {
            own.as_ref().map_or_else(|| is_here(context, state), |own| *own == state.id())
        };
        let mut meant: Vec<_> = live.iter().filter(|state| is_meant(state)).cloned().collect();
        if meant.iter().any(is_driving) {
            meant.retain(is_driving);
        }
        if meant.len() == 1 {
            return Ok(meant);
        }
        let mut choices = Vec::new();
        for state in &live {
            let status = state.status()?;
            choices.push(format!(
                "  tenter cancel --session {}   # {}, {}, in {}",
                state.id(),
                status.mode.unwrap_or_default(),
                status.state.unwrap_or_default(),
                status.project.unwrap_or_default().display()
            ));
        }
        let problem = if meant.is_empty() {
            "no loop is running here"
        } else {
            "several loops are running here"
        };
        bail!("{problem}; use --all, or choose:\n{}", choices.join("\n"))
    }
}

/// The session called `id`, or the only one whose id begins so. An unknown one has no loop.
fn find<'a>(context: &'a Context, id: &str) -> Result<SessionState<'a>> {
    let exact = SessionState::named(context, id)?;
    if exact.path().exists() || id.len() < 4 {
        return Ok(exact);
    }
    let mut longer = SessionState::all(context)?;
    longer.retain(|session| session.name().starts_with(id));
    if longer.len() > 1 {
        bail!("{} sessions begin with {id}; give more of the id", longer.len());
    }
    Ok(longer.pop().unwrap_or(exact))
}

/// The session in which the loop of `state` goes on now.
fn last_successor<'a>(context: &'a Context, state: SessionState<'a>) -> Result<SessionState<'a>> {
    match state.successor()? {
        Some(id) if state.latest_loop()?.is_none() => {
            last_successor(context, SessionState::named(context, &id)?)
        }
        _ => Ok(state),
    }
}

fn is_driving(state: &SessionState) -> bool {
    state.shown_loop().is_ok_and(|shown| shown.is_some_and(|stored| stored.run.is_driving()))
}

fn latest_first(context: &Context) -> Result<Vec<SessionState<'_>>> {
    let mut sessions = SessionState::all(context)?;
    // Their run speaks for the sessions of a plan's tasks.
    sessions.retain(|state| {
        !state.latest_loop().is_ok_and(|latest| latest.is_some_and(|it| it.is_task_of_plan()))
    });
    sessions.sort_by_cached_key(|session| Reverse(session.modified()));
    Ok(sessions)
}

/// Outside git there is no telling where a project begins, but the loop knows.
fn is_here(context: &Context, state: &SessionState) -> bool {
    let holds_us = |stored: StoredLoop| {
        stored.repository == context.project.repository
            || (!stored.root.join(".git").exists()
                && tenter_worktree::resolve(&context.cwd).starts_with(&stored.root))
    };
    state.latest_loop().is_ok_and(|latest| latest.is_some_and(holds_us))
}
