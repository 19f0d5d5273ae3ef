//! The rules for a stop.

use tenter_config::Goal;
use tenter_store::Tick;
use tenter_text::{Redacted, list};
use tenter_verify::Concern;

use crate::push::{Nudge, Push};
use crate::weigh::Weighed;
use crate::{Loop, Outcome, Signal, State, Verdict, Wait};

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
    /// A subagent, a workflow or a run of the check. It will end.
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
    /// File contents changed since then.
    pub changed_files: bool,
    /// Claude was not allowed to run a detected check.
    pub was_refused: bool,
    /// How the work stands, if that was needed.
    pub verdict: Option<Verdict>,
    /// What is amiss even without a pass to examine. It is named if the loop ends at a limit.
    pub concerns_without_pass: Vec<Concern>,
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
        let claims_success = self.need(turn) == Need::Verdict;
        let (push, end_at_limit) = match findings.verdict {
            Some(verdict) if claims_success => match self.weigh(verdict) {
                Weighed::End(state) => return self.release(state, now),
                Weighed::Push(push) => (push, None),
                Weighed::AskFirst(push, state) => (push, Some(state)),
            },
            verdict => {
                let nudge = self.carry_on(turn);
                let has_run_dry = !(findings.used_tools && findings.changed_files);
                let end = verdict.and_then(|verdict| self.weigh_unclaimed(verdict, has_run_dry));
                (Push::Nudge(nudge), end)
            }
        };
        let has_progressed = findings.used_tools && (findings.changed_files || self.phase != phase);
        self.stalls = if has_progressed { 0 } else { self.stalls + 1 };
        if self.evidence.is_none() && self.concerns.is_empty() {
            self.concerns = findings.concerns_without_pass;
        }
        if let Some(limit) = self.limit_reached(now) {
            return self.release(end_at_limit.unwrap_or(limit), now);
        }
        self.iteration += 1;
        Step::Continue(self.word(&push))
    }

    /// Whether a stop with these `findings` would end the loop at a limit. The work then gets a
    /// verdict though Claude has not asked for one.
    pub fn is_last_stop(&self, turn: &Turn, findings: &Findings, now: Tick) -> bool {
        let mut rehearsal = self.clone();
        rehearsal.stop(turn, findings.clone(), now);
        !rehearsal.is_live()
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
