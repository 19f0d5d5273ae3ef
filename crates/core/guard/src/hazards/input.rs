//! The text that a line itself puts on a command's standard input.

use tenter_bash::{Command, Kind, Redirect};
use tenter_text::listed;

/// How far back in a pipeline or a chain of wrappers the text is looked for.
const FURTHEST_SOURCE: usize = 8;

/// What the last of `commands` reads. `None` if it is what the whole line reads.
pub(super) fn of(commands: &[Command]) -> Option<Vec<String>> {
    let (command, earlier) = commands.split_last()?;
    let passes_input_on = |it: &&Command| it.kind == Kind::Wrapper || it.name.text.is_empty();
    let wrappers = earlier.iter().rev().take_while(passes_input_on).take(FURTHEST_SOURCE);
    if let Some(text) = std::iter::once(command).chain(wrappers).find_map(here_document) {
        return Some(vec![text]);
    }
    // `psql -f <(echo …)` reads it as a file.
    let substituted =
        || command.arguments.iter().find(|it| !it.is_known()).map(|it| it.producers.clone());
    let sources =
        if command.upstream.is_empty() { substituted()? } else { command.upstream.clone() };
    let sources = earlier.get(sources).filter(|it| !it.is_empty())?;
    Some(
        sources[sources.len().saturating_sub(FURTHEST_SOURCE)..].iter().flat_map(printed).collect(),
    )
}

fn here_document(command: &Command) -> Option<String> {
    command.redirects.iter().rev().find_map(|redirect| match redirect {
        Redirect::Text(text) => Some(text.text.clone()),
        _ => None,
    })
}

/// What `command` is likely to print, as far as its words show.
fn printed(command: &Command) -> Vec<String> {
    let words = command.words().skip(1);
    if listed("echo printf yes", command.program()) {
        let words: Vec<_> =
            words.skip_while(|word| listed("-e -n -ne -en %s %s\\n", word)).collect();
        vec![words.join(" ").replace("\\n", "\n").replace("\\r", "")]
    } else if listed("psql mysql mariadb sqlite3", command.program()) {
        // A query that writes statements has them in its strings.
        words.flat_map(|word| word.split('\'').skip(1).step_by(2)).map(str::to_owned).collect()
    } else if listed("pg_dump mysqldump", command.program())
        && command.words().any(|word| listed("--clean --add-drop-table --add-drop-database", word))
    {
        vec!["DROP TABLE".to_owned()]
    } else if command.words().any(|word| word == "sqlflush") {
        vec!["TRUNCATE TABLE".to_owned()]
    } else {
        here_document(command).into_iter().collect()
    }
}
