//! Gives the commands of PowerShell and `cmd` as their POSIX equivalents, so that one set of rules
//! serves all shells.

mod cmd;
mod cmdlets;
mod parameters;
mod paths;

pub(crate) use cmdlets::stops_on_error;
pub(crate) use paths::Paths;

use tenter_text::listed;

use crate::syntax::ELEMENT_SEPARATOR;
use crate::walk::MOST_WORDS;
use crate::{Shell, Word};

/// Programs whose arguments are code or text, in which a backslash stays one.
const TAKE_TEXT: &str = "cmd pwsh powershell echo";

/// The words of the POSIX command that does what `words` do in `shell`.
pub(crate) fn translate(shell: Shell, words: &[Word], input: &Word, paths: &Paths) -> Vec<Word> {
    let words = if shell == Shell::Cmd { cmd::without_prefixes(words) } else { words };
    let Some((name, arguments)) = words.split_first() else { return Vec::new() };
    let lower_case = name.text.to_lowercase();
    let built_in = match shell {
        Shell::Cmd => cmd::translate_builtin(&lower_case, arguments, paths),
        _ => cmdlets::translate(&lower_case, arguments, input, paths),
    };
    built_in.unwrap_or_else(|| program(name, arguments, paths))
}

/// A program that is no part of the shell.
fn program(name: &Word, arguments: &[Word], paths: &Paths) -> Vec<Word> {
    let path = paths.resolve(name);
    let (folder, file) = path.text.split_at(path.text.rfind('/').map_or(0, |slash| slash + 1));
    let file = file.to_lowercase();
    let program = match file.rsplit_once('.') {
        Some((_, "ps1")) => return command("pwsh -File", [path]),
        Some((stem, extension)) if listed("exe cmd bat com", extension) => stem,
        _ => &file,
    };
    if let Some(words) = cmd::translate_tool(program, arguments, paths) {
        return words;
    }
    let tight_comma = format!(",{ELEMENT_SEPARATOR}");
    let joined = arguments.iter().map(|word| word.with_text(word.text.replace(&tight_comma, ",")));
    let arguments = joined
        .flat_map(|word| elements(&word))
        .map(|word| if listed(TAKE_TEXT, program) { word } else { paths.resolve_if_path(word) });
    [name.with_text(format!("{folder}{program}"))].into_iter().chain(arguments).collect()
}

/// The blank-separated words of `start`, then `arguments`.
fn command(start: &str, arguments: impl IntoIterator<Item = Word>) -> Vec<Word> {
    start.split(' ').map(Word::literal).chain(arguments).collect()
}

/// The elements of the array that `word` holds.
pub(crate) fn elements(word: &Word) -> Vec<Word> {
    let parts = word.text.split_inclusive(ELEMENT_SEPARATOR).map(|part| {
        let element = part.strip_suffix(ELEMENT_SEPARATOR);
        element.map_or(part, |element| element.strip_suffix(',').unwrap_or(element))
    });
    parts.take(MOST_WORDS).map(|part| word.with_text(part)).collect()
}

/// The array of `elements`.
pub(crate) fn array<'a>(elements: impl IntoIterator<Item = &'a Word>) -> Word {
    Word::join_with(ELEMENT_SEPARATOR, elements)
}

/// The device that stands for a drive's letter or a disk's number.
fn disk(name: &str) -> Word {
    Word::literal(format!("/dev/disk/{}", name.trim_end_matches([':', '\\'])))
}
