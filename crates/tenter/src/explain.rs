//! `tenter explain`. It changes nothing and runs nothing.

mod command;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use tenter_engine::{Check, Terms};
use tenter_knowledge::skills::Index;
use tenter_orders::Order;
use tenter_runtime::Context;

use crate::output::{HEADING, Output};

/// Say whether a prompt would start a mode, or how a command would be judged, and why
#[derive(Args)]
#[group(required = true, multiple = false)]
#[command(after_help = "Examples:
  tenter explain \"ralph --max 5 fix the tests\"
  tenter explain --command \"git reset --hard\"")]
pub struct Explain {
    /// A prompt, as you would type it
    #[arg(allow_hyphen_values = true)]
    prompt: Option<String>,
    /// A Bash command; it is not run
    #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
    command: Option<String>,
}

impl Explain {
    pub fn run(self, context: &Context) -> Output {
        match self.command {
            Some(line) => command::explain(context, &line),
            None => prompt(context, &self.prompt.unwrap_or_default()),
        }
    }
}

fn prompt(context: &Context, prompt: &str) -> Output {
    let (mut reading, mut terms, mut refusal) =
        (tenter_orders::read(prompt, &context.config.triggers()), None, None);
    if let Some(off) = silenced(context, "keyword-detector") {
        (reading.order, reading.why) = (None, format!("The hook {off}."));
    }
    let (order, mode, headline) = match reading.order {
        Some(Order::Start { mode, request }) => {
            match plan(context, mode, request.map_err(|mistake| mistake.to_string())) {
                Ok(planned) => {
                    terms = Some(planned);
                    ("start", Some(mode), format!("Starts {mode}."))
                }
                Err(reason) => (
                    "refused",
                    Some(mode),
                    format!(
                        "Does not start {mode}: {}.",
                        refusal.insert(reason).trim_end_matches('.')
                    ),
                ),
            }
        }
        Some(Order::Cancel { mode }) => ("cancel", mode, "Cancels the session's loop.".into()),
        Some(Order::Resume { mode, otherwise: Some(_) }) => {
            ("resume", mode, "Resumes the session's loop, or starts one if there is none.".into())
        }
        Some(Order::Resume { mode, .. }) => ("resume", mode, "Resumes the session's loop.".into()),
        Some(Order::Status) => ("status", None, "Shows the session's status.".into()),
        None => ("none", None, "Starts nothing.".into()),
    };
    let index = Index::load(context, false);
    let skills: Vec<&str> = index
        .matching(prompt, &context.project.relative(&context.cwd))
        .iter()
        .map(|skill| &*skill.name)
        .collect();

    let mut output = Output::new(json!({
        "order": order, "mode": mode, "why": reading.why, "refusal": refusal, "skills": skills,
        "task": terms.as_ref().map(|terms| &terms.task),
        "check": terms.as_ref().and_then(|terms| terms.check.command()),
        "max": terms.as_ref().map(|terms| terms.max),
        "timeout_seconds": terms.as_ref().map(|terms| terms.timeout.as_secs()),
    }));
    output.styled(HEADING, headline, format!(" {}", reading.why));
    if let Some(Terms { task, check, max, timeout, .. }) = terms {
        let check = match check {
            Check::Given { command, .. } => format!("{command} (given: Tenter runs it)"),
            Check::Detected { command, .. } => format!("{command} (detected: Claude must run it)"),
            Check::None => "none, so the result is unverified".into(),
        };
        output
            .line(format!("  task    {}", tenter_text::one_line(&task, 200)))
            .line(format!("  check   {check}"));
        output.line(format!("  limits  {max} iterations, {}", tenter_text::elapsed(timeout)));
    }
    if !skills.is_empty() {
        output.line(format!("  skills  {}", tenter_text::list(&skills, 400)));
    }
    output
}

fn plan(
    context: &Context,
    mode: &str,
    request: Result<tenter_orders::Request, String>,
) -> Result<Terms, String> {
    tenter_session::loops::terms(
        context,
        context.config.mode(mode).ok_or("there is no such mode")?,
        &request?,
    )
}

fn silenced(context: &Context, hook: &str) -> Option<&'static str> {
    if tenter_runtime::is_disabled() {
        return Some("is silenced by TENTER_DISABLE");
    }
    (!context.config.settings.hooks.is_on(hook)).then_some("is switched off")
}
