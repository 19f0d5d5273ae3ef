//! Stops destructive commands, and keeps subagents within bounds.

mod guard;
mod subagents;
mod unattended;

use std::process::ExitCode;

use tenter_guard::Shell;
use tenter_runtime::events::PreToolUse;
use tenter_runtime::{Context, Reply, Result, hook};

fn main() -> ExitCode {
    hook!().on(enforce).run()
}

fn enforce(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    match event.tool_name.as_str() {
        "Bash" | "Monitor" => guard::command(context, event, Shell::Bash),
        "PowerShell" => guard::command(context, event, Shell::PowerShell),
        "Write" => guard::write(context, event),
        "Agent" | "Task" => subagents::launch(context, event),
        _ => Ok(Reply::silent()),
    }
}
