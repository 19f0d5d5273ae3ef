//! Approves tests, builds, lints and `gh` queries in a trusted project, and `tenter check` wherever
//! its command would be allowed.

use std::process::ExitCode;

use serde_json::Value;
use tenter_runtime::events::PermissionRequest;
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_session::commands::{LeftToUser, PermissionPrompt, approve_in};
use tenter_text::{Redacted, unless_secret};

fn main() -> ExitCode {
    hook!().on(decide).run()
}

fn decide(context: &Context, event: &PermissionRequest) -> Result<Reply<PermissionRequest>> {
    if event.tool_name != "Bash" {
        return Ok(Reply::silent());
    }
    let bash: tools::Bash = event.tool_input.parse()?;
    // What cannot be read whole cannot be approved.
    let Ok(input) = event.tool_input.parse::<Value>() else { return Ok(Reply::silent()) };
    let prompt = PermissionPrompt {
        line: &bash.command,
        input: Some(&input),
        mode: context.conversation.permission_mode,
        lacks_suggestions: !event.permission_suggestions.text().starts_with('['),
    };
    let shown = || Redacted::new(prompt.line, 200);
    Ok(match approve_in(context, prompt) {
        Ok(_) => {
            context.log(&format!("approved {}", shown()));
            Reply::approve()
        }
        Err(LeftToUser::Untrusted) => Reply::silent(),
        Err(reason) => {
            let reason = reason.to_string();
            let reason = unless_secret(&reason, prompt.line);
            context.log(&format!("left {} to the user: {reason}", shown()));
            Reply::silent()
        }
    })
}
