//! Records every tool call, redacted. Not registered by default, so it costs others nothing.

use std::collections::BTreeMap;
use std::process::ExitCode;

use chrono::Utc;
use serde_json::Value;
use tenter_runtime::events::PreToolUse;
use tenter_runtime::{Context, Json, Reply, Result, hook};
use tenter_store::AuditEntry;
use tenter_text::{MASK, Redacted};

/// File contents: the path says what was touched, and a file may be all secrets.
const CONTENTS: [&str; 6] = ["content", "old_string", "new_string", "new_source", "body", "value"];
const SECRET_NAMES: [&str; 7] =
    ["pass", "secret", "token", "key", "cookie", "authorization", "credential"];
const MAX_VALUE_BYTES: usize = 64 << 10;

fn main() -> ExitCode {
    hook!().on(record).run()
}

fn record(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    let Some(session) = context.state()? else { return Ok(Reply::silent()) };
    let fields: BTreeMap<String, Json> = event.tool_input.parse()?;
    let pairs = fields.iter().take(20).map(|(name, json)| {
        let value = if json.text().len() <= MAX_VALUE_BYTES
            && let Ok(value) = json.parse()
        {
            scrub(name, value)
        } else {
            size_of(json.text())
        };
        let text = match value {
            Value::String(text) => text,
            other => other.to_string(),
        };
        format!("{name}={}", Redacted::new(&text, 1000))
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

/// `value` without contents, and without what its `name` marks as a secret, at any depth.
fn scrub(name: &str, value: Value) -> Value {
    let name = name.to_lowercase();
    match value {
        Value::String(text) if CONTENTS.contains(&name.as_str()) => size_of(&text),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (name.clone(), scrub(&name, value))).collect()
        }
        Value::Array(items) => items.into_iter().map(|item| scrub(&name, item)).collect(),
        _ if SECRET_NAMES.iter().any(|secret| name.contains(secret)) => MASK.into(),
        Value::String(text) => Redacted::new(&text, 1000).to_string().into(),
        other => other,
    }
}

fn size_of(text: &str) -> Value {
    format!("({} bytes)", text.len()).into()
}
