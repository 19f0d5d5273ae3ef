//! Runs the configured formatter on one file.

use std::path::Path;
use std::time::Duration;

use tenter_process::Job;
use tenter_runtime::{Context, Result};
use tenter_text::{code_span, one_line};

/// Claude waits for this, and the client waits 30 s for the hook.
const LIMIT: Duration = Duration::from_secs(20);

/// What Claude must be told, if the formatter changed the file from `text` or failed.
pub fn run(context: &Context, path: &Path, text: &str) -> Result<Option<String>> {
    let relative = || context.project.holds(path).then(|| context.project.relative(path));
    let Some(command) = context.config.settings.formatters.choose(relative) else {
        return Ok(None);
    };
    let script = if command.contains("$1") { command.into() } else { format!("{command} \"$1\"") };
    let job = Job {
        script: &script,
        arguments: &[path.as_os_str()],
        folder: &context.project.root,
        limit: LIMIT,
    };
    let (ending, output) = job.run(|| false)?;
    let (command, name) = (code_span(&one_line(command, 100)), crate::name(context, path));
    let changed = (crate::read(path).as_deref() != Some(text))
        .then(|| format!("{command} has reformatted {name}. Read it again before you edit it."));
    let failed = ending
        .failure()
        .map(|failure| format!("{command} failed on {name} ({failure}):\n{}", output.excerpt(800)));
    Ok(changed.into_iter().chain(failed).reduce(|changed, failed| format!("{changed}\n{failed}")))
}
