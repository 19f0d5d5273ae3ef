//! What Claude is sent back with. The user sees it too, so it is written for both.

use std::fmt::Write;

use tenter_text::{clip, code_span, list, one_line};

use crate::stop::{STALLS_TO_END, STALLS_TO_WARN};
use crate::{CheckRun, Loop};

const NUDGE_BYTES: usize = 400;
const REPORT_BYTES: usize = 2000;
const LIST_BYTES: usize = 1500;

const MAY_NEVER_END: &str = "A server or watcher never ends, and would never wake you: if it is \
                             one, keep working. If it will end, say TENTER: WAITING again.";
const REREAD: &str = "No check can confirm this. Re-read the task and compare each part with the \
                      result. Mend any gap, then say TENTER: DONE again.";

/// Why Claude is sent back.
pub(crate) enum Push {
    Nudge(Nudge),
    Report(Report),
}

/// There is nothing to show, so a few words do.
pub(crate) enum Nudge {
    Unfinished,
    NextPhase,
    NothingToAwait,
    MayNeverEnd(Vec<String>),
    Reread,
}

/// What is wrong with the work.
pub(crate) enum Report {
    Failed(CheckRun),
    Unproven { why: String, line: String },
    Undelivered(Vec<String>),
    LostTests(Vec<String>),
}

impl Loop {
    pub(crate) fn word(&self, push: &Push) -> String {
        let (mode, max, stalls) = (&self.terms.mode, self.terms.max, self.stalls);
        let phase = self.phase().map(|phase| format!(", {phase}")).unwrap_or_default();
        let mut head = format!("[{mode} {}/{max}{phase}] ", self.iteration);
        if stalls >= STALLS_TO_WARN {
            let left = STALLS_TO_END - stalls;
            let _ = write!(head, "No progress in {stalls} stops; {left} more and the loop ends. ");
            head += "Try another approach. ";
        }
        let (body, budget) = match push {
            Push::Nudge(nudge) => {
                (self.nudge(nudge, NUDGE_BYTES.saturating_sub(head.len())), NUDGE_BYTES)
            }
            Push::Report(report) => (self.report(report), REPORT_BYTES),
        };
        clip(&(head + &body), budget).into_owned()
    }

    fn nudge(&self, nudge: &Nudge, room: usize) -> String {
        let scope = if self.phase().is_some() { "this phase" } else { "it" };
        let closing = format!(
            "End with the line TENTER: DONE when {scope} is done, or TENTER: BLOCKED <why>."
        );
        let room_beside = |fixed: &str| room.saturating_sub(fixed.len() + 20);
        match nudge {
            Nudge::Unfinished if self.terms.task.is_empty() => format!("Keep working. {closing}"),
            Nudge::Unfinished => {
                let task = one_line(&self.terms.task, room_beside(&closing).min(160));
                format!("Keep working on: {task}\n{closing}")
            }
            Nudge::NextPhase => {
                let phase = self.phase().unwrap_or_default();
                format!("That phase is closed. Now do the next one: {phase}. {closing}")
            }
            Nudge::NothingToAwait => {
                format!("Nothing is running that could wake you. Keep working. {closing}")
            }
            Nudge::MayNeverEnd(labels) => {
                let tasks = list(labels, room_beside(MAY_NEVER_END));
                format!("Still running: {tasks}. {MAY_NEVER_END}")
            }
            Nudge::Reread => REREAD.into(),
        }
    }

    fn report(&self, report: &Report) -> String {
        match report {
            Report::Failed(run) => {
                format!("Not done: {} {run}. Fix the cause.\n\n{}", self.check_name(), run.output)
            }
            Report::Unproven { why, line } => format!(
                "Not verified: {why}. Run exactly {}, fix what fails, then say TENTER: DONE.",
                code_span(line)
            ),
            Report::Undelivered(owed) => format!(
                "Not done: deliverables are missing. Supply them: {}.",
                list(owed, LIST_BYTES)
            ),
            Report::LostTests(lost) => format!(
                "Tests were deleted or skipped since the start: {}. Restore them, or say why the \
                 task calls for it; then say TENTER: DONE again.",
                list(lost, LIST_BYTES)
            ),
        }
    }
}
