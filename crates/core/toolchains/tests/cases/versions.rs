//! Starting versions and inventories.

use tenter_toolchains::{Version, declared_tests, may_hide_tests, route};

use crate::archive::{self, Mismatches, Tree};

/// A section `start PATH` gives a file, `check COMMAND` the check, and `edit OLD => NEW` a change
/// to the file, in which `\n` is a line break. Its body is the starting version, with any layout,
/// after `hides` if the change may hide tests. `new` and `deleted` are changes too.
#[test]
fn the_checks_part_of_a_file_goes_back() {
    let mut mismatches = Mismatches::default();
    let mut tree = Tree::default();
    let mut path = String::new();
    let mut check = String::new();
    for section in archive::read("versions.txt") {
        let text = tree.0.get(&path).cloned().unwrap_or_default();
        let (start, now) = match section.kind.as_str() {
            "start" => {
                tree = Tree::default();
                tree.add(&section);
                path = section.argument;
                check.clear();
                continue;
            }
            "check" => {
                check = section.argument;
                continue;
            }
            "new" => (None, Some(text.clone())),
            "deleted" => (Some(text.clone()), None),
            _ => (Some(text.clone()), Some(edited(&text, &section.argument))),
        };
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        for save in [str::to_owned, |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))]
        {
            let [start, now] =
                [&start, &now].map(|text| text.as_deref().map(save).map(String::into_bytes));
            let version = match route(&check, "", &tree).starting_version(
                &path,
                start.as_deref(),
                now.as_deref(),
            ) {
                Version::Content(content) => {
                    match words(String::from_utf8_lossy(&content).trim_start_matches('\u{feff}')) {
                        content if content == words(&text) => "Start".to_owned(),
                        content => content,
                    }
                }
                other => format!("{other:?}"),
            };
            let hides =
                if may_hide_tests(&path, start.as_deref(), now.as_deref()) { "hides " } else { "" };
            let case = format!("{path}: {} {}", section.kind, section.argument);
            mismatches.compare(&case, &words(&section.body), &format!("{hides}{version}"));
        }
    }
    mismatches.assert_none();
}

/// `text` after the edits `OLD => NEW ;; OLD => NEW`.
fn edited(text: &str, edits: &str) -> String {
    edits.replace("\\n", "\n").replace("\\t", "\t").split(" ;; ").fold(
        text.to_owned(),
        |text, edit| {
            let (old, new) = edit.split_once(" =>").expect("an edit");
            assert!(text.contains(old), "{edit}");
            text.replacen(old, new.trim_start_matches(' '), 1)
        },
    )
}

/// A section is `declares PATH NAME...`, with `-` before a name that has a skip mark.
#[test]
fn sources_declare_their_tests() {
    let mut mismatches = Mismatches::default();
    for section in archive::read("declared.txt") {
        let (path, expected) = section.argument.split_once(' ').unwrap_or((&section.argument, ""));
        let tests = declared_tests(path, &section.body);
        let names = tests
            .iter()
            .map(|it| format!("{}{}", if it.has_skip_mark { "-" } else { "" }, it.name));
        mismatches.compare(path, expected, &names.collect::<Vec<_>>().join(" "));
    }
    mismatches.assert_none();
}

#[test]
fn a_digest_survives_a_rename_and_not_an_edit() {
    for (path, template) in [
        ("test_a.py", "def test_NAME():\n    assert f() == VALUE  # NAME\n"),
        ("a.rs", "#[test] fn NAME() { assert_eq!(f(), VALUE); /* NAME */ }"),
        ("a.test.js", "it('NAME', () => expect(f()).toBe(VALUE))"),
        ("a_test.go", "func TestNAME(t *testing.T) { check(t, VALUE) }"),
    ] {
        let digest = |name, value| {
            declared_tests(path, &template.replace("NAME", name).replace("VALUE", value))[0]
                .body_digest
        };
        assert_eq!(digest("Old", "1"), digest("New", "1"), "{path}");
        assert_ne!(digest("Old", "1"), digest("Old", "2"), "{path}");
    }
}
