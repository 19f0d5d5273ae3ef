//! The slow check. Registered with `asyncRewake`, so Claude hears of it only if it fails.

use std::time::Duration;

use tenter_loops::Loops;
use tenter_process::{Ending, Job};
use tenter_runtime::events::PostToolUse;
use tenter_runtime::{Context, Reply, Result};
use tenter_text::{code_span, one_line, redact};

/// One run at a time in a repository, and at most one of each session waiting for its turn. The
/// waiting one will see every edit made until then, so later edits need no run of their own.
pub fn check(context: &Context, event: &PostToolUse) -> Result<Reply<PostToolUse>> {
    let settings = &context.config.settings;
    let Some((script, loops)) = settings.background_check.as_deref().zip(Loops::of(context)?)
    else {
        return Ok(Reply::silent());
    };
    let is_inside = |path: &_| {
        tenter_project::resolve(&context.cwd.join(path)).starts_with(&context.project.root)
    };
    if !crate::change_of(event)?.is_some_and(|change| is_inside(&change.file_path)) {
        return Ok(Reply::silent());
    }
    let is_driving =
        || loops.live().is_ok_and(|live| live.is_some_and(|active| active.run.is_driving()));
    let was_driving = is_driving();
    // Long enough to outlast the look below, which takes the same lock for a moment.
    let Some(place) = loops.0.lock("background-queue", Duration::from_millis(20))? else {
        return Ok(Reply::silent());
    };
    let Some(_turn) = context.project_state()?.lock("background", settings.check_limit())? else {
        return Ok(Reply::silent());
    };
    drop(place);

    // Waking Claude after its loop was cancelled, paused or verified would set it going again.
    let is_unwanted = || was_driving && !is_driving();
    let job = Job {
        script,
        arguments: &[],
        folder: &context.project.root,
        limit: settings.check_limit(),
    };
    let (ending, output) = job.run(is_unwanted)?;
    let is_outdated = loops.0.lock("background-queue", Duration::ZERO)?.is_none();
    let name = code_span(&one_line(&redact(script), 160));
    Ok(
        match ending
            .failure()
            .filter(|_| ending != Ending::Abandoned && !is_outdated && !is_unwanted())
        {
            Some(failure) => {
                context.log(&format!("woke Claude: {name} failed ({failure})"));
                Reply::wake(format!(
                    "After your edits, the background check {name} failed ({failure}):\n{}",
                    output.excerpt(1700)
                ))
            }
            None => Reply::silent(),
        },
    )
}
