//! Works out a project's test command from its files. Nothing here runs it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Project;

/// A test command that the project's files point to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detected {
    /// The command. It is one of Tenter's own, never text from the project.
    pub command: &'static str,
    /// Where to run it, from the root.
    pub folder: PathBuf,
}

/// A language's own runner comes before a task runner, which may only wrap it.
const DETECTORS: [fn(&Folder) -> Option<&'static str>; 8] =
    [cargo, node, python, go, maven, gradle, just, make];

impl Project {
    /// The test command of the outermost folder that has one, from the root down to `cwd`.
    pub fn detect_check(&self, cwd: &Path) -> Option<Detected> {
        let cwd = crate::resolve(cwd);
        let mut paths: Vec<_> =
            cwd.strip_prefix(&self.root).unwrap_or(Path::new("")).ancestors().collect();
        paths.reverse();
        paths.into_iter().find_map(|path| {
            let command =
                DETECTORS.iter().find_map(|detect| detect(&Folder { project: self, path }))?;
            Some(Detected { command, folder: path.into() })
        })
    }
}

struct Folder<'a> {
    project: &'a Project,
    path: &'a Path,
}

impl Folder<'_> {
    fn has(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.project.root.join(self.path).join(name).exists())
    }

    fn text(&self, names: &[&str]) -> String {
        names
            .iter()
            .filter_map(|name| self.project.read(self.path.join(name)).ok()?)
            .map(|text| text + "\n")
            .collect()
    }

    /// Whether one of these task files has a line such as `test:` or `test *arguments:`.
    fn has_task(&self, files: &[&str], task: &str) -> bool {
        self.text(files).lines().filter(|line| !line.starts_with([' ', '\t', '#', '.'])).any(
            |line| {
                line.trim_start_matches('@').split_once(':').is_some_and(|(names, rest)| {
                    !rest.starts_with('=')
                        && names.split_whitespace().next() == Some(task)
                        && !names.contains(" =")
                })
            },
        )
    }

    fn has_python_tests(&self) -> bool {
        let folders =
            ["", "tests", "test"].map(|name| self.project.root.join(self.path).join(name));
        folders.iter().flat_map(std::fs::read_dir).flatten().flatten().any(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.strip_suffix(".py")
                .is_some_and(|s| s.starts_with("test_") || s.ends_with("_test") || s == "conftest")
        })
    }
}

fn cargo(folder: &Folder) -> Option<&'static str> {
    // With a package at a workspace's root, plain `cargo test` leaves the members out.
    let manifest = folder.text(&["Cargo.toml"]);
    let has_members = manifest.contains("[package]")
        && manifest.contains("[workspace]")
        && manifest.contains("members");
    folder.has(&["Cargo.toml"]).then_some(if has_members {
        "cargo test --workspace"
    } else {
        "cargo test"
    })
}

fn node(folder: &Folder) -> Option<&'static str> {
    const MANAGERS: [(&str, &[&str], &str); 3] = [
        ("pnpm", &["pnpm-lock.yaml", "pnpm-workspace.yaml"], "pnpm test"),
        ("yarn", &["yarn.lock"], "yarn test"),
        ("bun", &["bun.lock", "bun.lockb"], "bun run test"),
    ];
    let package: Value = serde_json::from_str(&folder.text(&["package.json"])).ok()?;
    package["scripts"]["test"].as_str().filter(|script| !script.contains("no test specified"))?;
    let manager = match package["packageManager"].as_str() {
        Some(declared) => MANAGERS.iter().find(|(name, ..)| declared.starts_with(name)),
        None => MANAGERS.iter().find(|(_, locks, _)| folder.has(locks)),
    };
    Some(manager.map_or("npm test", |(.., command)| command))
}

fn python(folder: &Folder) -> Option<&'static str> {
    const SETTINGS: &[&str] = &["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt"];
    let uses_pytest = folder.has(&["pytest.ini"])
        || folder.text(SETTINGS).contains("pytest")
        || (folder.has(&["pyproject.toml", "setup.py"]) && folder.has(&["tests"]))
        // Loose test files are weak evidence beside a task that says how to run them.
        || (folder.has_python_tests() && just(folder).or(make(folder)).or(go(folder)).is_none());
    uses_pytest.then(|| if folder.has(&["uv.lock"]) { "uv run pytest" } else { "pytest" })
}

fn go(folder: &Folder) -> Option<&'static str> {
    folder.has(&["go.mod"]).then_some("go test ./...")
}

fn maven(folder: &Folder) -> Option<&'static str> {
    folder.has(&["pom.xml"]).then(|| if folder.has(&["mvnw"]) { "./mvnw test" } else { "mvn test" })
}

fn gradle(folder: &Folder) -> Option<&'static str> {
    let is_gradle =
        folder.has(&["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"]);
    is_gradle.then(|| if folder.has(&["gradlew"]) { "./gradlew test" } else { "gradle test" })
}

fn just(folder: &Folder) -> Option<&'static str> {
    folder.has_task(&["justfile", "Justfile", ".justfile"], "test").then_some("just test")
}

fn make(folder: &Folder) -> Option<&'static str> {
    let has_target = |target| folder.has_task(&["GNUmakefile", "makefile", "Makefile"], target);
    [("test", "make test"), ("check", "make check")]
        .into_iter()
        .find(|(target, _)| has_target(target))
        .map(|row| row.1)
}
