//! Reads the output of `cargo nextest run`.

use super::project::{module_file, named_packages};
use crate::report::{Counts, Run, Tally, number_before};
use crate::{Disk, Status, Test};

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

/// An id is a binary, as `package`, `package::test` or `package::bin/name`, and a module path.
pub(super) fn add_files(tests: &mut [Test], run: &Run) {
    let disk = Disk(&run.root);
    let packages = named_packages(&disk, run);
    for test in tests {
        let Some((binary, name)) = test.id.split_once(' ') else { continue };
        let (package, target) = binary.split_once("::").unwrap_or((binary, "lib"));
        let roots = match target {
            "lib" => "src/lib.rs".to_owned(),
            _ if target.contains('/') => format!("src/{target}.rs src/main.rs"),
            _ => format!("tests/{target}.rs tests/{target}/main.rs"),
        };
        let package = packages.iter().find(|(it, _)| *it == Some(package.replace('-', "_")));
        test.file = package.and_then(|(_, it)| Some(module_file(it, it.first(&roots)?, name)));
    }
}
