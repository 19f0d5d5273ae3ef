//! The command-line tool: see and steer what Tenter is doing.

mod check;
mod client;
mod config;
mod diff;
mod doctor;
mod explain;
mod fire;
mod log;
mod memory;
mod notify;
mod output;
mod page;
mod plugin;
mod report;
mod sessions;
mod statusline;
mod undo;
mod upkeep;
mod work;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use hook_contract::Session;
use tenter_runtime::Context;
use tenter_text::{is_printable, printable};

use crate::output::Output;

/// Keeps Claude Code working until the project's real check passes.
#[derive(Parser)]
#[command(name = "tenter", version, after_help = EXAMPLES)]
struct Cli {
    /// Print JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  tenter work PLAN.md                      work through a plan
  tenter status                            what is running now
  tenter cancel                            end this project's loop
  tenter report                            how the last loop went
  tenter explain \"ralph fix the tests\"     would this start a mode?
  tenter sample Stop | tenter fire         try the hooks on an event";

#[derive(Subcommand)]
enum Command {
    Work(work::Work),
    #[command(hide = true)]
    Supervise(work::Supervise),
    Status(sessions::Status),
    Cancel(sessions::Cancel),
    Report(report::Report),
    Diff(diff::Diff),
    Undo(undo::Undo),
    Check(check::Check),
    Notify(notify::Notify),
    Log(log::Log),
    Explain(explain::Explain),
    /// Show each effective setting and where it came from
    #[command(after_help = "Example:\n  tenter config --json")]
    Config,
    Trust(config::Trust),
    /// Find what keeps Tenter from working, and say how to fix it
    #[command(after_help = "Example:\n  tenter doctor || echo 'something needs fixing'")]
    Doctor,
    Memory(memory::Command),
    /// Show the totals of ended sessions, by project and by mode
    #[command(after_help = "Example:\n  tenter stats --json")]
    Stats,
    Prune(upkeep::Prune),
    Statusline(statusline::Statusline),
    Sample(fire::Sample),
    Fire(fire::Fire),
    Run(plugin::Run),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(tenter completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // Never clap's usual 2: from a hook, the client reads that as "block".
        Err(error) => {
            // The complaint repeats the argument.
            let _ = if env::args_os().all(|it| it.to_string_lossy().chars().all(is_printable)) {
                error.print()
            } else {
                write!(io::stderr(), "{}", printable(&error.to_string()))
            };
            return u8::from(error.use_stderr()).into();
        }
    };
    let context = Context::new("tenter", Session::default());
    let output = run(cli.command, &context, cli.json);
    output::print(output, cli.json, &context.store.take_notices())
}

fn run(command: Command, context: &Context, as_json: bool) -> Result<Output> {
    match command {
        Command::Check(check) => check.run(context, as_json),
        Command::Work(work) => work.run(context, as_json),
        Command::Supervise(supervise) => supervise.run(),
        Command::Status(status) => status.run(context).map(Output::redacted),
        Command::Cancel(cancel) => cancel.run(context),
        Command::Notify(notify) => notify.run(context),
        Command::Report(report) => report.run(context),
        Command::Diff(diff) => diff.run(context, as_json),
        Command::Undo(undo) => undo.run(context),
        Command::Log(log) => log.run(context).map(Output::redacted),
        Command::Explain(explain) => Ok(explain.run(context)),
        Command::Config => Ok(config::show(context)),
        Command::Trust(trust) => trust.run(context),
        Command::Doctor => Ok(doctor::examine(context).redacted()),
        Command::Memory(memory) => memory.run(context),
        Command::Stats => upkeep::stats(context),
        Command::Prune(prune) => prune.run(context),
        Command::Statusline(statusline) => statusline.run(context),
        Command::Sample(sample) => sample.run(context),
        Command::Fire(fire) => fire.run(),
        Command::Run(hook) => hook.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tenter", &mut script);
            Ok(Output::plain(String::from_utf8(script)?))
        }
    }
}
