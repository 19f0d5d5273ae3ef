//! The one form in which every ecosystem tells what it knows.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::ecosystems::TOOLCHAINS;
use crate::files::{FilePath, Folder};
use crate::report::Format;
use crate::route::{Call, Walk};
use crate::scratch::Scratch;
use crate::versions::Change;
use crate::{DeclaredTest, Detected, Role, Version};

/// A family of languages and tools that are tested in the same ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    /// Cargo and nextest.
    Rust,
    /// pytest, unittest and Django.
    Python,
    /// JavaScript and TypeScript.
    Node,
    /// `go test`.
    Go,
    /// Maven and Gradle.
    Jvm,
    /// `RSpec` and minitest.
    Ruby,
    /// `PHPUnit` and Pest.
    Php,
    /// C and C++ with `ctest`.
    CMake,
    /// `dotnet test`.
    Dotnet,
    /// `swift test`.
    Swift,
}

/// All that Tenter knows of one ecosystem or task runner. Text fields are blank-separated lists.
pub(crate) struct Toolchain {
    /// None for a task runner, which serves any language.
    pub ecosystem: Option<Ecosystem>,
    /// The extensions of its source files.
    pub extensions: &'static [&'static str],
    /// Folders that its tools write, and files of which one must lie beside them, if any must.
    pub generated_folders: &'static [(&'static str, &'static str)],
    pub dependency_folders: &'static str,
    pub settings_folders: &'static str,
    /// Variables that steer its tests. A `*` stands for any text.
    pub variables: &'static str,
    /// Text that could end or skip a run from within the code under test.
    pub hiding_marks: &'static [&'static str],
    /// The test commands of the project in a folder.
    pub detect: fn(&Folder) -> Vec<Detected>,
    /// Whether the project in a folder has any test.
    pub has_tests: fn(&Folder) -> bool,
    /// Whether the command of the first project also tests the second, which lies within it.
    pub covers: fn(&Folder, &Folder) -> bool,
    /// Follows a command, and says whether it is one of this toolchain's.
    pub follow: fn(&Call, &mut Walk) -> bool,
    /// The role of a file, where the rules for all languages do not give it.
    pub role: fn(&FilePath) -> Option<Role>,
    /// The starting version of a file, where its role alone does not give it.
    pub starting_version: fn(&Change) -> Option<Version>,
    /// Whether a change to a source file could hide tests, in ways other than `hiding_marks`.
    pub may_hide_tests: fn(&Change) -> bool,
    pub declared_tests: fn(&FilePath, &str) -> Vec<DeclaredTest>,
    pub scratch_environment: fn(&Scratch) -> Vec<(String, String)>,
    pub stale_caches: fn(&Path) -> Vec<PathBuf>,
    pub formats: &'static [Format],
}

/// A toolchain that knows nothing, to take defaults from.
pub(crate) const BLANK: Toolchain = Toolchain {
    ecosystem: None,
    extensions: &[],
    generated_folders: &[],
    dependency_folders: "",
    settings_folders: "",
    variables: "",
    hiding_marks: &[],
    detect: |_| Vec::new(),
    has_tests: |_| true,
    covers: |_, _| false,
    follow: |_, _| false,
    role: |_| None,
    starting_version: |_| None,
    may_hide_tests: |_| false,
    declared_tests: |_, _| Vec::new(),
    scratch_environment: |_| Vec::new(),
    stale_caches: |_| Vec::new(),
    formats: &[],
};

/// The toolchain in whose language `file` is written.
pub(crate) fn toolchain_of(file: &FilePath) -> Option<&'static Toolchain> {
    TOOLCHAINS.iter().copied().find(|it| it.extensions.contains(&file.extension))
}

/// The ecosystem in whose language the file at `path` is written.
pub fn ecosystem_of(path: &str) -> Option<Ecosystem> {
    toolchain_of(&FilePath::new(path))?.ecosystem
}
