//! What a loop says of itself, to the user and to Claude.

use std::fmt;

use tenter_config::Goal;
use tenter_store::Tick;
use tenter_text::{code_span, count, elapsed, one_line};

use crate::{Check, CheckRun, LONGEST_OUTAGE, Loop, Notice, Outcome, State, Terms, Wait};

const NO_CHECK: &str = "No check was found, so the result will be unverified (give one with --check). \
                        It ends when Claude is done";
const APPROVAL: &str = " Claude may need your approval to run it; to avoid that, use --check or run \
                        `tenter trust`.";

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for CheckRun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.failure {
            Some(failure) => write!(formatter, "failed ({})", one_line(failure, 60)),
            None => formatter.write_str("passed"),
        }
    }
}

impl Loop {
    /// The user's line at the start. `may_need_approval` is about a detected check.
    pub fn opening(&self, may_need_approval: bool) -> String {
        let Terms { mode, max, timeout, .. } = &self.terms;
        let check = self.check_name()
            + &self.place_of_check().map(|place| format!(" in {place}")).unwrap_or_default();
        let end = match self.terms.check {
            Check::None => NO_CHECK.into(),
            _ if self.terms.must_claude_check => {
                format!("It ends when Claude has run {check} and it passes")
            }
            _ => format!("It ends when {check} passes"),
        };
        let approval = if may_need_approval { APPROVAL } else { "" };
        format!(
            "Tenter: {mode} started. {end}, or after {} or {}. Say `cancel {mode}` to stop.{approval}",
            count(*max as usize, "iteration"),
            elapsed(*timeout)
        )
    }

    /// The user's line on where the loop stands.
    pub fn headline(&self, now: Tick) -> String {
        let mode = &self.terms.mode;
        let standing = match &self.state {
            State::Running => {
                format!("is running, in iteration {} of {}.", self.iteration, self.terms.max)
            }
            State::Waiting(Wait::Background(what)) => {
                format!("is waiting for {}.", one_line(what, 160))
            }
            State::Waiting(Wait::Plan) => "is waiting until you leave plan mode.".into(),
            State::Waiting(Wait::Blocked(why)) => {
                let why = if why.is_empty() {
                    "Claude gave no reason".into()
                } else {
                    one_line(why, 300)
                };
                let full_stop = if why.ends_with(['.', '?', '!']) { "" } else { "." };
                format!("is blocked: {why}{full_stop} Your next prompt resumes it.")
            }
            State::Waiting(Wait::ApiError(error)) => {
                format!(
                    "is waiting after an API error ({}). Your next prompt resumes it.",
                    one_line(error, 80)
                )
            }
            State::Waiting(Wait::Retry { error, .. }) => format!(
                "is waiting after an API error ({}). It tries again in {}, and gives up after {} of errors.",
                one_line(error, 80),
                elapsed(self.time_to_retry(now).unwrap_or_default()),
                elapsed(LONGEST_OUTAGE)
            ),
            State::Waiting(Wait::Dialog { about, .. }) => format!(
                "is waiting for you to answer a dialog: {}.",
                one_line(about, 160).trim_end_matches('.')
            ),
            State::Paused { why, .. } => {
                format!("is paused: {why}. Say `resume {mode}` to go on, or `cancel {mode}`.")
            }
            State::Ended { outcome, reason } => {
                let how = match outcome {
                    Outcome::Verified => "finished, verified,",
                    Outcome::Unverified => "finished, unverified,",
                    Outcome::Cancelled => "was cancelled",
                    Outcome::Stalled => "stalled",
                    Outcome::Limit => "stopped",
                };
                let iterations = count(self.iteration as usize, "iteration");
                format!("{how} after {iterations} ({}): {reason}.", elapsed(self.running_time(now)))
            }
        };
        format!("Tenter: {mode} {standing}")
    }

