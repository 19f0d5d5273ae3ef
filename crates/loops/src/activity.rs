//! What the transcript shows of the turn so far.

use std::collections::{BTreeSet, VecDeque};

use anyhow::Result;
use tenter_modes::Check;
use tenter_orders::Order;
use tenter_runtime::Context;
use tenter_transcript::{Cursor, Entry, Outcome, Topic};

use crate::Active;

#[derive(Default)]
pub(crate) struct Activity {
    pub cursor: Cursor,
    pub used_tools: bool,
    /// The files that Claude wrote with its own tools, from the root.
    pub edited: BTreeSet<String>,
    /// The latest attempt to run a detected check was not allowed.
    pub was_refused: bool,
    /// A cancel is waiting for the turn to end, which the loop would never let it.
    pub has_queued_cancel: bool,
}

impl Activity {
    /// What has happened since `cursor`.
    pub fn since(cursor: Cursor, context: &Context, active: &Active) -> Result<Self> {
        let Some(transcript) = context.transcript() else {
            // Without a transcript, changed files must speak for themselves.
            return Ok(Self { cursor, used_tools: true, ..Self::default() });
        };
        let (project, mut activity) = (active.project(&context.cwd), Self::default());
        let is_cancel = |text| {
            matches!(
                tenter_orders::read(text, &context.config.triggers()).order,
                Some(Order::Cancel { .. })
            )
        };
        let detected = match &active.run.terms.check {
            Check::Detected { command, folder } => Some((command, project.root.join(folder))),
            _ => None,
        };
        let topics = [Topic::Calls, Topic::Queue, Topic::Edits, Topic::Commands];
        let mut queued = VecDeque::new();
        activity.cursor = transcript.scan_recent(cursor, &topics, |entry| match entry {
            Entry::Called => activity.used_tools = true,
            Entry::Edited(path) => drop(activity.edited.insert(project.relative(path))),
            Entry::Ran { command: line, cwd, outcome }
                if outcome == Outcome::Refused || activity.was_refused =>
            {
                let cwd = cwd.unwrap_or(&context.cwd);
                if detected.as_ref().is_some_and(|(check, folder)| {
                    tenter_runners::proves(line, cwd, check, folder).is_ok()
                }) {
                    activity.was_refused = outcome == Outcome::Refused;
                }
            }
            Entry::Queued(text) => queued.push_back(text.to_owned()),
            Entry::Dequeued => drop(queued.pop_front()),
            Entry::Withdrawn(text) => queued.retain(|waiting| waiting != text),
            _ => {}
        })?;
        activity.has_queued_cancel = queued.iter().any(|text| is_cancel(text));
        Ok(activity)
    }
}
