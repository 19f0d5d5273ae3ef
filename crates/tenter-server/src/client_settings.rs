//! `tenter-server settings`.

use std::net::IpAddr;

use anyhow::{Context, Result};
use hyper::Uri;
use serde_json::json;

use crate::decision::SHELL_TOOLS;
use crate::{TOKEN_VARIABLE, report};

/// The starts at which Claude's context is new. A resumed session already has the rules.
const FRESH_STARTS: &str = "startup|clear|compact";

pub fn print(url: &str) -> Result<()> {
    let uri = url.parse::<Uri>().ok();
    let uri = uri
        .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")))
        .context("--url must be a whole address, as in https://policy.example.com/")?;
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback =
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|it| it.is_loopback());
    if uri.scheme_str() == Some("http") && !is_loopback {
        report("without https, the token and every command cross the network in clear");
    }

    let judge_commands = json!({
        "type": "http",
        "url": url,
        "headers": {"Authorization": format!("Bearer ${TOKEN_VARIABLE}")},
        "allowedEnvVars": [TOKEN_VARIABLE],
        "timeout": 10,
        "onFailure": "block",
    });
    // The client fires no `http` hook on SessionStart, and on any other event only a server that
    // remembers sessions could speak once. The pipe keeps the token out of the list of processes.
    let fetch_instructions = format!(
        "printf 'Authorization: Bearer %s' \"${TOKEN_VARIABLE}\" | curl --silent --show-error \
         --fail --globoff --max-time 5 --header @- --header 'Content-Type: application/json' \
         --data '{{\"hook_event_name\":\"SessionStart\"}}' {} || exit 1",
        tenter_text::quote(url)
    );
    let settings = json!({"hooks": {
        "PreToolUse": [{
            "matcher": SHELL_TOOLS.map(|(name, _)| name).join("|"),
            "hooks": [judge_commands],
        }],
        "SessionStart": [{
            "matcher": FRESH_STARTS,
            "hooks": [{"type": "command", "command": fetch_instructions, "timeout": 10}],
        }],
    }});
    println!("{settings:#}");
    Ok(())
}
