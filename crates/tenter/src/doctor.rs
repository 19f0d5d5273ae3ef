//! `tenter doctor`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use chrono::{TimeDelta, Utc};
use serde::Serialize;
use serde_json::{Value, json};
use tenter_client::settings::Settings;
use tenter_config::PolicyFile;
use tenter_runtime::Context;
use tenter_store::LogEntry;
use tenter_text::{count, list, one_line};

use crate::config::describe_policy;
use crate::output::{BAD, GOOD, NOTE, Output};
use crate::plugin;

/// The client that Tenter is tested with, and the first in which a Stop hook can add context.
const TESTED_CLIENT: [u32; 3] = [2, 1, 358];
const OLDEST_CLIENT: [u32; 3] = [2, 1, 163];
/// Plugins that also hold Claude at a stop, and answer to the same words.
const RIVALS: [&str; 3] = ["oh-my-claude", "ralph", "omc"];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize)]
struct Finding {
    subject: &'static str,
    level: Level,
    detail: String,
    fix: Option<String>,
}

fn fine(subject: &'static str, detail: impl Into<String>) -> Finding {
    Finding { subject, level: Level::Ok, detail: detail.into(), fix: None }
}

fn found(
    level: Level,
    subject: &'static str,
    detail: impl Into<String>,
    fix: impl Into<String>,
) -> Finding {
    Finding { subject, level, detail: detail.into(), fix: Some(fix.into()) }
}

pub fn examine(context: &Context) -> Output {
    let settings = Settings::load(&context.project.root, context.folders.client.as_deref());
    let plugins = enabled_plugins(&settings);
    let mut findings = vec![client_version(), registration(&settings, &plugins), binaries()];
    findings.extend(context.config.policy.files.iter().map(policy));
    findings.extend(configuration(context));
    findings.extend([state(context), errors(context), rivals(&plugins)]);

    let is_well = findings.iter().all(|finding| finding.level != Level::Problem);
    let mut output = Output::new(json!({"ok": is_well, "findings": findings}));
    for Finding { subject, level, detail, fix } in &findings {
        let (style, mark) = match level {
            Level::Ok => (GOOD, "ok"),
            Level::Warning => (NOTE, "warning"),
            Level::Problem => (BAD, "problem"),
        };
        output.styled(style, format!("{mark:8}"), format!("{subject:14}{detail}"));
        if let Some(fix) = fix {
            output.line(format!("{:22}fix: {fix}", ""));
        }
    }
    output.exit_with((!is_well).into())
}

fn client_version() -> Finding {
    let output = Command::new("claude").arg("--version").stdin(Stdio::null()).output().ok();
    let text = output
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
        .unwrap_or_default();
    let version = text.split_whitespace().next().unwrap_or_default();
    let numbers: Vec<u32> =
        version.split(['.', '-']).map_while(|number| number.parse().ok()).collect();
    let tested = TESTED_CLIENT.map(|number| number.to_string()).join(".");
    if numbers.is_empty() {
        found(
            Level::Problem,
            "client",
            "`claude --version` gives no answer",
            "npm install -g @anthropic-ai/claude-code",
        )
    } else if numbers[..] < TESTED_CLIENT[..] {
        let level = if numbers[..] < OLDEST_CLIENT[..] { Level::Problem } else { Level::Warning };
        found(
            level,
            "client",
            format!("Claude Code {version} is older than {tested}, which Tenter is tested with"),
            "claude update",
        )
    } else {
        fine("client", format!("Claude Code {version}"))
    }
}

fn enabled_plugins(settings: &Settings) -> BTreeMap<&str, bool> {
    let levels = settings.values("/enabledPlugins").filter_map(Value::as_object);
    levels.flatten().map(|(id, value)| (id.as_str(), *value != false)).collect()
}

fn registration(settings: &Settings, plugins: &BTreeMap<&str, bool>) -> Finding {
    let problem = |detail: &str, fix: &str| found(Level::Problem, "registration", detail, fix);
    let ours: Vec<(&str, bool)> = plugins
        .iter()
        .filter(|(id, _)| id.starts_with("tenter@"))
        .map(|(id, on)| (*id, *on))
        .collect();
    let enabled: Vec<&str> = ours.iter().filter(|(_, is_on)| *is_on).map(|(id, _)| *id).collect();
    match (&ours[..], &enabled[..]) {
        _ if tenter_runtime::is_disabled() => problem(
            "TENTER_DISABLE silences every hook that no policy keeps on",
            "unset TENTER_DISABLE",
        ),
        _ if settings.value("/disableAllHooks") == Some(&Value::Bool(true)) => problem(
            "Claude Code's settings switch off all hooks",
            "remove `disableAllHooks` from them",
        ),
        ([], _) => found(
            Level::Warning,
            "registration",
            "not installed as a plugin",
            "run scripts/install, or start claude with --plugin-dir",
        ),
        ([(id, _), ..], []) => {
            problem(&format!("{id} is disabled"), &format!("claude plugin enable {id}"))
        }
        (_, [id]) => fine("registration", format!("{id} is enabled")),
        (_, [id, ..]) => problem(
            "installed twice, so every hook runs twice",
            &format!("claude plugin uninstall {id}"),
        ),
    }
}

