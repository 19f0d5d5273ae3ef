//! `tenter memory`.

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};
use serde_json::json;
use tenter_knowledge::memory::{Memory, Note, OMC_FILE, omc_notes};
use tenter_runtime::Context;
use tenter_store::Folder;
use tenter_text::{count, one_line, redact};

use crate::output::{BAD, HEADING, Output};

/// List, add, edit and forget what Claude is told about this project
#[derive(Args)]
#[command(after_help = "Examples:
  tenter memory
  tenter memory add \"Migrations live in db/\"
  tenter memory forget 3")]
pub struct Command {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Show the notes and the learned commands (the default)
    List,
    /// Add a note
    Add {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Rewrite a note, or turn a learned command into a note of your own
    Edit {
        id: u32,
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Forget a note or a learned command
    Forget { id: u32 },
    /// Bring in the notes that you wrote under oh-my-claudecode
    Import,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Output> {
        let folder = context.project_state()?;
        let kept = |note: Note| {
            Output::new(json!(note)).with_line(format!("Note {}: {}", note.id, note.text))
        };
        match self.action.unwrap_or(Action::List) {
            Action::List => Ok(list(&folder.read()?)),
            Action::Add { text } => {
                folder.update(|memory: &mut Memory| memory.add(&text.join(" ")))?.map(kept)
            }
            Action::Edit { id, text } => {
                folder.update(|memory: &mut Memory| memory.edit(id, &text.join(" ")))?.map(kept)
            }
            Action::Forget { id } => {
                let text = folder.update(|memory: &mut Memory| memory.forget(id))??;
                Ok(Output::new(json!({"forgot": id, "text": text}))
                    .with_line(format!("Forgot {id}: {text}")))
            }
            Action::Import => import(context, &folder),
        }
    }
}

fn list(memory: &Memory) -> Output {
    let mut output = Output::new(json!({"notes": memory.notes, "commands": memory.commands}));
    let notes: Vec<_> =
        memory.notes.iter().map(|note| (note.id, note.text.replace('\n', "\n     "))).collect();
    let commands: Vec<_> =
        memory.commands.iter().map(|command| (command.id, command.describe())).collect();
    if notes.is_empty() && commands.is_empty() {
        output.line("Nothing is remembered here. Begin a prompt with `remember:` to add a note.");
    }
    for (heading, entries) in [("Notes", notes), ("Learned commands", commands)]
        .into_iter()
        .filter(|(_, entries)| !entries.is_empty())
    {
        output.styled(HEADING, heading, "");
        for (id, text) in entries {
            output.line(format!("{id:3}  {text}"));
        }
    }
    output
}

fn import(context: &Context, folder: &Folder) -> Result<Output> {
    let json = context
        .project
        .read(OMC_FILE)?
        .with_context(|| format!("this project has no {OMC_FILE}"))?;
    let texts = omc_notes(&json).context(OMC_FILE)?;
    let (added, refused) = folder.update(|memory: &mut Memory| {
        let before = memory.notes.len();
        let refusal = |text: &String| {
            memory.add(text).err().map(|why| format!("\"{}\": {why}", one_line(&redact(text), 60)))
        };
        let refused: Vec<String> = texts.iter().filter_map(refusal).collect();
        (memory.notes.len() - before, refused)
    })?;
    let known = texts.len() - added - refused.len();
    let mut output =
        Output::new(json!({"imported": added, "already_known": known, "refused": refused}));
    output.line(format!(
        "Imported {}; {known} already known. {OMC_FILE} is unchanged.",
        count(added, "note")
    ));
    for refusal in &refused {
        output.styled(BAD, "not imported: ", refusal);
    }
    Ok(output.exit_with((!refused.is_empty()).into()))
}
