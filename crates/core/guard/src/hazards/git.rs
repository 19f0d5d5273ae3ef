//! Git commands that discard uncommitted work.

use std::path::{Path, PathBuf};

use tenter_bash::{Arguments, Command, Status, Word};
use tenter_text::listed;

use super::changes::{Change, Effect};
use super::history;
use super::work::{Stash, Work};
use crate::{Files, Objection, disposable};

const DISCARD_WORK: &str = "git.discard-work";

const GLOBAL_VALUED: &str = "-C -c --git-dir --work-tree --namespace --config-env";

/// Subcommands, and their flags that take a value.
const VALUED: [(&str, &str); 6] = [
    ("checkout", "-b -B --orphan"),
    ("switch", "-c -C --create --force-create --orphan"),
    ("restore", "-s --source"),
    ("clean", "-e --exclude"),
    ("stash", "-m --message"),
    ("push", "-o --push-option --repo"),
];

/// Flags with which `git stash` leaves some changes in place.
const PARTIAL_STASH: &str = "-k --keep-index -p --patch -S --staged --pathspec-from-file";

/// One call of git, past its global options.
pub(super) struct Call<'a> {
    pub folder: Option<PathBuf>,
    options: Arguments<'a>,
    pub subcommand: &'a str,
    pub arguments: Arguments<'a>,
}

pub(super) fn object(command: &Command, work: &mut Work) -> Option<Objection> {
    let call = Call::of(command).filter(|call| !call.arguments.has("-h --help"))?;
    let objection = history::object(&call, work).or_else(|| call.discarded_work(work));
    call.remember(command.status, work);
    objection
}

/// Deleting all that `git ls-files --others` lists is a `git clean` by other means.
pub(super) fn cleaned_by_hand(
    changes: &[Change],
    commands: &[Command],
    work: &mut Work,
) -> Option<Objection> {
    let mut deletions =
        changes.iter().filter(|it| matches!(it.effect, Effect::Delete | Effect::DeleteTree));
    let listing = deletions.find(|it| it.path.producers.len() == 1)?.path.producers.start;
    let call = Call::of(commands.get(listing)?).filter(|call| {
        call.subcommand == "ls-files"
            && call.arguments.has("-o --others")
            && !call.arguments.has("-i --ignored")
            && call.arguments.operands.is_empty()
    })?;
    let lost = work.at_stake(call.folder.as_deref(), &[], Files::New)?;
    Some(Objection::ask(
        DISCARD_WORK,
        format!("This can delete {lost}."),
        "Run `git stash -u` instead.",
    ))
}

impl<'a> Call<'a> {
    fn of(command: &'a Command) -> Option<Self> {
        if command.program() != "git" {
            return None;
        }
        let (options, rest) = Arguments::parse_leading(&command.arguments, GLOBAL_VALUED);
        let (subcommand, rest) = rest.split_first()?;
        let subcommand = subcommand.text.as_str();
        let valued = VALUED.iter().find(|(name, _)| *name == subcommand).map_or("", |it| it.1);
        let folders = options.values("-C --work-tree").take(16);
        let folder = folders.fold(command.folder.clone(), |from, to| to.path_from(from.as_deref()));
        Some(Self { folder, options, subcommand, arguments: Arguments::parse(rest, valued) })
    }

    fn is_forced(&self) -> bool {
        let waives_force = |it: &Word| it.text.eq_ignore_ascii_case("clean.requireForce=false");
        self.arguments.has("-f --force")
            || (self.subcommand == "clean" && self.options.values("-c").any(waives_force))
    }

    fn remember(&self, status: Status, work: &mut Work) {
        let arguments = &self.arguments;
        work.changes_tracking |= listed("add rm", self.subcommand)
            || (listed("reset restore", self.subcommand) && !arguments.has("--hard"));
        let deletes = arguments.has("-d -D --delete");
        if listed("merge push tag branch bundle", self.subcommand)
            && !deletes
            && status == Status::Succeeded
        {
            work.saved_branches.extend(arguments.operands.iter().map(|it| it.text.clone()));
        }
        match (self.subcommand, arguments.operand(0)) {
            ("clone", _) | ("worktree", "add") => work.makes_work_tree = true,
            ("stash", "pop" | "apply" | "branch") => work.stash = Stash::Applied,
            // A stash can fail, so it counts only if its failure ends the line.
            ("stash", "" | "push" | "save") if status == Status::Succeeded => {
                if let Some((files, folder)) = self.stashed().zip(self.folder.clone()) {
                    work.stash = Stash::Holds(files, folder);
                }
            }
            ("checkout" | "switch", _) if arguments.separator.is_none() => {
                let created = arguments.values("-b -B -c -C --create --force-create").next();
                let named = arguments.operands.first().filter(|it| !looks_like_path(it));
                if let Some(branch) = created.or(named.copied()) {
                    work.switched_to = Some(branch.text.clone());
                }
            }
            _ => {}
        }
    }

