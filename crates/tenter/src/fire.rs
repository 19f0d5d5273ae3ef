//! `tenter sample` and `tenter fire`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use hook_contract::events;
use serde_json::{Map, Value, json};
use tenter_runtime::Context;
use tenter_simulator::{Dispatcher, Effect, Fired, Review};
use tenter_text::nearest;

use crate::output::{BAD, DIM, HEADING, Output};
use crate::plugin;

/// Print a realistic payload of an event, or list the events
#[derive(Args)]
#[command(after_help = "Example:
  tenter sample PreToolUse | jq '.tool_input.command = \"git stash clear\"' | tenter fire")]
pub struct Sample {
    /// Such as Stop
    event: Option<String>,
}

/// Run the hooks that match the event on stdin, against scratch state, and explain their replies
#[derive(Args)]
#[command(after_help = "Examples:
  tenter sample UserPromptSubmit | tenter fire --state /tmp/try
  tenter sample Stop | tenter fire --state /tmp/try")]
pub struct Fire {
    /// Another plugin's folder
    #[arg(long, value_name = "FOLDER")]
    plugin: Option<PathBuf>,
    /// Keep the scratch state here, to fire several events in a row
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
}

impl Sample {
    pub fn run(self, context: &Context) -> Result<Output> {
        let Some(typed) = self.event else {
            return Ok(Output::new(json!(events::NAMES)).with_line(events::NAMES.join("\n")));
        };
        let name = events::NAMES.iter().find(|name| name.eq_ignore_ascii_case(&typed));
        let payload =
            name.and_then(|name| tenter_simulator::sample(name, &context.cwd.to_string_lossy()));
        let payload = payload.with_context(|| no_such_event(&typed))?;
        Ok(Output::plain(format!("{:#}\n", Value::Object(payload))))
    }
}

fn no_such_event(typed: &str) -> String {
    format!(
        "there is no event {typed:?}; did you mean {}?",
        nearest(typed, events::NAMES.iter().copied()).unwrap_or_default()
    )
}

impl Fire {
    pub fn run(self) -> Result<Output> {
        ensure!(
            !io::stdin().is_terminal(),
            "pipe an event in, as in: tenter sample Stop | tenter fire"
        );
        let payload: Map<String, Value> = serde_json::from_str(&hook_contract::read_stdin()?)
            .context("the input is not an event")?;
        let Some(event) = payload.get("hook_event_name").and_then(Value::as_str) else {
            bail!("the input has no `hook_event_name`; `tenter sample EVENT` prints a whole one");
        };
        let root = tenter_worktree::resolve(&self.plugin.map_or_else(plugin::source_root, Ok)?);
        let registry = plugin::registry(&root)?;
        ensure!(
            events::NAMES.contains(&event) || registry.hooks.contains_key(event),
            no_such_event(event)
        );

        let scratch = tempfile::tempdir()?;
        let state = std::path::absolute(self.state.unwrap_or_else(|| scratch.path().into()))?;
        fs::create_dir_all(&state)?;
        let cwd = payload
            .get("cwd")
            .and_then(Value::as_str)
            .map(PathBuf::from)
            .filter(|cwd| cwd.is_dir());
        let project = cwd.map_or_else(std::env::current_dir, Ok)?;
        let prepare = |command: &mut std::process::Command| _ = command.env("TENTER_HOME", &state);
        let dispatcher = Dispatcher {
            plugin_root: &root,
            plugin_data: &state.join("plugin-data"),
            project: &project,
            prepare: &prepare,
        };
        Ok(explain(event, &dispatcher.fire(&registry, &payload)))
    }
}

fn explain(event: &str, fired: &[Fired]) -> Output {
    let combined = Review::combine(fired.iter().map(|hook| &hook.review));
    let effects: Vec<Effect> = combined.effects.iter().map(|(effect, _)| *effect).collect();
    let mut output = Output::new(json!({
        "event": event,
        "hooks": fired.iter().map(hook_as_json).collect::<Vec<_>>(),
        "effects": effects,
        "faults": combined.faults,
    }));
    for hook in fired {
        explain_hook(&mut output, hook);
    }

    let summary = if fired.is_empty() {
        "no hook matches, so nothing happens".into()
    } else if effects.is_empty() {
        "no effect".into()
    } else {
        effects.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    };
    output.styled(HEADING, format!("{event}: "), summary);
    list_faults(&mut output, &combined);

    let is_faulty =
        !combined.faults.is_empty() || fired.iter().any(|hook| !hook.review.faults.is_empty());
    output.exit_with(is_faulty.into())
}

fn hook_as_json(hook: &Fired) -> Value {
    json!({
        "name": hook.name,
        "milliseconds": milliseconds(hook),
        "exit_code": hook.answer.exit_code,
        "stdout": hook.answer.stdout,
        "stderr": hook.answer.stderr,
        "effects": hook.review.effects,
        "faults": hook.review.faults,
    })
}

fn explain_hook(output: &mut Output, hook: &Fired) {
    let Fired { name, answer, review, .. } = hook;
    let has_printed = !answer.stdout.trim().is_empty();
    let is_silent = !has_printed && answer.exit_code == 0 && review.faults.is_empty();
    let remark = if is_silent { "  silent" } else { "" };
    output.styled(HEADING, format!("{name:30}"), format!(" {:6.1} ms{remark}", milliseconds(hook)));

    if has_printed && review.effects.is_empty() {
        output.styled(DIM, "  printed: ", tenter_text::one_line(&answer.stdout, 400));
    }
    for (effect, text) in &review.effects {
        let separator = if text.is_empty() { "" } else { ": " };
        let indented = text.replace('\n', "\n    ");
        output.styled(DIM, format!("  {effect}"), format!("{separator}{indented}"));
    }
    list_faults(output, review);
}

fn list_faults(output: &mut Output, review: &Review) {
    for fault in &review.faults {
        output.styled(BAD, "  problem: ", fault);
    }
}

fn milliseconds(hook: &Fired) -> f64 {
    hook.time.as_secs_f64() * 1000.0
}
