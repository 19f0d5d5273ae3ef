//! Calls the user, through the command that they have set as `notify.command`.
//!
//! The command runs under a `tenter notify` of its own, which nothing waits for. So a slow one holds
//! up no stop, and it outlives a hook that the client kills at its exit.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::{Map, Value};
use tenter_config::Workspace;
pub use tenter_engine::Call;
use tenter_process::{Job, ScratchFolder};
use tenter_text::Redacted;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_TEXT_BYTES: usize = 2000;

/// Has `notify.command` run in the background, if one is set. It gets the fields of `details`, with
/// `event` and `message`, as JSON. A failure to start it becomes a notice.
pub fn call_user(workspace: &Workspace, event: Call, message: &str, details: &impl Serialize) {
    if workspace.config.settings.notify_command.is_none() {
        return;
    }
    let send = || {
        let facts = facts(event, message, details)?;
        let mut sender = start_in_background(workspace, &["--send"])?;
        Ok(sender.stdin.take().context("no pipe")?.write_all(facts.to_string().as_bytes())?)
    };
    workspace
        .store
        .attempt(send().map_err(|error: anyhow::Error| error.context("cannot call you")));
}

/// What the command reads, masked as a log is: it is sent on to others' servers.
pub fn facts(event: Call, message: &str, details: &impl Serialize) -> Result<Value> {
    let mut fields = match serde_json::to_value(details)? {
        Value::Object(fields) => fields,
        _ => Map::new(),
    };
    fields.insert("event".into(), serde_json::to_value(event)?);
    fields.insert("message".into(), message.into());
    let mut facts = Value::Object(fields);
    mask(&mut facts);
    Ok(facts)
}

/// Runs `notify.command` on `facts`, and waits for it.
pub fn run_command(workspace: &Workspace, facts: &Value) -> Result<()> {
    let command = workspace.config.settings.notify_command.as_ref();
    let command = command.context("`notify.command` is not set")?;
    let scratch = ScratchFolder::small()?;
    let file = scratch.path().join("facts.json");
    std::fs::write(&file, format!("{facts}\n"))?;
    let job = Job {
        script: &format!("exec <\"$1\"; shift; {command}"),
        arguments: &[file.as_os_str()],
        folder: &workspace.project.root,
        limit: TIME_LIMIT,
    };
    let variables = [("TENTER_EVENT", "event"), ("TENTER_MESSAGE", "message")]
        .map(|(name, field)| (name.into(), facts[field].as_str().unwrap_or_default().into()));
    let (ending, output) = job.run_with(&variables, || false, |_| true)?;
    if let Some(failure) = ending.failure() {
        let problem = format!("`notify.command` failed ({failure}): {}", output.gist(300));
        bail!("{}", Redacted::new(problem.trim_end_matches([':', ' ']), 400));
    }
    Ok(())
}

/// Starts `tenter notify` outside this process's group, with the configuration of `workspace`.
pub(crate) fn start_in_background(workspace: &Workspace, arguments: &[&str]) -> Result<Child> {
    let programs = workspace.folders.programs.as_deref().unwrap_or(Path::new(""));
    let mut command = Command::new(programs.join("tenter"));
    command.arg("notify").args(arguments).current_dir(&workspace.project.root);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(command.spawn()?)
}

fn mask(value: &mut Value) {
    match value {
        Value::String(text) => *text = Redacted::new(text, MAX_TEXT_BYTES).to_string(),
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(fields) => fields.values_mut().for_each(mask),
        _ => {}
    }
}