    /// The files that this `git stash` takes, unless it takes only some of them.
    fn stashed(&self) -> Option<Files> {
        let arguments = &self.arguments;
        let names_paths = arguments.operands.len() > 1 && arguments.operand(0) != "save";
        if names_paths || arguments.has(PARTIAL_STASH) {
            None
        } else if arguments.has("-a --all") {
            Some(Files::ChangedNewOrIgnored)
        } else if arguments.has("-u --include-untracked") {
            Some(Files::ChangedOrNew)
        } else {
            Some(Files::Changed)
        }
    }

    fn discarded_work(&self, work: &mut Work) -> Option<Objection> {
        let (arguments, folder) = (&self.arguments, self.folder.as_deref());
        let is_forced = self.is_forced();
        let everything = |work: &mut Work| work.at_stake(folder, &[], Files::ChangedOrNew);
        let lost = match (self.subcommand, arguments.operand(0)) {
            ("reset" | "checkout" | "switch" | "restore", _)
                if work.has_stashed(folder, Files::Changed) =>
            {
                None
            }
            // Another commit may have a file in the place of an untracked one.
            ("reset", "" | "HEAD") if arguments.has("--hard") => {
                work.at_stake(folder, &[], Files::Changed)
            }
            ("reset", _) if arguments.has("--hard") => everything(work),
            ("read-tree", _) if arguments.has("--reset") && arguments.has("-u") => everything(work),
            ("checkout" | "switch" | "checkout-index", _) | ("submodule", "deinit")
                if is_forced || arguments.has("--discard-changes") =>
            {
                everything(work)
            }
            ("checkout", _) => self.lost_by_checkout(work),
            ("restore", _) if !arguments.has("-S --staged") || arguments.has("-W --worktree") => {
                self.lost_by_restoring(&arguments.operands, arguments.has("-s --source"), work)
            }
            ("clean", _) if is_forced && !arguments.has("-n --dry-run -i --interactive") => {
                self.lost_by_clean(work)
            }
            ("rm", _) if is_forced && !arguments.has("--cached -n --dry-run") => {
                work.at_stake(folder, &texts(&arguments.operands), Files::Changed)
            }
            ("worktree", "remove") if is_forced => {
                let tree = arguments.operands.get(1)?.path_from(folder);
                work.at_stake(tree.as_deref(), &[], Files::ChangedOrNew)
            }
            _ => None,
        }?;
        let subcommand = self.subcommand;
        Some(Objection::ask(
            DISCARD_WORK,
            format!("This `git {subcommand}` can discard {lost}."),
            "Take back only your own changes, file by file, or copy the rest first.",
        ))
    }

    fn lost_by_checkout(&self, work: &mut Work) -> Option<String> {
        let (arguments, folder) = (&self.arguments, self.folder.as_deref());
        let resolves_conflict = arguments.has("--ours --theirs") && arguments.operand(0) != ".";
        if resolves_conflict || arguments.has("-b -B --orphan --detach -t --track") {
            return None;
        }
        let revisions = match (arguments.separator, &arguments.operands[..]) {
            (Some(revisions), _) => revisions,
            (None, [first, ..]) => usize::from(
                !(looks_like_path(first) || exists(first, folder, work))
                    || work.is_revision(folder, &first.text),
            ),
            (None, []) => 0,
        };
        self.lost_by_restoring(
            arguments.operands.get(revisions..)?,
            revisions > 0 && arguments.operand(0) != "HEAD",
            work,
        )
    }

    /// Any uncommitted work counts, unless the paths exist and so can be asked about.
    fn lost_by_restoring(
        &self,
        paths: &[&Word],
        is_from_other_commit: bool,
        work: &mut Work,
    ) -> Option<String> {
        let folder = self.folder.as_deref();
        let files = if is_from_other_commit { Files::ChangedOrNew } else { Files::Changed };
        if paths.is_empty() || self.arguments.has("-p --patch") {
            None
        } else if paths.iter().all(|it| exists(it, folder, work)) {
            work.at_stake(folder, &texts(paths), files)
        } else {
            work.at_stake(folder, &[], files)
        }
    }

    fn lost_by_clean(&self, work: &mut Work) -> Option<String> {
        let paths = texts(&self.arguments.operands);
        if !paths.is_empty()
            && paths.iter().all(|path| disposable::is_named_as_generated(Path::new(path)))
        {
            return None;
        }
        let takes_ignored = self.arguments.has("-x -X");
        let files = if takes_ignored { Files::NewOrIgnored } else { Files::New };
        let folder = self.folder.as_deref();
        if work.has_stashed(folder, files) { None } else { work.at_stake(folder, &paths, files) }
    }
}

fn texts<'a>(words: &[&'a Word]) -> Vec<&'a str> {
    let known = words.iter().map(|word| word.is_known().then_some(word.text.as_str()));
    known.collect::<Option<_>>().unwrap_or_default()
}

fn exists(path: &Word, folder: Option<&Path>, work: &Work) -> bool {
    work.is_local() && path.path_from(folder).is_some_and(|path| path.exists())
}

fn looks_like_path(word: &Word) -> bool {
    let text = word.text.as_str();
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.chars().all(|it| it.is_ascii_alphabetic()) && !listed("x X", extension)
    });
    has_extension || text.starts_with(['.', ':']) || text.ends_with('/') || text.contains('*')
}
