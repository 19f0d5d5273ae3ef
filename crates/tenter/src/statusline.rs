//! `tenter statusline`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, io, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use jsonc_parser::cst::{CstInputValue, CstObject};
use serde_json::{Value, json};
use tenter_config::Workspace;
use tenter_session::SessionState;
use tenter_session::loops::Status;
use tenter_text::{count, one_line, printable, redact};
use tenter_worktree::resolve;

use crate::client;
use crate::output::Output;

/// Print a line for Claude Code's status line: mode, iteration, check, subagents, context
#[derive(Args)]
#[command(after_help = "Examples:\n  tenter statusline --install\n  tenter statusline --uninstall")]
pub struct Statusline {
    /// Add it to your Claude Code settings, after any status line that you have
    #[arg(long, conflicts_with = "uninstall")]
    install: bool,
    /// Take it out of your settings, and restore the status line that you had
    #[arg(long)]
    uninstall: bool,
    /// Show this command's output first
    #[arg(long, value_name = "CMD", allow_hyphen_values = true, conflicts_with_all = ["install", "uninstall"])]
    after: Option<String>,
}

impl Statusline {
    pub fn run(self, workspace: &Workspace) -> Result<Output> {
        if self.install || self.uninstall {
            let outcome =
                client::edit_user_settings(if self.install { install } else { uninstall })?;
            let file = client::user_settings()?;
            return Ok(Output::new(json!({"settings": file, "result": outcome}))
                .with_line(format!("{}: {outcome}.", file.display())));
        }
        ensure!(
            !io::stdin().is_terminal(),
            "Claude Code runs this; set it up with `tenter statusline --install`"
        );
        let input = hook_contract::read_stdin()?;
        // Whatever goes wrong with our part, the user's own line is still shown.
        let theirs = self.after.and_then(|command| output_of(&command, &input));
        let ours = line(workspace, &input)
            .unwrap_or_else(|error| one_line(&format!("tenter: {error}"), 100));
        let lines = theirs.into_iter().chain([printable(&ours)]).filter(|line| !line.is_empty());
        Ok(Output::plain(lines.map(|line| line + "\n").collect()))
    }
}

fn line(workspace: &Workspace, input: &str) -> Result<String> {
    let input: Value = serde_json::from_str(input).context("the input is not JSON")?;
    let session =
        input["session_id"].as_str().map(|id| SessionState::named(workspace, id)).transpose()?;
    let status = session.map(|session| session.status()).transpose()?.unwrap_or_default();
    let running = status.running_agents();
    let agents = (running > 0).then(|| count(running, "subagent"));
    let used =
        context_use(&input["context_window"]).map(|percent| format!("context {percent:.0}%"));
    Ok(loop_parts(&status).into_iter().chain(agents).chain(used).collect::<Vec<_>>().join(" · "))
}

fn loop_parts(status: &Status) -> Vec<String> {
    let Some(mode) = &status.mode else {
        return Vec::from_iter(
            status
                .last_mode
                .as_ref()
                .zip(status.outcome)
                .map(|(mode, outcome)| format!("{mode} {outcome}")),
        );
    };
    let result =
        status.last_check.as_ref().map_or("", |last| if last.passed { " ✓" } else { " ✗" });
    let check = status
        .check
        .as_ref()
        .map_or("no check".into(), |check| one_line(&redact(check), 30) + result);
    let parts = [
        Some(format!("{mode} {}/{}", status.iteration, status.max.unwrap_or_default())),
        status.phase.clone(),
        status.state.filter(|state| *state != "running").map(String::from),
        Some(check),
    ];
    parts.into_iter().flatten().collect()
}

fn context_use(window: &Value) -> Option<f64> {
    window["used_percentage"].as_f64().or_else(|| {
        let tokens: f64 =
            window["current_usage"].as_object()?.values().filter_map(Value::as_f64).sum();
        Some(100.0 * tokens / window["context_window_size"].as_f64().filter(|size| *size > 0.0)?)
    })
}

fn output_of(command: &str, input: &str) -> Option<String> {
    let mut child = Command::new("sh")
        .args(["-c", command])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    let (mut stdin, input) = (child.stdin.take()?, input.to_owned());
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    Some(String::from_utf8_lossy(&child.wait_with_output().ok()?.stdout).trim_end().into())
}

fn install(settings: &CstObject) -> Result<&'static str> {
    let setting =
        settings.object_value_or_create("statusLine").context("`statusLine` is not an object")?;
    let current = command_in(&setting);
    let theirs = current
        .as_deref()
        .and_then(|command| wrapped_by_us(command).unwrap_or_else(|| Some(command.into())));
    let program = stable_path()?.to_string_lossy().into_owned();
    let words = [program.as_str(), "statusline"]
        .into_iter()
        .chain(theirs.iter().flat_map(|command| ["--after", command]));
    // The client redraws only at a new message, which a cancel or a pause is not. A status line
    // of the user's own may be too slow to run this often.
    if current.is_none() && setting.get("refreshInterval").is_none() {
        setting.append("refreshInterval", CstInputValue::Number("3".into()));
    }
    set(&setting, "type", "command");
    set(&setting, "command", &shlex::try_join(words)?);
    Ok(if theirs.is_some() {
        "Tenter's status line now follows your own"
    } else {
        "Tenter's status line is on"
    })
}

#[expect(clippy::unnecessary_wraps, reason = "the same signature as `install`")]
fn uninstall(settings: &CstObject) -> Result<&'static str> {
    let setting = settings.object_value("statusLine");
    Ok(
        match setting
            .as_ref()
            .and_then(|setting| Some((setting, wrapped_by_us(&command_in(setting)?)?)))
        {
            Some((setting, Some(theirs))) => {
                set(setting, "command", &theirs);
                "your own status line is back as it was"
            }
            Some((_, None)) => {
                settings
                    .get("statusLine")
                    .into_iter()
                    .for_each(jsonc_parser::cst::CstObjectProp::remove);
                "Tenter's status line is off"
            }
            None => "Tenter's status line was not on",
        },
    )
}

/// For a command of ours, the user's own command inside it, if there is one.
#[expect(clippy::option_option, reason = "not ours, ours alone, or ours around theirs")]
fn wrapped_by_us(command: &str) -> Option<Option<String>> {
    let words = shlex::split(command)?;
    let is_ours = std::path::Path::new(words.first()?).file_stem()? == "tenter"
        && words.get(1)? == "statusline";
    (is_ours && (words.len() == 2 || (words.len() == 4 && words[2] == "--after")))
        .then(|| words.get(3).cloned())
}

fn command_in(setting: &CstObject) -> Option<String> {
    setting.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}

fn set(object: &CstObject, key: &str, text: &str) {
    match object.get(key) {
        Some(property) => property.set_value(CstInputValue::String(text.into())),
        None => drop(object.append(key, CstInputValue::String(text.into()))),
    }
}

/// The link on the PATH outlasts an update; this program's own path may not.
fn stable_path() -> Result<PathBuf> {
    let own = resolve(&env::current_exe()?);
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut links = env::split_paths(&folders).map(|folder| folder.join("tenter"));
    Ok(links.find(|link| link.is_absolute() && resolve(link) == own).unwrap_or(own))
}
