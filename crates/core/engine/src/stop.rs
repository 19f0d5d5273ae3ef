//! The rules for a stop.

use tenter_config::Goal;
use tenter_store::Tick;
use tenter_text::{Redacted, list};

use crate::push::{Nudge, Push, Report};
use crate::{Check, CheckRun, Loop, Outcome, Signal, State, Wait};

/// Below the client's own cap of 8 continuations without a tool call.
pub(crate) const STALLS_TO_END: u32 = 5;
pub(crate) const STALLS_TO_WARN: u32 = 3;

/// What the client says of a stop.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// Claude's closing line.
    pub signal: Option<Signal>,
    /// Whether the session is in plan mode.
    pub is_planning: bool,
    /// What could wake Claude later.
    pub tasks: Vec<Task>,
}

/// Something that could wake Claude later, by its description.
#[derive(Clone, Debug)]
pub enum Task {
    /// A subagent or a workflow. It will end.
    Delegated(String),
    /// A shell command. It may never end.
    Shell {
        /// The client's id.
        id: String,
        /// The command or its description.
        label: String,
    },
    /// A monitor or a scheduled wake-up.
    Other(String),
}

impl Task {
    fn label(&self) -> &str {
        match self {
            Self::Delegated(label) | Self::Shell { label, .. } | Self::Other(label) => label,
        }
    }
}

/// What must be found out before a stop can be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Nothing: the stop will not count.
    Nothing,
    /// Whether there was progress.
    Progress,
    /// That, and a [`Verdict`].
    Verdict,
}

/// What was found out.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Claude called a tool since the last stop that counted.
    pub used_tools: bool,
    /// HEAD or file contents changed since then.
    pub changed_files: bool,
    /// Claude was not allowed to run a detected check.
    pub was_refused: bool,
    /// How the work stands, if that was needed.
    pub verdict: Option<Verdict>,
}

/// How the work stands.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The check passed on the work tree as it is.
    Passed {
        /// Tests that were deleted or skipped since the start.
        lost_tests: Vec<String>,
    },
    /// There is no check.
    Unchecked {
        /// Tests that were deleted or skipped since the start.
        lost_tests: Vec<String>,
    },
    /// The check failed.
    Failed(CheckRun),
    /// Claude has yet to run a detected check.
    Unproven {
        /// What is wrong with the runs so far.
        why: String,
        /// The exact line to run.
        line: String,
    },
    /// What the team still owes.
    Undelivered(Vec<String>),
}

/// What to do about a stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Let Claude stop, in silence: the loop is not driving.
    Ignore,
    /// Send Claude back with this.
    Continue(String),
    /// Let Claude stop and tell the user this. It will be woken.
    Wait(String),
    /// Let Claude stop and call the user with this: the loop has ended or needs them.
    Release(String),
}

impl Loop {
    /// What [`stop`](Self::stop) will want to know about `turn`.
    pub fn need(&self, turn: &Turn) -> Need {
        let is_last_phase = self.phase + 1 >= self.terms.phases.len();
        let claims_success = match turn.signal {
            Some(Signal::Done) => true,
            None => self.terms.until == Goal::Check,
            Some(Signal::Blocked(_) | Signal::Waiting) => false,
        };
        if !self.is_driving() || self.awaited(turn).is_some() {
            Need::Nothing
        } else if is_last_phase && claims_success {
            Need::Verdict
        } else {
            Need::Progress
        }
    }

    /// Judges a stop.
    pub fn stop(&mut self, turn: &Turn, findings: Findings, now: Tick) -> Step {
        if !self.is_driving() {
            return Step::Ignore;
        }
        let was_refused =
            findings.was_refused && !matches!(findings.verdict, Some(Verdict::Passed { .. }));
        match self.awaited(turn) {
            Some(wait @ (Wait::Background(_) | Wait::Plan)) => {
                self.enter(State::Waiting(wait), now);
                return Step::Wait(self.headline(now));
            }
            _ if was_refused => {
                return self.release(State::Paused { why: self.refusal(), announced: true }, now);
            }
            Some(wait) => return self.release(State::Waiting(wait), now),
            None => self.enter(State::Running, now),
        }

        let phase = self.phase;
        let verdict = findings.verdict.filter(|_| self.need(turn) == Need::Verdict);
        let (push, pass) = match verdict {
            Some(verdict) => match self.weigh(verdict) {
                Weighed::End(state) => return self.release(state, now),
                Weighed::Push(push) => (push, None),
                Weighed::PassWith(push, state) => (push, Some(state)),
            },
            None => (Push::Nudge(self.carry_on(turn)), None),
        };
        let has_progressed = findings.used_tools && (findings.changed_files || self.phase != phase);
        self.stalls = if has_progressed { 0 } else { self.stalls + 1 };
        if let Some(limit) = self.limit_reached(now) {
            return self.release(pass.unwrap_or(limit), now);
        }
        self.iteration += 1;
        Step::Continue(self.word(&push))
    }

