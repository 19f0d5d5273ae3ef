//! Runs in words, and finding the one that is meant.

use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use clap::builder::styling::Style;
use tenter_plan::Stage;
use tenter_runtime::Context;
use tenter_text::{elapsed, list, quote};
use tenter_work::{StoredRun, Summary, TaskSummary, dollars};

use crate::output::{BAD, DIM, GOOD, HEADING, NOTE, Output};

/// How much is said of a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The tasks that are under way or need the user.
    Status,
    /// Every task, and what needs the user.
    Outcome,
}

/// The runs that are running, in every project.
pub fn live(context: &Context) -> Result<Vec<Summary>> {
    let runs = StoredRun::all(context)?.into_iter().filter(StoredRun::is_live);
    runs.map(|run| run.summary(context.clock.date())).collect()
}

/// This repository's run on `branch`, or else its latest.
pub fn latest_here(context: &Context, branch: Option<&str>) -> Result<Option<Summary>> {
    let mut here = StoredRun::all(context)?.into_iter().filter(|run| run.is_in(context));
    let run = match branch {
        Some(branch) => Some(
            here.find(|run| run.branch() == branch)
                .with_context(|| format!("no run has used the branch {branch}"))?,
        ),
        None => here.next(),
    };
    run.map(|run| run.summary(context.clock.date())).transpose()
}

/// Cancels every run, or the one on `branch`, or the only thing that runs here. Gives their branches.
pub fn cancel(
    context: &Context,
    branch: Option<&str>,
    is_for_all: bool,
    has_loop_here: bool,
) -> Result<Vec<String>> {
    let mut runs = StoredRun::all(context)?;
    runs.retain(|run| run.is_live() && (is_for_all || run.is_in(context)));
    if let Some(branch) = branch {
        runs.retain(|run| run.branch() == branch);
        ensure!(!runs.is_empty(), "no run is working on {branch}");
    } else if !is_for_all && runs.len() + usize::from(has_loop_here) > 1 {
        let choices =
            runs.iter().map(|run| format!("\n  tenter cancel --branch {}", quote(&run.branch())));
        bail!(
            "several runs or loops are running here; use --all or --session, or choose:{}",
            choices.collect::<String>()
        );
    }
    runs.iter().map(|run| run.cancel().map(|()| run.branch())).collect()
}

/// Adds `summary` to `output`.
pub fn describe(output: &mut Output, summary: &Summary, detail: Detail) {
    let has_begun = summary.tasks.iter().any(|task| {
        !matches!(task.state, Stage::Pending | Stage::Ticked) || !task.sessions.is_empty()
    });
    let is_shown = |task: &&TaskSummary| match detail {
        Detail::Status => {
            matches!(task.state, Stage::Working | Stage::Landing | Stage::Failed)
                || task.needs_review()
        }
        Detail::Outcome => task.state != Stage::Ticked && has_begun,
    };
    let shown: Vec<&TaskSummary> = summary.tasks.iter().filter(is_shown).collect();
    if detail != Detail::Outcome {
        output.styled(
            HEADING,
            format!("Run of {}", summary.plan),
            format!(" in {}", summary.project.display()),
        );
        output.line(format!("Check: {}", summary.check));
    }
    if !shown.is_empty() {
        let last_heading = if summary.running { "commit or action" } else { "commit" };
        let headings = ["#", "state", "task", "time", "cost", last_heading].map(String::from);
        output.table(
            &[headings].into_iter().chain(shown.iter().map(|task| row(task))).collect::<Vec<_>>(),
        );
        output.line("");
    }
    for (task, findings) in
        shown.iter().map(|task| (task, findings(task))).filter(|(_, it)| !it.is_empty())
    {
        output.styled(style(task), format!("Task {}", task.task), format!(" ({})", task.title));
        for (label, text) in findings {
            output.styled(DIM, format!("  {label:8}"), text);
        }
    }
    if !summary.still_failing.is_empty() && !summary.running {
        output.styled(
            NOTE,
            "Still failing on the branch:",
            format!(" {}", list(&summary.still_failing, 600)),
        );
    }
    if let Some(halt) = &summary.stopped {
        output.styled(
            BAD,
            "The run stopped early:",
            format!(" {}", halt.to_string().trim_end_matches('.')),
        );
    }
    let style = match summary.exit_code {
        Some(0) => GOOD,
        Some(3) | None => NOTE,
        Some(_) => BAD,
    };
    output.styled(style, format!("{}.", summary.headline()), "");
    if !summary.running && summary.done() < summary.tasks.len() {
        output.line("The same command goes on from here.");
    }
    if !summary.running && summary.tasks.iter().any(|task| task.commit.is_some()) {
        output.styled(
            DIM,
            format!(
                "Read it with `git log -p ..{0}`, and take it with `git merge {0}`.",
                quote(&summary.branch)
            ),
            "",
        );
    }
}

/// One word or two for where `task` stands.
pub fn state(task: &TaskSummary) -> &'static str {
    match task.state {
        Stage::Pending => "pending",
        Stage::Working if task.is_waiting => "waiting",
        Stage::Working => "working",
        Stage::Landing => "landing",
        Stage::Landed if task.needs_review() => "to review",
        Stage::Landed => "landed",
        Stage::Ticked => "ticked",
        Stage::Failed => "failed",
        Stage::HeldBack => "held back",
    }
}

pub fn style(task: &TaskSummary) -> Style {
    match task.state {
        Stage::Landed if task.needs_review() => NOTE,
        Stage::Landed => GOOD,
        Stage::Failed => BAD,
        Stage::Working | Stage::Landing => HEADING,
        Stage::Pending | Stage::Ticked | Stage::HeldBack => DIM,
    }
}

/// What `task` is doing, its commit, or why it has none.
pub fn remark(task: &TaskSummary) -> String {
    task.action
        .clone()
        .or_else(|| short_commit(task))
        .or_else(|| task.reason.clone())
        .unwrap_or_default()
}

pub fn short_commit(task: &TaskSummary) -> Option<String> {
    Some(task.commit.as_ref()?.chars().take(7).collect())
}

fn row(task: &TaskSummary) -> [String; 6] {
    let if_begun = |figure: String| if task.sessions.is_empty() { String::new() } else { figure };
    [
        task.task.to_string(),
        state(task).into(),
        tenter_text::one_line(&task.title, 60),
        if_begun(elapsed(Duration::from_secs(task.seconds))),
        if_begun(dollars(task.cost_usd)),
        task.action.clone().or_else(|| short_commit(task)).unwrap_or_default(),
    ]
}

/// What the user must know of `task` beyond its state, each with a label.
pub fn findings(task: &TaskSummary) -> Vec<(&'static str, String)> {
    let mut findings = Vec::new();
    if task.state == Stage::Failed {
        findings.extend(task.reason.iter().map(|reason| ("why", reason.clone())));
    }
    if task.needs_review() {
        findings.push(("review", tenter_verify::summary(&task.review)));
    }
    findings
        .extend(task.branch.iter().map(|branch| ("work", format!("kept on the branch {branch}"))));
    if !task.denials.is_empty() {
        let remedy = if task.is_done() { "" } else { " (to allow more: `-- --allowedTools RULE`)" };
        findings.push(("denied", format!("{}{remedy}", list(&task.denials, 400))));
    }
    findings
}
