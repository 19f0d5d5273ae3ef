//! What a line's success proves.

use std::path::Path;

use tenter_toolchains::{Purpose, Success, succeeded};

use crate::archive::{self, Mismatches};

#[test]
fn only_a_whole_unmasked_run_has_succeeded() {
    let mut mismatches = Mismatches::default();
    for section in archive::read("successes.txt") {
        for line in section.body.lines() {
            let is_proven = !succeeded(line, Path::new("/project")).is_empty();
            mismatches.compare(line, &section.kind, if is_proven { "proven" } else { "unproven" });
        }
    }
    mismatches.assert_none();
}

#[test]
fn successes_are_given_as_clean_text() {
    let line = "cargo clippy; cd web && CI=1 timeout 9 /usr/bin/npm run 'build' 2>&1 >/dev/null \
        && npm test -- one && cd .. && cargo test --features 'a b' && cargo check | tail";
    let success = |purpose, command: &str, folder: &str| Success {
        purpose,
        command: command.into(),
        folder: folder.into(),
    };
    assert_eq!(
        succeeded(line, Path::new("/project")),
        [
            success(Purpose::Build, "npm run build", "/project/web"),
            success(Purpose::Test, "cargo test --features 'a b'", "/project"),
        ]
    );
}
