//! C and C++, with `CMake` and `ctest`.

use std::ops::Range;

use tenter_text::listed;

use crate::files::{FilePath, Folder};
use crate::report::{Counts, Format, Summaries, Tally, number_after};
use crate::roles::is_test_folder;
use crate::route::{Call, Walk};
use crate::tokens::{Syntax, extent, group, outermost, quoted, tokenize};
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{Detected, Ecosystem, Role, Status, Test, Version, role};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: CMAKE,
    extensions: &["c", "h", "cc", "cpp", "cxx", "hpp", "hh", "hxx"],
    generated_folders: &[("build", LISTS), ("cmake-build-*", ""), ("CMakeFiles", "")],
    variables: "GTEST_FILTER CMAKE_BUILD_TYPE",
    hiding_marks: &["exit(0)", "define NDEBUG", "define assert", "undef assert"],
    detect,
    covers: |_, _| true,
    follow,
    role: |file| match file.name {
        LISTS => Some(Role::Manifest),
        "CTestConfig.cmake" | "CTestCustom.cmake" => Some(Role::Settings),
        _ => None,
    },
    starting_version: |change| (change.file.name == LISTS).then(|| starting_lists(change)),
    formats: &[Format {
        is_routine: |line| {
            line.starts_with("    ")
                && line.trim_start().starts_with("Start ")
                && line.contains(": ")
        },
        ..Format::new(CTEST, || Box::new(Summaries::new(read)))
    }],
    ..BLANK
};

const CMAKE: Option<Ecosystem> = Some(Ecosystem::CMake);
const CTEST: &str = "ctest";
const LISTS: &str = "CMakeLists.txt";
const BUILD_INPUT_EXTENSIONS: &str = "o d a so c cc cpp cxx h hpp s S";
/// The starts of the compiler flags that new code may need, and that turn no assertion off.
const BUILD_FLAGS: [&str; 8] = ["-l", "-L", "-I", "-W", "-std=", "-pthread", "-g", "-fPIC"];

/// Whether a word of a build file only says what the code under test is built from.
pub(super) fn is_build_input(word: &str) -> bool {
    let file = FilePath::new(word);
    BUILD_FLAGS.iter().any(|flag| word.starts_with(flag))
        || (listed(BUILD_INPUT_EXTENSIONS, file.extension)
            && role(&crate::files::join(file.folder, &format!("{}.c", file.stem))) == Role::Source)
}

fn detect(folder: &Folder) -> Vec<Detected> {
    if !folder.has(LISTS) {
        return Vec::new();
    }
    let lists = folder.read(LISTS).unwrap_or_default().to_lowercase().replace(' ', "");
    if !lists.contains("project(")
        || !(lists.contains("enable_testing(") || lists.contains("include(ctest)"))
    {
        return Vec::new();
    }
    folder.tested_by(
        CMAKE,
        "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure",
    )
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    match call.program() {
        "ctest" => {
            walk.runner(call, CMAKE, CTEST);
            let whole =
                "--test-dir= --output-on-failure -V -VV -j= --parallel= -C= --timeout= --no-tests=";
            walk.narrow_if(call, !call.has_only(whole));
        }
        "cmake" if call.words().iter().any(|word| word.text == "test") => return false,
        "cmake" => {
            walk.alter_build_if(call, call.words().iter().any(|it| it.text.contains("TYPE=Rel")));
        }
        _ => return false,
    }
    true
}

/// A command of a `CMakeLists.txt` that is about tests.
struct TestCommand {
    /// Its name and its first argument.
    key: Vec<String>,
    words: Vec<String>,
    range: Range<usize>,
}

fn test_commands(source: &str, is_in_tests: bool) -> Vec<TestCommand> {
    const SYNTAX: Syntax = Syntax { line_comment: "#", special: |text, _| quoted(text, "\"") };
    let tokens = tokenize(source, &SYNTAX);
    let calls = outermost(&tokens).filter(|rest| rest.get(1).is_some_and(|it| it.text == "("));
    let commands = calls.filter_map(|call| {
        let range = extent(&call[..=group(&call[1..]).len()]);
        let text = source[range.clone()].to_lowercase();
        let words = text.split(|it: char| it.is_whitespace() || it == '(' || it == ')');
        let words: Vec<_> =
            words.filter(|it| !it.is_empty() && !is_build_input(it)).map(str::to_owned).collect();
        let key = words.iter().filter(|word| *word != "name").take(2).cloned().collect();
        let steers =
            is_in_tests || ["test", "ndebug", "build_type"].iter().any(|it| text.contains(it));
        let is_condition = listed("if elseif else endif return", words.first()?);
        (steers || is_condition).then_some(TestCommand { key, words, range })
    });
    commands.collect()
}

fn starting_lists(change: &Change) -> Version {
    let is_in_tests = change.file.folders().any(is_test_folder);
    if change.is_new {
        return change.undone_if(is_in_tests);
    }
    let mut start = test_commands(&change.start, is_in_tests);
    let mut edits = Vec::new();
    let is_structure = |it: &TestCommand| {
        listed("if elseif else endif foreach endforeach function endfunction", &it.words[0])
    };
    for command in test_commands(&change.now, is_in_tests) {
        match start.iter().position(|old| old.key == command.key).map(|it| start.remove(it)) {
            Some(old) if old.words == command.words => {}
            Some(old) => edits.push((command.range, change.start[old.range].to_owned())),
            None if is_structure(&command) => return change.undone(),
            None => edits.push((command.range, String::new())),
        }
    }
    // A command that is gone may have stood anywhere.
    if start.is_empty() { change.edited(edits) } else { change.undone() }
}

fn read(line: &str, tally: &mut Tally) -> Option<()> {
    if line.starts_with("Test project ") {
        tally.begin();
    } else if line == "No tests were found!!!" {
        tally.end(Counts::default());
    } else if !line.trim_start().starts_with(|it: char| it.is_ascii_digit()) {
        return None;
    } else if line.contains("% tests passed") {
        // It counts a skipped test as passed, and a disabled one not at all.
        let failed = number_after(line, "passed,");
        tally.end_by_test(Counts::of_total(number_after(line, "out of"), failed, 0));
    } else {
        let (_, rest) = line.strip_suffix(" sec")?.split_once(" Test ")?.1.split_once(": ")?;
        let (name, outcome) = rest
            .split_once(" .")
            .or_else(|| rest.split_once("***"))
            .or_else(|| rest.split_once("   "))?;
        let status = match outcome.trim_start_matches(['.', '*', ' ']) {
            outcome if outcome.starts_with("Passed") => Status::Passed,
            outcome if outcome.starts_with("Skipped") || outcome.contains("(Disabled)") => {
                Status::Skipped
            }
            _ => Status::Failed,
        };
        tally.note(Test::new(name.trim_end(), name.trim_end(), status));
    }
    None
}
