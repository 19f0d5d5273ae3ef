//! Reads the summaries of Jest, Vitest and Mocha, for a run that left no report.

use crate::report::{Counts, Tally, number_after, number_before};
use crate::{Status, Test};

pub(super) fn jest(line: &str, tally: &mut Tally) -> Option<()> {
    if let Some(file) = line.strip_prefix("FAIL ").or(line.strip_prefix(" FAIL  ")) {
        file.trim_start_matches("./").split(" (").next()?.clone_into(&mut tally.remembered);
    } else if let Some(title) = line.strip_prefix("  ● ").filter(|it| *it != "Console") {
        let id = match title {
            "Test suite failed to run" => tally.remembered.clone(),
            _ => format!("{} > {}", tally.remembered, title.replace(" › ", " > ")),
        };
        tally.note(failure(&id));
    } else if let Some(files) = line.strip_prefix("Test Suites: ") {
        files.clone_into(&mut tally.remembered);
    } else if line.starts_with("Tests: ") && line.ends_with(" total") {
        tally.end(counts(line, &tally.remembered));
    }
    None
}

pub(super) fn vitest(line: &str, tally: &mut Tally) -> Option<()> {
    if line.starts_with(" RUN  v") {
        tally.begin();
    } else if let Some(id) = line.strip_prefix(" FAIL  ") {
        tally.note(failure(id.split(" [ ").next()?));
    } else if let Some(files) = line.strip_prefix(" Test Files  ") {
        files.clone_into(&mut tally.remembered);
    } else if line.starts_with("      Tests  ") {
        tally.end(counts(line, &tally.remembered));
    }
    None
}

fn failure(id: &str) -> Test {
    Test::new(id, id.rsplit(" > ").next().unwrap_or(id), Status::Failed)
}

/// A file that cannot be loaded fails without a failed test.
fn counts(tests: &str, files: &str) -> Counts {
    Counts {
        passed: number_before(tests, "passed"),
        failed: number_before(tests, "failed").max(number_before(files, "failed")),
        skipped: number_before(tests, "skipped todo"),
        filtered: 0,
    }
}

/// Mocha's summary has a line for each outcome, and the one for passes comes first.
pub(super) fn mocha(line: &str, tally: &mut Tally) -> Option<()> {
    let text =
        line.strip_prefix("  ").filter(|it| it.starts_with(|it: char| it.is_ascii_digit()))?;
    let count = number_after(text, "");
    match text.split_once(' ')?.1 {
        "pending" => tally.last()?.skipped = count,
        "failing" => tally.last()?.failed = count,
        outcome if outcome.starts_with("passing (") => {
            tally.end(Counts { passed: count, ..Counts::default() });
        }
        _ => {}
    }
    None
}
