//! Tells the user when the context is 75% and 90% full, and saves a checkpoint.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use tenter_runtime::events::Stop;
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::ContextUse;
use tenter_session::checkpoint::Checkpoint;
use tenter_store::Record;

/// How full the context is, by whichever of two measures gets there first.
#[derive(Clone, Copy)]
struct Level {
    percent_of_window: u64,
    /// Where the user has brought compaction forward, the window may never get that full.
    percent_of_early_compaction: u64,
}

const WARNINGS: [(Level, &str); 2] = [
    (
        Level { percent_of_window: 90, percent_of_early_compaction: 97 },
        "Compaction is near; /compact runs it at a moment you choose.",
    ),
    (
        Level { percent_of_window: 75, percent_of_early_compaction: 82 },
        "Consider /compact at the next break.",
    ),
];
/// Only a compaction brings the use below this, and then the warnings are news again.
const HALF_FULL: Level = Level { percent_of_window: 50, percent_of_early_compaction: 70 };

/// The `percent_of_window` of the highest level that the user has been told of.
#[derive(Default, Serialize, Deserialize)]
struct Warned(u64);

impl Record for Warned {
    const NAME: &'static str = "context";
}

fn main() -> ExitCode {
    hook!().on(watch).run()
}

fn watch(context: &Context, _: &Stop) -> Result<Reply<Stop>> {
    let Some(session) = context.open_session()? else { return Ok(Reply::silent()) };
    let Some(used) = session.context_use()? else { return Ok(Reply::silent()) };
    let Warned(warned) = session.state.read()?;
    if warned > 0 && !HALF_FULL.is_reached(used) {
        session.state.write(&Warned(0))?;
    }
    let is_due = |level: Level| level.is_reached(used) && level.percent_of_window > warned;
    let Some((level, advice)) = WARNINGS.into_iter().find(|(level, _)| is_due(*level)) else {
        return Ok(Reply::silent());
    };
    session.state.write(&Warned(level.percent_of_window))?;
    Checkpoint::save(&session)?;
    let message = format!("Tenter: {}, and a checkpoint is saved. {advice}", describe(used));
    context.log(&message);
    Ok(Reply::silent().tell_user(message))
}

impl Level {
    fn is_reached(self, used: ContextUse) -> bool {
        let is_near = |point: u64| used.tokens >= point / 100 * self.percent_of_early_compaction;
        used.percent() >= self.percent_of_window || used.early_compaction.is_some_and(is_near)
    }
}

fn describe(used: ContextUse) -> String {
    let fullness = format!("the context is {}% full", used.percent());
    match used.early_compaction {
        Some(point) => format!(
            "{fullness} ({}k tokens; your settings compact it at {}k)",
            used.tokens / 1000,
            point / 1000
        ),
        None => fullness,
    }
}
