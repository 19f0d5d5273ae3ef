//! Asks once for a simplifying pass over the source files that Claude changed. Off by default.

use std::collections::BTreeSet;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use tenter_client::transcript::{Cursor, Entry, Topic, Transcript};
use tenter_runtime::events::Stop;
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::verdict::WorkScope;
use tenter_store::Record;

const SOURCE_EXTENSIONS: [&str; 33] = [
    "c", "cc", "cjs", "cpp", "cs", "dart", "ex", "exs", "go", "h", "hpp", "hs", "java", "js",
    "jsx", "kt", "lua", "m", "mjs", "ml", "mts", "php", "py", "rb", "rs", "scala", "sh", "svelte",
    "swift", "ts", "tsx", "vue", "zig",
];
const MAX_FILES: usize = 100;

#[derive(Default, Serialize, Deserialize)]
struct Passes {
    /// Changes before this have had their pass, or need none.
    cursor: Cursor,
    /// The digest of the change that was last asked about.
    asked_about: String,
    /// The pass is under way, and its own edits call for no other.
    is_under_way: bool,
}

impl Record for Passes {
    const NAME: &'static str = "simplifier";
}

fn main() -> ExitCode {
    hook!().on(ask).run()
}

fn ask(context: &Context, event: &Stop) -> Result<Reply<Stop>> {
    let Some((state, transcript)) = context.state()?.zip(context.conversation.transcript()) else {
        return Ok(Reply::silent());
    };
    let passes: Passes = state.read()?;
    let had_mode = state.live_loop()?.is_some()
        || state.has_loop_in_turn(context.conversation.turn.as_deref())?;
    if had_mode || (passes.is_under_way && event.stop_hook_active) {
        state.write(&Passes { cursor: transcript.end(), is_under_way: false, ..passes })?;
        return Ok(Reply::silent());
    }
    if event.stop_hook_active
        || event.background_tasks.iter().any(|task| task.is_live() && task.is_delegated())
    {
        return Ok(Reply::silent());
    }

    let (cursor, changed) = changed_sources(context, &transcript, passes.cursor)?;
    let mut files = Vec::new();
    let mut content = String::new();
    for path in changed {
        let Ok(Some(text)) = context.project.read(&path) else { continue };
        content += &tenter_text::digest(text + &path);
        files.push(path);
        if files.len() == MAX_FILES {
            break;
        }
    }
    let change = tenter_text::digest(content);
    let is_new = !files.is_empty() && change != passes.asked_about;
    state.write(&Passes {
        cursor,
        asked_about: if is_new { change } else { passes.asked_about },
        is_under_way: is_new,
    })?;
    if !is_new {
        return Ok(Reply::silent());
    }
    let files = tenter_text::list(&files, 600);
    context.log(&format!("asked for a pass over {files}"));
    Ok(Reply::keep_working(format!(
        "Before you finish, read your changes to {files} once more. Remove duplication, dead code and needless \
         nesting without changing behaviour, and re-run the tests if you edit. If they are already simple, say so."
    )))
}

fn changed_sources(
    context: &Context,
    transcript: &Transcript,
    from: Cursor,
) -> Result<(Cursor, BTreeSet<String>)> {
    let mut files = BTreeSet::new();
    let mut turn_began = None;
    let mut ran_commands = false;
    let cursor = transcript.scan_recent(
        from,
        &[Topic::Prompts, Topic::Edits, Topic::Commands],
        |entry| match entry {
            Entry::Prompt { at, .. } => turn_began = turn_began.or(at),
            Entry::Edited(path) => drop(files.insert(context.project.relative(path))),
            Entry::Ran { .. } => ran_commands = true,
            _ => {}
        },
    )?;
    if ran_commands && let Some(began) = turn_began {
        files.extend(context.project.written_since(began.into(), &WorkScope::new(context, &[]))?);
    }
    files.retain(|path| {
        path.rsplit_once('.').is_some_and(|(_, extension)| SOURCE_EXTENSIONS.contains(&extension))
    });
    Ok((cursor, files))
}
