//! How full Claude's context is, and how near to a compaction.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_client::compaction::EarlyCompaction;
use tenter_client::settings::Settings;
use tenter_config::Workspace;
use tenter_store::Record;

use crate::OpenSession;

/// The client's settings are too slow to read at every stop, so they are read again only when the
/// context has grown or shrunk by about this many tokens.
const TOKENS_PER_STEP: u64 = 20_000;

/// Claude's context at its last reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextUse {
    /// What it held.
    pub tokens: u64,
    /// What it may hold: the model's window, or a smaller one that the user has set.
    pub window: u64,
    /// The tokens at which the client compacts it, if the user has brought that forward.
    pub early_compaction: Option<u64>,
}

impl ContextUse {
    /// How full the window is.
    pub fn percent(self) -> u64 {
        (self.tokens.saturating_mul(100) / self.window).min(100)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct LastReading {
    step: u64,
    early: EarlyCompaction,
}

impl Record for LastReading {
    const NAME: &'static str = "compaction";
}

impl OpenSession<'_> {
    /// How full the context is; `None` if that is unknown, or it has just been compacted.
    pub fn context_use(&self) -> Result<Option<ContextUse>> {
        let Some(model_window) = self.conversation.window else { return Ok(None) };
        let Some(transcript) = self.conversation.transcript() else { return Ok(None) };
        let Some(tokens) = transcript.context_tokens()? else { return Ok(None) };
        let early = self.early_compaction(tokens / TOKENS_PER_STEP)?;
        Ok(Some(ContextUse {
            tokens,
            window: early.window.map_or(model_window, |window| window.min(model_window)),
            early_compaction: early.point(model_window),
        }))
    }

    fn early_compaction(&self, step: u64) -> Result<EarlyCompaction> {
        let last: LastReading = self.state.read()?;
        if last.step == step {
            return Ok(last.early);
        }
        let Workspace { starting_folder, folders, .. } = self.workspace;
        let early =
            EarlyCompaction::load(&Settings::load(starting_folder, folders.client.as_deref()));
        // A cache that cannot be written costs only time.
        let _ = self.state.write(&LastReading { step, early });
        Ok(early)
    }
}
