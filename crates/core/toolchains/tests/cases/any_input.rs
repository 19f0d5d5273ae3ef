//! No file and no output makes anything panic or overflow the stack.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use tenter_toolchains::{
    Reader, Route, Version, declared_tests, detect, may_hide_tests, route, starting_version,
};

use crate::archive::{self, Section, Tree};

const SPLINTERS: [&str; 16] = [
    "",
    "\n",
    "\"",
    "'",
    "\\",
    "é",
    "(",
    "}",
    "/*",
    "#[",
    "$(",
    "`",
    "<",
    " 4294967295 ",
    "\t",
    "///",
];

/// `text` with each stretch replaced by a splinter.
fn damaged(text: &str, damage: &[(Index, usize, usize)]) -> String {
    damage.iter().fold(text.to_owned(), |mut text, (position, length, splinter)| {
        let start = text.floor_char_boundary(position.index(text.len() + 1));
        text.replace_range(start..text.floor_char_boundary(start + length), SPLINTERS[*splinter]);
        text
    })
}

fn look_at(path: &str, start: &str, now: &str) {
    for (start, now) in [(start, now), (now, start)] {
        starting_version(path, Some(start.as_bytes()), Some(now.as_bytes()));
        may_hide_tests(path, Some(start.as_bytes()), Some(now.as_bytes()));
    }
    assert_eq!(
        starting_version(path, Some(now.as_bytes()), Some(now.as_bytes())),
        Version::Current
    );
    declared_tests(path, now);
    let tree = Tree([(path.to_owned(), now.to_owned())].into());
    for found in detect(&tree, "", &|_| true) {
        route(&found.command, &found.folder, &tree);
    }
}

fn samples() -> Vec<Section> {
    let files = ["versions.txt", "declared.txt", "routes.txt"].into_iter().flat_map(archive::read);
    files.filter(|it| matches!(it.kind.as_str(), "start" | "declares" | "file")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_files_are_read(damage in prop::collection::vec((any::<Index>(), 0..12_usize, 0..16_usize), 1..5)) {
        for sample in samples() {
            let path = sample.argument.split(' ').next().unwrap();
            look_at(path, &sample.body, &damaged(&sample.body, &damage));
        }
    }

    #[test]
    fn damaged_output_is_read(damage in prop::collection::vec((any::<Index>(), 0..12_usize, 0..16_usize), 1..9)) {
        let nowhere = Path::new("no such folder");
        let mut reader = Reader::new(nowhere, nowhere, "", &Route::default());
        for runs in archive::runs() {
            for output in archive::read(runs).iter().filter(|section| section.kind == "output") {
                damaged(&output.body, &damage).lines().for_each(|line| reader.line(line.as_bytes()));
            }
        }
        let reports = reader.finish();
        let ids: Vec<_> = reports.iter().flat_map(|report| &report.tests).map(|test| &test.id).collect();
        prop_assert_eq!(ids.iter().collect::<std::collections::HashSet<_>>().len(), ids.len());
    }
}

#[test]
fn deep_nesting_costs_no_stack() {
    for (path, opening, closing) in [
        ("src/lib.rs", "mod a {", "}"),
        ("a.test.js", "describe('a', () => {", "})"),
        ("src/test/java/ATest.java", "class A {", "}"),
        ("pom.xml", "<a>", "</a>"),
        ("package.json", "{\"a\":", "}"),
        ("Cargo.toml", "a = [", "]"),
        ("Makefile", "test: $(", ")"),
    ] {
        look_at(path, "", &(opening.repeat(10_000) + &closing.repeat(10_000)));
    }
}
