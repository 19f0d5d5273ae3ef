//! Reports what an edit broke, runs the formatter, and runs the slow check in the background.

mod background;
mod formatter;
mod syntax;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use tenter_runtime::events::PostToolUse;
use tenter_runtime::tools::{FileChange, FileChangeResult};
use tenter_runtime::{Context, FinalReply, Reply, Result, hook};

/// Larger files are generated, and are not looked at.
const MAX_FILE: u64 = 8 << 20;

fn main() -> ExitCode {
    hook!().on(verify).on(background::wake).run()
}

fn verify(context: &Context, event: &PostToolUse) -> Result<FinalReply<PostToolUse>> {
    if !["Write", "Edit"].contains(&event.tool_name.as_str()) {
        return Ok(FinalReply::silent());
    }
    let change: FileChange = event.tool_input.parse()?;
    let path = context.cwd.join(&change.file_path);
    let slow_check = background::after_edit(context, &path)?;
    Ok(report(context, event, &change, &path)?.map_or(slow_check, |report| {
        context.log(report.lines().next().unwrap_or_default());
        Reply::context(report).into()
    }))
}

/// What Claude must know before its next step.
fn report(
    context: &Context,
    event: &PostToolUse,
    change: &FileChange,
    path: &Path,
) -> Result<Option<String>> {
    let is_fenced_off =
        path.starts_with(&context.project.root) && context.project.locate(path).is_err();
    let Some(text) = (!is_fenced_off).then(|| read(path)).flatten() else { return Ok(None) };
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
    match syntax::broken_by_change(path, &text, before) {
        Some(fault) => Ok(Some(format!("Your change broke {}, {fault}.", name(context, path)))),
        None => formatter::run(context, path, &text),
    }
}

fn read(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE)?;
    fs::read_to_string(path).ok()
}

fn name(context: &Context, path: &Path) -> String {
    tenter_text::one_line(&context.project.relative(path), 200)
}
