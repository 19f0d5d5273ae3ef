//! PHP, with `PHPUnit`, Pest and Composer's scripts.

use serde_json::Value;

use crate::commands::tasks::is_usual_test_task;
use crate::files::{FilePath, Folder};
use crate::inventory::MethodMarks;
use crate::report::{Counts, Format, Summaries, Tally, number_before, sum_after};
use crate::route::{Call, Manner, Walk};
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{Detected, Ecosystem, Role, Status, Test, Version};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: PHP,
    extensions: &["php"],
    generated_folders: &[("vendor", "composer.json"), (".phpunit.cache", "")],
    dependency_folders: "vendor",
    hiding_marks: &["exit(0", "exit;", "exit()", "die(", "PHPUnit", "register_shutdown_function"],
    detect,
    follow,
    role,
    starting_version,
    declared_tests: |file, source| {
        if file.stem.ends_with("Test") { MARKS.declared_tests(source) } else { Vec::new() }
    },
    formats: &[Format::new(PHPUNIT, || Box::new(Summaries::new(read)))],
    ..BLANK
};

const PHP: Option<Ecosystem> = Some(Ecosystem::Php);
const PHPUNIT: &str = "phpunit";
const SETTINGS: &str = "phpunit.xml phpunit.xml.dist phpunit.dist.xml";
const MARKS: MethodMarks = MethodMarks {
    attributes: "Test",
    keyword: "function",
    skipping: "markTestSkipped markTestIncomplete RequiresPhp RequiresPhpExtension",
};

fn detect(folder: &Folder) -> Vec<Detected> {
    if !folder.has(SETTINGS) && !folder.mentions("composer.json", "phpunit/phpunit") {
        return Vec::new();
    }
    let fallback = if folder.is_installed(PHPUNIT) { PHPUNIT } else { "vendor/bin/phpunit" };
    let program = folder.first("vendor/bin/pest vendor/bin/phpunit").unwrap_or(fallback);
    let tests = if folder.has(SETTINGS) { "" } else { " tests" };
    folder.tested_by(PHP, &format!("{program}{tests}"))
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    match (call.program(), call.words()) {
        ("phpunit" | "pest" | "phpunit.phar", _) => {
            walk.runner(call, PHP, PHPUNIT);
            let whole =
                "tests --testdox --colors --colors= --no-coverage --log-junit= -v --verbose";
            walk.narrow_if(call, !call.has_only(whole));
            walk.named_settings(call, "-c --configuration --bootstrap");
        }
        ("php", [program, rest @ ..]) if program.text.contains("vendor/bin/") => {
            walk.launched(call, FilePath::new(&program.text).name, rest);
        }
        ("composer", _) => {
            let words = call.without("run run-script -q --quiet");
            return words.words().first().is_some_and(|name| follow_script(call, &name.text, walk));
        }
        _ => return false,
    }
    true
}

fn scripts(manifest: &str) -> Value {
    serde_json::from_str::<Value>(manifest).map(|it| it["scripts"].clone()).unwrap_or_default()
}

fn follow_script(call: &Call, name: &str, walk: &mut Walk) -> bool {
    let scripts = scripts(&call.folder.read("composer.json").unwrap_or_default());
    let lines =
        scripts[name].as_array().map_or(std::slice::from_ref(&scripts[name]), Vec::as_slice);
    let manner =
        Manner { is_usual: call.manner.is_usual || is_usual_test_task(name), ..call.manner };
    walk.narrow_if(call, call.has_flag("--"));
    for line in lines.iter().filter_map(Value::as_str) {
        walk.part(&call.folder.path_of("composer.json"), name);
        let line = line.replacen("@php ", "php ", 1);
        let line = line.strip_prefix('@').map_or(line.clone(), |other| format!("composer {other}"));
        walk.line(&line, &call.folder.path, manner);
    }
    !scripts[name].is_null()
}

fn role(file: &FilePath) -> Option<Role> {
    match file.name {
        "composer.json" => Some(Role::Manifest),
        "phpunit.xml" | "phpunit.xml.dist" | "phpunit.dist.xml" => Some(Role::Settings),
        _ => None,
    }
}

/// The packages are installed already, so no other part of the file is needed as it is now.
fn starting_version(change: &Change) -> Option<Version> {
    (change.file.name == "composer.json").then(|| {
        let (start, now) = (scripts(&change.start), scripts(&change.now));
        let mut names = change.parts.iter().copied().chain(["test"]);
        change.undone_if(!change.is_new && names.any(|name| start[name] != now[name]))
    })
}

fn read(line: &str, tally: &mut Tally) -> Option<()> {
    if line.starts_with("PHPUnit ") && line.contains(" by Sebastian") {
        tally.begin();
    } else if line == "No tests executed!"
        || (line.starts_with("OK (") && line.contains(" assertion"))
    {
        tally.end(Counts { passed: number_before(line, "test tests"), ..Counts::default() });
    } else if line.starts_with("Tests: ") && line.contains(", Assertions: ") {
        let (failed, skipped) = (
            sum_after(line, &["Failures:", "Errors:"]),
            sum_after(line, &["Skipped:", "Incomplete:"]),
        );
        tally.end(Counts::of_total(sum_after(line, &["Tests:"]), failed, skipped));
    } else if line.starts_with("  Tests:  ") && line.ends_with(')') {
        // Pest's summary.
        tally.end(Counts {
            passed: number_before(line, "passed risky deprecated warnings"),
            failed: number_before(line, "failed"),
            skipped: number_before(line, "skipped incomplete todo todos"),
            filtered: 0,
        });
    } else if line.starts_with("There was ") || line.starts_with("There were ") {
        line.clone_into(&mut tally.remembered);
    } else if tally.remembered.contains(" failure") || tally.remembered.contains(" error") {
        let (number, id) = line.split_once(") ").filter(|(_, id)| id.contains("::"))?;
        number.parse::<u32>().ok()?;
        let name = id.split([':', ' ']).nth(2)?;
        tally.note(Test::new(id.split(" (").next()?, name, Status::Failed));
    }
    None
}