    /// What the loop must wait for, without counting the stop.
    fn awaited(&self, turn: &Turn) -> Option<Wait> {
        let background =
            |tasks: Vec<&str>| Wait::Background(Redacted::new(&list(&tasks, 1000), 160));
        let delegated: Vec<&str> = turn
            .tasks
            .iter()
            .filter(|task| matches!(task, Task::Delegated(_)))
            .map(Task::label)
            .collect();
        match &turn.signal {
            _ if !delegated.is_empty() => Some(background(delegated)),
            _ if turn.is_planning => Some(Wait::Plan),
            Some(Signal::Waiting)
                if !turn.tasks.is_empty() && self.doubtful_tasks(turn).next().is_none() =>
            {
                Some(background(turn.tasks.iter().map(Task::label).collect()))
            }
            Some(Signal::Blocked(why)) => Some(Wait::Blocked(Redacted::new(why, 300))),
            _ => None,
        }
    }

    /// The ids and labels of shell tasks that Claude has not yet been warned may never end.
    fn doubtful_tasks<'a>(&self, turn: &'a Turn) -> impl Iterator<Item = (&'a String, &'a String)> {
        turn.tasks.iter().filter_map(|task| match task {
            Task::Shell { id, label } if !self.asked.about_tasks.contains(id) => Some((id, label)),
            _ => None,
        })
    }

    fn carry_on(&mut self, turn: &Turn) -> Nudge {
        match turn.signal {
            Some(Signal::Done) if self.phase + 1 < self.terms.phases.len() => {
                self.phase += 1;
                Nudge::NextPhase
            }
            Some(Signal::Waiting) if turn.tasks.is_empty() => Nudge::NothingToAwait,
            Some(Signal::Waiting) => {
                let (ids, labels): (Vec<_>, _) =
                    self.doubtful_tasks(turn).map(|(a, b)| (a.clone(), b.clone())).unzip();
                self.asked.about_tasks.extend(ids);
                Nudge::MayNeverEnd(labels)
            }
            _ => Nudge::Unfinished,
        }
    }

    fn weigh(&mut self, verdict: Verdict) -> Weighed {
        let report = |report| Weighed::Push(Push::Report(report));
        let (outcome, lost_tests) = match verdict {
            Verdict::Failed(run) => return report(Report::Failed(run)),
            Verdict::Unproven { why, line } => return report(Report::Unproven { why, line }),
            Verdict::Undelivered(owed) => return report(Report::Undelivered(owed)),
            Verdict::Passed { lost_tests } if self.terms.check != Check::None => {
                (Outcome::Verified, lost_tests)
            }
            Verdict::Passed { lost_tests } | Verdict::Unchecked { lost_tests } => {
                (Outcome::Unverified, lost_tests)
            }
        };
        let end = State::Ended { outcome, reason: self.success(&lost_tests) };
        if !lost_tests.is_empty() && !std::mem::replace(&mut self.asked.about_tests, true) {
            let push = Push::Report(Report::LostTests(lost_tests));
            if outcome == Outcome::Verified {
                Weighed::PassWith(push, end)
            } else {
                Weighed::Push(push)
            }
        } else if outcome == Outcome::Unverified
            && !std::mem::replace(&mut self.asked.to_reread, true)
        {
            Weighed::Push(Push::Nudge(Nudge::Reread))
        } else {
            Weighed::End(end)
        }
    }

    fn limit_reached(&self, now: Tick) -> Option<State> {
        let (outcome, cause) = if self.iteration >= self.terms.max {
            (
                Outcome::Limit,
                format!(
                    "it reached the limit of {}",
                    tenter_text::count(self.terms.max as usize, "iteration")
                ),
            )
        } else if self.running_time(now) >= self.terms.timeout {
            (
                Outcome::Limit,
                format!(
                    "it reached the time limit of {}",
                    tenter_text::elapsed(self.terms.timeout)
                ),
            )
        } else if self.stalls >= STALLS_TO_END {
            (Outcome::Stalled, format!("there was no progress in {STALLS_TO_END} stops in a row"))
        } else {
            return None;
        };
        Some(State::Ended { outcome, reason: self.shortfall(&cause) })
    }

    fn release(&mut self, state: State, now: Tick) -> Step {
        self.enter(state, now);
        Step::Release(self.headline(now))
    }
}

enum Weighed {
    End(State),
    Push(Push),
    /// The check passed but there is a question to ask. The pass stands if a limit leaves no room.
    PassWith(Push, State),
}