    /// What Claude must know of the loop: how it ends, or that it is not to be carried on.
    pub fn reminder(&self) -> String {
        let mode = &self.terms.mode;
        match &self.state {
            State::Paused { .. } => {
                format!(
                    "The {mode} loop is paused. Do what the user asks now; only they can resume it."
                )
            }
            State::Ended { outcome: Outcome::Cancelled, .. } => {
                format!(
                    "The user cancelled the {mode} loop. Do not go on with its task unless they ask again."
                )
            }
            State::Ended { outcome, .. } => {
                format!(
                    "The {mode} loop is over ({outcome}). Do not go on with its task unless the user asks again."
                )
            }
            State::Running | State::Waiting(_) => self.protocol(),
        }
    }

    fn protocol(&self) -> String {
        let verification = self.verification();
        let done = self.phase().map_or("all of the task is done".into(), |phase| {
            format!(
                "the current phase, now {phase} ({} of {}), is done",
                self.phase + 1,
                self.terms.phases.len()
            )
        });
        let last = if self.terms.phases.is_empty() { "" } else { " After the last phase:" };
        format!(
            "Tenter's {} loop is on (iteration {} of {}) and sends you back to work until you end a message with \
             one of these as its last line:\n\
             - TENTER: DONE when {done}.{last} {verification}\n\
             - TENTER: BLOCKED <why> when you cannot go on without the user.\n\
             - TENTER: WAITING when a background task will wake you.",
            self.terms.mode, self.iteration, self.terms.max
        )
    }

    pub(crate) fn resumption(&self) -> Notice {
        let Self { terms, iteration, .. } = self;
        let user = format!(
            "Tenter: {0} resumed in iteration {iteration} of {1}. Say `cancel {0}` to stop.",
            terms.mode, terms.max
        );
        let task = if terms.task.is_empty() {
            String::new()
        } else {
            format!("\nIts task: {}", terms.task)
        };
        Notice { user, claude: self.protocol() + &task }
    }

    /// Who runs the check, and how Claude's own runs come to count.
    fn verification(&self) -> String {
        let check = self.check_name();
        let line = self.terms.check_line.as_deref().filter(|line| line.len() < 400).map(code_span);
        let who = match &line {
            _ if self.terms.check == Check::None => {
                return "No check exists, so test the result yourself.".into();
            }
            Some(line) if self.terms.must_claude_check => {
                format!(
                    "Run {line} before your first change and after your last; it must pass. Another spelling after the -- counts if it runs all the tests."
                )
            }
            _ if self.terms.until == Goal::Check => {
                format!("Tenter runs {check} each time you stop.")
            }
            Some(line) => format!(
                "Tenter then runs {check}, which must pass. Your own runs count in its place if you spell them {line}."
            ),
            None => format!("Tenter then runs {check}, which must pass."),
        };
        format!("{who} Changed tests and test settings must also pass as they were at the start.")
    }

    /// The check's folder, unless that is the root.
    fn place_of_check(&self) -> Option<String> {
        let folder = self.terms.check.folder().to_string_lossy();
        (!folder.is_empty()).then(|| one_line(&folder, 80) + "/")
    }

    /// What the latest verdict showed, for the last line.
    pub(crate) fn account(&self) -> String {
        match &self.evidence {
            Some(evidence) if self.concerns.is_empty() => evidence.to_string(),
            Some(_) => tenter_verify::describe(&self.concerns),
            None => format!(
                "Claude says it is done, and there is no check to confirm it{}",
                self.concerns_clause()
            ),
        }
    }

    pub(crate) fn shortfall(&self, cause: &str) -> String {
        match &self.last_check {
            Some(run) if run.failure.is_some() => {
                format!("{cause}, and {} last {run}{}", self.check_name(), self.concerns_clause())
            }
            _ => format!("{cause} before the work was verified{}", self.concerns_clause()),
        }
    }

    fn concerns_clause(&self) -> String {
        if self.concerns.is_empty() {
            String::new()
        } else {
            format!("; {}", tenter_verify::summary(&self.concerns))
        }
    }

    pub(crate) fn refusal(&self) -> String {
        let check = self.check_name();
        format!(
            "Claude was not allowed to run {check} (allow it, run `tenter trust`, or start again with --check)"
        )
    }

    pub(crate) fn check_name(&self) -> String {
        code_span(&one_line(self.terms.check.command().unwrap_or("the check"), 160))
    }
}
