//! What a line's success proves.

use std::path::Path;

use tenter_toolchains::{Purpose, Success, proves, succeeded};

#[test]
fn only_a_whole_unmasked_run_proves_a_check() {
    let root = Path::new("/project");
    let mut check = "";
    let mut wrong = Vec::new();
    for row in include_str!("proofs.txt").lines().filter(|row| !row.starts_with('#')) {
        if row.starts_with('[') {
            check = row.trim_matches(['[', ']']);
        } else if let Some((expected, line)) = row.split_once(' ') {
            let proof = proves(line, root, check, root);
            let verdict = proof.map_or_else(|it| format!("{it:?}"), |()| "Ok".to_owned());
            if verdict != expected {
                wrong.push(format!("{verdict}, not {row}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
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
