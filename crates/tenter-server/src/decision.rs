//! From a hook event to its reply. The server only denies or asks: it never approves.

use std::net::IpAddr;

use hook_contract::events::{PreToolUse, SessionStart};
use hook_contract::{Hook, Input, Reply, Result, mend_surrogates};
use serde::{Deserialize, Serialize};
use tenter_guard::{Line, Severity, Shell, object_without_local_state};

use crate::Server;
use crate::audit::Entry;

/// The tools that run a command line.
pub const SHELL_TOOLS: [(&str, Shell); 3] =
    [("Bash", Shell::Bash), ("Monitor", Shell::Bash), ("PowerShell", Shell::PowerShell)];

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// No objection, so the user's own permissions decide.
    Pass,
    Ask,
    Deny,
}

#[derive(Deserialize)]
struct ShellInput {
    /// `Monitor` can also watch something that is no command.
    #[serde(default)]
    command: String,
}

/// The JSON that answers `event`, unless that is no hook event.
pub fn reply(server: &Server, peer: IpAddr, mut event: Vec<u8>) -> Option<String> {
    mend_surrogates(&mut event);
    let answer = Hook::new("tenter-server")
        .on(|input: &Input<PreToolUse>| judge(server, peer, input))
        .on(|_: &Input<SessionStart>| Ok(instruct(server)))
        .answer(str::from_utf8(&event).ok()?);
    match answer.exit_code {
        0 if answer.stdout.is_empty() => Some("{}".into()),
        0 => Some(answer.stdout),
        _ => None,
    }
}

fn judge(server: &Server, peer: IpAddr, input: &Input<PreToolUse>) -> Result<Reply<PreToolUse>> {
    let tool = input.event.tool_name.as_str();
    if tool.is_empty() {
        return Err(std::io::Error::other("the event names no tool").into());
    }
    let Some((_, shell)) = SHELL_TOOLS.into_iter().find(|(name, _)| *name == tool) else {
        return Ok(Reply::silent());
    };
    let ShellInput { command } = input.event.tool_input.parse()?;
    let line = Line { text: &command, shell };
    let objection = object_without_local_state(line, &server.policy.current().rules);
    let (decision, reply) = match &objection {
        None => (Decision::Pass, Reply::silent()),
        Some(objection) => {
            let reason = format!("Your organisation's policy: {objection}");
            match objection.severity {
                Severity::Ask => (Decision::Ask, Reply::ask(reason)),
                Severity::Deny => (Decision::Deny, Reply::deny(reason)),
            }
        }
    };
    let rule = objection.as_ref().map(|objection| objection.rule.as_str());
    server.audit.record(&Entry::new(peer, &input.session, tool, &command, decision, rule));
    server.metrics.count_decision(decision);
    Ok(reply)
}

fn instruct(server: &Server) -> Reply<SessionStart> {
    match &server.policy.current().instructions {
        Some(text) => Reply::context(format!("Your organisation's standing rules:\n{text}")),
        None => Reply::silent(),
    }
}
