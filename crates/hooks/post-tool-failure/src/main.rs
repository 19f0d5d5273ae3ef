//! Nudges Claude once when the same call has failed the same way three times.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use tenter_process::Output;
use tenter_runtime::events::PostToolUseFailure;
use tenter_runtime::{Context, Reply, Result, hook, tools};
use tenter_store::Record;
use tenter_text::{Redacted, clip_middle, code_span, digest, failure_digest, one_line};

const REPEATS: u32 = 3;
const MAX_CALLS: usize = 32;

/// Words of an error in lower case, and what helps against it.
const ADVICE: [(&[&str], &str); 6] = [
    (
        &["command not found", "not recognized as"],
        "The program is not installed or not on the PATH; see what the project uses.",
    ),
    (
        &["no module named", "cannot find module", "unresolved import"],
        "A dependency is missing here; check the environment and the manifest.",
    ),
    (
        &["permission denied", "eacces", "read-only file system"],
        "Retrying will not grant access; use a place that you may write to, or ask the user.",
    ),
    (
        &["no such file", "does not exist", "enoent"],
        "The path is wrong; list its folder and check the working folder.",
    ),
    (
        &["address already in use", "eaddrinuse"],
        "Something still holds the port; find it or use another.",
    ),
    (
        &["connection refused", "could not resolve", "timed out"],
        "What it waits for is not answering; check that first.",
    ),
];

/// The latest failing calls, oldest first.
#[derive(Default, Serialize, Deserialize)]
struct Failures(Vec<Failure>);

#[derive(Serialize, Deserialize)]
struct Failure {
    call: String,
    error: String,
    times: u32,
}

impl Record for Failures {
    const NAME: &'static str = "failures";
}

fn main() -> ExitCode {
    hook!().on(count).run()
}

fn count(context: &Context, event: &PostToolUseFailure) -> Result<Reply<PostToolUseFailure>> {
    if event.is_interrupt {
        return Ok(Reply::silent());
    }
    let Some(session) = context.state()? else { return Ok(Reply::silent()) };
    // A Bash call's description and time limit are no part of what it does.
    let command =
        (event.tool_name == "Bash").then(|| event.tool_input.parse::<tools::Bash>()).transpose()?;
    let input = command.as_ref().map_or(event.tool_input.text(), |bash| bash.command.trim());
    let agent = context.session.agent_id.as_deref().unwrap_or_default();
    let error = clip_middle(&event.error, 16 << 10);
    let failure = Failure {
        call: digest(format!("{agent} {} {input}", event.tool_name)),
        error: failure_digest(&error),
        times: 1,
    };
    if session.update(|failures: &mut Failures| failures.add(failure))? != REPEATS {
        return Ok(Reply::silent());
    }

    let call = match command {
        Some(_) => code_span(&one_line(&Redacted::lightly(input, 100), 100)),
        None => format!("This {} call", one_line(&event.tool_name, 60)),
    };
    let lower_case = error.to_lowercase();
    let advice = ADVICE
        .iter()
        .find(|(words, _)| words.iter().any(|word| lower_case.contains(word)))
        .map(|(_, advice)| *advice);
    let advice = advice.unwrap_or("Find the cause, or try another way, before you run it again.");
    let nudge = format!(
        "{call} has failed the same way {REPEATS} times: {}. {advice}",
        Output::from(&*error).gist(140)
    );
    context.log(&nudge);
    Ok(Reply::context(nudge))
}

impl Failures {
    /// Counts the failure, and gives how often in a row its call has failed so.
    fn add(&mut self, mut failure: Failure) -> u32 {
        let index = self.0.iter().position(|known| known.call == failure.call);
        match index.filter(|&index| self.0[index].error == failure.error) {
            Some(index) if self.0[index].times > REPEATS => return self.0[index].times,
            Some(index) => failure.times += self.0[index].times,
            None => {}
        }
        if let Some(index) = index {
            self.0.remove(index);
        } else if self.0.len() >= MAX_CALLS {
            self.0.remove(0);
        }
        self.0.push_mut(failure).times
    }
}
