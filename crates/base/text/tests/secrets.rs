//! The two strengths of masking, on the texts in `secrets.txt`.

use tenter_text::{MASK, has_certain_secret, has_secret, redact, redact_lightly};

const GENERATED: &str = "Zx81Qw7eRt55Yu3iOp09";

struct Case {
    text: String,
    secrets: Vec<String>,
}

fn cases(section: &str) -> Vec<Case> {
    let lines = include_str!("secrets.txt").lines().skip_while(|line| *line != section).skip(1);
    let cases: Vec<Case> = lines.take_while(|line| !line.is_empty()).map(case).collect();
    assert!(!cases.is_empty(), "no section {section}");
    cases
}

fn case(line: &str) -> Case {
    let line = line.replace("GENERATED", GENERATED).replace('⏎', "\n");
    let secrets = line.split(['⟦', '⟧']).skip(1).step_by(2).map(String::from).collect();
    Case { text: line.replace(['⟦', '⟧'], ""), secrets }
}

impl Case {
    fn is_hidden_in(&self, masked: &str) -> bool {
        let is_left = |secret: &String| {
            masked.matches(secret.as_str()).count() == self.text.matches(secret.as_str()).count()
        };
        masked.contains(MASK) && !self.secrets.iter().any(is_left)
    }
}

#[track_caller]
fn assert_all(section: &str, holds: impl Fn(&Case) -> bool) {
    let failures: Vec<String> = cases(section)
        .iter()
        .filter(|case| !holds(case))
        .map(|Case { text, .. }| format!("{text} | {} | {}", redact(text), redact_lightly(text)))
        .collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_certain_secret_is_masked_at_both_strengths() {
    assert_all("[certain]", |case| {
        case.is_hidden_in(&redact(&case.text))
            && case.is_hidden_in(&redact_lightly(&case.text))
            && has_certain_secret(&case.text)
    });
}

#[test]
fn a_possible_secret_is_masked_in_logs_and_reaches_claude() {
    assert_all("[possible]", |case| {
        case.is_hidden_in(&redact(&case.text)) && redact_lightly(&case.text) == case.text
    });
}

#[test]
fn harmless_text_is_left_alone() {
    assert_all("[harmless]", |case| !has_secret(&case.text));
}

#[test]
fn masking_twice_changes_nothing() {
    for section in ["[certain]", "[possible]"] {
        assert_all(section, |case| {
            let masked = redact(&case.text);
            redact(&masked) == masked
        });
    }
}

#[test]
fn the_words_after_a_secret_stay() {
    for section in ["[certain]", "[possible]"] {
        assert_all(section, |case| {
            redact(&format!("{}\nThen deploy.", case.text)).ends_with("\nThen deploy.")
        });
    }
    assert_eq!(redact("?token=plain&page=2"), "?token=[redacted]&page=2");
}

#[test]
fn a_text_may_be_cut_anywhere() {
    for Case { text, .. } in ["[certain]", "[possible]", "[harmless]"].into_iter().flat_map(cases) {
        for (cut, _) in text.char_indices() {
            for piece in [&text[..cut], &text[cut..]] {
                assert!(has_secret(piece) || !has_certain_secret(piece), "{piece}");
            }
        }
    }
}
