//! Tells what Claude made in this session from what was there before, or was written by others.
//!
//! The editing tools report a file's text before and after, which is proof. Of a shell command only
//! the time is known, so a file counts as its work if it was written while the command ran.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tenter_bash::Start;

use crate::hazards::{Effect, changes_of};
use crate::{Commit, Repository};

/// During a longer command the user may well save a file, so it must name what it writes.
const BRIEF: Duration = Duration::from_secs(3);
/// Git keeps the time of a commit in whole seconds.
const COMMIT_PRECISION: Duration = Duration::from_secs(1);

/// What Claude has done in this session. With none of it known, nothing is Claude's.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// What was uncommitted when the session began, if that is known.
    pub starting_status: Option<StartingStatus>,
    /// The shell commands that have ended, in order.
    pub commands: Vec<ShellCall>,
    /// What the editing tools have done, in order.
    pub edits: Vec<FileEdit>,
}

/// All that was uncommitted in one work tree.
#[derive(Clone, Debug)]
pub struct StartingStatus {
    /// The top of the work tree.
    pub work_tree: PathBuf,
    /// The changed and the untracked files and folders, as absolute paths.
    pub uncommitted: Vec<PathBuf>,
}

/// A shell command that Claude ran.
#[derive(Clone, Debug)]
pub struct ShellCall {
    /// As Claude wrote it.
    pub line: String,
    /// Where it started.
    pub folder: PathBuf,
    /// From when until when it ran.
    pub time: RangeInclusive<SystemTime>,
}

/// One use of an editing tool.
#[derive(Clone, Debug)]
pub struct FileEdit {
    /// The file, without links in its path.
    pub path: PathBuf,
    /// `None` if the file is new.
    pub before: Option<Fingerprint>,
    /// What it left.
    pub after: Fingerprint,
}

/// Identifies a text, whatever a formatter does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Blanks, quotes, commas and semicolons do not count.
    pub fn of(text: &str) -> Self {
        let counts = |it: &char| !it.is_whitespace() && !"\"',;\u{feff}".contains(*it);
        let mut hasher = DefaultHasher::new();
        text.chars().filter(counts).collect::<String>().hash(&mut hasher);
        Self(hasher.finish())
    }

    fn of_file(path: &Path) -> Option<Self> {
        tenter_worktree::read_text(path).ok()?.as_deref().map(Self::of)
    }
}

impl Activity {
    pub(crate) fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.edits.is_empty()
    }

    /// Whether a command of Claude's made `folder`. `is_in_own` says that of a folder above it.
    pub(crate) fn made_folder(&self, folder: &Path, metadata: &Metadata, is_in_own: bool) -> bool {
        metadata.created().is_ok_and(|time| self.wrote_at(time, folder, is_in_own))
    }

    /// Whether Claude made the untracked `file`, and nobody else has written to it.
    pub(crate) fn made_file(&self, file: &Path, metadata: &Metadata, is_in_own: bool) -> bool {
        let (born, modified) = (metadata.created().ok(), metadata.modified().ok());
        // An archive gives its files their old times.
        let last_write = born.max(modified);
        let is_written_by_command = last_write.is_some_and(|it| self.wrote_at(it, file, is_in_own));
        let is_born_by_command = born.is_some_and(|it| self.wrote_at(it, file, is_in_own));
        let edits = self.edits.iter().filter(|edit| edit.path == file).count();
        if edits == 0 {
            // `sed -i` and the like put a new file in the place of the old one.
            let is_new =
                || is_in_own || self.first_effect_on(file).is_none_or(|it| it == Effect::Overwrite);
            return is_written_by_command && is_born_by_command && is_new();
        }
        let versions: Vec<_> = self.earlier_versions(file, is_written_by_command).collect();
        let began_by_command =
            || is_in_own || self.first_effect_on(file) == Some(Effect::Overwrite);
        versions.contains(&None) || (versions.len() == edits && began_by_command())
    }

    /// Whether all that the tracked `file` differs in from the last commit is Claude's doing.
    pub(crate) fn alone_changed(&self, file: &Path, repository: &dyn Repository) -> bool {
        let was_committed = self.starting_status.as_ref().is_some_and(|status| {
            file.starts_with(&status.work_tree)
                && !status.uncommitted.iter().any(|it| file.starts_with(it))
        });
        let Ok(metadata) = file.symlink_metadata() else { return was_committed };
        let is_written_by_command = self.wrote_last(file, &metadata);
        if !self.edits.iter().any(|edit| edit.path == file) {
            // Staged, a file that was untracked looks changed.
            let is_not_the_users = || {
                metadata.created().is_ok_and(|it| self.wrote_at(it, file, false))
                    || repository.committed_text(file).is_some()
            };
            return metadata.is_file()
                && was_committed
                && is_written_by_command
                && is_not_the_users();
        }
        let committed = repository.committed_text(file).as_deref().map(Fingerprint::of);
        self.earlier_versions(file, is_written_by_command).any(|it| it.is_none() || it == committed)
    }

    /// Whether a command of Claude's was the last to write to `file`.
    pub(crate) fn wrote_last(&self, file: &Path, metadata: &Metadata) -> bool {
        metadata.modified().is_ok_and(|time| self.wrote_at(time, file, false))
    }

    pub(crate) fn made_commit(&self, commit: &Commit) -> bool {
        let words = || commit.subject.split(|it: char| !it.is_alphanumeric());
        self.commands.iter().any(|call| {
            commit.time + COMMIT_PRECISION >= *call.time.start()
                && commit.time <= *call.time.end()
                && call.line.contains("commit")
                && words().all(|word| call.line.contains(word))
        })
    }

    fn wrote_at(&self, time: SystemTime, path: &Path, is_in_own: bool) -> bool {
        self.commands.iter().filter(|call| call.time.contains(&time)).any(|call| {
            let is_brief = *call.time.end() <= *call.time.start() + BRIEF;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // What comes out of a stash may be the user's.
            (is_in_own || is_brief || call.line.contains(&*name)) && !call.line.contains("stash")
        })
    }

    /// What `file` was before each edit, from the last one back to where someone else wrote to it.
    fn earlier_versions(
        &self,
        file: &Path,
        is_written_by_command: bool,
    ) -> impl Iterator<Item = Option<Fingerprint>> {
        let mut edits = self.edits.iter().rev().filter(move |edit| edit.path == file).peekable();
        let last = edits.peek().map(|edit| edit.after);
        let current = if is_written_by_command {
            last
        } else {
            last.and_then(|_| Fingerprint::of_file(file))
        };
        edits.scan(current, |expected, edit| {
            (*expected == Some(edit.after)).then(|| {
                *expected = edit.before;
                edit.before
            })
        })
    }

    /// How the first command that is seen to change `file` does so. Moving onto it is an edit.
    fn first_effect_on(&self, file: &Path) -> Option<Effect> {
        let name = file.file_name()?.to_string_lossy();
        self.commands.iter().filter(|call| call.line.contains(&*name)).find_map(|call| {
            let script = tenter_bash::read(&call.line, Start::in_folder(&call.folder)).ok()?;
            script.commands.iter().find_map(|command| {
                let is_of_file = |path| command.path(path).as_deref() == Some(file);
                let effect = changes_of(command).iter().find(|it| is_of_file(&it.path))?.effect;
                Some(match command.program() {
                    "mv" | "sponge" => Effect::Edit,
                    "touch" | "curl" | "wget" => Effect::Overwrite,
                    _ => effect,
                })
            })
        })
    }
}
