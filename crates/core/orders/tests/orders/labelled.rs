//! Every prompt under `tests/prompts`. A model wrote and labelled them.

use std::path::Path;

use crate::{label, read};

#[derive(serde::Deserialize)]
struct Row {
    prompt: String,
    expect: String,
    kind: String,
    /// What a prompt that is known to be misread is read as.
    misread_as: Option<String>,
}

fn rows() -> Vec<Row> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/prompts");
    let mut rows = Vec::new();
    for entry in folder.read_dir().expect("the fixtures exist").flatten() {
        let lines = std::fs::read_to_string(entry.path()).expect("a fixture is text");
        rows.extend(lines.lines().map(|line| serde_json::from_str::<Row>(line).expect(line)));
    }
    assert!(!rows.is_empty());
    rows
}

fn assert_labels_hold(retype: impl Fn(&str) -> String) {
    let wrong: Vec<_> = rows()
        .into_iter()
        .filter_map(|Row { prompt, expect, kind, misread_as }| {
            let expect = misread_as.unwrap_or(expect);
            let found = label(&read(&retype(&prompt)));
            (found != expect).then(|| format!("{kind}: {found}, not {expect}: {prompt:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn every_prompt_is_read_as_labelled() {
    assert_labels_hold(str::to_owned);
}

/// A capitalised keyword may be a person's name, so words that have a capital are left as typed.
#[test]
fn capitals_throughout_change_nothing() {
    let shout = |word: &str| {
        if word.contains(char::is_uppercase) { word.into() } else { word.to_uppercase() }
    };
    assert_labels_hold(|prompt| prompt.split_inclusive([' ', '\n']).map(shout).collect());
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    assert_labels_hold(|prompt| format!("\u{feff}{}\r\n", prompt.replace('\n', "\r\n")));
}

#[test]
fn full_width_spaces_change_nothing() {
    assert_labels_hold(|prompt| prompt.replace(' ', "\u{3000}"));
}
