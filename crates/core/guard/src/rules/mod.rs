//! Rules as data. The built-in ones and the configured ones share one [`Pattern`](pattern::Pattern)
//! language, which is matched against each [`Invocation`] that a command amounts to.

pub(crate) mod built_in;
mod choices;
mod conditions;
mod index;
mod invocation;
mod launchers;
mod pattern;

use std::sync::Arc;

use tenter_bash::Command;

use index::PatternIndex;
pub(crate) use invocation::Invocation;

use crate::{Objection, shown};

/// The patterns of `[commands]`, compiled once. A thousand cost a line no more than ten do.
#[derive(Debug, Default)]
pub struct RuleSet {
    deny: Arc<PatternIndex>,
    ask: Arc<PatternIndex>,
    allow: PatternIndex,
}

impl RuleSet {
    /// Denies what matches one of `deny`, and asks about what matches one of `ask`.
    pub fn new(deny: &[impl AsRef<str>], ask: &[impl AsRef<str>]) -> Self {
        Self {
            deny: PatternIndex::new(deny).into(),
            ask: PatternIndex::new(ask).into(),
            ..Self::default()
        }
    }

    /// Silences the built-in questions about what matches one of `allow`, and those of the rules
    /// that it names. Denials and the set's own rules stand.
    pub fn allowing(self, allow: &[impl AsRef<str>]) -> Self {
        Self { allow: PatternIndex::new(allow), ..self }
    }

    pub(crate) fn without_allowing(&self) -> Self {
        Self {
            deny: Arc::clone(&self.deny),
            ask: Arc::clone(&self.ask),
            allow: PatternIndex::default(),
        }
    }

    /// Whether `rule` is one of the set's own questions.
    pub(crate) fn asks_by(&self, rule: &str) -> bool {
        self.ask.contains(rule)
    }

    pub(crate) fn object(&self, invocations: &[Invocation]) -> Option<Objection> {
        if let Some(rule) = self.deny.first_match(invocations) {
            let reason = format!("The Tenter rule {} forbids this command.", shown(rule));
            return Some(Objection::deny(rule, reason, "Find another way, or ask the user."));
        }
        let rule = self.ask.first_match(invocations)?;
        let reason = format!("The Tenter rule {} asks before this command.", shown(rule));
        Some(Objection::ask(rule, reason, "Do without it, or let the user decide."))
    }

    pub(crate) fn allows_command(&self, command: &Command) -> bool {
        self.allow.first_match(&Invocation::all_of(command)).is_some()
    }

    pub(crate) fn allows_rule(&self, name: &str) -> bool {
        self.allow.contains(name)
    }
}
