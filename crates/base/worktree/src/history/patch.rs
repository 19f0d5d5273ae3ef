//! One file's change in git's patch format, which `git apply` reads.

use super::lines::{Hunk, hunks, is_binary, lines};
use super::names::quoted;
use super::{ContentId, FileKind};

const CONTEXT_LINES: usize = 3;
const BINARY_BYTES_IN_A_LINE: usize = 52;
const BASE_85: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const NO_CONTENT_ID: &str = "0000000000000000000000000000000000000000";

/// A file's kind and contents.
pub type SavedFile = (FileKind, Vec<u8>);

/// What a line of a patch is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// It names a file or its mode.
    Header,
    /// It says where the next lines are.
    Position,
    /// It is in both versions.
    Context,
    /// It is only in the earlier version.
    Removed,
    /// It is only in the later version.
    Added,
    /// It encodes a binary file.
    Binary,
}

/// The lines of a patch, without their `\n`.
#[derive(Debug, Default)]
pub struct Patch(pub Vec<(LineKind, Vec<u8>)>);

impl Patch {
    /// The patch from `before` to `after`. It is empty if they differ only in permissions that git
    /// does not keep.
    pub fn new(path: &str, before: Option<&SavedFile>, after: Option<&SavedFile>) -> Self {
        let mut patch = Self::default();
        let is_link = |(kind, _): &SavedFile| *kind == FileKind::Link;
        if before.zip(after).is_some_and(|(before, after)| is_link(before) != is_link(after)) {
            patch.file(path, before, None);
            patch.file(path, None, after);
        } else {
            patch.file(path, before, after);
        }
        patch
    }

    /// How many lines are of this `kind`.
    pub fn count(&self, kind: LineKind) -> usize {
        self.0.iter().filter(|(own, _)| *own == kind).count()
    }

    /// The exact bytes.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.0.iter().flat_map(|(_, line)| line.iter().copied().chain([b'\n']))
    }

    fn file(&mut self, path: &str, before: Option<&SavedFile>, after: Option<&SavedFile>) {
        let [old_mode, new_mode] = [before, after].map(|file| file.map(|it| git_mode(it.0)));
        let [old, new] = [before, after].map(|file| file.map(|it| it.1.as_slice()));
        if old_mode == new_mode && old == new {
            return;
        }
        let [old_name, new_name] = ["a", "b"].map(|side| quoted(&format!("{side}/{path}")));
        self.header(format!("diff --git {old_name} {new_name}"));
        match (old_mode, new_mode) {
            (None, Some(mode)) => self.header(format!("new file mode {mode}")),
            (Some(mode), None) => self.header(format!("deleted file mode {mode}")),
            (Some(old), Some(new)) if old != new => {
                self.header(format!("old mode {old}"));
                self.header(format!("new mode {new}"));
            }
            _ => {}
        }
        if old == new {
            return;
        }
        let [old_id, new_id] = [old, new]
            .map(|it| it.map_or(NO_CONTENT_ID.into(), |it| ContentId::of(it).to_string()));
        let same_mode = old_mode.filter(|&mode| Some(mode) == new_mode);
        let mode = same_mode.map(|mode| format!(" {mode}")).unwrap_or_default();
        let [old_content, new_content] = [old, new].map(Option::unwrap_or_default);
        if is_binary(old_content) || is_binary(new_content) {
            self.header(format!("index {old_id}..{new_id}{mode}"));
            self.header("GIT binary patch".into());
            self.literal(new_content);
            self.literal(old_content);
            return;
        }
        self.header(format!("index {old_id:.10}..{new_id:.10}{mode}"));
        if old_content != new_content {
            // A tab says where a name with spaces ends.
            let end = if path.contains(' ') { "\t" } else { "" };
            self.header(format!("--- {}", old.map_or("/dev/null".into(), |_| old_name + end)));
            self.header(format!("+++ {}", new.map_or("/dev/null".into(), |_| new_name + end)));
            self.text(old_content, new_content);
        }
    }

    fn text(&mut self, old: &[u8], new: &[u8]) {
        let old_lines = lines(old);
        let share_context = |a: &Hunk, b: &Hunk| b.old.start - a.old.end <= 2 * CONTEXT_LINES;
        let mut added = 0;
        let mut removed = 0;
        for group in hunks(old, new).chunk_by(share_context) {
            let start = group[0].old.start.saturating_sub(CONTEXT_LINES);
            let end = old_lines.len().min(group[group.len() - 1].old.end + CONTEXT_LINES);
            let new_start = start + added - removed;
            added += group.iter().map(|hunk| hunk.new.len()).sum::<usize>();
            removed += group.iter().map(|hunk| hunk.old.len()).sum::<usize>();
            let new_end = end + added - removed;
            let position = format!("@@ -{} +{} @@", span(start, end), span(new_start, new_end));
            self.0.push((LineKind::Position, position.into()));
            let mut next = start;
            for hunk in group {
                self.lines(LineKind::Context, b" ", &old_lines[next..hunk.old.start]);
                self.lines(LineKind::Removed, b"-", &old_lines[hunk.old.clone()]);
                self.lines(LineKind::Added, b"+", &hunk.new);
                next = hunk.old.end;
            }
            self.lines(LineKind::Context, b" ", &old_lines[next..end]);
        }
    }

    fn lines(&mut self, kind: LineKind, sign: &[u8], lines: &[&[u8]]) {
        for line in lines {
            let without_newline = line.strip_suffix(b"\n");
            self.0.push((kind, [sign, without_newline.unwrap_or(line)].concat()));
            if without_newline.is_none() {
                self.0.push((LineKind::Context, br"\ No newline at end of file".into()));
            }
        }
    }

    /// All of `content`, deflated. Each line is a letter for its length, and then base 85.
    fn literal(&mut self, content: &[u8]) {
        self.0.push((LineKind::Binary, format!("literal {}", content.len()).into()));
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(content, 1);
        for bytes in deflated.chunks(BINARY_BYTES_IN_A_LINE) {
            let mut line = vec![BASE_85[9 + bytes.len()]];
            for group in bytes.chunks(4) {
                let mut padded = [0; 4];
                padded[..group.len()].copy_from_slice(group);
                let number = u32::from_be_bytes(padded);
                let digits = (0..5).rev().map(|place| number / 85_u32.pow(place) % 85);
                line.extend(digits.map(|digit| BASE_85[digit as usize]));
            }
            self.0.push((LineKind::Binary, line));
        }
        self.0.push((LineKind::Binary, Vec::new()));
    }

    fn header(&mut self, line: String) {
        self.0.push((LineKind::Header, line.into()));
    }
}

fn git_mode(kind: FileKind) -> &'static str {
    match kind {
        FileKind::Link => "120000",
        FileKind::Regular(mode) if mode & 0o100 != 0 => "100755",
        FileKind::Regular(_) => "100644",
    }
}

/// Lines count from 1, and an empty span names the line before it.
fn span(start: usize, end: usize) -> String {
    match end - start {
        0 => format!("{start},0"),
        1 => end.to_string(),
        length => format!("{},{length}", start + 1),
    }
}
