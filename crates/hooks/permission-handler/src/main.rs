//! Approves tests, builds, lints and `gh` queries in a trusted project.

use std::process::ExitCode;

use tenter_runtime::events::PermissionRequest;
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_text::Redacted;

fn main() -> ExitCode {
    hook!().on(decide).run()
}

fn decide(context: &Context, event: &PermissionRequest) -> Result<Reply<PermissionRequest>> {
    if event.tool_name != "Bash" || context.config.trust == tenter_config::Trust::Absent {
        return Ok(Reply::silent());
    }
    let bash: tools::Bash = event.tool_input.parse()?;
    let verdict = if bash.dangerously_disable_sandbox {
        Err("it asks to leave the sandbox".into())
    } else {
        tenter_session::commands::approve_in(context, &bash.command)
    };
    let line = Redacted::new(&bash.command, 200);
    Ok(match verdict {
        Ok(()) => {
            context.log(&format!("approved {line}"));
            Reply::approve()
        }
        Err(doubt) => {
            context.log(&format!(
                "left {line} to the user: {}",
                tenter_text::unless_secret(&doubt, &bash.command)
            ));
            Reply::silent()
        }
    })
}
