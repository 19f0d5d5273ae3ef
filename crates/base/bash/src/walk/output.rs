//! What the few commands print whose output follows from their arguments.

use std::path::Path;

use tenter_text::listed;

use super::windows_command::windows_output;
use super::{Place, Walker};
use crate::syntax::bash::escapes;
use crate::{Arguments, Command, Shell, UNKNOWN, Word};

/// What `mktemp` prints: a name that is [`UNKNOWN`].
pub(super) const TEMPORARY_FILE: &str = "/tmp/\u{fffd}";

impl Walker<'_> {
    /// What the commands from position `first` on would print.
    pub(super) fn output_since(&mut self, first: usize, place: Place) -> Word {
        let input = place.input;
        let commands = &self.script.commands;
        let last = commands[first..].last();
        let output = last.and_then(|command| match place.shell {
            Shell::Bash => self.output(command, input),
            _ => windows_output(command, input).or_else(|| self.output(command, input)),
        });
        let mut output = output.unwrap_or_else(Word::unknown);
        output.is_computed = true;
        output.add_producers(&(first..commands.len()));
        output.add_producers(&input.producers);
        if self.spend(output.text.len()) { output } else { Word::unknown() }
    }

    fn output(&self, command: &Command, input: &Word) -> Option<Word> {
        let operands = || Arguments::parse_leading(&command.arguments, "").1;
        let path = |path: Option<&Path>| Some(Word::from_path(path));
        match command.program() {
            "echo" => Some(with_line_breaks(&Word::join(operands()))),
            "printf" => match operands() {
                [text] => Some(with_line_breaks(text)),
                [format, rest @ ..] if escapes::decode(&format.text).trim() == "%s" => {
                    Some(Word::join(rest))
                }
                _ => None,
            },
            "cat" if operands().is_empty() && command.redirects.is_empty() => Some(input.clone()),
            "cat" if operands().is_empty() => command.redirected_input(),
            "pwd" => path(command.folder.as_deref()),
            "which" | "command" => operands().first().cloned(),
            "realpath" | "readlink" => path(command.path(operands().first()?).as_deref()),
            "dirname" => {
                path(Path::new(&operands().first()?.text).parent().filter(|it| it.has_root()))
            }
            "basename" if operands().len() == 1 => {
                path(Path::new(&operands().first()?.text).file_name().map(Path::new))
            }
            "mktemp" => Some(Word::literal(TEMPORARY_FILE)),
            "find" => Some(Word::join(&command.found())),
            "ls" if operands().is_empty() => Some(every_file()),
            "ls" if Arguments::parse(&command.arguments, "").has("-d") => {
                Some(Word::join(operands()))
            }
            "git" => self.output_of_git(command),
            _ => None,
        }
    }

    fn output_of_git(&self, command: &Command) -> Option<Word> {
        if command.words().eq(["git", "ls-files"]) {
            return Some(every_file());
        }
        if command.words().any(|word| listed("ls-files --name-only", word)) {
            return Some(every_file().with_text(format!("**/{UNKNOWN}")));
        }
        let folder = command.folder.as_deref()?;
        let top = self.start.work_tree.filter(|top| folder.starts_with(top))?;
        let path = match command.words().take(4).collect::<Vec<_>>()[..] {
            [_, "rev-parse", "--show-toplevel"] => top.to_owned(),
            [_, "rev-parse", "--git-dir" | "--absolute-git-dir" | "--git-common-dir"] => {
                top.join(".git")
            }
            _ => return None,
        };
        Some(Word::from_path(Some(&path)))
    }
}

fn every_file() -> Word {
    Word { is_pattern: true, ..Word::literal("*") }
}

fn with_line_breaks(text: &Word) -> Word {
    text.with_text(text.text.replace("\\n", "\n"))
}
