//! .NET.

use tenter_text::listed;

use crate::files::{FilePath, Folder};
use crate::inventory::MethodMarks;
use crate::manifest::{Element, with_starting_elements};
use crate::report::{Counts, Format, Summaries, Tally, number_after};
use crate::route::{Call, Walk};
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{Detected, Ecosystem, Role, Status, Test, Version};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: DOTNET,
    extensions: &["cs", "fs", "vb"],
    generated_folders: &[("obj", "bin"), ("bin", "obj"), ("TestResults", ""), (".vs", "")],
    variables: "VSTest*",
    hiding_marks: &["Environment.Exit(0", "Xunit", "NUnit", "TestTools"],
    detect,
    covers: |outer, _| outer.matching(SOLUTIONS).next().is_some(),
    follow,
    role,
    starting_version,
    declared_tests: |_, source| MARKS.declared_tests(source),
    formats: &[Format::new(DOTNET_TEST, || Box::new(Summaries::new(read).with_parts()))],
    ..BLANK
};

const DOTNET: Option<Ecosystem> = Some(Ecosystem::Dotnet);
const DOTNET_TEST: &str = "dotnet test";
const SOLUTIONS: &str = "*.sln *.slnx";
const MARKS: MethodMarks = MethodMarks {
    attributes: "Fact Theory Test TestMethod",
    keyword: "",
    skipping: "Skip Ignore Explicit",
};

fn detect(folder: &Folder) -> Vec<Detected> {
    let holds = |patterns, marks: &[&str]| {
        let mut texts = folder.matching(patterns).filter_map(|name| folder.read(name));
        texts.any(|text| marks.iter().any(|mark| text.contains(mark)))
    };
    if holds(SOLUTIONS, &["Test", "test"])
        || holds("*.csproj *.fsproj", &["Test.Sdk", "MSTest.Sdk", "xunit"])
    {
        return folder.tested_by(DOTNET, "dotnet test");
    }
    Vec::new()
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    if !call.is("dotnet") || call.arguments("").operand(0) != "test" {
        return false;
    }
    walk.runner(call, DOTNET, DOTNET_TEST);
    walk.narrow_if(
        call,
        !call.has_only("test --no-restore --nologo -v= --verbosity= -l= --logger="),
    );
    walk.alter_build_if(call, call.has_flag("-c --configuration --no-build"));
    walk.named_settings(call, "-s --settings");
    true
}

fn role(file: &FilePath) -> Option<Role> {
    let is_test_project = |folder: &str| folder.ends_with("Tests") || folder.ends_with(".Test");
    match file.extension {
        "csproj" | "fsproj" | "vbproj" | "props" | "sln" | "slnx" => Some(Role::Manifest),
        "runsettings" => Some(Role::Settings),
        "json" if file.stem == "xunit.runner" => Some(Role::Settings),
        "cs" | "fs" | "vb"
            if file.stem.ends_with("Tests") || file.folders().any(is_test_project) =>
        {
            Some(Role::Test)
        }
        _ => None,
    }
}

fn starting_version(change: &Change) -> Option<Version> {
    match change.file.extension {
        "sln" | "slnx" => Some(
            change.undone_if(change.loses_word(|it| it.contains("proj\"") && it.contains("Test"))),
        ),
        "props" if change.is_new => Some(change.undone_if(change.adds("Test"))),
        "csproj" | "fsproj" | "vbproj" if change.is_new => Some(Version::Current),
        "csproj" | "fsproj" | "vbproj" | "props" => {
            Some(with_starting_elements(change, steers_tests))
        }
        _ => None,
    }
}

fn steers_tests(element: &Element) -> bool {
    let name = element.name();
    listed("IsTestProject RunSettingsFilePath EnableDefaultCompileItems", name)
        || name.starts_with("VSTest")
        || (name == "Compile" && element.text.contains("Remove="))
}

fn read(line: &str, tally: &mut Tally) -> Option<()> {
    let counts = |passed, failed, skipped| Counts {
        passed: number_after(line, passed),
        failed: number_after(line, failed),
        skipped: number_after(line, skipped),
        filtered: 0,
    };
    if line.starts_with("Starting test execution") {
        tally.begin();
    } else if ["Passed! ", "Failed! ", "Skipped! "].iter().any(|it| line.starts_with(it)) {
        tally.end(counts("Passed:", "Failed:", "Skipped:"));
    } else if line.starts_with("Test summary: total:") {
        tally.end(counts("succeeded:", "failed:", "skipped:"));
    } else if line.starts_with("No test is available")
        || line.starts_with("No test matches")
        || line.starts_with("Total tests: ")
    {
        // With a verbose logger, the numbers follow on lines of their own.
        tally.end(Counts::default());
    } else if line.starts_with("Test Run Aborted") {
        tally.last()?.is_complete = false;
    } else {
        let (label, rest) = line.strip_prefix("  ")?.trim_start().split_once(' ')?;
        let status = match label {
            "Passed" => Status::Passed,
            "Failed" => Status::Failed,
            "Skipped" => Status::Skipped,
            "Passed:" => return tally.last().map(|it| it.passed = number_after(rest, "")),
            "Failed:" => return tally.last().map(|it| it.failed = number_after(rest, "")),
            "Skipped:" => return tally.last().map(|it| it.skipped = number_after(rest, "")),
            _ => return None,
        };
        tally.note(Test::qualified(rest.rsplit_once(" [")?.0, &['.'], status));
    }
    None
}