fn binaries() -> Finding {
    let examine = || -> Result<String> {
        let root = plugin::root()?;
        plugin::registry(&root)?;
        let starts = |name: &&str| passes_over_an_event(&plugin::hook_program(&root, name));
        let broken: Vec<&str> =
            tenter_config::HOOKS.into_iter().filter(|name| !starts(name)).collect();
        ensure!(
            broken.is_empty(),
            "in {}, these do not start: {}",
            root.display(),
            list(&broken, 200)
        );
        Ok(format!("{} start, in {}", count(tenter_config::HOOKS.len(), "hook"), root.display()))
    };
    examine().map_or_else(
        |error| {
            found(
                Level::Problem,
                "binaries",
                format!("{error:#}"),
                "run scripts/install again, or scripts/build in a checkout",
            )
        },
        |detail| fine("binaries", detail),
    )
}

/// Whether the hook runs, on an event that no hook answers.
fn passes_over_an_event(program: &Path) -> bool {
    let run = || -> io::Result<bool> {
        let mut hook = Command::new(program);
        let mut hook =
            hook.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        if let Some(mut input) = hook.stdin.take() {
            input.write_all(br#"{"hook_event_name": "Doctor"}"#)?;
        }
        Ok(hook.wait()?.success())
    };
    run().unwrap_or(false)
}

fn policy(file: &PolicyFile) -> Finding {
    if file.mistakes.is_empty() {
        return fine("policy", describe_policy(file));
    }
    let path = file.path.display();
    let detail =
        format!("{path} has a mistake, so every command is asked about and no loop starts");
    found(Level::Problem, "policy", detail, "ask an administrator to mend it")
}

fn configuration(context: &Context) -> Vec<Finding> {
    let mistake = |mistake| found(Level::Problem, "configuration", mistake, "edit that file");
    let mut findings: Vec<Finding> =
        tenter_session::upkeep::mistakes(context).into_iter().map(mistake).collect();
    let notice = context.config.trust_notice();
    findings.extend(notice.map(|notice| {
        found(Level::Warning, "configuration", notice, "read it, then run `tenter trust`")
    }));
    if findings.is_empty() {
        findings.push(fine("configuration", "no mistakes"));
    }
    findings
}

fn state(context: &Context) -> Finding {
    let examine = || -> Result<Finding> {
        let store = &context.store;
        tenter_session::upkeep::prepare(store)?;
        let sessions = tenter_session::SessionState::all(context)?;
        let projects = store.projects()?;
        for session in &sessions {
            session.status().with_context(|| format!("session {}", session.name()))?;
        }
        let damaged = sessions
            .iter()
            .map(|session| &**session)
            .chain(&projects)
            .flat_map(tenter_store::Folder::damaged_files);
        let damaged: Vec<String> = damaged.map(|file| file.display().to_string()).collect();
        Ok(if damaged.is_empty() {
            fine(
                "state",
                format!("{}, with {}", store.root()?.display(), count(sessions.len(), "session")),
            )
        } else {
            found(
                Level::Warning,
                "state",
                format!("damaged files were set aside: {}", list(&damaged, 400)),
                "take what you need from them, then delete them",
            )
        })
    };
    examine().unwrap_or_else(|error| {
        found(
            Level::Problem,
            "state",
            format!("{error:#}"),
            "mend that, or set TENTER_HOME to a folder that you can write",
        )
    })
}

fn errors(context: &Context) -> Finding {
    let mut entries: Vec<LogEntry> = context.store.entries().unwrap_or_default();
    entries.retain(|entry| entry.error && Utc::now() - entry.at < TimeDelta::days(1));
    entries.last().map_or_else(
        || fine("hook errors", "none in the last day"),
        |last| {
            let detail = format!(
                "{} in the last day; the latest, from {}: {}",
                entries.len(),
                last.hook,
                one_line(&last.message, 200)
            );
            found(
                Level::Warning,
                "hook errors",
                detail,
                "`tenter log --errors` lists them with their causes",
            )
        },
    )
}

fn rivals(plugins: &BTreeMap<&str, bool>) -> Finding {
    let mut enabled = plugins.iter().filter(|(_, is_on)| **is_on).map(|(id, _)| *id);
    match enabled.find(|id| RIVALS.iter().any(|rival| id.starts_with(rival))) {
        Some(id) => found(
            Level::Problem,
            "other loops",
            format!("{id} runs a loop too, which Tenter cannot cancel"),
            format!("claude plugin disable {id}"),
        ),
        None => fine("other loops", "no other loop plugin is enabled"),
    }
}
