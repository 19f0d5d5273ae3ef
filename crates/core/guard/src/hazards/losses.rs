//! Looks on the disk for the files that would be lost with a path.

use std::fs;
use std::path::{Path, PathBuf};

use super::work::Work;
use crate::{Files, State, Uncommitted, disposable, wildcard};

/// Enough to name in a reason.
const MOST_LOSSES: usize = 4;

/// The files found so far that exist nowhere else.
pub(super) struct Losses<'w, 'a> {
    work: &'w mut Work<'a>,
    /// Which files in a work tree count.
    counted: Files,
    paths: Vec<PathBuf>,
    has_repository: bool,
}

/// What holds for all below one folder.
#[derive(Clone, Copy, Default)]
struct Branch<'n> {
    is_ignored: bool,
    /// Whether Claude made the folder, or one above it.
    is_own: bool,
    /// If only some names are taken, their pattern.
    names: Option<&'n str>,
}

impl<'w, 'a> Losses<'w, 'a> {
    pub fn new(work: &'w mut Work<'a>, counted: Files) -> Self {
        Self { work, counted, paths: Vec::new(), has_repository: false }
    }

    pub fn has_repository(&self) -> bool {
        self.has_repository
    }

    /// The first few, from the project's root where they are in it.
    pub fn description(&self) -> Option<String> {
        let root = self.work.around().project_root;
        let names = self.paths.iter().map(|path| {
            let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
            tenter_text::one_line(&tenter_text::clip_middle(&name, 60), 60)
        });
        let names: Vec<_> = names.take(MOST_LOSSES - 1).collect();
        let more = if self.paths.len() > names.len() { " and more" } else { "" };
        (!names.is_empty()).then(|| format!("{}{more}", names.join(", ")))
    }

    /// Adds what would be lost with `path`, or with the `names` below it.
    pub fn add_path(&mut self, path: &Path, names: Option<&str>) {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return };
        // A link is deleted, and not what it leads to.
        let path = tenter_worktree::resolve(folder).join(name);
        let around = self.work.around();
        let is_repository = names.is_none() && path.join(".git").exists();
        let work_tree =
            path.ancestors().skip(usize::from(is_repository)).find(|it| it.join(".git").exists());
        let is_in_project = path.starts_with(around.project_root);
        let top = work_tree.filter(|top| is_in_project || Some(*top) != around.home);
        let base = top.or(is_in_project.then_some(around.project_root)).or(path.parent());
        let below_base = || path.ancestors().take_while(|it| Some(*it) != base);
        let branch = Branch { names, ..Branch::default() };

