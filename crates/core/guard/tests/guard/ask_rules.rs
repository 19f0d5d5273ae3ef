//! An approval never overrides one of the client's `ask` rules.

use tenter_guard::{Doubt, approve};

use crate::scratch::Scratch;

#[test]
fn a_rule_is_held_against_every_part_under_each_of_its_names() {
    let scratch = Scratch::new();
    for (named, line, matches) in [
        ("cargo test", "cargo build && CI=1 timeout 9 'cargo'  test 2>&1", true),
        ("cargo test", "cargo t", true),
        ("CI=1 cargo test 2>&1", "make; CI=1 cargo test 2>&1", true),
        ("npm test", "npm run test", true),
        ("npm run test", "npm t", true),
        ("pytest", "uv run python -m pytest", true),
        ("tail", "make | /usr/bin/tail", true),
        ("timeout 9 make", "timeout 9 make", true),
        ("gh pr list", "gh pr ls", true),
        ("cargo test", "cargo test --lib", false),
        ("cargo publish", "cargo test", false),
    ] {
        let rule_for = |spelling: &str| (spelling.trim() == named).then(|| named.to_owned());
        let expected = if matches { Err(Doubt::AskRule(named.to_owned())) } else { Ok(()) };
        assert_eq!(approve(line, &scratch.around(), &rule_for), expected, "{named} on {line}");
    }
}
