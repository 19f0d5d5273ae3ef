//! `tenter diff`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};
use tenter_runtime::Context;
use tenter_session::history::{FileDiff, Selection};
use tenter_text::printable;
use tenter_worktree::{FileKind, LineKind, Patch, SavedFile, path_of, quoted};

use crate::output::{HEADING, Output};
use crate::sessions::LoopChoice;

/// Show what a loop changed, through Bash too, as a patch
#[derive(Args)]
#[command(after_help = "Examples:
  tenter diff
  tenter diff 3
  tenter diff --concerns
  tenter diff | git -C ../other-checkout apply")]
pub struct Diff {
    /// Only this iteration [default: all of them]
    #[arg(value_name = "N")]
    iteration: Option<u32>,
    /// Only the tests, data and settings that the loop's concerns are about
    #[arg(long, conflicts_with = "iteration")]
    concerns: bool,
    #[command(flatten)]
    choice: LoopChoice,
}

impl Diff {
    pub fn run(self, context: &Context, as_json: bool) -> Result<Output> {
        let history = self.choice.history(context)?.up_to_now()?;
        let selection = match self.iteration {
            Some(iteration) => Selection::Iteration(iteration),
            None if self.concerns => Selection::Concerns,
            None => Selection::All,
        };
        let is_for_a_program = !as_json && !io::stdout().is_terminal();
        let mut files = Vec::new();
        let mut patches = Vec::new();
        for diff in history.diff(selection)? {
            let FileDiff { path, versions } = diff?;
            let note = |text: &str| context.store.notify(format!("{}: {text}", quoted(&path)));
            match versions {
                Err(obstacle) => {
                    note(&obstacle.to_string());
                    files.push(json!({"path": quoted(&path), "saved": false}));
                }
                Ok(_) if is_for_a_program && path_of(&path).is_absolute() => {
                    note("it is outside the project, so the patch leaves it out");
                }
                Ok([before, after]) => {
                    if let Some(change) = unusual_change_of_mode(before.as_ref(), after.as_ref()) {
                        note(&change);
                    }
                    let patch = Patch::new(&path, before.as_ref(), after.as_ref());
                    files.extend(as_json.then(|| described(&path, &[before, after], &patch)));
                    patches.push(patch);
                }
            }
        }
        Ok(if as_json {
            Output::new(json!({"files": files}))
        } else if is_for_a_program {
            Output::exact(patches.iter().flat_map(Patch::bytes).collect())
        } else if patches.is_empty() {
            let nothing = if self.concerns {
                "No concern is about a changed file."
            } else {
                "No changes to show."
            };
            Output::default().with_line(nothing)
        } else {
            for_a_terminal(&patches)
        })
    }
}

/// A patch knows only whether a file is executable.
fn unusual_change_of_mode(before: Option<&SavedFile>, after: Option<&SavedFile>) -> Option<String> {
    let (FileKind::Regular(before), FileKind::Regular(after)) = (before?.0, after?.0) else {
        return None;
    };
    ((before ^ after) & !0o111 != 0 || (before != after && (before ^ after) & 0o100 == 0))
        .then(|| format!("its mode went from {before:o} to {after:o}, which a patch cannot say"))
}

fn described(path: &str, versions: &[Option<SavedFile>; 2], patch: &Patch) -> Value {
    json!({
        "path": quoted(path),
        "saved": true,
        "change": match versions {
            [None, _] => "added",
            [_, None] => "deleted",
            _ => "modified",
        },
        "binary": patch.count(LineKind::Binary) > 0,
        "added": patch.count(LineKind::Added),
        "removed": patch.count(LineKind::Removed),
        "patch": String::from_utf8(patch.bytes().collect()).ok(),
    })
}

fn for_a_terminal(patches: &[Patch]) -> Output {
    let mut output = Output::default();
    for (kind, line) in patches.iter().flat_map(|patch| &patch.0) {
        let style = match kind {
            LineKind::Header => HEADING,
            LineKind::Position => AnsiColor::Cyan.on_default(),
            LineKind::Context => Style::new(),
            LineKind::Removed => AnsiColor::Red.on_default(),
            LineKind::Added => AnsiColor::Green.on_default(),
            LineKind::Binary => continue,
        };
        output.styled(style, spelt_out(line), "");
    }
    output
}

/// `line` with an escape for all that a terminal would act on. A reviewer must see that it is there.
fn spelt_out(line: &[u8]) -> String {
    let mut text = String::new();
    for chunk in line.utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_plain = character.is_ascii_graphic()
                || character == ' '
                || printable(character.encode_utf8(&mut [0; 4])).starts_with(character);
            if is_plain { text.push(character) } else { text.extend(character.escape_default()) }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out() {
        let line = ["+\té\x1b]0;x\x07\u{9b}\u{202e}\r".as_bytes(), b"\xff"].concat();
        assert_eq!(spelt_out(&line), "+\té\\u{1b}]0;x\\u{7}\\u{9b}\\u{202e}\\r\\xff");
    }
}
