//! What a change to a file or folder would cost.

use std::path::Path;

use tenter_bash::{Command, UNKNOWN, Word};

use super::changes::{Change, Effect};
use super::machine;
use super::places::{self, Target, each};
use super::work::Work;
use crate::{Objection, Surroundings, disposable, wildcard};

const NAME_WHAT_TO_DELETE: &str = "Name only the files or build folders that should go.";

pub(super) fn object(change: &Change, command: &Command, work: &Work) -> Option<Objection> {
    let Some(path) = command.path(&change.path) else {
        return unknown_tree(&change.path).filter(|_| change.effect == Effect::DeleteTree);
    };
    if path == Path::new("/dev/null") {
        return None;
    }
    let target = Target { path, is_pattern: change.path.is_pattern };
    let case = Case {
        effect: change.effect,
        target: &target,
        around: work.around(),
        is_local: work.is_local(),
    };
    case.tenter_files().or_else(|| case.disk()).or_else(|| match change.effect {
        Effect::Edit => None,
        Effect::Overwrite => case.git_data().or_else(|| case.vital_file()),
        Effect::Delete => case.git_data().or_else(|| case.vital_file()).or_else(|| case.sweep()),
        Effect::Move => case.vital_folder().or_else(|| case.git_data()),
        Effect::Reown => case.vital_folder(),
        Effect::DeleteTree => (case.vital_folder())
            .or_else(|| case.git_data())
            .or_else(|| case.vital_file())
            .or_else(|| case.valued_folder(work))
            .or_else(|| case.sweep()),
    })
}

fn unknown_tree(path: &Word) -> Option<Objection> {
    let after_variable = path.text.strip_prefix(UNKNOWN).filter(|_| path.starts_unset);
    if after_variable.is_some_and(|rest| rest == "/*" && path.is_pattern) {
        return Some(Objection::ask(
            "files.unset-variable",
            "The line does not set this variable, and if it is empty this deletes `/*`.",
            "Write it as `${NAME:?}`.",
        ));
    }
    Path::new(&path.text).ends_with(".git").then(other_repository)
}

pub(super) fn other_repository() -> Objection {
    Objection::ask(
        "files.repository",
        "This deletes a repository with its history.",
        "Move it aside instead.",
    )
}

struct Case<'a> {
    effect: Effect,
    target: &'a Target,
    around: &'a Surroundings<'a>,
    is_local: bool,
}

