//! What the guard has against a line.

use std::fmt;

/// How strongly a line is objected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It is destructive: the user decides.
    Ask,
    /// It is catastrophic, or not Claude's to do.
    Deny,
}

/// Why a line should not simply run. It displays as the reason, then the safer way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// Whether to ask or to deny.
    pub severity: Severity,
    /// The name of a built-in rule, such as `git.discard-work`, or a configured pattern.
    pub rule: String,
    /// What would be lost, as one short printable line.
    pub reason: String,
    /// What to do instead, as one short printable line.
    pub safer_way: String,
}

impl Objection {
    pub(crate) fn ask(rule: &str, reason: impl Into<String>, safer_way: &str) -> Self {
        Self {
            severity: Severity::Ask,
            rule: rule.to_owned(),
            reason: reason.into(),
            safer_way: safer_way.to_owned(),
        }
    }

    pub(crate) fn deny(rule: &str, reason: impl Into<String>, safer_way: &str) -> Self {
        Self { severity: Severity::Deny, ..Self::ask(rule, reason, safer_way) }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.reason, self.safer_way)
    }
}

/// The first denial, or else the first question.
pub(crate) fn worst(objections: impl IntoIterator<Item = Objection>) -> Option<Objection> {
    let mut question = None;
    for objection in objections {
        if objection.severity == Severity::Deny {
            return Some(objection);
        }
        question.get_or_insert(objection);
    }
    question
}
