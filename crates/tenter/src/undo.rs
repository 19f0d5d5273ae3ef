//! `tenter undo`.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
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
    /// Also put back files where your edits do not merge; your versions are saved for --redo
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    choice: LoopChoice,
}

/// What became of a file, in the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Restored,
    Removed,
    Merged,
    Overwritten,
    Kept,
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
        let mut output = Output::new(json(goal, &undone));
        list_files(&mut output, goal, &undone);
        self.advise(&mut output, goal, &undone);
        let has_failed = undone.obstacles.values().any(|it| *it != Obstacle::Ignored);
        Ok(output.exit_with(has_failed.into()))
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

fn files_by_action(undone: &Undone) -> BTreeMap<Action, Vec<String>> {
    use Action::{Kept, Merged, Overwritten, Removed, Restored};
    let mut files = BTreeMap::from([Restored, Removed, Merged, Overwritten].map(|it| (it, vec![])));
    for (path, change) in &undone.changes.0 {
        let action = match (undone.edited_by_others.get(path), change.after) {
            (Some(OtherEdits::Overwrite), _) => Overwritten,
            (Some(OtherEdits::Keep), _) => Merged,
            (None, Some(_)) => Restored,
            (None, None) => Removed,
        };
        files.entry(action).or_default().push(quoted(path));
    }
    files.insert(Kept, undone.left_alone.iter().map(|path| quoted(path)).collect());
    files
}

fn json(goal: Goal, undone: &Undone) -> Value {
    let not_restored = undone.obstacles.iter().map(|(path, obstacle)| {
        let mut entry = json!(obstacle);
        entry["path"] = quoted(path).into();
        entry
    });
    let mut json = json!(files_by_action(undone));
    json["not_restored"] = not_restored.collect();
    json["head_moved_from"] = json!(undone.head_moved_from);
    json["before_iteration"] = match goal {
        Goal::Before(iteration) => iteration.into(),
        Goal::Redo => Value::Null,
    };
    json
}

fn list_files(output: &mut Output, goal: Goal, undone: &Undone) {
    let moment = match goal {
        Goal::Before(1) => "the start of the loop".into(),
        Goal::Before(iteration) => format!("before iteration {iteration}"),
        Goal::Redo => "before the undo".into(),
    };
    output.line(match undone.changes.0.len() {
        0 if undone.obstacles.is_empty() => format!("Nothing is left to take back to {moment}."),
        files => format!("Took {} back to {moment}.", count(files, "file")),
    });
    for (action, paths) in files_by_action(undone) {
        let (label, remark, shown) = match action {
            Action::Restored => ("restored", "", SHOWN_FILES),
            Action::Removed => ("removed", "", SHOWN_FILES),
            Action::Merged => ("merged", ": your edits are still in it", usize::MAX),
            Action::Overwritten => ("overwritten", ": your version is saved", usize::MAX),
            Action::Kept => ("kept", ": not the loop's change", SHOWN_FILES),
        };
        for path in paths.iter().take(shown) {
            output.line(format!("  {label:13}{path}{remark}"));
        }
        if paths.len() > shown {
            output.line(format!("  {label:13}and {} more", paths.len() - shown));
        }
    }
    for (path, obstacle) in &undone.obstacles {
        output.styled(BAD, "  not restored ", format!("{}: {obstacle}", quoted(path)));
    }
}
