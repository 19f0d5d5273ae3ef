//! `tenter report` for a run.

use std::time::Duration;

use serde_json::json;
use tenter_plan::Stage;
use tenter_text::{elapsed, list};
use tenter_work::{Summary, TaskSummary, dollars};

use super::runs::{findings, short_commit, state};
use crate::output::Output;
use crate::page::Page;

/// What needs the user comes first.
pub fn of(run: &Summary, as_markdown: bool) -> Output {
    let standing = match run.exit_code {
        None => "running",
        Some(0) => "verified",
        Some(3) => "landed, with something to review",
        Some(_) => "not all landed",
    };
    let mut page = Page::default();
    page.title(&format!("Tenter: {standing}"));
    page.paragraph(&format!("The run has {}.", run.headline()));
    page.entry("plan", &run.plan);
    page.entry("check", &run.check);
    if let Some(halt) = &run.stopped {
        page.entry("stopped", &halt.to_string());
    }
    if !run.still_failing.is_empty() {
        page.entry("failing", &list(&run.still_failing, 1000));
    }
    let heading_of = |task: &TaskSummary| match task.state {
        Stage::Landed if task.needs_review() => "To review",
        Stage::Landed => "Landed",
        Stage::Ticked => "Ticked before",
        _ => "Not landed",
    };
    for heading in ["Not landed", "To review", "Landed"] {
        let mut tasks = run.tasks.iter().filter(|task| heading_of(task) == heading).peekable();
        if tasks.peek().is_some() {
            page.heading(heading);
        }
        tasks.for_each(|task| add_task(&mut page, task, as_markdown));
    }
    if as_markdown {
        return Output::plain(page.markdown());
    }
    let mut output = Output::new(json!(run));
    page.print_to(&mut output);
    output
}

fn add_task(page: &mut Page, task: &TaskSummary, is_for_others: bool) {
    let mut figures = vec![short_commit(task).unwrap_or_else(|| state(task).into())];
    if !task.sessions.is_empty() {
        figures.extend([elapsed(Duration::from_secs(task.seconds)), dollars(task.cost_usd)]);
    }
    page.entry(&task.task.to_string(), &format!("{} ({})", task.title, figures.join(", ")));
    for (label, text) in findings(task) {
        page.detail(label, &text);
    }
    match (task.state, &task.reason, &task.evidence) {
        (Stage::HeldBack, Some(reason), _) => page.detail("why", reason),
        (Stage::Landed, _, Some(evidence)) => page.detail("check", evidence),
        _ => {}
    }
    if let Some(session) = task.sessions.last()
        && !is_for_others
        && (!task.is_done() || task.needs_review())
    {
        page.detail("more", &format!("tenter report --session {session}"));
    }
}
