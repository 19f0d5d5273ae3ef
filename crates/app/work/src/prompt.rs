//! What Claude is told at the start of a task.

use std::fmt::Write;

use tenter_plan::landing::failing;
use tenter_text::{clip, clip_middle, list, one_line};

use crate::TaskRecord;
use crate::shared::{Shared, Tip};

/// Of a longer plan, Claude gets the opening and what stands around its task.
const PLAN_BYTES: usize = 24_000;
const NOTES_BYTES: usize = 8000;

const RULES: &str = "\
- Do this task and no other. Other sessions do the rest, some of them right now.
- Nobody can answer a question, so make reasonable choices yourself and say which you made.
- This worktree is yours alone. Stay in it, and leave your work in its files: Tenter commits it, \
merges it and ticks the plan. Do not commit, push, switch branches or edit the plan.
- Add a test that shows your change where one can. Never delete, skip or weaken a test to get a pass.
- In your last message, say in a few lines what later tasks should know.";

/// The prompt for `task`, in a worktree at `tip` in which `conflicts` are marked. `protocol` says
/// how its loop ends.
///
/// It opens with a tag that marks it as a machine's, so no hook reads an order in it.
pub(crate) fn prompt(
    shared: &Shared,
    task: usize,
    tip: &Tip,
    conflicts: &[String],
    protocol: &str,
) -> String {
    let assignment = shared.assignment;
    let tasks = assignment.plan.tasks();
    let mut prompt = format!(
        "<tenter-task>\nYour task is number {} of {} in a plan:\n\n{}\n\n{RULES}\n",
        task + 1,
        tasks.len(),
        tasks[task].text
    );
    if !assignment.may_edit[task].is_empty() {
        let _ = writeln!(
            prompt,
            "- You may change these files of the check: {}.",
            list(&assignment.may_edit[task], 1000)
        );
    }
    let old_failures: Vec<String> = tip.runs.iter().flat_map(failing).collect();
    if !old_failures.is_empty() {
        let _ = writeln!(
            prompt,
            "- These tests fail already: {}. Fix those that belong to your task, and leave the others. \
             Your work lands only if it fixes or adds a test, and breaks none.",
            list(&old_failures, 1500)
        );
    }
    prompt += &earlier_try(&shared.task(task), conflicts);
    prompt += &landed_tasks(shared, task);
    if !assignment.is_sentence {
        let _ = write!(
            prompt,
            "\nThe whole plan, for context:\n<plan>\n{}\n</plan>\n",
            plan_around(shared, task)
        );
    }
    format!("{prompt}\n{protocol}\n</tenter-task>")
}

fn earlier_try(record: &TaskRecord, conflicts: &[String]) -> String {
    let mut text = String::new();
    if record.work.is_some() {
        text += "\nAn earlier session began this task. Its work is in the worktree, merged with what has \
                 landed since (see `git diff HEAD`). Keep what is good, and finish it.\n";
    }
    if !conflicts.is_empty() {
        let _ = writeln!(
            text,
            "These files conflict: {}. Resolve each so that both sides work, and remove git's markers.",
            list(conflicts, 2000)
        );
    }
    if let Some(reason) = &record.reason {
        let _ = writeln!(text, "\nThe last try did not land: {reason}.\n{}", record.output);
    }
    if !record.notes.is_empty() {
        let _ = writeln!(text, "Its notes: {}", record.notes);
    }
    text
}

/// What `task` needs comes first, and then the latest.
fn landed_tasks(shared: &Shared, task: usize) -> String {
    let board = shared.board();
    if board.landed.is_empty() {
        return String::new();
    }
    let needed = shared.assignment.order.needs(task);
    let others = board.landed.iter().rev().filter(|other| !needed.contains(other));
    let mut text = format!(
        "\nWhat has landed so far ({} in all), and what those sessions learned:\n",
        board.landed.len()
    );
    for record in needed.iter().chain(others).map(|other| &board.tasks[*other]) {
        if text.len() > NOTES_BYTES {
            break;
        }
        let _ = writeln!(
            text,
            "- {}. {}: {}",
            record.position,
            record.title,
            one_line(&clip_middle(&record.notes, 700), 700)
        );
    }
    text
}

fn plan_around(shared: &Shared, task: usize) -> String {
    let plan = &shared.assignment.plan;
    let text = plan.text();
    if text.len() <= PLAN_BYTES {
        return tenter_text::without_bom(plan.ticked(shared.board().landed.clone()).trim()).into();
    }
    let third = PLAN_BYTES / 3;
    let span = &plan.tasks()[task].span;
    let (opening, before) =
        text[..span.start].split_at(text.floor_char_boundary(third.min(span.start)));
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(third))..];
    format!("{opening}\n[…]\n{before}[your task]\n{}", clip(&text[span.end..], third))
}
