//! The ways in which one of the client's rules could name a command.

use tenter_bash::Command;
use tenter_toolchains::Invocation;

/// `line` as typed, each of its parts, and each of its `commands` under all of its names.
pub(super) fn spellings(line: &str, commands: &[Command]) -> Vec<String> {
    let mut spellings = literal_spellings(line, commands);
    for command in commands {
        spellings.extend(Invocation::of(command).map(|it| it.spellings()).unwrap_or_default());
        // `ls` is short for `list` in `gh`.
        spellings.push(command.words().collect::<Vec<_>>().join(" ").replacen(" ls", " list", 1));
    }
    spellings
}

/// `line` as typed, each of its parts, and each of `commands` with and without its folder and its
/// variables.
pub fn literal_spellings<'a>(
    line: &str,
    commands: impl IntoIterator<Item = &'a Command>,
) -> Vec<String> {
    let parts = line.split(['|', ';', '\n', '(', ')']).flat_map(|part| part.split("&&"));
    let mut spellings: Vec<String> = parts.chain([line]).map(String::from).collect();
    for command in commands {
        let arguments = command.words().skip(1).collect::<Vec<_>>().join(" ");
        let assignments = command.assignments.iter();
        let assignments: Vec<String> =
            assignments.map(|(name, value)| format!("{name}={}", value.text)).collect();
        let assigned = format!("{} {}", assignments.join(" "), command.name.text);
        let names = [command.program(), &command.name.text, &assigned];
        spellings.extend(names.map(|name| format!("{name} {arguments}")));
    }
    spellings
}
