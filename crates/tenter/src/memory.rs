//! `tenter memory`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, Subcommand};
use serde_json::json;
use tenter_knowledge::memory::{self, Import, Memory, Note, OMC_FILE, StrandedNotes, omc_notes};
use tenter_runtime::Context;
use tenter_text::count;
use tenter_worktree::resolve;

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
    /// Bring in the notes that you wrote under oh-my-claudecode, or in another folder
    Import {
        /// Where a project is, or was before it moved
        #[arg(long, value_name = "FOLDER")]
        from: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Output> {
        let news = context.attempt(memory::follow_rename(context)).flatten();
        let kept = |note: Note| {
            Output::new(json!(note)).with_line(format!("Note {}: {}", note.id, note.text))
        };
        let mut output = match self.action.unwrap_or(Action::List) {
            Action::List => list(context)?,
            Action::Add { text } => {
                kept(Memory::update(context, |memory| memory.add(&text.join(" ")))??)
            }
            Action::Edit { id, text } => {
                kept(Memory::update(context, |memory| memory.edit(id, &text.join(" ")))??)
            }
            Action::Forget { id } => {
                let text = Memory::update(context, |memory| memory.forget(id))??;
                Output::new(json!({"forgot": id, "text": text}))
                    .with_line(format!("Forgot {id}: {text}"))
            }
            Action::Import { from: None } => import_from_omc(context)?,
            Action::Import { from: Some(folder) } => import_from_folder(context, &folder)?,
        };
        if let Some(news) = news {
            output.line(news);
        }
        Ok(output)
    }
}

fn list(context: &Context) -> Result<Output> {
    let memory = Memory::of(context)?;
    let stranded = if memory.notes.is_empty() { stranded_notes(context)? } else { Vec::new() };
    let mut output = Output::new(
        json!({"notes": memory.notes, "commands": memory.commands, "stranded": stranded}),
    );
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
    for notes in &stranded {
        output.line(notes.describe());
    }
    Ok(output)
}

/// The history of sessions knows the folders of notes that were written before those were listed.
fn stranded_notes(context: &Context) -> Result<Vec<StrandedNotes>> {
    let history = tenter_session::upkeep::history(&context.store)?;
    let folders: Vec<PathBuf> = history.into_iter().map(|session| session.project).collect();
    memory::stranded_notes(context, &folders)
}

fn import_from_omc(context: &Context) -> Result<Output> {
    let json = context
        .project
        .read(OMC_FILE)?
        .with_context(|| format!("this project has no {OMC_FILE}"))?;
    let texts = omc_notes(&json).context(OMC_FILE)?;
    let import = Memory::update(context, |memory| memory.import(&texts))?;
    Ok(describe(&import, &format!(" {OMC_FILE} is unchanged.")))
}

fn import_from_folder(context: &Context, folder: &Path) -> Result<Output> {
    let folder = resolve(&context.cwd.join(folder));
    let import = memory::import_from(context, &folder)?;
    ensure!(import != Import::default(), "there are no notes for {}", folder.display());
    Ok(describe(&import, ""))
}

fn describe(import: &Import, remark: &str) -> Output {
    let Import { added, already_known, refused } = import;
    let mut output =
        Output::new(json!({"imported": added, "already_known": already_known, "refused": refused}));
    output.line(format!(
        "Imported {}; {already_known} already known.{remark}",
        count(*added, "note")
    ));
    for refusal in refused {
        output.styled(BAD, "not imported: ", refusal);
    }
    output.exit_with((!refused.is_empty()).into())
}
