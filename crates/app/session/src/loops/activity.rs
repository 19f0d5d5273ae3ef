//! What the transcript shows of the turn so far.

use std::collections::VecDeque;

use anyhow::Result;
use tenter_client::transcript::{Cursor, Entry, Outcome, Topic};
use tenter_orders::Order;
use tenter_text::clip;
use tenter_verify::Part;

use crate::OpenSession;
use crate::loops::handover::CLEARED;
use crate::loops::ledger::CANCELLED;

const TOPICS: [Topic; 4] = [Topic::Calls, Topic::Queue, Topic::Edits, Topic::Commands];
const MAX_COMMANDS: usize = 100;

#[derive(Default)]
pub(crate) struct Activity {
    pub cursor: Cursor,
    pub used_tools: bool,
    /// Claude's latest `tenter check` was not allowed.
    pub was_refused: bool,
    /// The first of Claude's command lines, cut short.
    commands: Vec<String>,
    has_edited: bool,
    /// Why the loop is over, by a command that waits for the turn to end.
    queued_end: Option<&'static str>,
}

/// Whether a line of Claude's runs `tenter check`.
pub(crate) fn runs_check(line: &str) -> bool {
    line.contains("tenter") && line.contains(" check --")
}

impl Activity {
    /// What has happened since `cursor`.
    pub fn since(cursor: Cursor, session: &OpenSession) -> Result<Self> {
        let Some(transcript) = session.conversation.transcript() else {
            // Without a transcript, changed files must speak for themselves.
            return Ok(Self { cursor, used_tools: true, ..Self::default() });
        };
        let mut activity = Self::default();
        let mut queue = VecDeque::new();
        activity.cursor = transcript.scan_recent(cursor, &TOPICS, |entry| match entry {
            Entry::Called => activity.used_tools = true,
            Entry::Edited(_) => activity.has_edited = true,
            Entry::Ran { command, outcome, .. } => {
                if runs_check(command) {
                    activity.was_refused = outcome == Outcome::Refused;
                }
                if activity.commands.len() < MAX_COMMANDS {
                    activity.commands.push(clip(command, 1000).into_owned());
                }
            }
            Entry::Queued(text) => queue.push_back(text.to_owned()),
            Entry::Dequeued => drop(queue.pop_front()),
            Entry::Withdrawn(text) => queue.retain(|waiting| waiting != text),
            _ => {}
        })?;
        activity.queued_end = queue.iter().find_map(|text| {
            match crate::prompts::order_in(&session.workspace.config, text) {
                Some(Order::Cancel { .. }) => Some(CANCELLED),
                _ => (text.trim() == "/clear").then_some(CLEARED),
            }
        });
        Ok(activity)
    }

    /// Whether Claude has done nothing but run the check, so that a new report is not its work.
    pub fn has_only_checked(&self, parts: &[Part]) -> bool {
        let runs_a_part = |line: &String| parts.iter().any(|part| line.contains(&part.command));
        !self.has_edited && !self.commands.is_empty() && self.commands.iter().all(runs_a_part)
    }

    /// Ends the loop if the user has asked to, with a command that the loop would keep waiting for
    /// ever. Gives whether it did.
    pub fn obey_queue(&self, session: &OpenSession) -> Result<bool> {
        let Some(reason) = self.queued_end else { return Ok(false) };
        session.state.end_loop_at_next_stop(reason)
    }
}
