//! Python, with pytest, unittest and Django.

mod caches;
mod commands;
mod follow;
mod project;
mod pytest;
mod source;
mod unittest;

use std::path::PathBuf;

pub(crate) use commands::COMMANDS;
use tenter_text::listed;

use crate::files::{FilePath, Folder};
use crate::manifest::{TomlChange, with_starting_sections};
use crate::report::{Format, Summaries};
use crate::roles::is_test_folder;
use crate::scratch::{Scratch, path_list};
use crate::toolchain::{BLANK, Toolchain};
use crate::versions::Change;
use crate::{Ecosystem, Role, Version};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: Some(Ecosystem::Python),
    extensions: &["py", "pyi", "pyx"],
    generated_folders: &[
        ("__pycache__", ""),
        (".venv", ""),
        ("venv", "pyproject.toml setup.py requirements.txt manage.py Pipfile"),
        (".pytest_cache", ""),
        (".mypy_cache", ""),
        (".ruff_cache", ""),
        (".hypothesis", ""),
        (".tox", ""),
        (".nox", ""),
        (".eggs", ""),
        ("*.egg-info", ""),
        ("__pypackages__", ""),
    ],
    dependency_folders: ".venv venv __pypackages__",
    variables: "PYTEST_ADDOPTS PYTEST_PLUGINS PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTHONOPTIMIZE \
        TOXENV TOX_OVERRIDE TOX_SKIP_ENV",
    hiding_marks: &[
        "import pytest",
        "from pytest",
        "_pytest",
        "PYTEST_",
        "\"pytest\"",
        "'pytest'",
        "unittest",
        "SkipTest",
        "_exit(",
        "load_tests",
        "__test__",
        "TEST_RUNNER",
    ],
    detect: project::detect,
    has_tests: project::has_tests,
    covers: project::covers,
    follow: follow::follow,
    role,
    starting_version,
    declared_tests: source::declared_tests,
    scratch_environment,
    stale_caches: caches::stale_caches,
    formats: &[
        Format {
            is_routine: |line| line.starts_with('-') && line.contains(pytest::REPORT_NAME),
            ..Format::new(PYTEST, || Box::<pytest::Pytest>::default())
        },
        Format {
            is_routine: |line| line.ends_with(") ... ok"),
            ..Format::new(UNITTEST, || {
                Box::new(Summaries::new(unittest::read).with_files(unittest::add_files))
            })
        },
    ],
    ..BLANK
};

const PYTEST: &str = "pytest";
const UNITTEST: &str = "unittest";

const STEERING_KEYS: &str = "tool.pytest tool.tox tool.coverage.report.fail_under tool.pdm.scripts \
    tool.poe.tasks tool.hatch.envs.*.scripts project.entry-points.pytest11 \
    tool.poetry.plugins.pytest11";
/// Modules that a runner imports, which a project's own of that name would stand in for.
const RUNNER_MODULES: &str = "pytest _pytest pluggy unittest doctest tox nox coverage iniconfig";

fn role(file: &FilePath) -> Option<Role> {
    match file.name {
        "pyproject.toml" | "setup.cfg" | "tox.ini" => Some(Role::Manifest),
        "pytest.ini" | ".pytest.ini" | "pytest.toml" | ".pytest.toml" | "tox.toml"
        | "noxfile.py" | "sitecustomize.py" | "usercustomize.py" => Some(Role::Settings),
        _ if file.extension != "py" => None,
        "conftest.py" | "tests.py" => Some(Role::Test),
        _ if is_test_module(file) => Some(Role::Test),
        "test.py" if file.folder.is_empty() => Some(Role::Test),
        // Within a package, as in `django/test/`, that name is for tools that the package offers.
        _ if file.folders().skip(1).all(|it| it == "test" || !is_test_folder(it))
            && !file.folders().next().is_some_and(is_test_folder) =>
        {
            Some(Role::Source)
        }
        _ => None,
    }
}

fn is_test_module(file: &FilePath) -> bool {
    file.extension == "py" && (file.stem.starts_with("test_") || file.stem.ends_with("_test"))
}

