//! Gives a worktree what git does not: installed packages, and the variables that keep to them.
//!
//! Without `work.setup`, what the user has installed is copied, which needs no network and is what
//! their own check runs with. What they have not installed comes from the lock files.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use tenter_client::is_clients_own;
use tenter_client::shell::ShellEnvironment;
use tenter_process::{Ending, Job};
use tenter_text::{code_span, digest, holds_word, one_line};
use tenter_toolchains::installation::{
    INSTALLERS, Installer, may_name_its_project, with_working_shebang, worktree_environment,
};
use tenter_toolchains::{is_dependency_folder, scratch_environment};
use tenter_worktree::{copy_installed, mentions_of};

use crate::shared::Shared;
use crate::worktrees::{entries, is_left_by_tools};

/// A larger ignored file is data or a build's output, and is not copied.
const MAX_IGNORED_FILE: u64 = 64 << 20;
const CLIENT_FOLDER: &str = ".claude";

/// What the user's checkout holds beyond its commit. Paths are from its top.
pub(crate) struct Installed {
    /// What is changed or new, and neither ignored nor left by a tool.
    pub uncommitted: Vec<String>,
    ignored: Vec<PathBuf>,
    /// The folders of packages, and single ignored files such as `.env` or a generated module.
    copied: BTreeSet<PathBuf>,
}

/// What a worktree's packages were installed from.
pub(crate) struct Prepared {
    /// The digest of each lock file.
    locks: BTreeMap<PathBuf, String>,
    /// The names of the packages then.
    packages: BTreeSet<PathBuf>,
}

impl Installed {
    pub fn in_checkout(root: &Path) -> Result<Self> {
        let status =
            tenter_worktree::status(root, &["--ignored=matching", "--untracked-files=normal"])?;
        for path in status.changed.iter().filter(|path| is_clients_setting(path)) {
            let text = fs::read_to_string(root.join(path)).unwrap_or_default();
            ensure!(
                !["deny", "ask"].iter().any(|rules| holds_word(&text, rules))
                    || path.extension().is_some_and(|it| it == "md"),
                "{} has rules and uncommitted changes, which tasks would not be bound by; commit it first",
                path.display()
            );
        }
        let mut copied = BTreeSet::new();
        let mut uncommitted = status.changed;
        let ignored = status.ignored.iter().map(|path| (path, true));
        for (path, is_ignored) in ignored.chain(status.untracked.iter().map(|path| (path, false))) {
            if let Some(packages) = packages_around(root, path) {
                copied.insert(packages);
            } else if path.ends_with(CLIENT_FOLDER) {
                let inside = entries(&root.join(path)).filter(|entry| !is_clients_own(entry));
                copied.extend(inside.filter_map(|entry| Some(path.join(entry.file_name()?))));
            } else if is_left_by_tools(root, path.to_string_lossy().trim_end_matches('/')) {
                // It is made again.
            } else if is_clients_setting(path) || (is_ignored && may_be_needed(&root.join(path))) {
                copied.insert(path.components().collect());
            } else if !is_ignored && !is_left_by_tools(root, &path.to_string_lossy()) {
                uncommitted.push(path.clone());
            }
        }
        let uncommitted = uncommitted.iter().map(|path| path.to_string_lossy().into_owned());
        Ok(Self { uncommitted: uncommitted.collect(), ignored: status.ignored, copied })
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.ignored.iter().any(|ignored| Path::new(path).starts_with(ignored))
    }

    /// Whether `path` is among what worktrees get from the checkout, and so no task's work.
    pub fn provides(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|path| self.copied.contains(path))
    }
}

/// The folder of installed packages that `path` is or lies in.
fn packages_around(root: &Path, path: &Path) -> Option<PathBuf> {
    let is_environment = |folder: &Path| root.join(folder).join("pyvenv.cfg").is_file();
    let holds_packages = |folder: &&Path| {
        is_dependency_folder(&folder.file_name().unwrap_or_default().to_string_lossy())
            || is_environment(folder)
    };
    let outermost = path.ancestors().filter(holds_packages).last()?;
    // Of a tracked `vendor`, only what git does not have.
    Some(if is_environment(outermost) { outermost } else { path }.components().collect())
}

