//! The files that a command names. The client checks those apart from the command's own rule.

use std::path::{Path, PathBuf};

use tenter_bash::{Command, Redirect, Word};
use tenter_text::listed;
use tenter_worktree::resolve;

/// Programs whose operands the client takes for files that are read.
const READERS: &str = "cat head tail less more tac nl sort uniq wc cut paste column file stat diff \
    cmp comm awk strings hexdump xxd od base64 grep egrep fgrep rg jq ls find du git sha256sum \
    sha1sum md5sum";
/// Programs whose operands it takes for files that are changed.
const WRITERS: &str = "mkdir touch cp tee sed ln chmod chown install truncate dd";
const REMOVERS: &str = "rm rmdir mv";
/// The protected files whose names do not begin with a dot.
const PROTECTED: &str = "bunfig.toml lefthook.yml lefthook.yaml gradle-wrapper.properties \
    maven-wrapper.properties pyrightconfig.json";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Read,
    Write,
    Remove,
}

pub(super) struct NamedFile {
    pub access: Access,
    pub is_redirect: bool,
    /// As it was named. `None` for a pattern, a computed path, or one with `..`, which a link can
    /// send anywhere.
    pub path: Option<PathBuf>,
}

pub(super) fn named_by(command: &Command) -> Vec<NamedFile> {
    let named = |access, is_redirect, word: &Word| NamedFile {
        access,
        is_redirect,
        path: if word.is_literal() && !word.text.contains("..") {
            command.path(word)
        } else {
            None
        },
    };
    let redirects = command.redirects.iter().filter_map(|redirect| match redirect {
        Redirect::Read(file) => Some(named(Access::Read, true, file)),
        other => Some(named(Access::Write, true, other.written()?)),
    });
    let mut files: Vec<NamedFile> = redirects.collect();
    let kinds = [(READERS, Access::Read), (WRITERS, Access::Write), (REMOVERS, Access::Remove)];
    if let Some((_, access)) = kinds.iter().find(|(names, _)| listed(names, command.program()))
        && !tenter_guard::is_harmless_filter(command)
    {
        for word in &command.arguments {
            match word.text.split_once('=') {
                _ if !word.text.starts_with('-') => files.push(named(*access, false, word)),
                Some((_, value)) => files.push(named(*access, false, &word.with_text(value))),
                None => {}
            }
        }
    }
    files.retain(|file| file.path.as_deref() != Some(Path::new("/dev/null")));
    files
}

/// The folder that `command` moves to, as it was named and without links.
pub(super) fn entered_by(command: &Command) -> Option<[PathBuf; 2]> {
    if !listed("cd pushd", command.program()) {
        return None;
    }
    let folder = command.path(command.arguments.last()?)?;
    Some([folder.clone(), resolve(&folder)])
}

impl NamedFile {
    /// The path as it was named, and without links.
    pub fn spellings(&self) -> Option<[PathBuf; 2]> {
        self.path.as_ref().map(|path| [path.clone(), resolve(path)])
    }

    pub fn is_within(&self, folder: &Path) -> bool {
        self.path.as_ref().is_some_and(|path| resolve(path).starts_with(folder))
    }

    /// Whether it could be one of the files, such as those in `.git`, that no rule opens.
    /// A path through a link counts as one.
    pub fn may_be_protected(&self, starting_folder: &Path) -> bool {
        let is_protected = |path: &Path| {
            let names = path.strip_prefix(starting_folder).unwrap_or(path).iter();
            names
                .map(|name| name.to_string_lossy().to_lowercase())
                .any(|name| name.starts_with('.') || listed(PROTECTED, &name))
        };
        self.spellings().is_none_or(|[named, real]| named != real || is_protected(&named))
    }
}
