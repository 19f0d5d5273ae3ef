//! What a verdict means for the loop: an end, or what Claude is sent back for.

use std::mem;

use tenter_text::digest;
use tenter_verify::{Concern, ConcernKind, Evidence};

use crate::push::{Nudge, Push, Report};
use crate::{Check, CheckRun, Loop, Outcome, State};

/// A loop keeps no more concerns than these, and nobody reads as many.
const MAX_CONCERNS: usize = 200;

/// How the work stands.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The check has nothing more to say of the work tree as it is.
    Passed {
        /// What it showed.
        evidence: Evidence,
        /// What stands in the way of `verified`, the worst first.
        concerns: Vec<Concern>,
    },
    /// There is no check.
    Unchecked {
        /// What is amiss even so.
        concerns: Vec<Concern>,
    },
    /// The check failed.
    Failed(CheckRun),
    /// Only Claude may run the check, and no run of Claude's counts.
    Unproven {
        /// What is wrong with the runs so far.
        why: String,
        /// The exact line to run.
        line: String,
    },
    /// What the team still owes.
    Undelivered(Vec<String>),
}

pub(crate) enum Weighed {
    End(State),
    Push(Push),
    /// There is a question to ask before this end. The end stands if a limit leaves no room.
    AskFirst(Push, State),
}

impl Loop {
    /// Claude says that the work is done.
    pub(crate) fn weigh(&mut self, verdict: Verdict) -> Weighed {
        let report = |report| Weighed::Push(Push::Report(report));
        self.keep(&verdict);
        match verdict {
            Verdict::Failed(run) => return report(Report::Failed(run)),
            Verdict::Unproven { why, line } => return report(Report::Unproven { why, line }),
            Verdict::Undelivered(owed) => return report(Report::Undelivered(owed)),
            Verdict::Passed { .. } | Verdict::Unchecked { .. } => {}
        }
        let end = self.end_of_work();
        let lacks_a_test =
            self.concerns.is_empty() && self.evidence.as_ref().is_some_and(Evidence::lacks_a_test);
        if self.note_new_concerns() {
            Weighed::AskFirst(Push::Report(Report::Concerns), end)
        } else if lacks_a_test && !mem::replace(&mut self.asked.for_a_test, true) {
            Weighed::AskFirst(Push::Nudge(Nudge::AddATest), end)
        } else if self.evidence.is_none() && !mem::replace(&mut self.asked.to_reread, true) {
            Weighed::Push(Push::Nudge(Nudge::Reread))
        } else {
            Weighed::End(end)
        }
    }

    /// The loop is at a limit, and Claude has not said that the work is done. If Claude has stopped
    /// working and the check passes on its work, that is the better account of the end.
    pub(crate) fn weigh_unclaimed(
        &mut self,
        verdict: Verdict,
        has_stopped_working: bool,
    ) -> Option<State> {
        self.keep(&verdict);
        let Verdict::Passed { concerns, .. } = verdict else { return None };
        let has_work = concerns.iter().all(|concern| concern.kind != ConcernKind::NothingDone);
        (has_stopped_working && has_work).then(|| {
            self.concerns.push(Concern::new(ConcernKind::NotSignedOff));
            self.concerns.sort();
            self.end_of_work()
        })
    }

    fn keep(&mut self, verdict: &Verdict) {
        let (evidence, concerns) = match verdict {
            Verdict::Passed { evidence, concerns } if self.terms.check != Check::None => {
                (Some(evidence), &concerns[..])
            }
            Verdict::Passed { concerns, .. } | Verdict::Unchecked { concerns } => {
                (None, &concerns[..])
            }
            _ => (None, &[][..]),
        };
        self.evidence = evidence.cloned();
        self.concerns = concerns.iter().take(MAX_CONCERNS).cloned().collect();
    }

    fn end_of_work(&self) -> State {
        let is_verified = self.evidence.is_some() && self.concerns.is_empty();
        let outcome = if is_verified { Outcome::Verified } else { Outcome::Unverified };
        State::Ended { outcome, reason: self.account() }
    }

    /// Whether any concern has yet to be put to Claude. An old failure has been, as a failure.
    fn note_new_concerns(&mut self) -> bool {
        let known = self.asked.about_concerns.len();
        let concerns =
            self.concerns.iter().filter(|concern| concern.kind != ConcernKind::OldFailure);
        self.asked
            .about_concerns
            .extend(concerns.map(|it| digest(format!("{} {}", it.kind, it.subject()))));
        self.asked.about_concerns.len() > known
    }
}