/// Settings, rules and skills bind a task whether or not they are committed.
fn is_clients_setting(path: &Path) -> bool {
    path.iter().any(|name| name == CLIENT_FOLDER)
}

fn may_be_needed(ignored: &Path) -> bool {
    let is_small_file =
        fs::symlink_metadata(ignored).is_ok_and(|it| !it.is_dir() && it.len() <= MAX_IGNORED_FILE);
    is_small_file || ignored.extension().is_some_and(|extension| extension == "egg-info")
}

impl Prepared {
    /// Takes the packages that are there now for those of the lock files.
    pub fn note_packages(&mut self, shared: &Shared, root: &Path) {
        self.packages = packages(shared, root);
    }

    /// Whether packages have been installed or removed since.
    pub fn has_other_packages(&self, shared: &Shared, root: &Path) -> bool {
        self.packages != packages(shared, root)
    }
}

/// Prepares the new worktree at `root`. `None` if the run stops meanwhile.
pub(crate) fn prepare(shared: &Shared, root: &Path) -> Result<Option<Prepared>> {
    if let Some(command) = &shared.setup_command {
        install(shared, root, command)?;
    } else {
        copy_from_checkout(shared, root)?;
        for (folder, installer) in installers(shared, root) {
            let read = |top: &Path| fs::read(top.join(&folder).join(installer.file)).ok();
            let differs = read(&shared.checkout) != read(root);
            let has_folder =
                installer.folder.is_some_and(|name| root.join(&folder).join(name).exists());
            if installer.is_lock && !has_folder {
                install(shared, &root.join(&folder), installer.command)?;
            } else if differs {
                // If that fails, the check says what is missing.
                let _ = install(shared, &root.join(&folder), installer.command);
            }
        }
    }
    Ok((!shared.must_stop_checks())
        .then(|| Prepared { locks: locks(shared, root), packages: packages(shared, root) }))
}

/// Installs again what a changed lock file calls for, and gives whether there was one. If that
/// fails, the check says what is missing.
pub(crate) fn refresh(shared: &Shared, root: &Path, prepared: &mut Prepared) -> bool {
    let locks = locks(shared, root);
    if locks == prepared.locks {
        return false;
    }
    if let Some(command) = &shared.setup_command {
        let _ = install(shared, root, command);
    } else {
        for (folder, installer) in installers(shared, root) {
            let lock = folder.join(installer.file);
            if locks.get(&lock) != prepared.locks.get(&lock) {
                let _ = install(shared, &root.join(folder), installer.command);
            }
        }
    }
    *prepared = Prepared { locks, packages: packages(shared, root) };
    true
}

/// The variables under which what runs in the worktree at `root` uses its code and its packages.
pub(crate) fn environment(shared: &Shared, root: &Path) -> ShellEnvironment {
    let inherited = |name: &str| env::var(name).ok();
    let mut variables = worktree_environment(&inherited);
    for part in
        shared.assignment.parts.iter().chain(shared.assignment.own_checks.iter().flatten().take(1))
    {
        let so_far = ShellEnvironment::with(variables.clone());
        variables.extend(scratch_environment(&shared.checkout, root, &part.folder, &|name| {
            so_far.get(name)
        }));
    }
    // Unlike a scratch copy, a worktree has an environment of its own to bring up to date.
    if folders(shared).iter().any(|folder| root.join(folder).join(".venv").is_dir()) {
        variables.retain(|(name, _)| name != "UV_NO_SYNC");
    }
    for name in ["PATH", "VIRTUAL_ENV"] {
        let Some(value) = env::var_os(name) else { continue };
        let repointed = env::split_paths(&value).map(|path| {
            let own = path.strip_prefix(&shared.checkout).map(|inside| root.join(inside));
            own.ok().filter(|own| own.exists()).unwrap_or(path)
        });
        variables.extend(
            env::join_paths(repointed)
                .ok()
                .and_then(|it| Some((name.into(), it.into_string().ok()?))),
        );
    }
    ShellEnvironment::with(variables)
}

