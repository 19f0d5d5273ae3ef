//! What Claude is sent back with. The user sees it too, so it is written for both.

use tenter_text::{clip, code_span, list, one_line};

use crate::{Check, CheckRun, Loop, Terms};

const NUDGE_BYTES: usize = 400;
const REPORT_BYTES: usize = 2000;
const LIST_BYTES: usize = 1500;

const MAY_NEVER_END: &str = "A server or watcher never ends, and would never wake you: if it is \
                             one, keep working. If it will end, say TENTER: WAITING again.";
const OTHER_SPELLING: &str = " Another spelling counts if you put `tenter check --` before it.";
const NO_SIGN_OFF: &str = "You gave no sign-off.";
const REREAD: &str = "No check can confirm this. Re-read the task and compare each part with the \
                      result. Mend any gap, then say TENTER: DONE again.";

const ADD_A_TEST: &str = "The check passed before your change too, and no test is new. Add one \
                          that shows the change; a refactoring needs none. Then say TENTER: DONE again.";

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
    AddATest,
}

/// What is wrong with the work.
pub(crate) enum Report {
    Failed(CheckRun),
    Unproven { why: String, line: String },
    Undelivered(Vec<String>),
    Concerns,
}

impl Loop {
    /// What Claude is woken with when a turn has ended for `cause` and not by its choice.
    pub fn wake_up(&self, cause: &str) -> String {
        format!("{}{cause} Go on where you left off. {}", self.heading(), self.sign_off_rule())
    }

    pub(crate) fn message_for(&self, push: &Push, has_failed: bool) -> String {
        let head = self.heading() + &self.progress.warning(has_failed).unwrap_or_default();
        let budget = if matches!(push, Push::Nudge(_)) { NUDGE_BYTES } else { REPORT_BYTES };
        let body = match push {
            Push::Nudge(nudge) => self.nudge(nudge, budget.saturating_sub(head.len())),
            Push::Report(report) => self.report(report),
        };
        clip(&(head + &body), budget).into_owned()
    }

    fn heading(&self) -> String {
        let Terms { mode, max, .. } = &self.terms;
        let phase = self.phase().map(|phase| format!(", {phase}")).unwrap_or_default();
        format!("[{mode} {}/{max}{phase}] ", self.iteration)
    }

    fn sign_off_rule(&self) -> String {
        let scope = if self.phase().is_some() { "this phase" } else { "it" };
        format!("End with the line TENTER: DONE when {scope} is done, or TENTER: BLOCKED <why>.")
    }

    fn nudge(&self, nudge: &Nudge, room: usize) -> String {
        let closing = self.sign_off_rule();
        let room_beside = |fixed: &str| room.saturating_sub(fixed.len() + 20);
        match nudge {
            Nudge::Unfinished if self.terms.task.is_empty() => {
                format!("{NO_SIGN_OFF} Keep working. {closing}")
            }
            Nudge::Unfinished => {
                let task = one_line(
                    &self.terms.task,
                    room_beside(&closing).saturating_sub(NO_SIGN_OFF.len()).min(160),
                );
                format!("{NO_SIGN_OFF} Keep working on: {task}\n{closing}")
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
            Nudge::AddATest => ADD_A_TEST.into(),
        }
    }

    fn report(&self, report: &Report) -> String {
        match report {
            Report::Failed(run) => {
                let check = run
                    .command
                    .as_ref()
                    .map_or_else(|| self.check_name(), |it| code_span(&one_line(it, 160)));
                let is_missing = run.failure.as_deref() == Some("exit code 127");
                let hint = if is_missing && matches!(self.terms.check, Check::Detected { .. }) {
                    OTHER_SPELLING
                } else {
                    ""
                };
                format!("Not done: {check} {run}. Fix the cause.{hint}\n\n{}", run.output)
            }
            Report::Unproven { why, line } => format!(
                "Not verified: {why}. Run {}, fix what fails, then say TENTER: DONE.",
                code_span(line)
            ),
            Report::Undelivered(owed) => format!(
                "Not done: deliverables are missing. Supply them: {}.",
                list(owed, LIST_BYTES)
            ),
            Report::Concerns => format!(
                "Not verified yet:\n{}\nThen say TENTER: DONE again. What remains is named to the user.",
                tenter_verify::remedies(&self.concerns, LIST_BYTES)
            ),
        }
    }
}
