//! `tenter undo`.

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use tenter_runtime::Context;
use tenter_session::history::{Goal, Undone};
use tenter_text::count;
use tenter_worktree::{Obstacle, OtherEdits, quoted};

use crate::output::{BAD, NOTE, Output};
use crate::sessions::LoopChoice;

/// Of the files that simply went back, and of those that were left alone.
const SHOWN_FILES: usize = 20;

/// Put the files back as they were before a loop, and keep your own edits
#[derive(Args)]
#[command(after_help = "Examples:
  tenter undo
  tenter undo 3
  tenter undo --redo

Commits and the index are left alone. It exits with 1 if a file could not be put back.")]
pub struct Undo {
    /// Go back to before this iteration [default: the start]
    #[arg(value_name = "N")]
    iteration: Option<u32>,
    /// Take back the latest undo
    #[arg(long, conflicts_with = "iteration")]
    redo: bool,
    /// Put back files that you have edited too; your versions are saved for --redo
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    choice: LoopChoice,
}

impl Undo {
    pub fn run(self, context: &Context) -> Result<Output> {
        let history = self.choice.history(context)?;
        let goal = match self.iteration {
            Some(iteration) => Goal::Before(iteration),
            None if self.redo => Goal::Redo,
            None => history.start(),
        };
        let other_edits = if self.force { OtherEdits::Overwrite } else { OtherEdits::Keep };
        let undone = history.undo(goal, other_edits)?;
        let mut output = Output::new(self.json(goal, &undone));
        self.list_files(&mut output, goal, &undone);
        self.advise(&mut output, goal, &undone);
        let has_failed = undone.obstacles.values().any(|it| *it != Obstacle::Ignored);
        Ok(output.exit_with(has_failed.into()))
    }

    /// The files in each of these, in the order in which they are shown.
    fn actions(&self, undone: &Undone) -> [(&'static str, Vec<String>); 5] {
        let [mut restored, mut removed, mut merged, mut overwritten] = Default::default();
        for (path, change) in &undone.changes.0 {
            let list: &mut Vec<_> =
                match (undone.edited_by_others.binary_search(path), change.after) {
                    (Ok(_), _) if self.force => &mut overwritten,
                    (Ok(_), _) => &mut merged,
                    (Err(_), Some(_)) => &mut restored,
                    (Err(_), None) => &mut removed,
                };
            list.push(quoted(path));
        }
        let left_alone = undone.left_alone.iter().map(|path| quoted(path)).collect();
        [
            ("restored", restored),
            ("removed", removed),
            ("merged", merged),
            ("overwritten", overwritten),
            ("kept", left_alone),
        ]
    }

    fn json(&self, goal: Goal, undone: &Undone) -> Value {
        let not_restored = undone.obstacles.iter().map(|(path, obstacle)| {
            let mut entry = json!(obstacle);
            entry["path"] = quoted(path).into();
            entry
        });
        let mut json = json!({
            "before_iteration": if let Goal::Before(iteration) = goal { Some(iteration) } else { None },
            "not_restored": not_restored.collect::<Vec<_>>(),
            "head_moved_from": undone.head_moved_from,
        });
        for (action, paths) in self.actions(undone) {
            json[action] = paths.into();
        }
        json
    }

    fn list_files(&self, output: &mut Output, goal: Goal, undone: &Undone) {
        let moment = match goal {
            Goal::Before(1) => "the start of the loop".into(),
            Goal::Before(iteration) => format!("before iteration {iteration}"),
            Goal::Redo => "before the undo".into(),
        };
        output.line(match undone.changes.0.len() {
            0 if undone.obstacles.is_empty() => {
                format!("Nothing is left to take back to {moment}.")
            }
            files => format!("Took {} back to {moment}.", count(files, "file")),
        });
        for (action, paths) in self.actions(undone) {
            let (remark, shown) = match action {
                "merged" => (": your edits are still in it", usize::MAX),
                "overwritten" => (": your version is saved", usize::MAX),
                "kept" => (": not the loop's change", SHOWN_FILES),
                _ => ("", SHOWN_FILES),
            };
            for path in paths.iter().take(shown) {
                output.line(format!("  {action:13}{path}{remark}"));
            }
            if paths.len() > shown {
                output.line(format!("  {action:13}and {} more", paths.len() - shown));
            }
        }
        for (path, obstacle) in &undone.obstacles {
            output.styled(BAD, "  not restored ", format!("{}: {obstacle}", quoted(path)));
        }
    }

    fn advise(&self, output: &mut Output, goal: Goal, undone: &Undone) {
        let option = self.choice.option();
        if undone.obstacles.values().any(|obstacle| *obstacle == Obstacle::Conflict) {
            output.line("With --force, such files go back too, and your versions are saved.");
        }
        if let Some(start) = &undone.head_moved_from {
            let news = format!(
                "HEAD has moved since the loop began, and its commits and the index are left alone: see `git log {start:.10}..`."
            );
            output.styled(NOTE, news, "");
        }
        if undone.may_claude_be_writing {
            output.styled(
                NOTE,
                "If Claude is still finishing its reply, run this again once it has stopped.",
                "",
            );
        }
        if goal != Goal::Redo && !undone.changes.0.is_empty() {
            output.line(format!(
                "Ignored files are not covered. `tenter undo --redo{option}` takes this back."
            ));
        }
    }
}
