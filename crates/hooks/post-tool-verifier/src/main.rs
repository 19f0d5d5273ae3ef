//! Reports what an edit broke and runs the formatter; as `background`, runs the slow check.

mod background;
mod formatter;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use tenter_runtime::events::PostToolUse;
use tenter_runtime::tools::{FileChange, FileChangeResult};
use tenter_runtime::{Context, Reply, Result, hook};

/// Larger files are generated, and are not looked at.
const MAX_FILE: u64 = 8 << 20;

fn main() -> ExitCode {
    let is_background = env::args_os().nth(1).is_some_and(|argument| argument == "background");
    hook!().on(if is_background { background::check } else { verify }).run()
}

fn verify(context: &Context, event: &PostToolUse) -> Result<Reply<PostToolUse>> {
    let Some(change) = change_of(event)? else { return Ok(Reply::silent()) };
    let path = context.cwd.join(&change.file_path);
    let is_fenced_off =
        path.starts_with(&context.project.root) && context.project.locate(&path).is_err();
    let Some(text) = read(&path).filter(|_| !is_fenced_off) else { return Ok(Reply::silent()) };
    let before = || {
        let original = event
            .tool_response
            .parse()
            .ok()
            .and_then(|result: FileChangeResult| result.original_file);
        original.or_else(|| {
            Some(text.replacen(change.new_string.as_ref()?, change.old_string.as_ref()?, 1))
        })
    };
    let report = match tenter_syntax::broken_by_change(&path, &text, before) {
        Some(fault) => Some(format!("Your change broke {}, {fault}.", name(context, &path))),
        None => formatter::run(context, &path, &text)?,
    };
    Ok(report.map_or_else(Reply::silent, |report| {
        context.log(report.lines().next().unwrap_or_default());
        Reply::context(report)
    }))
}

fn change_of(event: &PostToolUse) -> Result<Option<FileChange>> {
    let is_change = ["Write", "Edit"].contains(&event.tool_name.as_str());
    Ok(is_change.then(|| event.tool_input.parse()).transpose()?)
}

fn read(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE)?;
    fs::read_to_string(path).ok()
}

fn name(context: &Context, path: &Path) -> String {
    tenter_text::one_line(&context.project.relative(path), 200)
}
