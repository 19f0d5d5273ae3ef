//! What a file or folder is to a check, going by its path alone.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tenter_text::listed;

use crate::ecosystems::TOOLCHAINS;
use crate::files::{FilePath, fits};
use crate::toolchain::toolchain_of;

/// Languages that no toolchain here knows.
const OTHER_SOURCE_EXTENSIONS: &[&str] = &[
    "ex", "exs", "erl", "hs", "ml", "lua", "pl", "pm", "r", "R", "jl", "dart", "zig", "nim", "clj",
    "elm", "sql", "sol", "tf", "ps1", "el", "vim", "awk", "f90", "proto", "html", "css", "scss",
];
/// Folders that hold only what tests read.
const DATA_FOLDERS: &[&str] =
    &["testdata", "test_data", "test-data", "__snapshots__", "__fixtures__", "test-fixtures"];
/// Folders that hold what tests read, unless it is code.
const LIKELY_DATA_FOLDERS: &[&str] = &["fixtures", "golden", "goldens", "expected", "cassettes"];

/// What a file is to a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The source of tests, or of their helpers.
    Test,
    /// What tests read or compare with.
    Data,
    /// A runner's settings.
    Settings,
    /// A file of which only some parts steer tests.
    Manifest,
    /// Code in any language.
    Source,
    /// None of the others.
    Other,
    /// What tools leave behind, which is no change.
    ByProduct,
}

/// What the file at `path` is to a check.
pub fn role(path: &str) -> Role {
    let file = FilePath::new(path);
    if is_litter(&file) {
        return Role::ByProduct;
    }
    let is_code =
        toolchain_of(&file).is_some() || OTHER_SOURCE_EXTENSIONS.contains(&file.extension);
    let is_in_tests = file.folders().any(is_test_folder);
    let is_in_fixtures = file.is_under(LIKELY_DATA_FOLDERS);
    if file.is_under(DATA_FOLDERS) || (is_in_fixtures && is_in_tests) {
        return Role::Data;
    }
    if let Some(role) = TOOLCHAINS.iter().find_map(|toolchain| (toolchain.role)(&file)) {
        return role;
    }
    match (is_code, is_in_tests) {
        (true, true) => Role::Test,
        (true, false) if is_named_as_test(file.stem) => Role::Test,
        (true, false) => Role::Source,
        (false, _) if file.stem == "README" || file.name == ".gitignore" => Role::Other,
        (false, true) => Role::Data,
        (false, false) if is_in_fixtures || is_expected_output(&file) => Role::Data,
        (false, false) if is_log(&file) => Role::ByProduct,
        (false, false) => Role::Other,
    }
}

pub(crate) fn is_test_folder(name: &str) -> bool {
    matches!(name, "test" | "tests" | "Tests" | "__tests__" | "e2e" | "unittests" | "testsuite")
        || name.ends_with("_tests")
        || name.ends_with("-tests")
}

fn is_named_as_test(stem: &str) -> bool {
    let suffixes = ["_test", "_tests", "-test", ".test", "_spec", "_unittest"];
    matches!(stem, "test" | "tests")
        || stem.starts_with("test_")
        || stem.starts_with("test-")
        || suffixes.iter().any(|suffix| stem.ends_with(suffix))
}

fn is_expected_output(file: &FilePath) -> bool {
    let is_mark = |word| matches!(word, "expected" | "golden" | "approved");
    matches!(file.extension, "snap" | "ambr") || file.name.split(['.', '_', '-']).any(is_mark)
}

/// What no test reads, wherever it lies.
fn is_litter(file: &FilePath) -> bool {
    let name = file.name;
    matches!(file.extension, "pyc" | "swp" | "swo" | "pid" | "profraw" | "gcda" | "tsbuildinfo")
        || matches!(name, ".DS_Store" | "Thumbs.db" | "nohup.out" | ".coverage" | ".eslintcache")
        || matches!(name, ".phpunit.result.cache" | ".rspec_status" | ".testmondata")
        || name.ends_with('~')
        || name.ends_with(".snap.new")
        || name.ends_with(".pending-snap")
        || name.starts_with(".#")
        || name.starts_with(".coverage.")
        || file.is_under(&["htmlcov", "lcov-report", ".nyc_output", "playwright-report"])
}

/// Logs and reports. Among tests they are samples.
fn is_log(file: &FilePath) -> bool {
    let is_rotated =
        FilePath::new(file.stem).extension == "log" && file.extension.parse::<u32>().is_ok();
    let is_report = matches!(file.stem, "coverage" | "cover" | "coverage-final" | "lcov" | "junit")
        || (file.extension == "xml" && matches!(file.stem, "report" | "test-results" | "clover"));
    matches!(file.extension, "log" | "trx" | "db-wal" | "db-shm" | "sqlite3-journal")
        || is_rotated
        || (is_report && matches!(file.extension, "xml" | "json" | "info" | "out" | "lcov"))
        || file.is_under(&["test-results", "test-reports"])
}

/// Whether tools write the folder `name`, so that nothing in it is the user's work.
pub fn is_generated_folder(name: &str, has_sibling: &dyn Fn(&str) -> bool) -> bool {
    let mut known = TOOLCHAINS.iter().flat_map(|toolchain| toolchain.generated_folders);
    known.any(|(pattern, siblings)| {
        fits(pattern, name)
            && (siblings.is_empty() || siblings.split_ascii_whitespace().any(has_sibling))
    })
}

/// Whether the folder `name` holds installed packages, which a scratch copy may share by a link.
pub fn is_dependency_folder(name: &str) -> bool {
    TOOLCHAINS.iter().any(|toolchain| listed(toolchain.dependency_folders, name))
}

/// Whether the folder `name` holds settings that count even when git ignores them.
pub fn is_settings_folder(name: &str) -> bool {
    TOOLCHAINS.iter().any(|toolchain| listed(toolchain.settings_folders, name))
}

/// [`is_generated_folder`] for a folder on the disk.
pub fn is_generated_on_disk(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    is_generated_folder(&name, &|sibling| folder.with_file_name(sibling).exists())
}
