//! The rules for a stop.

use tenter_config::Goal;
use tenter_store::Tick;
use tenter_text::{Redacted, count, elapsed, list};
use tenter_verify::Concern;

use crate::outage::Outage;
use crate::push::{Nudge, Push};
use crate::weigh::Weighed;
use crate::{Loop, Outcome, Signal, State, Verdict, Wait};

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
    /// A digest of how the check failed, if it has run since then and its last run failed.
    pub failure: Option<String>,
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
        self.outage = Outage::default();
        let has_passed = matches!(findings.verdict, Some(Verdict::Passed { .. }));
        let was_refused = findings.was_refused && !has_passed;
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
                let nudge = self.advance_without_verdict(turn);
                let has_stopped_working = !(findings.used_tools && findings.changed_files);
                let end =
                    verdict.and_then(|verdict| self.weigh_unclaimed(verdict, has_stopped_working));
                (Push::Nudge(nudge), end)
            }
        };
        let has_closed_phase = self.phase != phase;
        let has_failed = findings.failure.is_some();
        let has_changed = findings.used_tools && (findings.changed_files || has_closed_phase);
        self.progress.count(has_changed, findings.failure);
        if has_closed_phase || has_passed {
            self.progress.forget_failures();
        }
        if self.evidence.is_none() && self.concerns.is_empty() {
            self.concerns = findings.concerns_without_pass;
        }
        if let Some(limit) = self.limit_reached(now) {
            return self.release(end_at_limit.unwrap_or(limit), now);
        }
        self.iteration += 1;
        Step::Continue(self.message_for(&push, has_failed))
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
                if !turn.tasks.is_empty()
                    && self.unquestioned_shell_tasks(turn).next().is_none() =>
            {
                Some(background(turn.tasks.iter().map(Task::label).collect()))
            }
            Some(Signal::Blocked(why)) => Some(Wait::Blocked(Redacted::new(why, 300))),
            _ => None,
        }
    }

    /// The ids and labels of shell tasks that Claude has not yet been warned may never end.
    fn unquestioned_shell_tasks<'a>(
        &self,
        turn: &'a Turn,
    ) -> impl Iterator<Item = (&'a String, &'a String)> {
        turn.tasks.iter().filter_map(|task| match task {
            Task::Shell { id, label } if !self.asked.about_tasks.contains(id) => Some((id, label)),
            _ => None,
        })
    }

    fn advance_without_verdict(&mut self, turn: &Turn) -> Nudge {
        match turn.signal {
            Some(Signal::Done) if self.phase + 1 < self.terms.phases.len() => {
                self.phase += 1;
                Nudge::NextPhase
            }
            Some(Signal::Waiting) if turn.tasks.is_empty() => Nudge::NothingToAwait,
            Some(Signal::Waiting) => {
                let mut labels = Vec::new();
                for (id, label) in self.unquestioned_shell_tasks(turn).collect::<Vec<_>>() {
                    self.asked.about_tasks.push(id.clone());
                    labels.push(label.clone());
                }
                Nudge::MayNeverEnd(labels)
            }
            _ => Nudge::Unfinished,
        }
    }

    fn limit_reached(&self, now: Tick) -> Option<State> {
        let end = |outcome, cause: String| State::Ended { outcome, reason: self.shortfall(&cause) };
        if self.iteration >= self.terms.max {
            let iterations = count(self.terms.max as usize, "iteration");
            Some(end(Outcome::Limit, format!("it reached the limit of {iterations}")))
        } else if self.running_time(now) >= self.terms.timeout {
            let time = elapsed(self.terms.timeout);
            Some(end(Outcome::Limit, format!("it reached the time limit of {time}")))
        } else {
            self.progress.standstill().map(|cause| end(Outcome::Stalled, cause))
        }
    }

    fn release(&mut self, state: State, now: Tick) -> Step {
        self.enter(state, now);
        Step::Release(self.headline(now))
    }
}
