//! How a new worktree comes by its packages, and how a check is made to report every test.

use std::fs;
use std::path::Path;

use tenter_text::{holds_word, listed};

use crate::scratch::extended;

/// One way to install what a project needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Installer {
    /// The lock file that calls for it.
    pub file: &'static str,
    /// The program that it needs on the PATH.
    pub program: &'static str,
    /// The command, for the folder of that file.
    pub command: &'static str,
    /// The folder that it makes there, if it makes one.
    pub folder: Option<&'static str>,
    /// Whether the file pins what to install. If not, it is heeded only once a task has changed it.
    pub is_lock: bool,
}

const fn installer(
    file: &'static str,
    program: &'static str,
    command: &'static str,
    folder: &'static str,
) -> Installer {
    Installer {
        file,
        program,
        command,
        folder: if folder.is_empty() { None } else { Some(folder) },
        is_lock: true,
    }
}

const fn without_lock(installer: Installer) -> Installer {
    Installer { is_lock: false, ..installer }
}

/// Of those that make the same folder, the first that applies is meant. Cargo, Go, Maven, Gradle,
/// .NET and Swift fetch what they need as they build.
pub const INSTALLERS: [Installer; 15] = [
    installer(".gitmodules", "git", "git submodule update --recursive", ""),
    installer(
        "pnpm-lock.yaml",
        "pnpm",
        "pnpm install --frozen-lockfile --config.confirm-modules-purge=false",
        "node_modules",
    ),
    installer("yarn.lock", "yarn", "yarn install --frozen-lockfile", "node_modules"),
    installer("bun.lock", "bun", "bun install --frozen-lockfile", "node_modules"),
    installer("bun.lockb", "bun", "bun install --frozen-lockfile", "node_modules"),
    installer("package-lock.json", "npm", "npm ci --no-audit --no-fund", "node_modules"),
    without_lock(installer(
        "package.json",
        "npm",
        "npm install --no-package-lock --no-audit --no-fund",
        "node_modules",
    )),
    installer("uv.lock", "uv", "uv sync --frozen --inexact", ".venv"),
    installer(
        "poetry.lock",
        "poetry",
        "env -u VIRTUAL_ENV POETRY_VIRTUALENVS_IN_PROJECT=true poetry install",
        ".venv",
    ),
    installer("pdm.lock", "pdm", "PDM_IGNORE_ACTIVE_VENV=1 pdm sync", ".venv"),
    installer(
        "Pipfile.lock",
        "pipenv",
        "PIPENV_IGNORE_VIRTUALENVS=1 PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev",
        ".venv",
    ),
    without_lock(installer(
        "requirements.txt",
        "bash",
        "[ ! -x .venv/bin/pip ] || .venv/bin/pip install -r requirements.txt",
        ".venv",
    )),
    without_lock(installer(
        "pyproject.toml",
        "bash",
        "[ ! -x .venv/bin/pip ] || .venv/bin/pip install -e .",
        ".venv",
    )),
    installer("Gemfile.lock", "bundle", "bundle check || bundle install", ""),
    installer("composer.lock", "composer", "composer install --no-interaction", "vendor"),
];

/// Prints, one on a line, where the Python on the PATH looks for modules.
pub const PRINT_MODULE_PATH: &str =
    "\"$(command -v python || command -v python3)\" -c 'import sys; print(*sys.path, sep=\"\\n\")'";

/// Whether the installed file at `path` may hold the absolute path of its project.
pub fn may_name_its_project(path: &Path) -> bool {
    let name = |path: Option<&Path>| {
        path.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
    };
    let file = name(Some(path));
    listed("bin .bin Scripts", &name(path.parent()))
        || listed("pyvenv.cfg direct_url.json .modules.yaml .pnpm-workspace-state-v1.json", &file)
        || path.extension().is_some_and(|extension| extension == "pth" || extension == "egg-link")
        || (file.contains("_editable_")
            && path.extension().is_some_and(|extension| extension == "py"))
}

/// `script` so that it starts although the path of its Python has a blank in it.
pub fn with_working_shebang(script: String) -> String {
    match script.strip_prefix("#!").and_then(|rest| rest.split_once('\n')) {
        Some((python, rest))
            if python.contains(' ')
                && python.contains("/bin/python")
                && !python.starts_with("/usr/") =>
        {
            format!("#!/bin/sh\n'''exec' \"{python}\" \"$0\" \"$@\"\n' '''\n{rest}")
        }
        _ => script,
    }
}

/// `command`, spelt so that one failing test binary does not hide the others.
pub fn running_every_test(command: &str) -> String {
    match command.strip_prefix("cargo test") {
        Some(rest) if !rest.contains("fail-fast") && (rest.is_empty() || rest.starts_with(' ')) => {
            format!("cargo test --no-fail-fast{rest}")
        }
        _ => command.into(),
    }
}

/// The variables for runs in a worktree that is checked out again and again.
pub fn worktree_environment(inherited: &dyn Fn(&str) -> Option<String>) -> Vec<(String, String)> {
    vec![
        // A test of a module that is yet to be written must not keep the other tests from running.
        extended("PYTEST_ADDOPTS", "--continue-on-collection-errors", inherited),
        // Python takes a source of the same size and second for the one that it has compiled.
        ("PYTHONDONTWRITEBYTECODE".into(), "1".into()),
    ]
}

/// Whether the `output` of `command`, which ran in `folder` and passed no test, says that a tool or
/// a declared package is missing. A module that is yet to be written is neither.
pub fn lacks_packages(output: &str, command: &str, folder: &Path) -> bool {
    const CANNOT_FETCH: [&str; 7] = [
        "failed to download",
        "no matching package",
        "as a dependency of package",
        "failed to load manifest for",
        "missing go.sum entry",
        "Could not resolve dependencies",
        "Bundler::GemNotFound",
    ];
    let manifests = ["package.json", "pyproject.toml", "requirements.txt"];
    let manifests = manifests.map(|name| fs::read_to_string(folder.join(name)).unwrap_or_default());
    let declarations = manifests.iter().flat_map(|text| text.lines());
    let declarations =
        declarations.filter(|line| !line.trim_start_matches([' ', '\t', '"']).starts_with("name"));
    let is_declared = |name: &str| {
        let mut words = declarations.clone().flat_map(|line| line.split(['"', '\'']));
        words.any(|word| word.split(['=', '<', '>', '~', ' ', '[']).next() == Some(name))
    };
    let openings = ["No module named ", "Cannot find package ", "Cannot find module "];
    let missing = openings.iter().flat_map(|opening| output.split(opening).skip(1));
    let mut missing =
        missing.filter_map(|rest| Some(rest.split_whitespace().next()?.trim_matches('\'')));
    CANNOT_FETCH.iter().any(|words| output.contains(words))
        || missing.any(|name| {
            !name.starts_with(['.', '/']) && (holds_word(command, name) || is_declared(name))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_package_is_told_from_code_that_is_yet_to_be_written() {
        let folder = tempfile::tempdir().unwrap();
        let manifest = "[project]\nname = \"mine\"\ndependencies = [\"click>=8\"]\n";
        fs::write(folder.path().join("pyproject.toml"), manifest).unwrap();
        let lacks = |output| lacks_packages(output, "python -m pytest", folder.path());
        assert!(lacks("python: No module named pytest") && lacks("E No module named 'click'"));
        assert!(lacks("error: failed to download `serde v1.0.0`"));
        assert!(!lacks("No module named 'mine'") && !lacks("Cannot find module './new.js'"));
        assert!(!lacks("error[E0425]: cannot find function `add`"));
    }
}
