//! One record for each session that has ended.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tenter_client::transcript::Tally;
use tenter_store::{Entry, Record, Store, Tick};

use crate::loops::Summary;
use crate::{OpenSession, SessionState};

/// The totals of a session, over all the times that it was open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionRecord {
    /// The session id.
    pub session: String,
    /// Its repository.
    pub project: PathBuf,
    /// When it was last closed.
    pub ended: DateTime<Utc>,
    /// How long it was open.
    pub seconds: u64,
    /// Its loops.
    pub loops: Vec<Summary>,
    /// How many subagents it had.
    pub subagents: usize,
    /// The tokens of every reply, its subagents' and cached ones included.
    pub tokens: u64,
    /// Whether the transcript was too long to count in time, so that `tokens` is too low.
    pub is_partial: bool,
}

impl Entry for SessionRecord {
    const JOURNAL: &'static str = "history";
    const GENERATION_BYTES: u64 = 2 << 20;
}

#[derive(Default, Serialize, Deserialize)]
struct Visits {
    open_since: Option<Tick>,
    earlier: Duration,
    tally: Tally,
}

impl Record for Visits {
    const NAME: &'static str = "visits";
}

/// Starts the session's clock.
pub fn open_visit(state: &SessionState) -> Result<()> {
    state.update(|visits: &mut Visits| visits.open_since = Some(state.now()))
}

/// Stops the session's clock, and records its totals.
pub fn close_visit(session: &OpenSession) -> Result<()> {
    let OpenSession { state, workspace, conversation } = session;
    let mut visits: Visits = state.read()?;
    visits.earlier +=
        visits.open_since.take().map(|since| state.now().since(since)).unwrap_or_default();
    let is_counted = conversation
        .transcript()
        .map(|transcript| transcript.count_tokens(&mut visits.tally))
        .transpose()?;
    let (subagents, their_tokens) = state.roster()?.totals();
    workspace.store.append(&SessionRecord {
        session: state.id(),
        project: workspace.project.repository.clone(),
        ended: workspace.clock.date(),
        seconds: visits.earlier.as_secs(),
        loops: state.loop_summaries()?,
        subagents,
        tokens: visits.tally.tokens().saturating_add(their_tokens),
        is_partial: is_counted == Some(false),
    })?;
    state.write(&visits)
}

/// The latest record of each session.
pub fn history(store: &Store) -> Result<Vec<SessionRecord>> {
    let records = store
        .entries::<SessionRecord>()?
        .into_iter()
        .map(|record| (record.session.clone(), record));
    Ok(records.collect::<BTreeMap<_, _>>().into_values().collect())
}
