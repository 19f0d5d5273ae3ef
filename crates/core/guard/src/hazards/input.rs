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
    let upstream = earlier.get(command.upstream.clone()).filter(|it| !it.is_empty())?;
    let nearest = &upstream[upstream.len().saturating_sub(FURTHEST_SOURCE)..];
    Some(nearest.iter().flat_map(printed).collect())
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
    } else {
        here_document(command).into_iter().collect()
    }
}
