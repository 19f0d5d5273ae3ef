//! Deleting or overwriting a file that exists nowhere else, and that neither Claude nor a build made.

use std::collections::BTreeSet;
use std::path::Path;

use tenter_bash::{Command, Redirect, Status, UNKNOWN, Word};
use tenter_text::listed;
use tenter_toolchains::{Role, role};

use super::changes::{Change, Effect};
use super::files::other_repository;
use super::judge::Sight;
use super::losses::Losses;
use super::places::{self, Target};
use super::work::Work;
use crate::{Files, Objection, disposable};

const COPIERS: &str = "cp mv rsync scp tar zip 7z";
/// The tests with which `find` picks files by age or size, and so may pick any.
const UNNAMED_SELECTIONS: &str = "-mtime -mmin -atime -ctime -newer -newermt -size";

pub(super) fn object(
    change: &Change,
    command: &Command,
    earlier: &[Command],
    work: &mut Work,
) -> Option<Objection> {
    let target = Target { path: command.path(&change.path)?, is_pattern: change.path.is_pattern };
    let names_it = |other: &&Command| {
        other.arguments.iter().any(|it| other.path(it).as_ref() == Some(&target.path))
    };
    let mut mentions = earlier.iter().rev().take(32).filter(names_it);
    let is_copied =
        |other: &Command| listed(COPIERS, other.program()) && other.status == Status::Succeeded;
    match (work.sight(), change.effect) {
        _ if command.program().starts_with("trash") => None,
        (Sight::Local, Effect::Delete | Effect::DeleteTree) => {
            deleted(&target, change.effect, command, work).filter(|_| !mentions.any(is_copied))
        }
        (Sight::Local, Effect::Overwrite) if !is_edit_of_code(&change.path, command) => {
            // The line has looked whether the file exists, or puts an edited version in its place.
            let is_deliberate = |other: &Command| {
                is_copied(other)
                    || listed("mv sponge", command.program())
                    || (listed("test [ [[", other.program()) && command.is_conditional)
            };
            overwritten(&target.path, work).filter(|_| !mentions.any(is_deliberate))
        }
        (Sight::Remote, Effect::Delete | Effect::DeleteTree) => {
            deleted_elsewhere(&target, change.effect)
        }
        _ => None,
    }
}

/// The same for the `text` of an editing tool. If it keeps every line, it loses nothing.
pub(super) fn replaced(file: &Path, text: &str, work: &mut Work) -> Option<Objection> {
    let kept: BTreeSet<_> = text.lines().map(str::trim).collect();
    let old = tenter_worktree::read_text(file).ok().flatten();
    if old
        .is_some_and(|old| old.lines().map(str::trim).all(|it| it.is_empty() || kept.contains(it)))
    {
        return None;
    }
    overwritten(file, work)
}

/// Writing code by a redirect is Claude's ordinary work.
fn is_edit_of_code(path: &Word, command: &Command) -> bool {
    command.redirects.iter().any(|it| matches!(it, Redirect::Write(file) if file == path))
        && matches!(role(&path.text), Role::Source | Role::Test)
}

fn overwritten(file: &Path, work: &mut Work) -> Option<Objection> {
    let metadata = file.metadata().ok().filter(|it| it.is_file() && it.len() > 0)?;
    let file = tenter_worktree::resolve(file);
    if (work.around().is_saved)(&file) && !disposable::holds_secrets(&file) {
        return None;
    }
    let mut losses = Losses::new(work, Files::NewOrIgnored);
    losses.add_path(&file, None);
    let lost = losses.description()?;
    // Output that Claude has replaced once is not asked about at every run.
    if !disposable::holds_secrets(&file) && work.activity().wrote_last(&file, &metadata) {
        return None;
    }
    Some(Objection::ask(
        "files.overwrite-only-copy",
        format!("This would overwrite {lost}, of which git has no copy."),
        "Change only the lines that need it, or copy the file first.",
    ))
}

fn deleted(
    target: &Target,
    effect: Effect,
    command: &Command,
    work: &mut Work,
) -> Option<Objection> {
    let mut losses = Losses::new(work, Files::ChangedNewOrIgnored);
    if let Some((folder, names)) = target.as_search() {
        let picks_any = command.words().any(|word| listed(UNNAMED_SELECTIONS, word));
        let names = if names.contains(UNKNOWN) { picks_any.then_some("*")? } else { names };
        if disposable::is_named_as_generated(Path::new(names)) {
            return None;
        }
        folder.existing().iter().for_each(|folder| losses.add_path(folder, Some(names)));
    } else {
        let paths = target.existing().into_iter();
        paths
            .filter(|it| effect == Effect::DeleteTree || it.is_file())
            .for_each(|it| losses.add_path(&it, None));
    }
    if losses.has_repository() {
        return Some(other_repository());
    }
    Some(Objection::ask(
        "files.delete-only-copy",
        format!("This would delete {}, of which git has no copy.", losses.description()?),
        "Move it aside, or commit it first.",
    ))
}

fn deleted_elsewhere(target: &Target, effect: Effect) -> Option<Objection> {
    let path = &target.path;
    let may_matter = effect == Effect::DeleteTree
        || target.is_pattern
        || disposable::holds_data(path)
        || disposable::holds_secrets(path);
    let is_free = disposable::is_temporary(path)
        || disposable::is_named_as_generated(path)
        || path.starts_with("/var/lib/apt")
        || path.ancestors().any(|it| it.ends_with(".npm"));
    (may_matter && !is_free).then(|| {
        Objection::ask(
            "files.delete-elsewhere",
            format!(
                "This would delete {} on another machine or in a container.",
                places::display(path)
            ),
            "Move it aside there instead.",
        )
    })
}
