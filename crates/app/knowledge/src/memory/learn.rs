//! Learns from the transcript which commands really succeeded.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::Conversation;
use tenter_client::transcript::{Cursor, Entry, Outcome, Topic};
use tenter_config::Workspace;
use tenter_store::Record;
use tenter_toolchains::Success;
use tenter_worktree::Project;

use crate::memory::{Command, Memory};

const PER_PURPOSE: usize = 4;
const MAX_COMMAND_BYTES: usize = 200;
/// Longer lines are scripts, and the latest lines are enough to learn from.
const MAX_LINE_BYTES: usize = 2000;
const MAX_LINES: usize = 500;

#[derive(Default, Serialize, Deserialize)]
struct LearnedUpTo(Cursor);

impl Record for LearnedUpTo {
    const NAME: &'static str = "learning";
}

/// Takes in what the session has run since the last call.
pub fn learn(workspace: &Workspace, conversation: &Conversation) -> Result<()> {
    let Some((transcript, session)) =
        conversation.transcript().zip(conversation.folder(workspace)?)
    else {
        return Ok(());
    };
    let LearnedUpTo(from) = session.read()?;
    let mut lines = Vec::new();
    let cursor = transcript.scan_recent(from, &[Topic::Commands], |entry| {
        if let Entry::Ran { command, cwd, outcome: Outcome::Succeeded, .. } = entry
            && command.len() <= MAX_LINE_BYTES
        {
            lines.push((command.to_owned(), cwd.unwrap_or(&workspace.cwd).to_owned()));
        }
    })?;
    lines.dedup();
    let latest = &lines[lines.len().saturating_sub(MAX_LINES)..];
    let successes = latest.iter().flat_map(|(line, cwd)| tenter_toolchains::succeeded(line, cwd));
    let commands: Vec<Command> =
        successes.filter_map(|success| lesson(&workspace.project, success)).collect();
    if !commands.is_empty() {
        workspace.project_state()?.update(|memory: &mut Memory| {
            for command in commands {
                memory.take_in(command);
            }
        })?;
    }
    if cursor != from {
        session.write(&LearnedUpTo(cursor))?;
    }
    Ok(())
}

/// What `success` teaches, if it ran in one of the repository's work trees and is fit to store.
fn lesson(
    project: &Project,
    Success { purpose, command: line, folder }: Success,
) -> Option<Command> {
    let tree = project.clone().following(&folder);
    let folder = tenter_worktree::resolve(&folder);
    let folder = folder.starts_with(&tree.root).then(|| tree.relative(&folder))?;
    let is_fit =
        line.len() <= MAX_COMMAND_BYTES && !tenter_text::has_secret(&format!("{line} {folder}"));
    is_fit.then(|| Command { id: 0, purpose: format!("{purpose:?}").to_lowercase(), line, folder })
}

impl Memory {
    fn take_in(&mut self, command: Command) {
        let known = self
            .commands
            .extract_if(.., |known| known.line == command.line && known.folder == command.folder)
            .next();
        let command = known.unwrap_or_else(|| Command { id: self.next_id(), ..command });
        let mut kept = 1;
        self.commands.retain(|other| {
            kept += usize::from(other.purpose == command.purpose);
            other.purpose != command.purpose || kept <= PER_PURPOSE
        });
        self.commands.insert(0, command);
    }
}
