//! `tenter check`.

use std::io::{self, Write};

use anyhow::{Context as _, Result};
use clap::Args;
use serde_json::json;
use tenter_client::permissions::line_of_check;
use tenter_client::shell::ShellEnvironment;
use tenter_client::variables;
use tenter_process::Job;
use tenter_runtime::Context;
use tenter_session::SessionState;
use tenter_session::loops::StoredLoop;
use tenter_session::verdict::{Runner, Verifier};
use tenter_verify::{Flaw, Judgement, Missing};

use crate::output::Output;

/// Run a test command so that it counts towards the verdict of this session's loop
#[derive(Args)]
#[command(after_help = "Examples:
  tenter check -- pytest
  tenter check -- PYTHONPATH=src .venv/bin/pytest 2>&1 | tail -20
  tenter check -- 'cmake --build build && ctest --test-dir build'

Claude runs this through its Bash tool. Outside a loop it only runs the command.")]
pub struct Check {
    /// The command: a program and its arguments, or one word that is a whole shell line
    #[arg(last = true, required = true, value_name = "CMD")]
    words: Vec<String>,
}

impl Check {
    pub fn run(self, context: &Context, as_json: bool) -> Result<Output> {
        let line = line_of_check(&self.words);
        // A reader that has had enough, such as `head`, does not end the run.
        let mut show = |printed: &[u8]| {
            let _ = if as_json {
                io::stderr().write_all(printed)
            } else {
                io::stdout().write_all(printed)
            };
        };
        let Some((state, stored)) = live_loop(context)? else {
            return run_plainly(context, &line, show);
        };
        let project = stored.project(&context.cwd);
        let verifier = Verifier::open(context, state.folder_of(&stored), &project.root)?;
        let (Some(mut verifier), true) = (verifier, project.holds(&context.cwd)) else {
            return run_plainly(context, &line, show);
        };
        let mut runner = Runner {
            environment: &ShellEnvironment::default(),
            limit: stored.check_limit(context),
            is_cancelled: &mut || state.live_loop().is_ok_and(|live| live.is_none()),
            show: &mut show,
        };
        let attempt = verifier.check(&line, &project.relative(&context.cwd), &mut runner)?;
        let failure = attempt.context("the run was given up")?.run.failure();
        let news = match &failure {
            Some(failure) => format!("the check failed ({failure})."),
            None => news_of_a_pass(&verifier),
        };
        let output =
            Output::new(json!({"passed": failure.is_none(), "failure": failure, "news": news}));
        Ok(output.with_line(format!("Tenter: {news}")).exit_with(failure.is_some().into()))
    }
}

fn live_loop(context: &Context) -> Result<Option<(SessionState<'_>, StoredLoop)>> {
    let Some(id) = variables::session_id() else { return Ok(None) };
    let state = SessionState::named(context, &id)?;
    Ok(state.live_loop()?.map(|stored| (state, stored)))
}

fn run_plainly(context: &Context, line: &str, mut show: impl FnMut(&[u8])) -> Result<Output> {
    let limit = context.config.settings.check_limit();
    let job = Job { script: line, arguments: &[], folder: &context.cwd, limit };
    let failure = job
        .run_with(
            &[],
            || false,
            |line| {
                show(line);
                false
            },
        )?
        .0
        .failure();
    let mut output =
        Output::new(json!({"passed": failure.is_none(), "failure": failure, "news": null}));
    if let Some(failure) = &failure {
        output.line(format!("Tenter: the command failed ({failure})."));
    }
    Ok(output.exit_with(failure.is_some().into()))
}

/// What a DONE would meet now, so that Claude can see to it first.
fn news_of_a_pass(verifier: &Verifier) -> String {
    match verifier.judge() {
        _ if verifier.parts().is_empty() => "this passed, but the loop has no check.".into(),
        Judgement::Passed { concerns, .. } if !concerns.is_empty() => {
            format!(
                "this passed, but it is not verified yet:\n{}",
                tenter_verify::remedies(&concerns, 1500)
            )
        }
        Judgement::Passed { evidence, .. } => format!("{evidence}."),
        Judgement::Failed(_) => "this passed, but another part of the check fails.".into(),
        Judgement::Needs(needs) => {
            let lacks = needs.iter().map(|need| {
                let command = tenter_text::code_span(&verifier.parts()[need.part].command);
                match &need.run {
                    Missing::Attempt(Flaw::NotRun) => format!("{command} has yet to run"),
                    Missing::Attempt(flaw) => {
                        format!("it does not count as {command}, because {flaw}")
                    }
                    _ => format!("{command} must run again"),
                }
            });
            format!("this passed, but {}.", lacks.collect::<Vec<_>>().join(", and "))
        }
    }
}
