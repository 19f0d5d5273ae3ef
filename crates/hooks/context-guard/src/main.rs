//! Tells the user when the context is 75% and 90% full, and saves a checkpoint.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use tenter_runtime::events::Stop;
use tenter_runtime::{Context, Reply, Result, hook};
use tenter_session::checkpoint::Checkpoint;
use tenter_store::Record;

const LEVELS: [(u64, &str); 2] = [
    (90, "Compaction is near; /compact runs it at a moment you choose."),
    (75, "Consider /compact at the next break."),
];
/// Only a compaction brings the use down this far, and then the warnings are news again.
const REARM_BELOW: u64 = 50;

/// The highest level that the user has been told of.
#[derive(Default, Serialize, Deserialize)]
struct Warned(u64);

impl Record for Warned {
    const NAME: &'static str = "context";
}

fn main() -> ExitCode {
    hook!().on(watch).run()
}

fn watch(context: &Context, _: &Stop) -> Result<Reply<Stop>> {
    let Some((used, session)) = context.conversation.context_use()?.zip(context.open_session()?)
    else {
        return Ok(Reply::silent());
    };
    let Warned(warned) = session.state.read()?;
    if used < REARM_BELOW && warned > 0 {
        session.state.write(&Warned(0))?;
    }
    let Some((level, advice)) =
        LEVELS.into_iter().find(|&(level, _)| used >= level && level > warned)
    else {
        return Ok(Reply::silent());
    };
    session.state.write(&Warned(level))?;
    Checkpoint::save(&session)?;
    let message = format!(
        "Tenter: the context is {}% full, and a checkpoint is saved. {advice}",
        used.min(100)
    );
    context.log(&message);
    Ok(Reply::silent().tell_user(message))
}
