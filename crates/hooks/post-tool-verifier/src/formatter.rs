//! Runs the configured formatter on one file.

use std::path::Path;
use std::time::Duration;

use anyhow::Context as _;
use glob::{MatchOptions, Pattern};
use tenter_process::Job;
use tenter_runtime::{Context, Result};
use tenter_text::{code_span, one_line};

/// Claude waits for this, and the client waits 30 s for the hook.
const LIMIT: Duration = Duration::from_secs(20);

/// What Claude must be told, if the formatter changed the file from `text` or failed.
pub fn run(context: &Context, path: &Path, text: &str) -> Result<Option<String>> {
    let Some(command) = choose(context, path)? else { return Ok(None) };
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

/// The formatter of the longest glob that matches. One without a `/` is matched against the name.
fn choose<'a>(context: &'a Context, path: &Path) -> Result<Option<&'a str>> {
    let formatters = &context.config.settings.formatters;
    if formatters.is_empty() || !context.project.holds(path) {
        return Ok(None);
    }
    let relative = context.project.relative(path);
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    let mut matching = Vec::new();
    for (glob, command) in formatters {
        let subject = if glob.contains('/') {
            &relative
        } else {
            relative.rsplit('/').next().unwrap_or_default()
        };
        for choice in alternatives(glob) {
            let pattern =
                Pattern::new(&choice).with_context(|| format!("`format.{glob}` is not a glob"))?;
            matching.extend(
                pattern.matches_with(subject, options).then_some((choice.len(), command.as_str())),
            );
        }
    }
    Ok(matching.into_iter().max().map(|(_, command)| command))
}

/// `*.{js,ts}` is `*.js` and `*.ts`.
fn alternatives(glob: &str) -> Vec<String> {
    let parts = glob.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    parts.map_or_else(
        || vec![glob.into()],
        |(head, (choices, tail))| {
            choices.split(',').map(|choice| [head, choice.trim(), tail].concat()).collect()
        },
    )
}
