//! Why a hook gives no reply.

use std::error::Error as StdError;
use std::str::Utf8Error;
use std::{fmt, io, iter};

use crate::MAX_INPUT;

/// What a handler returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A handler's failure. `?` makes one from any error, and `into` from a string.
///
/// It displays with all its causes, as `cannot save: disk full`. It cannot implement
/// [`std::error::Error`] and also be made from every type that does.
#[derive(Debug)]
pub struct Error(Box<dyn StdError + Send + Sync>);

impl Error {
    /// The error that this was made from.
    pub fn into_inner(self) -> Box<dyn StdError + Send + Sync> {
        self.0
    }
}

impl<E: Into<Box<dyn StdError + Send + Sync>>> From<E> for Error {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.0)?;
        iter::successors(self.0.source(), |&cause| cause.source())
            .try_for_each(|cause| write!(formatter, ": {cause}"))
    }
}

/// Why the input is no event.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// Reading failed.
    #[error("cannot read stdin")]
    Unreadable(#[source] io::Error),
    /// Nothing but white space came.
    #[error("no input: expected a JSON event on stdin")]
    Empty,
    /// It has more than [`MAX_INPUT`] bytes.
    #[error("the input is over the limit of {} MiB", MAX_INPUT >> 20)]
    TooLarge,
    /// It is not text.
    #[error("the input is not UTF-8")]
    NotUtf8(#[source] Utf8Error),
    /// It does not begin with a brace.
    #[error("the input is not a JSON object")]
    NotAnObject,
    /// It is not JSON, or a field that all events share has the wrong type.
    #[error("the input is not a valid event")]
    Malformed(#[source] serde_json::Error),
    /// A field of this event has the wrong type.
    #[error("bad {event} event")]
    BadField {
        /// The event's name.
        event: &'static str,
        /// Where, and what was expected.
        source: serde_json::Error,
    },
    /// It names another event than the one that was asked for.
    #[error("expected a {expected} event, not {found}")]
    OtherEvent {
        /// The name of the event that was asked for.
        expected: &'static str,
        /// The payload's `hook_event_name`.
        found: String,
    },
}
