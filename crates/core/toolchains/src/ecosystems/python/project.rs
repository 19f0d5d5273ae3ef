//! Finds the command that tests a Python project.

use std::path::{Path, PathBuf};

use crate::detect::is_in_tests;
use crate::files::{FilePath, Folder};
use crate::manifest::toml_value;
use crate::scratch::Scratch;
use crate::{Detected, Ecosystem};

pub(super) const MANIFESTS: &str = "pyproject.toml setup.py setup.cfg";
const MARKERS: &str =
    "pyproject.toml setup.py setup.cfg pytest.ini tox.ini manage.py requirements.txt Pipfile";
const REQUIREMENTS: &str = "pyproject.toml setup.cfg setup.py tox.ini Pipfile requirements.txt \
    requirements-dev.txt requirements_dev.txt dev-requirements.txt requirements-test.txt";
/// The tools that run a command in the project's environment, by their lock files.
const MANAGERS: [(&str, &str); 4] =
    [("uv", "uv.lock"), ("poetry", "poetry.lock"), ("pdm", "pdm.lock"), ("pipenv", "Pipfile")];

pub(super) fn detect(folder: &Folder) -> Vec<Detected> {
    if !folder.has(MARKERS) && !is_loose_project(folder) {
        return Vec::new();
    }
    let mentions_pytest = folder.has("pytest.ini conftest.py tests/conftest.py")
        || folder.mentions(REQUIREMENTS, "pytest");
    let is_django = folder.mentions("manage.py", "django");
    let command = if is_django && !mentions_pytest {
        python(folder) + " manage.py test"
    } else if mentions_pytest {
        pytest(folder)
    } else if has_tests(folder) || (folder.has("tests") && folder.has(MANIFESTS)) {
        unittest(folder).unwrap_or_else(|| pytest(folder))
    } else {
        return Vec::new();
    };
    folder.tested_by(Some(Ecosystem::Python), &command)
}

/// Whether test files alone make the folder a project: nothing around it says how to run them.
fn is_loose_project(folder: &Folder) -> bool {
    let has_test_files =
        |folder: &Folder| folder.matching("test_*.py *_test.py conftest.py").count() > 0;
    (has_test_files(folder)
        || ["tests", "test"].iter().any(|it| folder.holds(it) && has_test_files(&folder.child(it))))
        && !folder.has("__init__.py go.mod")
        && !is_in_tests(folder)
        && !folder.mentions("Makefile makefile GNUmakefile justfile Justfile", "test:")
        && !folder.ancestors().any(|it| it.has(MARKERS))
}

fn test_files(folder: &Folder) -> impl Iterator<Item = String> {
    let files = folder.test_files(Ecosystem::Python, "pyproject.toml setup.py manage.py");
    files.filter(|path| FilePath::new(path).stem.contains("test"))
}

pub(super) fn has_tests(folder: &Folder) -> bool {
    test_files(folder).next().is_some()
}

/// pytest looks into every folder, unless it is told where, or needs another environment there.
pub(super) fn covers(outer: &Folder, inner: &Folder) -> bool {
    !outer.mentions("pyproject.toml pytest.ini setup.cfg tox.ini", "testpaths")
        && !inner.has(".venv venv uv.lock poetry.lock manage.py")
}

/// What goes before a program to run it in the environment of the project's package manager.
fn launcher(folder: &Folder) -> Option<&'static str> {
    let is_used = |(program, lock): &&(&str, &str)| {
        folder.ancestors().any(|it| it.has(lock)) && folder.is_installed(program)
    };
    MANAGERS.iter().find(is_used).map(|(program, _)| *program)
}

/// The path of `program` in a virtual environment in the folder or above it.
fn in_environment(folder: &Folder, program: &str) -> Option<String> {
    folder.ancestors().enumerate().find_map(|(levels, ancestor)| {
        let places = format!(".venv/bin/{program} venv/bin/{program} .venv/Scripts/{program}.exe");
        Some("../".repeat(levels) + ancestor.first(&places)?)
    })
}