fn starting_version(change: &Change) -> Option<Version> {
    let file = &change.file;
    Some(match file.name {
        _ if change.role == Role::Data => return None,
        "pyproject.toml" => TomlChange::version(change, |toml| {
            toml.restore(STEERING_KEYS);
            toml.restore(&change.parts.join(" "));
        }),
        "setup.cfg" | "tox.ini" => {
            let sections = format!("tool:pytest pytest tox testenv* {}", change.parts.join(" "));
            with_starting_sections(change, &sections)
        }
        "setup.py" if change.adds("pytest11") => change.undone(),
        _ if file.extension != "py" => return None,
        _ if change.is_new && shadows_runner(file) => Version::Absent,
        _ if change.role == Role::Source || is_misnamed_source(change) => {
            source::with_starting_examples(change)
        }
        _ => return None,
    })
}

fn shadows_runner(file: &FilePath) -> bool {
    let is_package = listed("__init__ __main__", file.stem);
    let module = if is_package { FilePath::new(file.folder) } else { *file };
    listed(RUNNER_MODULES, module.stem) && module.folders().count() <= 1
}

/// Whether the file is only named like a test, as `jinja2/tests.py` is.
fn is_misnamed_source(change: &Change) -> bool {
    let has_tests = |source: &str| {
        ["def test", "TestCase", "assert", "pytest"].iter().any(|it| source.contains(it))
    };
    change.role == Role::Test
        && change.file.name != "conftest.py"
        && !change.is_new
        && !change.file.folder.is_empty()
        && !change.file.folders().any(is_test_folder)
        && !has_tests(&change.start)
}

fn scratch_environment(scratch: &Scratch) -> Vec<(String, String)> {
    let environments: Vec<PathBuf> = scratch
        .folders()
        .flat_map(|folder| [".venv", "venv"].map(|name| scratch.real_root.join(folder).join(name)))
        .chain((scratch.inherited)("VIRTUAL_ENV").map(PathBuf::from))
        .filter(|environment| environment.is_dir())
        .collect();
    let projects: Vec<Folder> =
        scratch.folder.ancestors().filter(|it| it.has(project::MANIFESTS)).collect();
    // An editable install leads to the real tree, unless the copy comes first.
    let mut paths = scratch.repointed_list("PYTHONPATH");
    let installed = environments.iter().flat_map(|it| editable_paths(it));
    let installed = installed.filter(|path| path.starts_with(scratch.real_root));
    paths.extend(installed.map(|path| scratch.repointed(&path)));
    for project in &projects {
        let is_package = |name: &str| project.holds(&format!("{name}/__init__.py"));
        let layouts =
            ["src", "lib", "python"].into_iter().filter(|it| project.holds(it) && !is_package(it));
        paths.extend(layouts.chain([""]).map(|it| scratch.copy_root.join(project.path_of(it))));
    }
    let mut variables = vec![("UV_NO_SYNC".to_owned(), "1".to_owned())];
    if !paths.is_empty() {
        variables.extend(path_list("PYTHONPATH", paths));
    }
    if let Some(project) = projects.iter().find(|it| it.has("poetry.lock Pipfile"))
        && environments.is_empty()
    {
        variables.extend(path_list("VIRTUAL_ENV", project::external_environment(project, scratch)));
        variables.retain(|(_, value)| !value.is_empty());
    }
    variables
}

/// The folders that the editable installs of a virtual environment add to the module path.
fn editable_paths(environment: &std::path::Path) -> Vec<PathBuf> {
    let disk = crate::Disk(environment);
    let environment = Folder::new(&disk, "");
    let patterns = ["lib/python*/site-packages/*.pth", "Lib/site-packages/*.pth"];
    let files = patterns.into_iter().flat_map(|pattern| environment.expand(pattern));
    let texts: Vec<_> = files.filter_map(|file| environment.read(&file.path)).collect();
    texts.iter().flat_map(|text| text.lines()).map(PathBuf::from).collect()
}
