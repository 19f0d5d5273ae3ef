//! A run's progress for a pipe or a log: plain lines, or JSON events.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use tenter_plan::Stage;
use tenter_text::{elapsed, printable};
use tenter_work::{Observer, TaskSummary, dollars};

use super::runs::remark;

/// A line whenever a task changes its state or has to wait.
#[derive(Default)]
pub struct Lines {
    stages: BTreeMap<usize, Stage>,
    waiting: BTreeSet<usize>,
}

/// One JSON object on a line for each change.
#[derive(Default)]
pub struct Events {
    last: BTreeMap<usize, Value>,
}

impl Observer for Lines {
    fn note(&mut self, line: &str) {
        print_line(line);
    }

    fn task(&mut self, task: &TaskSummary) {
        let before = self.stages.insert(task.task, task.state).unwrap_or_default();
        let was_waiting = self.waiting.remove(&task.task);
        self.waiting.extend(task.is_waiting.then_some(task.task));
        let lead = format!("Task {} ({})", task.task, task.title);
        let figures =
            format!("{}, {}", elapsed(Duration::from_secs(task.seconds)), dollars(task.cost_usd));
        print_line(&match task.state {
            Stage::Working if task.is_waiting && !was_waiting => {
                format!("{lead} is {}.", remark(task))
            }
            _ if task.state == before => return,
            Stage::Working => format!("{lead} started."),
            Stage::Pending if before == Stage::Landing && task.reason.is_some() => {
                format!("{lead} goes back to Claude: {}.", remark(task))
            }
            Stage::Landed => {
                let review = if task.needs_review() { ", to review" } else { "" };
                format!("{lead} landed as {}{review} [{figures}]", remark(task))
            }
            Stage::Failed => format!("{lead} did not land: {} [{figures}]", remark(task)),
            Stage::HeldBack => format!("{lead} is held back: {}.", remark(task)),
            Stage::Pending | Stage::Landing | Stage::Ticked => return,
        });
    }
}

impl Observer for Events {
    fn note(&mut self, line: &str) {
        print_event("note", json!({"text": line}));
    }

    fn task(&mut self, task: &TaskSummary) {
        let event = json!(task);
        if self.last.insert(task.task, event.clone()).as_ref() != Some(&event) {
            print_event("task", event);
        }
    }
}

pub fn print_event(name: &str, mut fields: Value) {
    fields["event"] = name.into();
    let _ = writeln!(io::stdout(), "{fields}");
}

/// A reader that has gone away is no reason to stop the work.
fn print_line(line: &str) {
    let _ = writeln!(io::stdout(), "{}", printable(line));
}
