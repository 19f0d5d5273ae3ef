//! Replies that leave no room for anything else.

use std::fmt;
use std::time::Duration;

use serde_json::json;

use crate::events::Event;
use crate::reply::join_lines;
use crate::{Answer, Reply, Result, can};

/// A reply to which nothing can be added, because the client would drop it: [`Reply::wake`],
/// [`Reply::context_later`] and [`Reply::halt`].
///
/// A handler may return this in place of a [`Reply`], which converts with `into`:
///
/// ```
/// use hook_contract::{FinalReply, Input, Reply, Result, events::Stop};
///
/// fn lint(input: &Input<Stop>) -> Result<FinalReply<Stop>> {
///     if input.event.stop_hook_active {
///         return Ok(Reply::silent().tell_user("The lint was skipped.").into());
///     }
///     Ok(Reply::wake("The lint failed."))
/// }
/// ```
///
/// None of these compiles:
///
/// ```compile_fail,E0599
/// # use hook_contract::{Reply, events::Stop};
/// Reply::<Stop>::wake("The lint failed.").tell_user("Claude is on it.");
/// ```
///
/// ```compile_fail,E0599
/// # use hook_contract::{Reply, events::Stop};
/// Reply::<Stop>::wake("The lint failed.").notify("Claude is on it.");
/// ```
///
/// ```compile_fail,E0599
/// # use hook_contract::{Reply, events::PostToolUse};
/// Reply::<PostToolUse>::wake("The lint failed.").and_context("Line 3 is too long.");
/// ```
///
/// ```compile_fail,E0599
/// # use hook_contract::{Reply, events::PostToolUse};
/// Reply::<PostToolUse>::halt("Out of budget.").tell_user("Raise it to go on.");
/// ```
///
/// ```compile_fail,E0599
/// # use hook_contract::{Reply, events::SessionStart};
/// # let limit = std::time::Duration::from_secs(1);
/// Reply::<SessionStart>::context_later(limit, || Ok(None)).tell_user("Indexing.");
/// ```
///
/// ```compile_fail,E0599
/// # use hook_contract::{Reply, events::SessionStart};
/// # let limit = std::time::Duration::from_secs(1);
/// Reply::<SessionStart>::context_later(limit, || Ok(None)).watch(&[]);
/// ```
#[must_use]
pub struct FinalReply<E>(Kind<E>);

enum Kind<E> {
    Ordinary(Reply<E>),
    Halt { reason: String },
    Wake { text: String },
    Later { limit: Duration, work: Box<dyn FnOnce() -> Result<Option<String>>> },
}

impl<E: can::Halt> Reply<E> {
    /// Ends the turn (`continue: false`), showing the user `reason`.
    pub fn halt(reason: impl Into<String>) -> FinalReply<E> {
        FinalReply(Kind::Halt { reason: reason.into() })
    }
}

impl<E: can::Wake> Reply<E> {
    /// From a hook registered with `asyncRewake`: gives Claude `text`, also if it has stopped.
    pub fn wake(text: impl Into<String>) -> FinalReply<E> {
        FinalReply(Kind::Wake { text: text.into() })
    }
}

impl<E: can::AddContext> Reply<E> {
    /// Lets the client go on at once, and runs `work` for at most `limit`. Its text reaches Claude
    /// with the next request, if there is one: unlike [`wake`](Self::wake), it starts none.
    pub fn context_later(
        limit: Duration,
        work: impl FnOnce() -> Result<Option<String>> + 'static,
    ) -> FinalReply<E> {
        FinalReply(Kind::Later { limit, work: Box::new(work) })
    }
}

impl<E: Event> FinalReply<E> {
    /// Prints nothing.
    pub fn silent() -> Self {
        Reply::silent().into()
    }

    /// Reports a fault that the hook worked around, like [`Reply::warn`]. It joins the reason of a
    /// halt. A hook in the background reaches only Claude, who is asked to pass it on.
    pub fn warn(self, message: impl Into<String>) -> Self {
        let message = message.into();
        let request = format!("Tell the user: {message}");
        Self(match self.0 {
            Kind::Ordinary(reply) => Kind::Ordinary(reply.warn(message)),
            Kind::Halt { reason } => Kind::Halt { reason: join_lines(&reason, message) },
            Kind::Wake { text } => Kind::Wake { text: join_lines(&text, request) },
            Kind::Later { limit, work } => {
                let work = || Ok(Some(join_lines(&work()?.unwrap_or_default(), request)));
                Kind::Later { limit, work: Box::new(work) }
            }
        })
    }

    /// Passes each message for the user or for Claude through `change`, for example to take out
    /// control characters. Data, such as a tool's input or a path to watch, stays as it is.
    pub fn map_messages(self, change: fn(&str) -> String) -> Self {
        Self(match self.0 {
            Kind::Ordinary(reply) => Kind::Ordinary(reply.map_messages(change)),
            Kind::Halt { reason } => Kind::Halt { reason: change(&reason) },
            Kind::Wake { text } => Kind::Wake { text: change(&text) },
            Kind::Later { limit, work } => {
                let work = move || Ok(work()?.as_deref().map(change));
                Kind::Later { limit, work: Box::new(work) }
            }
        })
    }

    /// Does any work that is left. Before it, `print_line` gets the line that lets the client go on.
    pub(crate) fn finish(self, print_line: &dyn Fn(&str)) -> Result<Answer> {
        let reply = match self.0 {
            Kind::Ordinary(reply) => reply,
            Kind::Halt { reason } => {
                Reply::silent().with("continue", false).with("stopReason", reason)
            }
            Kind::Wake { text } => {
                return Ok(Answer { exit_code: 2, stderr: text, ..Answer::default() });
            }
            Kind::Later { limit, work } => {
                let milliseconds = u64::try_from(limit.as_millis()).unwrap_or(u64::MAX);
                print_line(&json!({"async": true, "asyncTimeout": milliseconds}).to_string());
                match work()? {
                    Some(text) => Reply::silent().with_specific("additionalContext", text),
                    None => Reply::silent(),
                }
            }
        };
        Ok(reply.into())
    }
}

impl<E> From<Reply<E>> for FinalReply<E> {
    fn from(reply: Reply<E>) -> Self {
        Self(Kind::Ordinary(reply))
    }
}

impl<E> fmt::Debug for FinalReply<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FinalReply").finish_non_exhaustive()
    }
}
