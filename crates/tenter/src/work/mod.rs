//! `tenter work`, and what `status`, `cancel` and `report` say of its runs.

mod dry_run;
mod live;
mod progress;
pub mod report;
pub mod runs;

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use tenter_runtime::Context;
use tenter_session::notify::{Call, call_user};
use tenter_work::{Assignment, Halt, Request};

use self::live::Live;
use self::progress::{Events, Lines};
use crate::output::Output;

const DEFAULT_JOBS: NonZeroUsize = NonZeroUsize::new(6).unwrap();

/// Work through a plan, each task in a fresh session and worktree; only verified work lands
#[derive(Args)]
#[command(after_help = "Examples:
  tenter work PLAN.md --dry-run
  tenter work PLAN.md --check \"pytest -q\" --budget 20
  tenter work \"fix the failing tests\" -- --model sonnet

Exit codes: 0 all verified, 1 an error, 3 all landed but some to review, 4 not all landed,
130 interrupted. The same command goes on where a run has stopped.")]
pub struct Work {
    /// A Markdown plan, a prd.json, or one task in words
    plan: String,
    /// The command that must pass [default: `loop.check`, or the project's tests]
    #[arg(long, value_name = "CMD")]
    check: Option<String>,
    /// The most tasks at a time
    #[arg(long, short, value_name = "N", default_value_t = DEFAULT_JOBS)]
    jobs: NonZeroUsize,
    /// Let every task that states no dependency start at once
    #[arg(long)]
    parallel: bool,
    /// The branch that tasks land on [default: tenter/ and the plan's name]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Stop once this many dollars are spent, over all tasks and resumes
    #[arg(long, value_name = "USD", value_parser = parse_budget)]
    budget: Option<f64>,
    /// Stop after this long
    #[arg(long, value_name = "TIME", default_value = "8h", value_parser = tenter_text::parse_duration)]
    timeout: Duration,
    /// Tests or other files of the check that every task may change
    #[arg(long, value_name = "GLOB")]
    may_edit: Vec<String>,
    /// Show the tasks, their order and the checks, and start nothing
    #[arg(long)]
    dry_run: bool,
    /// Arguments for each `claude -p`
    #[arg(last = true, value_name = "CLIENT_ARGS")]
    client_arguments: Vec<String>,
}

/// Runs one of a run's commands, and clears away all that it leaves
#[derive(Args)]
pub struct Supervise {
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Work {
    pub fn run(self, context: &Context, as_json: bool) -> Result<Output> {
        let is_dry_run = self.dry_run;
        // A run would give its sessions permissions that the one which starts it may not have.
        let is_claudes = tenter_client::variables::session_id().is_some()
            || env::var_os("TENTER_TASK").is_some();
        ensure!(
            is_dry_run || !is_claudes,
            "only the user may start a run, from a terminal outside Claude Code"
        );
        ensure!(
            !tenter_runtime::is_disabled(),
            "TENTER_DISABLE is set, so no task would have its loop"
        );
        let assignment = Assignment::new(context, self.into_request()?)?;
        if is_dry_run {
            return Ok(dry_run::show(context, &assignment));
        }

        tenter_process::run_side_by_side(vec![
            env::current_exe()?.into(),
            "supervise".into(),
            "--".into(),
        ]);
        let has_screen =
            io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
        let summary = if as_json {
            tenter_work::run(context, &assignment, &mut Events::default())
        } else if has_screen {
            tenter_work::run(context, &assignment, &mut Live::default())
        } else {
            tenter_work::run(context, &assignment, &mut Lines::default())
        }?;
        let event = if matches!(summary.stopped, Some(Halt::Client(_))) {
            Call::ApiError
        } else {
            Call::Ended
        };
        let cause = summary.stopped.as_ref().map(|halt| format!(" The run stopped early: {halt}"));
        call_user(
            context,
            event,
            &format!("Tenter: {}.{}", summary.headline(), cause.unwrap_or_default()),
            &summary,
        );
        let exit_code = summary.exit_code.unwrap_or(1);
        if as_json {
            progress::print_event("end", json!(summary));
            return Ok(Output::default().exit_with(exit_code));
        }
        let mut output = Output::default();
        runs::describe(output.line(""), &summary, runs::Detail::Outcome);
        Ok(output.exit_with(exit_code))
    }

    fn into_request(self) -> Result<Request> {
        Ok(Request {
            plan: self.plan,
            check: self.check,
            may_edit: self.may_edit,
            jobs: self.jobs.get(),
            is_parallel: self.parallel,
            branch: self.branch,
            budget: self.budget,
            timeout: self.timeout,
            client_arguments: self.client_arguments,
            plugin: crate::plugin::root()?,
        })
    }
}

impl Supervise {
    pub fn run(self) -> Result<Output> {
        Ok(Output::default().exit_with(tenter_process::supervise(&self.command)?))
    }
}

fn parse_budget(text: &str) -> Result<f64, &'static str> {
    let dollars = text.trim_start_matches('$').parse::<f64>().ok();
    dollars
        .filter(|dollars| dollars.is_finite() && *dollars > 0.0)
        .ok_or("give dollars above zero, such as 20 or 2.50")
}
