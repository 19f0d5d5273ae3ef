//! Expands the pieces of a word into the arguments that a program would receive.

use super::{Place, Walker, braces};
use crate::syntax::{Modifier, Piece};
use crate::{Shell, Status, UNKNOWN, Word, windows};

const PATTERN_CHARACTERS: [char; 3] = ['*', '?', '['];

/// The words that one word turns into, as unquoted values are split at blanks.
#[derive(Default)]
struct Fields {
    complete: Vec<Word>,
    current: Option<Word>,
}

impl Fields {
    fn append(&mut self, value: &Word) {
        self.current.get_or_insert_default().append(value);
    }

    fn append_split(&mut self, value: &Word) {
        for (position, field) in value.text.split([' ', '\t', '\n']).enumerate() {
            if position > 0 {
                self.complete.extend(self.current.take());
            }
            if !field.is_empty() {
                let is_pattern = field.contains(PATTERN_CHARACTERS);
                self.append(&Word { is_pattern, ..value.with_text(field) });
            }
        }
    }
}

impl Walker<'_> {
    /// The arguments that `pieces` become.
    pub(super) fn expand(&mut self, pieces: &[Piece], place: Place) -> Vec<Word> {
        if place.shell != Shell::Bash {
            return windows::elements(&self.expand_array(pieces, place));
        }
        let mut fields = Fields::default();
        let mut pending = vec![pieces.iter().collect::<Vec<_>>()];
        while let Some(word) = pending.pop() {
            if let Some(choices) = braces::split_once(&word) {
                pending.extend(choices.rev().take_while(|choice| self.spend(8 * choice.len())));
            } else {
                self.expand_into(&mut fields, &word, true, place);
                fields.complete.extend(fields.current.take());
            }
            if !self.spend(size_of::<Word>()) {
                break;
            }
        }
        // That a word vanishes is a guess, so it leaves a trace.
        if fields.complete.is_empty() {
            fields.complete.push(Word { starts_unset: true, ..Word::unknown() });
        }
        fields.complete
    }

    /// The one value of `pieces` where Bash does not split words, as in an assignment.
    pub(super) fn expand_whole(&mut self, pieces: &[Piece], place: Place) -> Word {
        let mut fields = Fields::default();
        self.expand_into(&mut fields, &pieces.iter().collect::<Vec<_>>(), false, place);
        fields.current.unwrap_or_default()
    }

    fn expand_into(&mut self, fields: &mut Fields, word: &[&Piece], splits: bool, place: Place) {
        let mut position = 0;
        while let Some(piece) = word.get(position) {
            let mut is_split = false;
            let value = match piece {
                _ if braces::starts_with_sequence(&word[position..]) => {
                    position += 2;
                    Word::unknown()
                }
                Piece::Bare(text) => self.bare_text(text, fields.current.is_none()),
                Piece::Quoted(text) => Word::literal(text),
                Piece::Brace(character) => Word::literal(*character),
                Piece::GlobQualifiers(modifiers) => {
                    let pattern = fields.current.take().unwrap_or_default();
                    Word { is_pattern: true, ..self.apply_modifiers(pattern, modifiers) }
                }
                Piece::Variable { is_quoted, .. } | Piece::Substitution { is_quoted, .. } => {
                    is_split = splits && !is_quoted;
                    self.computed(piece, place)
                }
                _ => self.computed(piece, place),
            };
            let blanks = if is_split { value.text.matches([' ', '\t', '\n']).count() } else { 0 };
            if !self.spend(32 + value.text.len() + blanks * size_of::<Word>()) {
                return;
            }
            if is_split {
                fields.append_split(&value);
            } else {
                fields.append(&value);
            }
            position += 1;
        }
    }

    /// `text` with the `~` at its start, or after its `NAME=`, replaced.
    fn bare_text(&self, text: &str, starts_word: bool) -> Word {
        let is_pattern = text.contains(PATTERN_CHARACTERS) && !matches!(text, "[" | "[[");
        let tilde = text.split_once('~').filter(|(before, _)| {
            let is_assignment = before.strip_suffix('=').is_some_and(crate::word::is_name);
            starts_word && (before.is_empty() || is_assignment)
        });
        let Some((before, after)) = tilde else {
            return Word { is_pattern, ..Word::literal(text) };
        };
        let (user, path) = after.split_at(after.find('/').unwrap_or(after.len()));
        let folder = match user {
            "" => self.variable("HOME"),
            "+" => self.variable("PWD"),
            "-" => self.variable("OLDPWD"),
            "root" => Some(Word::literal("/root")),
            _ => Some(Word::literal(format!("/home/{user}"))),
        };
        let folder = folder.unwrap_or_else(Word::unknown);
        let is_computed = folder.is_computed || !user.is_empty();
        Word { is_computed, is_pattern, ..Word::literal(format!("{before}{}{path}", folder.text)) }
    }

    fn computed(&mut self, piece: &Piece, place: Place) -> Word {
        self.script.is_dynamic |=
            !matches!(piece, Piece::Variable { name, modifier: Modifier::None, .. } if name == "?");
        let mut value = match piece {
            Piece::Variable { name, modifier, .. } => self.modified(name, modifier, place),
            Piece::Substitution { commands, .. } => {
                let mut output = self.output_of(commands, place.with(Status::Ignored));
                output.text.truncate(output.text.trim_end_matches('\n').len());
                output
            }
            Piece::Process { commands, is_reader } => {
                let status = if *is_reader { Status::Background } else { Status::Ignored };
                self.output_of(commands, place.with(status)).with_text(UNKNOWN)
            }
            Piece::Array(elements) => {
                let elements = elements.iter().flat_map(|element| self.expand(element, place));
                Word::join(&elements.collect::<Vec<_>>())
            }
            Piece::Opaque(pieces) => self.expand_whole(pieces, place).with_text(UNKNOWN),
            Piece::Bare(_) | Piece::Quoted(_) | Piece::Brace(_) | Piece::GlobQualifiers(_) => {
                Word::unknown()
            }
        };
        value.is_computed = true;
        value
    }

    fn modified(&mut self, name: &str, modifier: &Modifier, place: Place) -> Word {
        let value = match self.variable(name) {
            None if place.shell != Shell::Bash => self.windows_variable(name, place),
            value => value,
        };
        match modifier {
            Modifier::None => value.unwrap_or_else(|| Word {
                starts_unset: crate::word::is_name(name),
                ..Word::unknown()
            }),
            Modifier::Default(default) => {
                let default = self.expand_whole(default, place);
                let default = if default.text.is_empty() { Word::unknown() } else { default };
                value.filter(|value| !value.text.is_empty()).unwrap_or(default)
            }
            Modifier::Letters(letters) => {
                self.apply_modifiers(value.unwrap_or_else(Word::unknown), letters)
            }
            Modifier::Required(message) => {
                self.expand_whole(message, place);
                value.unwrap_or_else(Word::unknown)
            }
        }
    }
}