fn python(folder: &Folder) -> String {
    let installed = if folder.is_installed("python3") || !folder.is_installed("python") {
        "python3"
    } else {
        "python"
    };
    launcher(folder)
        .map(|launcher| format!("{launcher} run python"))
        .or_else(|| in_environment(folder, "python"))
        .unwrap_or_else(|| installed.to_owned())
}

fn pytest(folder: &Folder) -> String {
    // Only `python -m` finds the modules of a folder that is neither installed nor configured.
    let needs_own_folder = !folder.has("pyproject.toml setup.py setup.cfg pytest.ini conftest.py")
        && folder.has("tests test")
        && !folder.has("tests/__init__.py test/__init__.py");
    let runner = if needs_own_folder { "python -m pytest" } else { "pytest" };
    match (launcher(folder), in_environment(folder, "pytest")) {
        (Some("uv"), _) => {
            format!("uv run {}{runner}", extra_with_pytest(folder).unwrap_or_default())
        }
        (Some(launcher), _) => format!("{launcher} run {runner}"),
        _ if needs_own_folder => python(folder) + " -m pytest",
        (None, Some(path)) => path,
        _ if folder.is_installed("pytest") => runner.to_owned(),
        _ if folder.mentions("tox.ini", "[testenv") && folder.is_installed("tox") => {
            "tox -e py".into()
        }
        _ => python(folder) + " -m pytest",
    }
}

/// The flag that makes uv install pytest, where it does not by default.
fn extra_with_pytest(folder: &Folder) -> Option<String> {
    let manifest: toml::Table = folder.read("pyproject.toml")?.parse().ok()?;
    let has_pytest =
        |key: &str| toml_value(&manifest, key).is_some_and(|it| it.to_string().contains("pytest"));
    let defaults = ["dependency-groups.dev", "tool.uv.dev-dependencies", "project.dependencies"];
    if defaults.into_iter().any(has_pytest)
        || toml_value(&manifest, "tool.uv.default-groups").is_some()
    {
        return None;
    }
    let kinds = [("--group", "dependency-groups"), ("--extra", "project.optional-dependencies")];
    kinds.into_iter().find_map(|(flag, table)| {
        let name = ["test", "tests", "testing", "dev"]
            .into_iter()
            .find(|it| has_pytest(&format!("{table}.{it}")))?;
        Some(format!("{flag} {name} "))
    })
}

/// The command for a project whose tests are written for unittest alone.
fn unittest(folder: &Folder) -> Option<String> {
    let paths: Vec<_> = test_files(folder).take(10).collect();
    let is_for_unittest = |path: &String| {
        let source = folder.read_from_root(path).unwrap_or_default();
        FilePath::new(path).name.starts_with("test")
            && source.contains("TestCase")
            && !source.contains("pytest")
            && !source.contains("\ndef test")
    };
    if paths.is_empty() || !paths.iter().all(is_for_unittest) {
        return None;
    }
    let start = match folder.first("tests test") {
        Some(tests) if !folder.holds(&format!("{tests}/__init__.py")) => {
            format!(" discover -s {tests}")
        }
        _ => String::new(),
    };
    Some(format!("{} -m unittest{start} -v", python(folder)))
}

/// The environment that Poetry or Pipenv keeps outside the project. They find it by the project's
/// path, which is another for a copy.
pub(super) fn external_environment(project: &Folder, scratch: &Scratch) -> Option<PathBuf> {
    let home = PathBuf::from((scratch.inherited)("HOME")?);
    let stores = [
        ".cache/pypoetry/virtualenvs",
        "Library/Caches/pypoetry/virtualenvs",
        ".local/share/virtualenvs",
    ];
    let configured =
        ["POETRY_VIRTUALENVS_PATH", "WORKON_HOME"].into_iter().filter_map(scratch.inherited);
    let stores = configured.map(PathBuf::from).chain(stores.map(|it| home.join(it)));
    let real = scratch.real_root.join(&project.path);
    let is_projects = |environment: &PathBuf| {
        let recorded = std::fs::read_to_string(environment.join(".project"));
        recorded.is_ok_and(|it| Path::new(it.trim()) == real)
            || super::editable_paths(environment).iter().any(|it| it.starts_with(&real))
    };
    stores.flat_map(std::fs::read_dir).flatten().flatten().map(|it| it.path()).find(is_projects)
}
