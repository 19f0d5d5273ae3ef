//! The story of a loop. People share it, so all of its text is masked eagerly.

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use tenter_engine::Outcome;
use tenter_text::{Redacted, redact};
use tenter_verify::{Concern, Evidence};
use tenter_worktree::{Changes, Obstacle, quoted};

use super::timeline::{Cause, Save};
use super::{LoopHistory, Tests};
use crate::SessionState;
use crate::loops::StoredLoop;

/// What `tenter report --json` prints.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The session id.
    pub session: String,
    /// The work tree.
    pub project: String,
    /// The mode.
    pub mode: String,
    /// The user's words.
    pub task: String,
    /// The check.
    pub check: Option<String>,
    /// When the loop began.
    pub started: DateTime<Utc>,
    /// `running`, `waiting` or `paused`, while it is live.
    pub state: Option<&'static str>,
    /// How it ended.
    pub outcome: Option<Outcome>,
    /// Where it stands, in a sentence.
    pub summary: String,
    /// What the check's latest pass showed.
    pub evidence: Option<Evidence>,
    /// What stood in the way of `verified`, the worst first.
    pub concerns: Vec<Concern>,
    /// Its running time.
    pub seconds: u64,
    /// The tokens of all iterations.
    pub tokens: u64,
    /// The first iteration that is on record, if any is.
    pub history_from: Option<u32>,
    /// The files that it has changed.
    pub files: Vec<String>,
    /// Those of them that can be neither shown nor put back.
    pub not_saved: Vec<UnsavedFile>,
    /// The iteration to before which the files have been taken back, if they have.
    pub undone_to: Option<u32>,
    /// The iterations on record, oldest first.
    pub iterations: Vec<Iteration>,
}

/// A changed file of which a version is missing.
#[derive(Debug, Serialize)]
pub struct UnsavedFile {
    /// From the root.
    pub path: String,
    /// Why.
    #[serde(flatten)]
    pub cause: Obstacle,
}

/// One iteration.
#[derive(Debug, Serialize)]
pub struct Iteration {
    /// From 1.
    pub number: u32,
    /// Its running time.
    pub seconds: u64,
    /// All that the model read and wrote in it, cached tokens and subagents included.
    pub tokens: u64,
    /// The files that it changed.
    pub files: Vec<String>,
    /// The check's latest run in it, if it had one.
    pub tests: Option<Tests>,
    /// Claude's closing words, unless it never came to a stop.
    pub words: Option<Redacted>,
}

impl Report {
    /// The story so far of `stored`, the latest loop of the session `state`.
    pub fn of(state: &SessionState, stored: &StoredLoop) -> Result<Self> {
        let status = state.status()?;
        let terms = &stored.run.terms;
        let report = Self {
            session: state.id(),
            project: masked(&stored.root.to_string_lossy()),
            mode: terms.mode.clone(),
            task: masked(&terms.task),
            check: terms.check.command().map(masked),
            started: stored.run.started,
            state: status.state,
            outcome: status.outcome,
            summary: masked(stored.run.headline(state.now()).trim_start_matches("Tenter: ")),
            evidence: status.evidence,
            concerns: status.concerns.into_iter().map(masked_concern).collect(),
            seconds: status.seconds,
            tokens: 0,
            history_from: None,
            files: Vec::new(),
            not_saved: Vec::new(),
            undone_to: None,
            iterations: Vec::new(),
        };
        // The outcome is worth telling even if the saved trees cannot be read.
        let history = LoopHistory::open(state, stored)
            .and_then(|history| history.map(LoopHistory::up_to_now).transpose());
        Ok(match state.workspace().store.attempt(history).flatten() {
            Some(history) => report.with(history),
            None => report,
        })
    }

    fn with(self, mut history: LoopHistory) -> Self {
        let timeline = &mut history.timeline;
        if history.stored.run.is_driving()
            && let Some(under_way) = timeline.saves.last_mut()
        {
            under_way.tokens = timeline.meter.read(&history.state);
        }
        let iterations = history.iterations();
        Self {
            tokens: iterations.iter().map(|iteration| iteration.tokens).sum(),
            history_from: history.timeline.first_iteration(),
            files: names(&history.work()),
            not_saved: history.unsaved_files(),
            undone_to: history.undone_to(),
            iterations,
            ..self
        }
    }
}

impl LoopHistory<'_> {
    fn iterations(&self) -> Vec<Iteration> {
        let work: Vec<&Save> = self.timeline.work().collect();
        let mut began = self.timeline.saves.first().map_or(Duration::ZERO, |it| it.running_time);
        let iterations = work.chunk_by(|a, b| a.iteration == b.iteration).map(|saves| {
            let ended = saves[saves.len() - 1].running_time;
            let mut iteration = Iteration {
                number: saves[0].iteration,
                seconds: ended.saturating_sub(std::mem::replace(&mut began, ended)).as_secs(),
                tokens: saves.iter().map(|save| save.tokens).sum(),
                files: names(&Changes::total(saves.iter().map(|save| &save.changes))),
                tests: None,
                words: None,
            };
            for save in saves {
                if let Cause::Stop { words, tests } = &save.cause {
                    iteration.words = Some(words.clone());
                    iteration.tests = tests.clone().or(iteration.tests);
                }
            }
            iteration
        });
        iterations.collect()
    }

    fn unsaved_files(&self) -> Vec<UnsavedFile> {
        // The iteration under way has only been looked at, and will be saved as far as it can be.
        let is_under_way = self.stored.run.is_driving();
        let changes = self.work().0.into_iter();
        changes
            .filter(|(_, change)| !self.trees.has_saved(*change))
            .map(|(path, change)| UnsavedFile {
                path: name(&path),
                cause: Obstacle::unsaved(change),
            })
            .filter(|file| file.cause == Obstacle::TooLarge || !is_under_way)
            .collect()
    }
}

fn masked(text: &str) -> String {
    redact(text).into_owned()
}

fn masked_concern(concern: Concern) -> Concern {
    Concern { path: concern.path.as_deref().map(name), ..concern }
}

fn name(path: &str) -> String {
    masked(&quoted(path))
}

fn names(changes: &Changes) -> Vec<String> {
    changes.paths().map(name).collect()
}
