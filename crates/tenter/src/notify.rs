//! `tenter notify`.

use anyhow::Result;
use clap::Args;
use serde_json::json;
use tenter_runtime::Context;
use tenter_session::SessionState;
use tenter_session::loops::Status;
use tenter_session::notify::{Call, facts, run_command};
use tenter_store::LogEntry;

use crate::output::Output;

/// Try your `notify.command` with a test message
#[derive(Args)]
#[command(after_help = "Example:\n  tenter notify")]
pub struct Notify {
    /// Run it on the facts on stdin, and log how that went
    #[arg(long, hide = true)]
    send: bool,
    /// Call the user if this session's client dies in mid-loop
    #[arg(long, hide = true, value_name = "ID", conflicts_with = "send")]
    watch: Option<String>,
}

impl Notify {
    pub fn run(self, context: &Context) -> Result<Output> {
        if let Some(id) = &self.watch {
            SessionState::named(context, id)?.watch_client()?;
        } else if self.send {
            send(context)?;
        } else {
            let status =
                Status { project: Some(context.project.root.clone()), ..Status::default() };
            let facts = facts(Call::Ended, "Tenter: this is a test.", &status)?;
            run_command(context, &facts)?;
            return Ok(Output::new(json!({"sent": facts})).with_line("`notify.command` succeeded."));
        }
        Ok(Output::new(json!({})))
    }
}

fn send(context: &Context) -> Result<()> {
    let facts: serde_json::Value = serde_json::from_str(&hook_contract::read_stdin()?)?;
    let result = run_command(context, &facts);
    let message = match &result {
        Ok(()) => format!("called you: {}", facts["message"].as_str().unwrap_or_default()),
        Err(error) => format!("{error:#}"),
    };
    context.store.append(&LogEntry {
        session: facts["session"].as_str().map(String::from),
        error: result.is_err(),
        ..LogEntry::new("notify", &message)
    })
}
