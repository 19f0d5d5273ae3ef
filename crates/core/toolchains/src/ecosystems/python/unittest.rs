//! Reads the output of unittest, which Django's runner shares.

use crate::report::{Counts, Run, Tally, number_after, sum_after};
use crate::{Status, Test};

pub(super) fn read(line: &str, tally: &mut Tally) -> Option<()> {
    if let Some(total) =
        line.strip_prefix("Ran ").filter(|it| it.contains(" test") && it.contains(" in "))
    {
        tally.remembered = format!("Ran {total}");
    } else if tally.remembered.starts_with("Ran ") {
        read_summary(line, tally);
    } else if line.starts_with("Found ") && line.ends_with(" test(s).") {
        tally.begin();
    } else if let Some(failure) = line.strip_prefix("FAIL: ").or(line.strip_prefix("ERROR: ")) {
        tally.note(test(failure, Status::Failed)?);
    } else if line.starts_with("test") && line.contains(" (") {
        test(line, Status::Passed)?;
        tally.begin();
        line.clone_into(&mut tally.remembered);
    }
    // The outcome follows the first line of the docstring, or the test's own output.
    if tally.remembered.starts_with("test") {
        let status = match line.rsplit_once(" ... ").map_or(line, |(_, outcome)| outcome) {
            "ok" => Status::Passed,
            "FAIL" | "ERROR" | "unexpected success" => Status::Failed,
            outcome if outcome == "expected failure" || outcome.starts_with("skipped ") => {
                Status::Skipped
            }
            _ => return None,
        };
        let heading = std::mem::take(&mut tally.remembered);
        tally.note(test(&heading, status)?);
    }
    None
}

/// Reads `OK (skipped=1)` or `FAILED (failures=1, errors=2)`.
fn read_summary(line: &str, tally: &mut Tally) {
    if !["OK", "FAILED (", "NO TESTS RAN"].iter().any(|start| line.starts_with(start)) {
        return;
    }
    let failed = sum_after(line, &["(failures=", "errors=", "unexpected successes="]);
    // It counts each subtest that fails.
    let failed = match tally.named_failures() {
        0 => failed,
        named => failed.min(named),
    };
    let skipped = sum_after(line, &["skipped=", "expected failures="]);
    tally.end(Counts::of_total(number_after(&tally.remembered, "Ran"), failed, skipped));
}

/// The test of a heading such as `test_total (tests.test_price.Price.test_total)`.
fn test(heading: &str, status: Status) -> Option<Test> {
    let (name, rest) = heading.split_once(" (")?;
    let (place, _) = rest.split_once(')')?;
    let class = place.strip_suffix(&format!(".{name}")).unwrap_or(place);
    let is_dotted =
        |text: &str| text.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '.');
    (is_dotted(name) && is_dotted(class))
        .then(|| Test::new(format!("{class}.{name}"), name, status))
}

pub(super) fn add_files(tests: &mut [Test], run: &Run) {
    for class in tests.chunk_by_mut(|a, b| a.id.strip_suffix(&a.name) == b.id.strip_suffix(&b.name))
    {
        // With `discover -s tests`, the names start within that folder.
        let names = ["", "tests.", "test."].map(|folder| format!("{folder}{}", class[0].id));
        let file =
            names.iter().find_map(|name| run.locate_module(name, "py")).map(|(file, _)| file);
        for test in class {
            test.file.clone_from(&file);
        }
    }
}
