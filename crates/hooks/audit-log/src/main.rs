//! Records every tool call, redacted. Not registered by default, so it costs others nothing.

use std::collections::BTreeMap;
use std::process::ExitCode;

use chrono::Utc;
use tenter_runtime::events::PreToolUse;
use tenter_runtime::{Context, Json, Reply, Result, hook};
use tenter_state::AuditEntry;
use tenter_text::Redacted;

/// File contents: the path says what was touched, and a file may be all secrets.
const CONTENTS: [&str; 4] = ["content", "old_string", "new_string", "new_source"];

fn main() -> ExitCode {
    hook!().on(record).run()
}

fn record(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    let Some(session) = context.state()? else { return Ok(Reply::silent()) };
    let fields: BTreeMap<String, Json> = event.tool_input.parse()?;
    let pairs = fields.iter().take(20).map(|(name, value)| {
        let text = value.parse::<String>().unwrap_or_else(|_| value.text().into());
        let shown = if CONTENTS.contains(&name.as_str()) {
            format!("({} bytes)", text.len())
        } else {
            text
        };
        Redacted::new(&format!("{name}={shown}"), 1000).to_string()
    });
    context.store.append(&AuditEntry {
        at: Utc::now(),
        session: session.name(),
        agent: context.session.agent_id.as_deref().map(Redacted::identifier),
        cwd: Redacted::new(&context.cwd.to_string_lossy(), 300),
        tool: Redacted::new(&event.tool_name, 100),
        input: Redacted::new(&pairs.collect::<Vec<_>>().join(" "), 2000),
    })?;
    Ok(Reply::silent())
}
