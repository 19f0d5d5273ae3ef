//! The words of zsh, which is what the Bash tool runs on macOS.
//!
//! Which shell will run a line is not known. So a form gets zsh's meaning only where Bash rejects
//! it or nobody would want Bash's: `$PWD:h` is the parent folder, `$IMAGE:test` is left alone.

use super::words::Context;
use super::{Parser, ends_word};
use crate::syntax::{Modifier, Piece, push_text};
use crate::word::is_name_character;

const MODIFIER_LETTERS: &str = "aAPhtrelucqQ";

/// The letters of the `:h:t` that `text` starts with.
fn leading_modifiers(mut text: &str) -> String {
    let mut letters = String::new();
    while let Some(modifier) = text.strip_prefix(':')
        && let Some(after) = modifier.strip_prefix(|c| MODIFIER_LETTERS.contains(c))
        && !after.starts_with(is_name_character)
    {
        letters.push_str(&modifier[..1]);
        text = after;
    }
    letters
}

impl<'a> Parser<'a> {
    /// Reads the `:h:t` after a variable's name.
    pub(super) fn modifier_letters(&mut self) -> Modifier {
        let letters = leading_modifiers(self.cursor.rest);
        self.cursor.take(2 * letters.len());
        if letters.is_empty() { Modifier::None } else { Modifier::Letters(letters) }
    }

    /// Reads the `=` of `=program`, which is the program's path, or all of `=(commands)`.
    pub(super) fn equals_expansion(&mut self) -> Option<Piece> {
        let after = self.cursor.rest.strip_prefix('=')?;
        let piece = if self.cursor.eat("=(") {
            Piece::Process { commands: self.nested(Self::substituted_commands), is_reader: false }
        } else if after.starts_with(|c: char| c.is_ascii_alphabetic()) {
            self.cursor.rest = after;
            Piece::Quoted("/usr/bin/".to_owned())
        } else {
            return None;
        };
        self.cursor.findings.has_zsh_syntax = true;
        Some(piece)
    }

    /// The argument that comes next, if it starts as `(a|b)*` does.
    pub(super) fn leading_glob_group(&mut self) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        if !self.glob_group()?.contains('|') {
            return None;
        }
        self.read_glob_group(&mut pieces);
        self.read_pieces(Context::Bare, &mut pieces);
        (!self.cursor.is_stopped).then_some(pieces)
    }

    /// What is inside the parentheses that come next, if it is plain text.
    fn glob_group(&self) -> Option<&'a str> {
        let inside = self.cursor.rest.strip_prefix('(')?;
        let end = inside.find(|c| (ends_word(c) && c != '|') || "'\"$`\\".contains(c))?;
        (end > 0 && inside[end..].starts_with(')')).then(|| &inside[..end])
    }

    /// Reads the parentheses of `*(.)`, `a/(b|c)` or Bash's `!(a)`, if they come next. Qualifiers
    /// and negations only leave files out, so the word stands for all that it could match.
    pub(super) fn read_glob_group(&mut self, pieces: &mut Vec<Piece>) -> bool {
        let Some(group) = self.glob_group() else { return false };
        self.cursor.take(group.len() + "()".len());
        self.cursor.count_token();
        self.cursor.findings.has_zsh_syntax = true;
        let prefix = match pieces.last_mut() {
            Some(Piece::Bare(text)) if text.ends_with(['!', '@', '+']) => text.pop(),
            _ => None,
        };
        let is_last = self.cursor.rest.chars().next().is_none_or(ends_word);
        if prefix == Some('!') {
            push_text(pieces, "*", false);
        } else if group.contains('|') {
            for (position, choice) in group.split('|').enumerate() {
                self.cursor.count_token();
                if self.cursor.is_stopped {
                    break;
                }
                pieces.push(Piece::Brace(if position == 0 { '{' } else { ',' }));
                push_text(pieces, choice, false);
            }
            pieces.push(Piece::Brace('}'));
        } else if is_last && prefix.is_none() {
            let modifiers = group.find(':').map_or("", |colon| &group[colon..]);
            pieces.push(Piece::GlobQualifiers(leading_modifiers(modifiers)));
        } else {
            push_text(pieces, group, false);
        }
        true
    }
}
