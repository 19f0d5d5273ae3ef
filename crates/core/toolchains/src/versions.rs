//! What stands at a path when the starting check runs on the new code.

use std::ops::Range;

use tenter_text::without_bom;

use crate::ecosystems::TOOLCHAINS;
use crate::files::FilePath;
use crate::toolchain::toolchain_of;
use crate::{Role, Route, role};

/// What must stand at a path when the starting check runs on the new code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Version {
    /// What is there now: the check's part of the file has not changed.
    Current,
    /// Nothing.
    Absent,
    /// This.
    Content(Vec<u8>),
}

/// A file that differs from the start.
pub(crate) struct Change<'a> {
    pub file: FilePath<'a>,
    pub role: Role,
    /// Its text at the start, which is empty if it is new.
    pub start: String,
    /// Its text now, which is empty if it is deleted.
    pub now: String,
    pub is_new: bool,
    pub is_deleted: bool,
    /// The tasks or sections of the file that the check is known to go through.
    pub parts: Vec<&'a str>,
    start_bytes: Option<&'a [u8]>,
}

impl<'a> Change<'a> {
    fn new(path: &'a str, start: Option<&'a [u8]>, now: Option<&[u8]>) -> Self {
        let text = |bytes: Option<&[u8]>| {
            without_bom(&String::from_utf8_lossy(bytes.unwrap_or_default())).replace("\r\n", "\n")
        };
        Self {
            file: FilePath::new(path),
            role: role(path),
            start: text(start),
            now: text(now),
            is_new: start.is_none(),
            is_deleted: now.is_none(),
            parts: Vec::new(),
            start_bytes: start,
        }
    }

    /// All of the file as it was at the start.
    pub fn undone(&self) -> Version {
        self.start_bytes.map_or(Version::Absent, |bytes| Version::Content(bytes.to_vec()))
    }

    /// All of the file as it was, if `has_changed`.
    pub fn undone_if(&self, has_changed: bool) -> Version {
        if has_changed { self.undone() } else { Version::Current }
    }

    /// All of the file as it was, if its lines that hold one of `marks` have changed.
    pub fn undone_if_lines_differ(&self, marks: &[&str]) -> Version {
        let marked = |text: &str| -> Vec<String> {
            let lines = text.lines().filter(|line| marks.iter().any(|mark| line.contains(mark)));
            lines.map(|line| line.split_whitespace().collect()).collect()
        };
        self.undone_if(marked(&self.start) != marked(&self.now))
    }

    /// The present text with each range replaced. An edit within an earlier one only inserts.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> Version {
        if edits.is_empty() {
            return Version::Current;
        }
        edits.sort_by_key(|(range, _)| range.start);
        let mut text = String::new();
        let mut copied = 0;
        for (range, replacement) in edits {
            text += &self.now[copied..range.start.max(copied)];
            text += &replacement;
            copied = range.end.max(copied);
        }
        text += &self.now[copied..];
        Version::Content(text.into_bytes())
    }

    /// The present text with the starting pieces at its end, in place of the present ones, unless
    /// they are the same. `pieces` gives each one's spelling and place.
    pub fn with_starting_pieces(
        &self,
        pieces: impl Fn(&str) -> Vec<(String, Range<usize>)>,
    ) -> Version {
        let (start, now) = (pieces(&self.start), pieces(&self.now));
        if start.iter().map(|(it, _)| it).eq(now.iter().map(|(it, _)| it)) {
            return Version::Current;
        }
        let end = self.now.len()..self.now.len();
        let removed = now.into_iter().map(|(_, range)| (range, String::new()));
        let added =
            start.into_iter().map(|(_, it)| (end.clone(), format!("\n{}\n", &self.start[it])));
        self.edited(removed.chain(added).collect())
    }

    /// Whether a word of the starting text for which `matters` holds is gone.
    pub fn loses_word(&self, matters: fn(&str) -> bool) -> bool {
        let is_gap = |it: char| it.is_whitespace() || matches!(it, ',' | '(' | ')');
        let kept: std::collections::HashSet<_> = self.now.split(is_gap).collect();
        self.start.split(is_gap).any(|word| matters(word) && !kept.contains(word))
    }

    /// Whether the file holds `text` more often than it did.
    pub fn adds(&self, text: &str) -> bool {
        self.now.matches(text).count() > self.start.matches(text).count()
    }

    fn starting_version(&self) -> Version {
        if self.role == Role::Manifest && self.is_deleted {
            return self.undone();
        }
        let special = TOOLCHAINS.iter().find_map(|toolchain| (toolchain.starting_version)(self));
        special.unwrap_or_else(|| match self.role {
            Role::Test | Role::Data | Role::Settings | Role::Manifest => self.undone(),
            Role::Source | Role::Other | Role::ByProduct => Version::Current,
        })
    }
}

/// What must stand at `path` when the starting check, whichever it is, runs on the new code.
/// [`Route::starting_version`] also knows the scripts and tasks of one check.
pub fn starting_version(path: &str, start: Option<&[u8]>, now: Option<&[u8]>) -> Version {
    Route::default().starting_version(path, start, now)
}

impl Route {
    /// What must stand at `path` when this check, as it was at the start, runs on the new code.
    ///
    /// One of its `scripts` goes back whole, unless it is a manifest, such as a Makefile or a
    /// `package.json`. Of that, the tasks that the check goes through go back.
    pub fn starting_version(
        &self,
        path: &str,
        start: Option<&[u8]>,
        now: Option<&[u8]>,
    ) -> Version {
        if start == now {
            return Version::Current;
        }
        let mut change = Change::new(path, start, now);
        if change.role != Role::Manifest && self.depends_on(path) {
            return change.undone();
        }
        change.parts = self.parts_of(path).collect();
        change.starting_version()
    }
}

/// Whether this change to a file that is no part of the check could make tests vanish or skip.
pub fn may_hide_tests(path: &str, start: Option<&[u8]>, now: Option<&[u8]>) -> bool {
    let Some(toolchain) = toolchain_of(&FilePath::new(path)) else { return false };
    let change = Change::new(path, start, now);
    change.role == Role::Source
        && start != now
        && !change.file.is_under(&["examples", "benches", "docs"])
        && (change.is_deleted
            || toolchain.hiding_marks.iter().any(|mark| change.adds(mark))
            || (toolchain.may_hide_tests)(&change))
}
