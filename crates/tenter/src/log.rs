//! `tenter log`.

use anyhow::Result;
use chrono::{DateTime, Local, Utc};
use clap::Args;
use serde_json::json;
use tenter_runtime::Context;
use tenter_store::{AuditEntry, LogEntry};
use tenter_text::{clip, one_line};

use crate::output::{BAD, DIM, Output};

/// Show what each hook decided, and why
#[derive(Args)]
#[command(after_help = "Examples:
  tenter log -n 100 --hook persistent-mode
  tenter log --errors")]
pub struct Log {
    /// How many of the latest entries
    #[arg(short = 'n', long, default_value_t = 30, value_name = "N")]
    lines: usize,
    /// Only this session; the start of its id is enough
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only this hook
    #[arg(long, value_name = "NAME")]
    hook: Option<String>,
    /// Only failures
    #[arg(long)]
    errors: bool,
    /// The audit log of tool calls, if you have registered it
    #[arg(long, conflicts_with_all = ["hook", "errors"])]
    audit: bool,
}

impl Log {
    pub fn run(self, context: &Context) -> Result<Output> {
        if self.audit { self.calls(context) } else { self.decisions(context) }
    }

    fn decisions(&self, context: &Context) -> Result<Output> {
        let entries = self.latest(context.store.entries()?, |entry: &LogEntry| {
            self.wants_session(entry.session.as_deref().unwrap_or_default())
                && self.hook.as_ref().is_none_or(|hook| *hook == entry.hook)
                && (entry.error || !self.errors)
        });
        let mut output = Output::new(json!(entries));
        for entry in &entries {
            let (style, mark) = if entry.error { (BAD, "error: ") } else { (DIM, "") };
            let message = one_line(entry.message.trim_start_matches("Tenter: "), 600);
            output.styled(
                style,
                lead(entry.at, entry.session.as_deref().unwrap_or("-"), &entry.hook),
                format!("{mark}{message}"),
            );
        }
        Ok(if entries.is_empty() {
            output.with_line("Nothing is logged. Hooks log only when they decide something.")
        } else {
            output
        })
    }

    fn calls(&self, context: &Context) -> Result<Output> {
        let entries = self.latest(context.store.entries()?, |entry: &AuditEntry| {
            self.wants_session(&entry.session)
        });
        let mut output = Output::new(json!(entries));
        for entry in &entries {
            output.styled(
                DIM,
                lead(entry.at, &entry.session, &entry.tool),
                one_line(&entry.input, 2000),
            );
        }
        Ok(if entries.is_empty() {
            output.with_line("No tool calls are logged. See \"Audit log\" in docs/safety.md.")
        } else {
            output
        })
    }

    fn wants_session(&self, id: &str) -> bool {
        self.session.as_ref().is_none_or(|start| id.starts_with(start))
    }

    fn latest<E>(&self, mut entries: Vec<E>, is_wanted: impl FnMut(&E) -> bool) -> Vec<E> {
        entries.retain(is_wanted);
        entries.split_off(entries.len().saturating_sub(self.lines))
    }
}

fn lead(at: DateTime<Utc>, session: &str, name: &str) -> String {
    format!(
        "{} {session:8.8} {:19} ",
        at.with_timezone(&Local).format("%b %d %H:%M:%S"),
        clip(name, 40)
    )
}
