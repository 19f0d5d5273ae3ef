//! Tenter in the real Claude Code, with a scripted model.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

mod compaction;
mod executors;
mod guard;
mod install;
mod life_cycle;
mod long_tasks;
mod loops;
mod morning;
mod night;
mod permissions;
mod plans;
mod tools;
mod verdicts;

use serde_json::json;
use testkit::{Turn, call, say};

const UNTIL_FIXED: &str = "ralph --check \"test -f fixed\" fix it";

fn done() -> Turn {
    say("All done.\n\nTENTER: DONE")
}

/// A subagent that the model knows by `name`.
fn agent(name: &str, brief: &str, in_background: bool) -> Turn {
    let prompt = format!("{brief}\nSUBTASK {name}");
    call(
        "Agent",
        json!({"description": name, "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": in_background}),
    )
}
