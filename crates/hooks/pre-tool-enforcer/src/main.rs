//! Stops destructive commands, and keeps subagents within bounds.

mod subagents;

use std::process::ExitCode;

use tenter_guard::Severity;
use tenter_runtime::events::PreToolUse;
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_session::commands::{object_in, with_rules_for_wrapped_checks};

fn main() -> ExitCode {
    hook!().on(enforce).run()
}

fn enforce(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    match event.tool_name.as_str() {
        "Bash" | "Monitor" => Ok(judge(context, &event.tool_input.parse::<tools::Bash>()?.command)),
        "Agent" | "Task" => subagents::launch(context, event),
        _ => Ok(Reply::silent()),
    }
}

fn judge(context: &Context, line: &str) -> Reply<PreToolUse> {
    let objection = object_in(context, line);
    let Some(objection) = with_rules_for_wrapped_checks(context, line, objection) else {
        return Reply::silent();
    };
    let (verb, reply): (_, fn(String) -> _) = match objection.severity {
        Severity::Ask => ("asked about", Reply::ask),
        Severity::Deny => ("denied", Reply::deny),
    };
    let reason = objection.to_string();
    let why = tenter_text::unless_secret(&reason, line);
    context.log(&format!("{verb} {}. {why}", tenter_text::Redacted::new(line, 200)));
    reply(format!("Tenter: {reason}"))
}
