//! Reads Claude Code's transcripts piece by piece, in constant memory.
//!
//! The format is the client's own and may change, so a row that cannot be read is passed over.

mod activity;
mod entry;
mod lines;
mod row;
mod scanner;
mod subagent;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub use activity::activity_before;
pub use entry::{Entry, Outcome, Topic};
pub use lines::MAX_LINE;
pub use subagent::{AgentFiles, AgentMeta};

use crate::transcript::scanner::Scanner;

/// A backlog larger than this is not worth a hook's time, except for its last [`RECENT`] bytes.
const MAX_BACKLOG: u64 = 32 << 20;
const RECENT: u64 = 1 << 20;
/// What can be counted well within SessionEnd's 1.5 s.
const MAX_COUNTED: u64 = 256 << 20;

/// How far a reader has come. Stored, it makes the next scan cost only what is new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// Where to read from: before `seen`, if a tool call there still lacks its result.
    resume: u64,
    /// Entries before this have been given out.
    seen: u64,
}

impl Cursor {
    fn at(offset: u64) -> Self {
        Self { resume: offset, seen: offset }
    }
}

/// A transcript, as long as it was when opened.
#[derive(Debug)]
pub struct Transcript {
    file: File,
    size: u64,
}

impl Transcript {
    /// The transcript at `path`, unless there is none to read.
    pub fn open(path: &Path) -> Option<Self> {
        let size = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        Some(Self { file: File::open(path).ok()?, size })
    }

    /// A cursor that will see only what is written from now on.
    pub fn end(&self) -> Cursor {
        Cursor::at(self.size)
    }

    /// Visits each entry on `topics` after `cursor`, and gives the cursor for the next scan.
    pub fn scan(
        &self,
        cursor: Cursor,
        topics: &[Topic],
        visit: impl FnMut(Entry),
    ) -> Result<Cursor> {
        // A file that has shrunk is another file.
        let cursor = if cursor.seen > self.size { Cursor::default() } else { cursor };
        self.scan_range(cursor.resume..self.size, cursor.seen, topics, visit)
    }

    /// Like [`scan`](Self::scan), but of a backlog over 32 MiB it reads only the last MiB.
    pub fn scan_recent(
        &self,
        cursor: Cursor,
        topics: &[Topic],
        visit: impl FnMut(Entry),
    ) -> Result<Cursor> {
        let is_far_behind = self.size.checked_sub(cursor.resume).unwrap_or(self.size) > MAX_BACKLOG;
        self.scan(
            if is_far_behind { Cursor::at(self.size - RECENT) } else { cursor },
            topics,
            visit,
        )
    }

    /// The tokens in Claude's context at its last reply; `None` if it was compacted since.
    pub fn context_tokens(&self) -> Result<Option<u64>> {
        for window in [32 << 10, RECENT, MAX_LINE as u64, 8 * MAX_LINE as u64] {
            let (start, mut last) = (self.size.saturating_sub(window), None);
            self.scan_range(start..self.size, 0, &[Topic::Usage], |entry| match entry {
                Entry::Reply { tokens, .. } => last = Some(Some(tokens)),
                Entry::Compacted => last = Some(None),
                _ => {}
            })?;
            if last.is_some() || start == 0 {
                return Ok(last.flatten());
            }
        }
        Ok(None)
    }

    /// The first prompt. In a subagent's transcript, that is its brief.
    pub fn first_prompt(&self) -> Result<Option<String>> {
        let mut first = None;
        self.scan_range(0..self.size.min(RECENT), 0, &[Topic::Prompts], |entry| {
            if let Entry::Prompt { text, .. } = entry {
                first.get_or_insert_with(|| text.to_owned());
            }
        })?;
        Ok(first)
    }

    /// Adds the tokens of the replies after `tally`'s cursor to it, and gives whether that was all
    /// of them: one call reads at most 256 MiB.
    pub fn count_tokens(&self, tally: &mut Tally) -> Result<bool> {
        if tally.cursor.seen > self.size {
            *tally = Tally::default();
        }
        let Cursor { resume, seen } = tally.cursor;
        let end = self.size.min(resume + MAX_COUNTED);
        tally.cursor = self.scan_range(resume..end, seen, &[Topic::Usage], |entry| {
            if let Entry::Reply { id, tokens, is_copy: false } = entry {
                // A reply takes one row for each of its blocks, and the last has the final count.
                if id.is_empty() || id != tally.last_id {
                    tally.earlier = tally.tokens();
                    id.clone_into(&mut tally.last_id);
                }
                tally.last = tokens;
            }
        })?;
        Ok(end == self.size)
    }

    /// Its end, which may begin in mid-row.
    pub(crate) fn last_bytes(mut self, length: u64) -> io::Result<Vec<u8>> {
        self.file.seek(SeekFrom::Start(self.size.saturating_sub(length)))?;
        let mut bytes = Vec::new();
        self.file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn scan_range(
        &self,
        range: Range<u64>,
        seen: u64,
        topics: &[Topic],
        mut visit: impl FnMut(Entry),
    ) -> Result<Cursor> {
        let mut scanner = Scanner::new(topics);
        let end = lines::each(&self.file, range, |offset, line| {
            scanner.read(offset, line, &mut |entry| {
                if offset >= seen {
                    visit(entry);
                }
            });
        })
        .context("cannot read the transcript")?;
        let resume = scanner.oldest_open_call(end.saturating_sub(RECENT)).unwrap_or(end);
        Ok(Cursor { resume, seen: end.max(seen) })
    }
}

/// A running count of the tokens of every reply.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    cursor: Cursor,
    earlier: u64,
    last_id: String,
    last: u64,
}

impl Tally {
    /// A count that leaves out the replies before `cursor`.
    pub fn after(cursor: Cursor) -> Self {
        Self { cursor, ..Self::default() }
    }

    /// The count so far.
    pub fn tokens(&self) -> u64 {
        self.earlier.saturating_add(self.last)
    }
}
