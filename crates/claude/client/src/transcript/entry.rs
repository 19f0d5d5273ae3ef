//! What a transcript says, in Tenter's terms.

use std::path::Path;

use chrono::{DateTime, Utc};

/// A part of the transcript to read. Rows on other topics are not even parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// [`Entry::Prompt`].
    Prompts,
    /// [`Entry::Called`].
    Calls,
    /// [`Entry::Edited`].
    Edits,
    /// [`Entry::Ran`].
    Commands,
    /// [`Entry::Reply`] and [`Entry::Compacted`].
    Usage,
    /// [`Entry::Queued`], [`Entry::Dequeued`] and [`Entry::Withdrawn`].
    Queue,
}

/// One thing that happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry<'a> {
    /// A prompt that the client attributes to the user. A slash command reads as typed, and
    /// answers to Claude's questions count too.
    Prompt {
        /// The words.
        text: &'a str,
        /// When.
        at: Option<DateTime<Utc>>,
    },
    /// Claude called a tool.
    Called,
    /// Write, Edit or `NotebookEdit` changed this file.
    Edited(&'a Path),
    /// A Bash call ended.
    Ran {
        /// The command line.
        command: &'a str,
        /// Where it began.
        cwd: Option<&'a Path>,
        /// How it ended.
        outcome: Outcome,
        /// When it began and ended.
        during: Option<(DateTime<Utc>, DateTime<Utc>)>,
    },
    /// A block of one of Claude's replies.
    Reply {
        /// The same for all blocks of a reply.
        id: &'a str,
        /// All that the model read and wrote for it, cached tokens included.
        tokens: u64,
        /// Whether it was paid for in another session, from which this one was forked.
        is_copy: bool,
    },
    /// The conversation was summarised.
    Compacted,
    /// The user sent something that waits for the turn to end.
    Queued(&'a str),
    /// The first in the queue has started a turn.
    Dequeued,
    /// This left the queue without starting a turn.
    Withdrawn(&'a str),
}

/// How a Bash call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// With exit code 0.
    Succeeded,
    /// With an error.
    Failed,
    /// It was not allowed to run.
    Refused,
    /// It went on in the background.
    Background,
    /// It was interrupted, or had its exit code excused.
    Unclear,
}
