//! A parser's place in its text, and the limits on its work.

use crate::Flaw;

const MAX_DEPTH: usize = 32;
const MAX_TOKENS: usize = 10_000;

/// What a parser has learned about a text, apart from its tree.
#[derive(Clone, Copy, Default)]
pub(crate) struct Findings {
    pub flaw: Option<Flaw>,
    pub tokens: usize,
    /// Whether a part was read as zsh would, though Bash gives it another meaning.
    pub has_zsh_syntax: bool,
}

/// Moves only forwards. At a limit it drops the rest of the text, so that every loop of the
/// parser ends as it does at the end of the text.
#[derive(Default)]
pub(crate) struct Cursor<'a> {
    pub rest: &'a str,
    pub findings: Findings,
    /// Whether the rest of the text was dropped, which leaves the last word incomplete.
    pub is_stopped: bool,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self { rest: text, ..Self::default() };
        // A NUL ends the text that a shell is given, so what follows it may or may not run.
        if text.contains('\0') {
            cursor.note(Flaw::Syntax);
        }
        cursor
    }

    /// A cursor for text that is parsed on its own, but within this one's limits.
    pub fn fork<'b>(&self, text: &'b str) -> Cursor<'b> {
        Cursor { rest: text, findings: self.findings, is_stopped: false, depth: self.depth }
    }

    /// Takes over what a fork has found. Only a limit stops this cursor too.
    pub fn join(&mut self, fork: &Cursor) {
        self.findings = fork.findings;
        if let Some(limit @ (Flaw::TooDeep | Flaw::TooLong)) = fork.findings.flaw {
            self.stop(limit);
        }
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    pub fn take_character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.take(character.len_utf8());
        Some(character)
    }

    /// The text from `earlier`, a former value of `rest`, up to here.
    pub fn since(&self, earlier: &'a str) -> &'a str {
        &earlier[..earlier.len() - self.rest.len()]
    }

    pub fn note(&mut self, flaw: Flaw) {
        self.findings.flaw = self.findings.flaw.max(Some(flaw));
    }

    pub fn stop(&mut self, flaw: Flaw) {
        self.note(flaw);
        self.rest = "";
        self.is_stopped = true;
    }

    pub fn count_token(&mut self) {
        self.findings.tokens += 1;
        if self.findings.tokens > MAX_TOKENS {
            self.stop(Flaw::TooLong);
        }
    }

    pub fn descend(&mut self) {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.stop(Flaw::TooDeep);
        }
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }
}