/// The installed packages and the links beside them, in the folders where checks run.
pub(crate) fn packages(shared: &Shared, root: &Path) -> BTreeSet<PathBuf> {
    let mut packages = BTreeSet::new();
    for folder in folders(shared).iter().map(|folder| root.join(folder)) {
        let pythons =
            [".venv/lib", "venv/lib"].into_iter().flat_map(|lib| entries(&folder.join(lib)));
        let homes =
            pythons.map(|python| python.join("site-packages")).chain([folder.join("node_modules")]);
        for package in homes.flat_map(|home| entries(&home)) {
            match package.file_name().unwrap_or_default().as_encoded_bytes() {
                [b'@', ..] => packages.extend(entries(&package)),
                [b'.', ..] | b"__pycache__" => {}
                _ => packages.extend([package]),
            }
        }
    }
    packages
}

fn copy_from_checkout(shared: &Shared, root: &Path) -> Result<()> {
    let from = shared.checkout.to_string_lossy();
    let to = root.to_string_lossy();
    let is_lacking = |path: &&PathBuf| !root.join(path).exists();
    let paths: Vec<PathBuf> =
        shared.assignment.installed.copied.iter().filter(is_lacking).cloned().collect();
    for folder in paths.iter().filter_map(|path| path.parent()) {
        fs::create_dir_all(root.join(folder))?;
    }
    copy_installed(&shared.checkout, root, &paths, &|path, read| {
        let mut text = may_name_its_project(path).then(read)??;
        let places: Vec<usize> = mentions_of(&text, &from).collect();
        places.first()?;
        for place in places.into_iter().rev() {
            text.replace_range(place..place + from.len(), &to);
        }
        Some(with_working_shebang(text))
    })
}

/// The folders in which checks run, and those above them.
fn folders<'a>(shared: &Shared<'a>) -> BTreeSet<&'a Path> {
    let parts =
        shared.assignment.parts.iter().chain(shared.assignment.own_checks.iter().flatten().take(1));
    parts.flat_map(|part| Path::new(&part.folder).ancestors()).chain([Path::new("")]).collect()
}

/// Each installer that applies, with its folder from the root.
fn installers(shared: &Shared, root: &Path) -> Vec<(PathBuf, &'static Installer)> {
    let mut found: Vec<(PathBuf, &Installer)> = Vec::new();
    for folder in folders(shared) {
        for installer in
            INSTALLERS.iter().filter(|installer| root.join(folder).join(installer.file).is_file())
        {
            let is_covered = found.iter().any(|(other, it)| {
                (other == folder || (it.is_lock && !installer.is_lock))
                    && it.folder.is_some()
                    && it.folder == installer.folder
            });
            if !is_covered && ShellEnvironment::default().finds(installer.program) {
                found.push((folder.into(), installer));
            }
        }
    }
    found
}

fn locks(shared: &Shared, root: &Path) -> BTreeMap<PathBuf, String> {
    let paths = folders(shared)
        .into_iter()
        .flat_map(|folder| INSTALLERS.iter().map(|it| folder.join(it.file)));
    paths.filter_map(|path| Some((path.clone(), digest(fs::read(root.join(path)).ok()?)))).collect()
}

fn install(shared: &Shared, folder: &Path, command: &str) -> Result<()> {
    let variables = [("TENTER_CHECKOUT".into(), shared.checkout.to_string_lossy().into_owned())];
    let job = Job { script: command, arguments: &[], folder, limit: shared.check_limit };
    let (ending, output) = job.run_with(&variables, || shared.must_stop_checks(), |_| true)?;
    match ending.failure() {
        Some(failure) if ending != Ending::Abandoned => bail!(
            "{} failed ({failure}). Give the command that prepares one as `work.setup`. Its output:\n{}",
            code_span(&one_line(command, 160)),
            output.excerpt(1200)
        ),
        _ => Ok(()),
    }
}