        if (!is_in_project && disposable::is_installed(&path, around.home))
            || below_base().any(|it| it.ends_with(".git") || disposable::holds_dependencies(it))
            || (path.is_file() && disposable::is_by_product(&path))
        {
            return;
        }
        if self.is_scratch(&path) || below_base().any(disposable::is_build_output) {
            return self.add_repositories(&path, branch);
        }
        let Some(top) = top else {
            let untracked = below_base().last().unwrap_or(&path).to_owned();
            return self.add_within(
                &Uncommitted { path: untracked, state: State::New },
                &path,
                names,
            );
        };
        let Some(uncommitted) = self.work.all_uncommitted(top) else {
            return self.paths.push(path);
        };
        let position_of =
            |path: &Path| uncommitted.binary_search_by(|it| it.path.as_path().cmp(path));
        if let Some(position) = path.ancestors().skip(1).find_map(|it| position_of(it).ok()) {
            return self.add_within(&uncommitted[position], &path, names);
        }
        let (Ok(first) | Err(first)) = position_of(&path);
        for entry in &uncommitted[first..] {
            let Ok(inside) = entry.path.strip_prefix(&path) else { break };
            let is_picked = |names| inside.iter().any(|name| is_named(names, name.as_ref()));
            let mut between = entry.path.ancestors().take_while(|it| *it != path);
            if entry.path.symlink_metadata().is_ok() && !between.any(disposable::is_build_output) {
                self.add_entry(entry, names.filter(|names| !is_picked(names)));
            }
        }
    }

    /// Adds `path`, which is or lies in the `untracked` folder.
    fn add_within(&mut self, untracked: &Uncommitted, path: &Path, names: Option<&str>) {
        let is_ignored = untracked.state == State::Ignored;
        let mut above = path.ancestors().skip(1).take_while(|it| it.starts_with(&untracked.path));
        if above.any(|folder| disposable::is_generated(folder, is_ignored)) {
            self.add_repositories(path, Branch { names, ..Branch::default() });
        } else {
            self.add_entry(&Uncommitted { path: path.to_owned(), state: untracked.state }, names);
        }
    }

    /// Adds what would be lost with a file or folder that git reports.
    pub fn add_entry(&mut self, entry: &Uncommitted, names: Option<&str>) {
        let path = &entry.path;
        if !self.counted.includes(entry.state) || self.paths.len() >= MOST_LOSSES {
            return;
        }
        if entry.state != State::Changed {
            let branch = Branch { is_ignored: entry.state == State::Ignored, is_own: false, names };
            self.add_tree(path, self.branch_at(path, branch));
        } else if names.is_none()
            && !self.work.activity().alone_changed(path, self.work.around().repository)
        {
            self.paths.push(path.clone());
        }
    }

    /// `branch`, with whether Claude made one of the nearest folders above `path`.
    fn branch_at<'n>(&self, path: &Path, branch: Branch<'n>) -> Branch<'n> {
        let is_own = |folder: &Path| {
            folder.metadata().is_ok_and(|it| self.work.activity().made_folder(folder, &it, false))
        };
        Branch {
            is_own: !disposable::is_generated(path, branch.is_ignored)
                && path.ancestors().skip(1).any(is_own),
            ..branch
        }
    }

    /// Whether `path` is temporary. Where the project or the home is too, what lies with it is not.
    fn is_scratch(&self, path: &Path) -> bool {
        let Some(temporary) = disposable::temporary_folder_of(path) else { return false };
        let around = self.work.around();
        let outermost = path.ancestors().find(|it| it.parent() == Some(temporary)).unwrap_or(path);
        !around.home.into_iter().chain([around.project_root]).any(|it| it.starts_with(outermost))
    }

    /// Adds the files at and below `path`, none of which git tracks.
    fn add_tree(&mut self, path: &Path, branch: Branch) {
        let Ok(metadata) = path.symlink_metadata() else { return };
        if self.paths.len() >= MOST_LOSSES {
            return;
        }
        let branch =
            Branch { names: branch.names.filter(|names| !is_named(names, path)), ..branch };
        if metadata.is_file() {
            let is_free = branch.names.is_some()
                || disposable::is_by_product(path)
                || disposable::is_program(path)
                || self.work.activity().made_file(path, &metadata, branch.is_own);
            self.paths.extend((!is_free).then(|| path.to_owned()));
        } else if metadata.is_dir() && disposable::is_generated(path, branch.is_ignored) {
            self.add_repositories(path, branch);
        } else if metadata.is_dir() && !path.ends_with(".git") && !self.add_repository(path, branch)
        {
            let is_own = self.work.activity().made_folder(path, &metadata, branch.is_own);
            for child in children(path) {
                if !self.work.may_look_further() {
                    // There is too much to look through, so the folder speaks for its files.
                    return self
                        .paths
                        .extend((!is_own && branch.names.is_none()).then(|| path.to_owned()));
                }
                self.add_tree(&child, Branch { is_own, ..branch });
            }
        }
    }

    /// Adds `folder` and the folders right in it, if they are repositories.
    fn add_repositories(&mut self, folder: &Path, branch: Branch) {
        if !disposable::holds_dependencies(folder) && !self.add_repository(folder, branch) {
            for child in children(folder).take(256) {
                self.add_repository(&child, branch);
            }
        }
    }

    /// Adds what `folder` would take with it, if it is a repository that Claude did not make.
    fn add_repository(&mut self, folder: &Path, branch: Branch) -> bool {
        let Ok(git) = folder.join(".git").metadata() else { return false };
        if branch.names.is_some() || folder.is_symlink() {
            return true;
        }
        let is_own = |it: &Path| {
            it.metadata().is_ok_and(|metadata| {
                self.work.activity().made_folder(folder, &metadata, branch.is_own)
            })
        };
        if is_own(folder) && is_own(&folder.join(".git")) {
            return false;
        }
        // A linked work tree or a submodule keeps its history elsewhere.
        if git.is_file()
            && let Some(uncommitted) = self.work.all_uncommitted(folder)
        {
            let work = uncommitted.iter().filter(|it| it.state != State::Ignored);
            self.paths.extend(work.take(MOST_LOSSES).map(|it| it.path.clone()));
        } else {
            self.has_repository = true;
            self.paths.push(folder.to_owned());
        }
        true
    }
}

fn is_named(names: &str, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    wildcard::matches(names, &name) || wildcard::matches_file(names, &name)
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
