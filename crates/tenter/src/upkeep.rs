//! `tenter stats` and `tenter prune`.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::json;
use tenter_engine::Outcome;
use tenter_runtime::Context;
use tenter_session::loops::Summary;
use tenter_session::upkeep::{Retention, SessionRecord};
use tenter_text::elapsed;

use crate::output::Output;

/// Remove the data of old sessions; never a running loop, a note or a statistic
#[derive(Args)]
#[command(after_help = "Example:\n  tenter prune --older-than 2d")]
pub struct Prune {
    /// Sessions that have been quiet for this long [default: 7d]
    #[arg(long, value_name = "TIME", value_parser = tenter_text::parse_duration)]
    older_than: Option<Duration>,
}

impl Prune {
    pub fn run(self, context: &Context) -> Result<Output> {
        let age = self.older_than.unwrap_or(Retention::ON_REQUEST.age);
        let pruned =
            tenter_session::upkeep::prune(context, Retention { age, ..Retention::ON_REQUEST })?;
        Ok(Output::new(json!(pruned)).with_line(format!("Tenter {pruned}")))
    }
}

#[derive(Default, Serialize)]
struct Totals {
    sessions: usize,
    seconds: u64,
    loops: usize,
    outcomes: BTreeMap<Outcome, usize>,
    iterations: u64,
    checks: u64,
    subagents: usize,
    tokens: u64,
}

impl Totals {
    fn add<'a>(
        &mut self,
        session: &SessionRecord,
        seconds: u64,
        loops: impl IntoIterator<Item = &'a Summary>,
    ) {
        self.sessions += 1;
        self.seconds += seconds;
        self.subagents += session.subagents;
        self.tokens = self.tokens.saturating_add(session.tokens);
        for summary in loops {
            self.loops += 1;
            self.iterations += u64::from(summary.iterations);
            self.checks += u64::from(summary.checks);
            if let Some(outcome) = summary.outcome {
                *self.outcomes.entry(outcome).or_default() += 1;
            }
        }
    }

    fn row(&self, name: &str) -> [String; 9] {
        let verified = self.outcomes.get(&Outcome::Verified).copied().unwrap_or_default();
        let time = elapsed(Duration::from_secs(self.seconds));
        let cells: [&dyn ToString; 9] = [
            &name,
            &self.sessions,
            &time,
            &self.loops,
            &verified,
            &self.iterations,
            &self.checks,
            &self.subagents,
            &self.tokens,
        ];
        cells.map(ToString::to_string)
    }
}

/// A mode's time is that of its loops; its subagents and tokens are those of the sessions that used
/// it.
pub fn stats(context: &Context) -> Result<Output> {
    let history = tenter_session::upkeep::history(&context.store)?;
    let mut projects = BTreeMap::<String, Totals>::new();
    let mut modes = BTreeMap::<String, Totals>::new();
    for session in &history {
        projects.entry(session.project.display().to_string()).or_default().add(
            session,
            session.seconds,
            &session.loops,
        );
        let mut loops: Vec<&Summary> = session.loops.iter().collect();
        loops.sort_by_key(|summary| &summary.mode);
        for same in loops.chunk_by(|a, b| a.mode == b.mode) {
            let seconds = same.iter().map(|summary| summary.seconds).sum();
            modes.entry(same[0].mode.clone()).or_default().add(
                session,
                seconds,
                same.iter().copied(),
            );
        }
    }
    let partial = history.iter().filter(|session| session.is_partial).count();
    let mut output = Output::new(
        json!({"projects": projects, "modes": modes, "partly_counted_sessions": partial}),
    );
    if history.is_empty() {
        output.line("No session has ended yet.");
    }
    for (name, totals) in [("PROJECT", &projects), ("MODE", &modes)]
        .into_iter()
        .filter(|(_, totals)| !totals.is_empty())
    {
        let headings = [
            name,
            "SESSIONS",
            "TIME",
            "LOOPS",
            "VERIFIED",
            "ITERATIONS",
            "CHECKS",
            "SUBAGENTS",
            "TOKENS",
        ];
        let rows = totals.iter().map(|(name, totals)| totals.row(name));
        if name == "MODE" {
            output.line("");
        }
        output.table(&[headings.map(String::from)].into_iter().chain(rows).collect::<Vec<_>>());
    }
    if partial > 0 {
        output.line(format!(
            "The tokens of {} are only partly counted.",
            tenter_text::count(partial, "very long session")
        ));
    }
    Ok(output)
}
