//! Looks after the state folder: session statistics, pruning, and what is wrong.

mod history;
mod prune;

use anyhow::Result;
use tenter_deliverables::Catalog;
use tenter_runtime::Context;
use tenter_skills::Index;
use tenter_state::Store;

pub use history::{SessionRecord, close_visit, history, open_visit};
pub use prune::{Pruned, Retention, prune};

/// Creates the state folder if need be, and proves that it can be written.
pub fn prepare(store: &Store) -> Result<()> {
    store.shared()?.lock("setup", std::time::Duration::ZERO).map(drop)
}

/// What is wrong in the settings, modes, skills and deliverables that apply to a project.
pub fn mistakes(context: &Context) -> Vec<String> {
    let all = [
        context.config.mistakes.clone(),
        Index::load(context).mistakes,
        Catalog::load(context).mistakes,
    ]
    .concat();
    all.iter().take(20).map(|mistake| tenter_text::one_line(mistake, 500)).collect()
}

/// All that keeps Tenter from working as configured, a line each.
pub fn problems(context: &Context) -> Vec<String> {
    let unwritable = prepare(&context.store)
        .err()
        .map(|error| format!("{error:#}; set TENTER_HOME to a folder that you can write"));
    unwritable.into_iter().chain(mistakes(context)).chain(context.config.trust_notice()).collect()
}
