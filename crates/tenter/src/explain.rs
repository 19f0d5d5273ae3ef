//! `tenter explain`. It changes nothing and runs nothing.

mod command;
mod prompt;

use clap::Args;
use tenter_runtime::Context;

use crate::output::Output;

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
            None => prompt::explain(context, &self.prompt.unwrap_or_default()),
        }
    }
}

fn silenced(context: &Context, hook: &str) -> Option<&'static str> {
    if tenter_runtime::is_silenced(hook) {
        return Some("is silenced by TENTER_DISABLE");
    }
    (!context.config.settings.hooks.is_on(hook)).then_some("is switched off")
}
