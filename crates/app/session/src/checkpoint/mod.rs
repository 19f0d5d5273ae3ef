//! What Claude must still know after its conversation is summarised.
//!
//! A [`Checkpoint`] is a bounded digest of the transcript. Each save reads only what is new, so
//! the first prompt survives any number of compactions.

mod budget;
mod overflow;
mod plans;
mod prompts;
mod recap;

use std::collections::VecDeque;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tenter_client::transcript::{Cursor, Entry, Outcome, Topic};
use tenter_store::{Folder, Record};
use tenter_text::Redacted;
use tenter_toolchains::Purpose;

use self::plans::Plans;
use self::prompts::{Backlog, Prompts};
use crate::OpenSession;
use crate::verdict::WorkScope;

const MAX_FILES: usize = 200;
const MAX_PATH_BYTES: usize = 300;
/// How many of the latest commands that may be test runs are looked at closely.
const MAX_CANDIDATES: usize = 32;

/// The digest of one session.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    cursor: Cursor,
    began: Option<DateTime<Utc>>,
    prompts: Prompts,
    #[serde(default)]
    plans: Plans,
    /// From the root, the latest last.
    files: VecDeque<Redacted>,
    /// The latest test command, and whether it passed.
    last_test: Option<(Redacted, bool)>,
}

impl Record for Checkpoint {
    const NAME: &'static str = "checkpoint";
}

impl Checkpoint {
    /// Brings the session's checkpoint up to date, and gives it.
    pub fn save(session: &OpenSession) -> Result<Self> {
        let mut checkpoint: Self = session.state.read()?;
        let before = checkpoint.cursor;
        checkpoint.catch_up(session)?;
        if checkpoint.cursor != before {
            // The recap needs only what is in hand, and the next save reads it all again.
            session.workspace.store.attempt(session.state.write(&checkpoint));
        }
        Ok(checkpoint)
    }

    /// Keeps a prompt of the user's that no transcript will hold.
    pub fn keep_prompt(session: &Folder, text: &str) -> Result<()> {
        session.update(|checkpoint: &mut Self| {
            checkpoint.prompts.push(text);
            checkpoint.prompts.trim();
        })
    }

    /// Deletes the session's checkpoint, and the files that its recaps have named.
    pub fn remove(session: &Folder) -> Result<()> {
        overflow::remove(session)?;
        session.remove::<Self>()
    }

    /// The conversation goes on in another transcript, which is to be read from its beginning.
    pub(crate) fn start_new_transcript(session: &Folder) -> Result<()> {
        session.update(|checkpoint: &mut Self| checkpoint.cursor = Cursor::default())
    }

    fn catch_up(&mut self, session: &OpenSession) -> Result<()> {
        let OpenSession { workspace, conversation, .. } = session;
        let Some(transcript) = conversation.transcript() else { return Ok(()) };
        let mut said = Backlog::default();
        let mut edited = VecDeque::new();
        let mut candidates = VecDeque::new();
        let mut ran_commands = false;
        self.cursor = transcript.scan(
            self.cursor,
            &[Topic::Prompts, Topic::Edits, Topic::Commands],
            |entry| match entry {
                Entry::Prompt { text, at } if !tenter_client::is_relayed(text) => {
                    self.began = self.began.or(at);
                    self.plans.note_prompt();
                    said.push(text);
                }
                Entry::Edited(path) => {
                    let inside = path.strip_prefix(&workspace.project.root).unwrap_or(path);
                    self.plans.note_file(&inside.to_string_lossy());
                    move_to_back(&mut edited, path.as_os_str().to_owned(), MAX_FILES);
                }
                Entry::Ran {
                    command,
                    outcome: outcome @ (Outcome::Succeeded | Outcome::Failed),
                    ..
                } => {
                    ran_commands = true;
                    if may_run_tests(command) {
                        let run = (command.to_owned(), outcome == Outcome::Succeeded);
                        move_to_back(&mut candidates, run, MAX_CANDIDATES);
                    }
                }
                _ => {}
            },
        )?;

        said.drain_into(&mut self.prompts, |text| {
            conversation.was_scheduled(workspace, text).unwrap_or(false)
        });
        // Only the work tree shows what commands and subagents have changed.
        let written = match self.began {
            Some(at) if ran_commands => {
                let scope = WorkScope::new(workspace, &[]);
                workspace.project.written_since(at.into(), &scope).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        for path in &written {
            self.plans.note_file_in_no_order(path);
        }
        let edited = edited.iter().map(|path| workspace.project.relative(path.as_ref()));
        for path in written.into_iter().take(MAX_FILES).chain(edited) {
            move_to_back(&mut self.files, Redacted::lightly(&path, MAX_PATH_BYTES), MAX_FILES);
        }
        let runs_tests = |line: &str| {
            tenter_toolchains::succeeded(line, &workspace.cwd)
                .iter()
                .any(|run| run.purpose == Purpose::Test)
        };
        if let Some((line, passed)) = candidates.iter().rev().find(|(line, _)| runs_tests(line)) {
            self.last_test = Some((Redacted::lightly(line, 160), *passed));
        }
        Ok(())
    }
}

fn may_run_tests(command: &str) -> bool {
    command.len() < 1000 && (command.contains("test") || command.contains("check"))
}

fn move_to_back<T: PartialEq>(recent: &mut VecDeque<T>, item: T, capacity: usize) {
    if let Some(index) = recent.iter().rposition(|other| *other == item) {
        recent.remove(index);
    } else if recent.len() >= capacity {
        recent.pop_front();
    }
    recent.push_back(item);
}
