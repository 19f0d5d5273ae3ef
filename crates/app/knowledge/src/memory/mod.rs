//! What Tenter remembers of a repository: commands that worked, and the user's notes.

mod folder_id;
mod import;
mod learn;
mod moves;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tenter_config::Workspace;
use tenter_store::Record;
use tenter_text::{Redacted, code_span, one_line, redact};

pub use import::{OMC_FILE, omc_notes};
pub use learn::learn;
pub use moves::{StrandedNotes, follow_rename, import_from, stranded_notes};

const MAX_NOTE_BYTES: usize = 2000;
/// With what was learned, this stays below the size at which the client cuts a hook's context.
const MAX_NOTES_BYTES: usize = 8000;
const LEARNED_BYTES: usize = 600;

/// One repository's memory. Learning touches only `commands`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// What the user wrote, oldest first.
    pub notes: Vec<Note>,
    /// What has succeeded here, latest first.
    pub commands: Vec<Command>,
    last_id: u32,
}

impl Record for Memory {
    const NAME: &'static str = "memory";
    const FSYNC: bool = true;
}

/// Something the user asked to be remembered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    /// Its number, which is never used again.
    pub id: u32,
    /// The user's words.
    pub text: Redacted,
}

/// A whole build, test or lint run that has succeeded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// Its number, from the same series as the notes'.
    pub id: u32,
    /// `build`, `test` or `lint`.
    pub purpose: String,
    /// The command.
    pub line: String,
    /// Where it ran, from the root.
    pub folder: String,
}

impl Command {
    /// The command and, unless that is the root, its folder.
    pub fn describe(&self) -> String {
        let folder = if self.folder.is_empty() {
            String::new()
        } else {
            format!(" in {}", one_line(&self.folder, 80))
        };
        format!("{}: {}{folder}", self.purpose, code_span(&one_line(&self.line, 200)))
    }
}

/// What came of adding several notes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Import {
    /// How many were new.
    pub added: usize,
    /// How many were there already.
    pub already_known: usize,
    /// The start of each of the others, with the reason.
    pub refused: Vec<String>,
}

impl Memory {
    /// The project's memory.
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let memory: Self = workspace.project_state()?.read()?;
        if !memory.notes.is_empty() {
            workspace.store.attempt(moves::register(workspace));
        }
        Ok(memory)
    }

    /// Applies `change` to the project's notes.
    pub fn update<T>(workspace: &Workspace, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let result = workspace.project_state()?.update(change)?;
        workspace.store.attempt(moves::register(workspace));
        Ok(result)
    }

    /// Adds each of `texts` that can be added.
    pub fn import(&mut self, texts: &[impl AsRef<str>]) -> Import {
        let mut import = Import::default();
        for text in texts.iter().map(AsRef::as_ref) {
            let before = self.notes.len();
            match self.add(text) {
                Ok(_) if self.notes.len() > before => import.added += 1,
                Ok(_) => import.already_known += 1,
                Err(why) => {
                    import.refused.push(format!("\"{}\": {why}", one_line(&redact(text), 60)));
                }
            }
        }
        import
    }

    /// Adds a note, with any certain secret masked, unless it is already there.
    pub fn add(&mut self, text: &str) -> Result<Note> {
        let text = self.vet(text, None)?;
        if let Some(known) = self.notes.iter().find(|note| note.text == text) {
            return Ok(known.clone());
        }
        let note = Note { id: self.next_id(), text };
        self.notes.push(note.clone());
        Ok(note)
    }

    /// Rewrites an entry. A learned command becomes a note, which learning leaves alone.
    pub fn edit(&mut self, id: u32, text: &str) -> Result<Note> {
        let note = Note { id, text: self.vet(text, Some(id))? };
        let position = self.notes.iter().position(|note| note.id == id);
        self.forget(id)?;
        self.notes.insert(position.unwrap_or(self.notes.len()), note.clone());
        Ok(note)
    }

    /// Removes an entry, and gives what it said.
    pub fn forget(&mut self, id: u32) -> Result<String> {
        let note = self
            .notes
            .extract_if(.., |note| note.id == id)
            .next()
            .map(|note| note.text.to_string());
        let command = self
            .commands
            .extract_if(.., |command| command.id == id)
            .next()
            .map(|command| command.describe());
        note.or(command)
            .with_context(|| format!("there is no entry {id}; `tenter memory` lists them"))
    }

    /// What Claude is told: at most 600 bytes of commands, then the notes.
    pub fn briefing(&self) -> Option<String> {
        // The latest of each purpose comes before the second of any.
        let rank = |index: usize| {
            self.commands[..index]
                .iter()
                .filter(|c| c.purpose == self.commands[index].purpose)
                .count()
        };
        let mut ranked: Vec<usize> = (0..self.commands.len()).collect();
        ranked.sort_by_key(|&index| rank(index));
        let mut text = String::new();
        for line in
            ranked.into_iter().map(|index| format!("- {}\n", self.commands[index].describe()))
        {
            let heading = if text.is_empty() {
                "Commands that have succeeded in this project:\n"
            } else {
                ""
            };
            if text.len() + heading.len() + line.len() <= LEARNED_BYTES {
                text.extend([heading, &line]);
            }
        }
        if !self.notes.is_empty() {
            text += "The user's notes on this project:\n";
            text.extend(self.notes.iter().flat_map(|note| ["- ", &note.text, "\n"]));
        }
        (!text.is_empty()).then(|| text.trim_end().into())
    }

    /// A note is kept whole or refused, never cut.
    fn vet(&self, text: &str, replacing: Option<u32>) -> Result<Redacted> {
        ensure!(
            text.trim().len() <= MAX_NOTE_BYTES,
            "a note is at most {MAX_NOTE_BYTES} bytes; put longer text in a skill"
        );
        let text = Redacted::lightly(text, 2 * MAX_NOTE_BYTES);
        ensure!(!text.trim().is_empty(), "the note is empty");
        let others =
            self.notes.iter().filter(|note| Some(note.id) != replacing && note.text != text);
        ensure!(
            others.map(|note| note.text.len() + 3).sum::<usize>() + text.len() <= MAX_NOTES_BYTES,
            "this project's notes are at their limit of {MAX_NOTES_BYTES} bytes; make room with `tenter memory forget`"
        );
        Ok(text)
    }

    fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }
}
