//! Reads the output of `cargo nextest run`.

use crate::report::{Counts, Tally, number_before};
use crate::{Status, Test};

pub(super) fn read(line: &str, tally: &mut Tally) -> Option<()> {
    // nextest aligns its labels at the twelfth column.
    let (label, rest) = line.split_at_checked(12)?;
    let label = label.trim_start();
    if label == "Starting" && rest.contains(" across ") {
        tally.begin();
    }
    let (_, rest) = rest.strip_prefix(" [")?.split_once("] ")?;
    let status = match label.rsplit(' ').next()? {
        "Summary" => {
            if rest.split(' ').next()?.contains('/') {
                tally.stop_early();
            }
            // Its "skipped" are both the ignored tests and those that a filter left out.
            tally.end(Counts {
                passed: number_before(rest, "passed"),
                failed: number_before(rest, "failed timed exec"),
                skipped: number_before(rest, "skipped"),
                filtered: 0,
            });
            return None;
        }
        _ if label.starts_with("TRY") && !label.ends_with("PASS") => return None,
        "PASS" | "LEAK" => Status::Passed,
        "SKIP" => Status::Skipped,
        "FAIL" | "TIMEOUT" | "ABORT" | "SIGABRT" | "SIGSEGV" | "SIGKILL" => Status::Failed,
        _ => return None,
    };
    let id = rest.strip_prefix('(').and_then(|it| it.split_once(") ")).map_or(rest, |(_, id)| id);
    // The failures are listed again after the summary.
    if tally.has_begun() || tally.last().is_none() {
        tally.note(Test::qualified(id, &[':', ' '], status));
    }
    None
}
