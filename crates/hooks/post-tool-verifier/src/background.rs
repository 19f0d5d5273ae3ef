//! The slow check. It starts after an edit, and a failure reaches Claude with its next request.
//! Once Claude has stopped there is none, so a Stop hook with `asyncRewake` takes over.
//!
//! Registering `asyncRewake` on every edit instead would cost each one a second process, also
//! for users who have no slow check.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tenter_process::{Ending, Job, Parent};
use tenter_runtime::events::{PostToolUse, Stop};
use tenter_runtime::{Context, FinalReply, Reply, Result};
use tenter_store::Record;
use tenter_text::{Redacted, code_span, one_line, redact_lightly};

#[derive(Default, Serialize, Deserialize)]
struct SlowCheck {
    edits: u64,
    /// How many of the edits the latest run has seen.
    checked: u64,
    /// How that run failed, until Claude has been woken for it.
    failure: Option<Redacted>,
    /// Claude has stopped since the last edit.
    has_stopped: bool,
}

impl Record for SlowCheck {
    const NAME: &'static str = "slow-check";
}

impl SlowCheck {
    fn is_current(&self) -> bool {
        self.checked == self.edits
    }
}

/// Counts an edit of `path`, and gives the reply that runs the check. If that reply is not sent,
/// the next edit's run or the stop's sees this edit too.
pub fn after_edit(context: &Context, path: &Path) -> Result<FinalReply<PostToolUse>> {
    let is_due = context.config.settings.background_check.is_some() && context.project.holds(path);
    if !is_due {
        return Ok(FinalReply::silent());
    }
    let Some(session) = context.state()? else { return Ok(FinalReply::silent()) };
    session.update(|check: &mut SlowCheck| {
        check.edits += 1;
        check.has_stopped = false;
    })?;
    let context = Context::new(env!("CARGO_PKG_NAME"), context.session.clone());
    // Time to wait for one run and to make another.
    Ok(Reply::context_later(
        context.config.settings.check_limit() * 2 + Duration::from_secs(10),
        move || {
            Ok(catch_up(&context, "edit", |check| {
                check.failure.clone().filter(|_| !check.has_stopped)
            })?)
        },
    ))
}

pub fn wake(context: &Context, _: &Stop) -> Result<FinalReply<Stop>> {
    if context.config.settings.background_check.is_none() {
        return Ok(FinalReply::silent());
    }
    let Some(state) = context.state()? else { return Ok(FinalReply::silent()) };
    // The loop is deciding on this very stop, and a wake-up could follow its end.
    if state.has_loop_in_turn(context.conversation.turn.as_deref())? {
        return Ok(FinalReply::silent());
    }
    let is_settled = state.update(|check: &mut SlowCheck| {
        check.has_stopped = true;
        check.is_current() && check.failure.is_none()
    })?;
    let failure =
        if is_settled { None } else { catch_up(context, "stop", |check| check.failure.take())? };
    Ok(failure.map_or_else(FinalReply::silent, Reply::wake))
}

/// Runs the check unless it has seen every edit, and gives the failure that `claim` takes.
///
/// One run at a time in a repository, and one process in each `queue` waiting for its turn. That
/// one will see every edit made until then, so the others need not stay.
fn catch_up(
    context: &Context,
    queue: &str,
    claim: impl Fn(&mut SlowCheck) -> Option<Redacted>,
) -> Result<Option<String>> {
    let settings = &context.config.settings;
    let client = Parent::current();
    let Some((script, state)) = settings.background_check.as_deref().zip(context.state()?) else {
        return Ok(None);
    };
    // Once this turn's loop is over or held, news of a failure would set Claude going again.
    let was_in_loop = state.has_loop_in_turn(context.conversation.turn.as_deref())?;
    let is_unwanted = || {
        was_in_loop
            && !state
                .live_loop()
                .is_ok_and(|live| live.is_some_and(|stored| stored.run.is_driving()))
    };

    let Some(place) = state.lock(&format!("slow-check-{queue}"), Duration::ZERO)? else {
        return Ok(None);
    };
    let Some(_turn) = context.project_state()?.lock("slow-check", settings.check_limit())? else {
        return Ok(None);
    };
    drop(place);
    let before: SlowCheck = state.read()?;
    if !before.is_current() && !is_unwanted() && !client.is_gone() {
        let job = Job {
            script,
            arguments: &[],
            folder: &context.project.root,
            limit: settings.check_limit(),
        };
        let (ending, output) = job.run(is_unwanted)?;
        let name = code_span(&one_line(&redact_lightly(script), 160));
        let failure = ending.failure().filter(|_| ending != Ending::Abandoned).map(|failure| {
            context.log(&format!("the background check {name} failed ({failure})"));
            let report = format!(
                "After your edits, the background check {name} failed ({failure}):\n{}",
                output.excerpt(1700)
            );
            Redacted::lightly(&report, 2000)
        });
        state.update(|check: &mut SlowCheck| {
            check.checked = before.edits;
            check.failure = failure;
        })?;
    }
    let is_wanted = !is_unwanted();
    state.update(|check: &mut SlowCheck| {
        if !is_wanted {
            check.checked = check.edits;
            check.failure = None;
        }
        check.is_current().then(|| claim(check)).flatten().map(|failure| failure.to_string())
    })
}
