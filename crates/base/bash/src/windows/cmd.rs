//! The builtins of `cmd`, and the tools that take switches as it does.

use tenter_text::listed;

use super::paths::{Paths, search, split_name};
use super::{command, disk};
use crate::Word;

/// Whether `word` is `/s`, `/s/q` or `/a:h`.
pub(super) fn is_switch(word: &Word) -> bool {
    let is_letter = |switch: &str| switch.split(':').next().is_some_and(|name| name.len() == 1);
    word.text.strip_prefix('/').is_some_and(|switches| switches.split('/').all(is_letter))
}

fn has_switch(arguments: &[Word], names: &str) -> bool {
    let switches = arguments.iter().filter_map(|word| word.text.strip_prefix('/'));
    switches.flat_map(|text| text.split('/')).any(|name| listed(names, &name.to_lowercase()))
}

/// The command after `if exist x`, `call` and the like.
pub(super) fn without_prefixes(mut words: &[Word]) -> &[Word] {
    let mut is_in_condition = false;
    while let Some(first) = words.first() {
        let length = match first.text.to_lowercase().as_str() {
            "call" | "do" | "else" => 1,
            "if" => {
                is_in_condition = true;
                1
            }
            "not" | "/i" if is_in_condition => 1,
            "exist" | "defined" | "errorlevel" if is_in_condition => 2,
            comparison if is_in_condition && comparison.contains("==") => 1,
            _ => break,
        };
        words = words.get(length..).unwrap_or_default();
    }
    words
}

/// The equivalent of the builtin that is called `name` in lower case, if it matters.
pub(super) fn translate_builtin(
    name: &str,
    arguments: &[Word],
    paths: &Paths,
) -> Option<Vec<Word>> {
    let files = arguments.iter().filter(|word| !is_switch(word)).map(|word| paths.resolve(word));
    let recurses =
        arguments.iter().any(|word| is_switch(word) && has_switch(std::slice::from_ref(word), "s"));
    Some(match name {
        "rd" | "rmdir" => command(if recurses { "rm -rf" } else { "rmdir" }, files),
        "del" | "erase" if recurses => command("rm -rf", files.map(|path| deleted_below(&path))),
        "del" | "erase" => command("rm -f", files),
        "cd" | "chdir" if arguments.is_empty() => command("pwd", []),
        "cd" | "chdir" => command("cd", files),
        "pushd" => command("pushd", files),
        "md" | "mkdir" => command("mkdir -p", files),
        "copy" => command("cp", files),
        "move" => command("mv", files),
        "type" => command("cat", files),
        _ => return None,
    })
}

/// `del /s` takes all that is in a folder, or the files of a name at any depth.
fn deleted_below(path: &Word) -> Word {
    match split_name(path) {
        (folder, "*.*") => search(&folder, "*", true),
        (folder, name) if name.contains(['*', '?']) => search(&folder, name, true),
        _ => path.clone(),
    }
}

/// The equivalent of one of Windows' own programs.
pub(super) fn translate_tool(name: &str, arguments: &[Word], paths: &Paths) -> Option<Vec<Word>> {
    match (name, arguments) {
        ("format", [drive, ..]) if drive.text.ends_with(':') => {
            Some(command("mkfs", [disk(&drive.text)]))
        }
        ("robocopy", [source, destination, options @ ..]) => {
            let start = if has_switch(options, "l") {
                "rsync -r --dry-run"
            } else if has_switch(options, "mir purge") {
                "rsync -r --delete"
            } else {
                "rsync -r"
            };
            let contents = search(&paths.resolve(source), "", false);
            Some(command(start, [contents, paths.resolve(destination)]))
        }
        _ => None,
    }
}
