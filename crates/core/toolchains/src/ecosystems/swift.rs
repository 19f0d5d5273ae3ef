//! Swift, with `XCTest` and Swift Testing.

use crate::files::Folder;
use crate::inventory::MethodMarks;
use crate::report::{Counts, Format, Summaries, Tally, number_after, number_before};
use crate::route::{Call, Walk};
use crate::tokens::{BRACED, begins, group, spelling, tokenize};
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{Detected, Ecosystem, Role, Status, Test, Version};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: SWIFT,
    extensions: &["swift"],
    generated_folders: &[(".build", PACKAGE), (".swiftpm", "")],
    hiding_marks: &["exit(0)", "XCTest", "import Testing"],
    detect,
    follow,
    role: |file| (file.name == PACKAGE).then_some(Role::Manifest),
    starting_version: |change| (change.file.name == PACKAGE).then(|| starting_package(change)),
    declared_tests: |file, source| {
        if file.is_under(&["Tests"]) { MARKS.declared_tests(source) } else { Vec::new() }
    },
    formats: &[Format {
        is_routine: |line| line.starts_with("Test Case '") && !line.contains("' failed"),
        ..Format::new(SWIFT_TEST, || Box::new(Summaries::new(read).with_parts()))
    }],
    ..BLANK
};

const SWIFT: Option<Ecosystem> = Some(Ecosystem::Swift);
const SWIFT_TEST: &str = "swift test";
const PACKAGE: &str = "Package.swift";
const MARKS: MethodMarks = MethodMarks {
    attributes: "Test",
    keyword: "func",
    skipping: "XCTSkip XCTSkipIf XCTSkipUnless disabled",
};

fn detect(folder: &Folder) -> Vec<Detected> {
    if folder.mentions(PACKAGE, "testTarget") {
        folder.tested_by(SWIFT, "swift test")
    } else {
        Vec::new()
    }
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    if !call.is("swift") || call.arguments("").operand(0) != "test" {
        return false;
    }
    walk.runner(call, SWIFT, SWIFT_TEST);
    walk.narrow_if(call, !call.has_only("test -v -q --parallel --enable-code-coverage"));
    walk.alter_build_if(call, call.has_flag("-c --configuration --skip-build -Xswiftc"));
    true
}

fn starting_package(change: &Change) -> Version {
    let test_targets = |source: &str| -> Vec<String> {
        let tokens = tokenize(source, &BRACED);
        let starts = (0..tokens.len()).filter(|it| begins(&tokens[*it..], "testTarget ("));
        starts.map(|position| spelling(group(&tokens[position + 1..]))).take(100).collect()
    };
    change.undone_if(!change.is_new && test_targets(&change.start) != test_targets(&change.now))
}

fn read(line: &str, tally: &mut Tally) -> Option<()> {
    if let Some(case) = line.strip_prefix("Test Case '") {
        let (id, outcome) = case.split_once("' ")?;
        tally.begin();
        tally.note(Test::qualified(
            id.trim_matches(['-', '[', ']']),
            &['.', ' '],
            status(outcome)?,
        ));
    } else if line.starts_with("Test Suite 'All tests' ")
        || line.starts_with("Test Suite 'Selected tests' ")
    {
        // Each inner suite has a summary too.
        tally.begin();
        if !line.contains("' started") {
            line.clone_into(&mut tally.remembered);
        }
    } else if !tally.remembered.is_empty() {
        // The summary counts failed assertions, not failed tests.
        let total = number_after(line, "Executed");
        let failed = number_before(line, "failure failures").min(total);
        tally.end_by_test(Counts::of_total(
            total,
            failed,
            number_after(line.split_once(" skipped").map_or("", |it| it.0), "with"),
        ));
    } else if !line.starts_with(|it: char| it.is_ascii()) {
        read_swift_testing(line.split_once(" Test ")?.1, tally)?;
    }
    None
}

/// Reads what follows `✔ Test`.
fn read_swift_testing(text: &str, tally: &mut Tally) -> Option<()> {
    if text == "run started." {
        tally.begin();
    } else if text.starts_with("run with ") {
        let failed = u32::from(text.contains(" failed after "));
        tally.end_by_test(Counts::of_total(number_after(text, "with"), failed, 0));
    } else {
        let at = [" passed after ", " failed after ", " skipped"]
            .iter()
            .find_map(|it| text.rfind(it))?;
        tally.note(Test::qualified(&text[..at], &[], status(&text[at + 1..])?));
    }
    Some(())
}

fn status(outcome: &str) -> Option<Status> {
    let statuses =
        [("passed", Status::Passed), ("failed", Status::Failed), ("skipped", Status::Skipped)];
    statuses.into_iter().find(|(word, _)| outcome.starts_with(word)).map(|(_, status)| status)
}
