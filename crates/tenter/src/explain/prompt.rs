//! `tenter explain PROMPT`: what a prompt would do in a session without a loop.

use serde_json::json;
use tenter_config::Mode;
use tenter_engine::{Check, Terms};
use tenter_knowledge::skills::Index;
use tenter_runtime::Context;
use tenter_session::prompts::{Action, decide};
use tenter_text::{elapsed, list, one_line};

use super::silenced;
use crate::output::{HEADING, Output};

pub fn explain(context: &Context, prompt: &str) -> Output {
    let decision = decide(context, &with_full_command(context, prompt), None);
    let (action, why) = match silenced(context, "keyword-detector") {
        Some(off) => (Action::PassOn, format!("The hook {off}.")),
        None => (decision.action, decision.reason.to_string()),
    };
    let (order, mode, headline) = summary(&action);
    let terms = if let Action::Start { terms, .. } = &action { Some(&**terms) } else { None };
    let refusal = match &action {
        Action::RefuseStart { reason, .. } | Action::Correct(reason) => Some(reason),
        _ => None,
    };
    let hint = if let Action::Hint { advice, .. } = &action { Some(advice) } else { None };
    let index = Index::load(context, false);
    let skills = index.matching(prompt, &context.project.relative(&context.cwd));
    let skills: Vec<&str> = skills.iter().map(|skill| &*skill.name).collect();

    let mut output = Output::new(json!({
        "order": order, "mode": mode, "why": why, "refusal": refusal, "hint": hint, "skills": skills,
        "task": terms.map(|terms| &terms.task),
        "check": terms.and_then(|terms| terms.check.command()),
        "max": terms.map(|terms| terms.max),
        "timeout_seconds": terms.map(|terms| terms.timeout.as_secs()),
    }));
    output.styled(HEADING, headline, format!(" {why}"));
    if let Some(advice) = hint {
        output.line(format!("  {advice}"));
    }
    if let Some(terms) = terms {
        add_terms(&mut output, terms);
    }
    if !skills.is_empty() {
        output.line(format!("  skills  {}", list(&skills, 400)));
    }
    output
}

/// The client reads `/ralph` as `/tenter:ralph`, unless the user has a command of that name.
/// `/status` and `/resume` are its own.
fn with_full_command(context: &Context, prompt: &str) -> String {
    let Some(command) = prompt.strip_prefix('/') else { return prompt.into() };
    let name = command.split_whitespace().next().unwrap_or_default();
    let is_tenters = ["cancel", "start"].contains(&name) || Mode::is_built_in(name);
    let folders = [Some(context.project.root.join(".claude")), context.folders.client.clone()];
    let is_users = folders.iter().flatten().any(|folder| {
        folder.join(format!("commands/{name}.md")).is_file()
            || folder.join(format!("skills/{name}/SKILL.md")).is_file()
    });
    if is_tenters && !is_users { format!("/tenter:{command}") } else { prompt.into() }
}

/// The action's name for scripts, its mode, and a sentence for people.
fn summary<'a>(action: &Action<'a>) -> (&'static str, Option<&'a str>, String) {
    match *action {
        Action::Start { mode, .. } => ("start", Some(&mode.name), format!("Starts {}.", mode.name)),
        Action::RefuseStart { mode, ref reason } => {
            let reason = reason.trim_end_matches('.');
            ("refused", Some(mode), format!("Does not start {mode}: {reason}."))
        }
        Action::Correct(ref correction) => ("refused", None, format!("Is refused: {correction}")),
        Action::Cancel { mode } => ("cancel", mode, "Cancels the session's loop.".into()),
        Action::Resume { mode } => ("resume", mode, "Resumes the session's loop.".into()),
        Action::Status => ("status", None, "Shows the session's status.".into()),
        Action::Hint { .. } | Action::Pause | Action::PassOn => {
            ("none", None, "Starts nothing.".into())
        }
    }
}

fn add_terms(output: &mut Output, terms: &Terms) {
    let check = match &terms.check {
        Check::Given { command, .. } => format!("{command} (given: Tenter runs it)"),
        Check::Detected { command, .. } => format!("{command} (detected: Claude must run it)"),
        Check::None => "none, so the result is unverified".into(),
    };
    output
        .line(format!("  task    {}", one_line(&terms.task, 200)))
        .line(format!("  check   {check}"))
        .line(format!("  limits  {} iterations, {}", terms.max, elapsed(terms.timeout)));
}