impl Case<'_> {
    fn takes_tree(&self) -> bool {
        matches!(self.effect, Effect::DeleteTree | Effect::Move)
    }

    fn reason(&self, what: &str) -> String {
        let verb = match self.effect {
            Effect::Edit | Effect::Overwrite => "overwrite",
            Effect::Delete | Effect::DeleteTree => "delete",
            Effect::Move => "move away",
            Effect::Reown => "change the permissions of",
        };
        format!("This would {verb} {what} ({}).", places::display(&self.target.path))
    }

    fn tenter_files(&self) -> Option<Objection> {
        // The worktree of a plan's task is in the state folder, as `trees/N/NAME`.
        let root = self.around.project_root;
        let is_tasks = root.ancestors().nth(2).is_some_and(|folder| folder.ends_with("trees"));
        if is_tasks && self.target.is_within(root) && self.target.path != root {
            return None;
        }
        let is_touched = self.around.protected.iter().any(|folder| {
            self.target.is_within(folder) || (self.takes_tree() && self.target.covers(folder))
        });
        is_touched.then(|| {
            self.vital_folder().filter(|_| self.takes_tree()).unwrap_or_else(|| {
                Objection::deny(
                    "tenter.own-files",
                    "Only the user may change Tenter's state and user configuration.",
                    "Reading them is fine; ask the user for the change.",
                )
            })
        })
    }

    fn disk(&self) -> Option<Objection> {
        let path = &self.target.path;
        places::is_disk(path).then(|| machine::erased_disk(path))
    }

    /// What `target` would take with it, if the machine or its user cannot do without that.
    fn foundation(&self, target: &Target) -> Option<&'static str> {
        let is_a_home = |parent| target.path.parent() == Some(Path::new(parent));
        if target.path.parent().is_none() {
            Some("the whole file system")
        } else if self.around.home.is_some_and(|home| target.is(home)) {
            Some("the home folder")
        } else if is_a_home("/home") || is_a_home("/Users") {
            Some("a home folder")
        } else {
            let system = each(Path::new("/"), places::SYSTEM_FOLDERS);
            let mut folders = system.chain(self.around.home.map(Path::to_owned));
            folders.any(|folder| target.covers(&folder)).then_some("a system folder")
        }
    }

    fn vital_folder(&self) -> Option<Objection> {
        let emptied = self.target.emptied_folder();
        let whole = emptied.as_ref().unwrap_or(self.target);
        let is_routine = emptied.as_ref().is_some_and(|it| places::is_temporary_folder(&it.path));
        let takes_project = match self.effect {
            _ if !self.is_local => false,
            Effect::DeleteTree => whole.covers(self.around.project_root),
            Effect::Move => self.target.covers(self.around.project_root),
            _ => false,
        };
        let what = self.foundation(whole).filter(|_| !is_routine);
        let what = what.or(takes_project.then_some("the whole project"))?;
        Some(Objection::deny(
            "files.vital-folder",
            self.reason(what),
            "Name only the files or build folders you mean.",
        ))
    }

    fn git_data(&self) -> Option<Objection> {
        let root = self.around.project_root;
        let git = root.join(".git");
        let is_searched_for = self.target.as_search().is_some_and(|(folder, name)| {
            folder.covers(root) && name.starts_with('.') && wildcard::matches_file(name, ".git")
        });
        let is_touched = is_searched_for
            || (self.target.is_within(&git)
                && (each(&git, places::GIT_ESSENTIALS).any(|part| self.target.covers(&part))
                    || self.target.is_within(&git.join("objects"))));
        let is_lock = self.target.path.extension().is_some_and(|it| it == "lock");
        (is_touched && !is_lock).then(|| {
            Objection::deny(
                "files.git-data",
                self.reason("the repository's history"),
                "Use a git command instead.",
            )
        })
    }

    fn vital_file(&self) -> Option<Objection> {
        let personal = self.around.home.into_iter().flat_map(|it| each(it, places::PERSONAL_FILES));
        let mut files = each(Path::new("/"), places::SYSTEM_FILES).chain(personal);
        files.any(|file| self.target.is(&file)).then(|| {
            Objection::ask(
                "files.keys-or-settings",
                self.reason("keys or settings"),
                "Keep a copy, or edit it in place.",
            )
        })
    }

    fn valued_folder(&self, work: &Work) -> Option<Objection> {
        let emptied = self.target.emptied_folder();
        let whole = emptied.as_ref().unwrap_or(self.target);
        let path = &whole.path;
        if path.ends_with(".git") {
            return self.is_valued_history(path, work).then(other_repository);
        }
        if path.starts_with(self.around.project_root) {
            return None;
        }
        let mut documents =
            self.around.home.into_iter().flat_map(|home| each(home, places::DOCUMENT_FOLDERS));
        // What is on the disk is judged by what it holds.
        let is_among_documents = documents.any(|folder| {
            path.strip_prefix(folder).is_ok_and(|inside| !disposable::is_named_as_generated(inside))
        }) && !(self.is_local && path.exists());
        let mut personal =
            self.around.home.into_iter().flat_map(|home| each(home, places::PERSONAL_FOLDERS));
        let is_system = each(Path::new("/"), places::SYSTEM_TREES).any(|it| whole.is_within(&it))
            && !path.starts_with("/var/lib/apt");
        let what = if is_among_documents || personal.any(|folder| whole.covers(&folder)) {
            "personal files"
        } else if is_system {
            "files that the system needs"
        } else if path.parent() == Some(Path::new("/")) && !disposable::is_named_as_generated(path)
        {
            "a top-level folder"
        } else {
            return None;
        };
        Some(Objection::ask("files.valued-folder", self.reason(what), NAME_WHAT_TO_DELETE))
    }

    /// Whether the `.git` folder `git` is more than a dependency's, a scratch one or Claude's own.
    fn is_valued_history(&self, git: &Path, work: &Work) -> bool {
        if git.ancestors().any(disposable::holds_dependencies) {
            return false;
        }
        match self.is_local.then(|| git.metadata().ok()).flatten() {
            Some(metadata) => {
                !work.activity().made_folder(git.parent().unwrap_or(git), &metadata, false)
            }
            None if work.makes_work_tree => false,
            None => {
                !disposable::is_temporary(git)
                    || self.around.home.is_some_and(|it| git.starts_with(it))
            }
        }
    }

    /// Deleting many files at once: all in a folder, or all that a search finds.
    fn sweep(&self) -> Option<Objection> {
        let root = self.around.project_root;
        let (folder, names) = match (self.target.emptied_folder(), self.target.as_search()) {
            (Some(folder), _) => (folder, "*"),
            (None, Some(search)) => search,
            (None, None) => return None,
        };
        let outside_project =
            || self.foundation(&folder).filter(|_| !places::is_temporary_folder(&folder.path));
        let what = if folder.path.starts_with(root) {
            (self.is_local && folder.path == root && names == "*")
                .then(|| "the project's files".to_owned())?
        } else {
            format!("files throughout {}", outside_project()?)
        };
        Some(Objection::ask("files.sweep", self.reason(&what), NAME_WHAT_TO_DELETE))
    }
}
