//! Builds a command from its assignments, words and redirections.

use tenter_text::listed;

use super::builtins::DECLARERS;
use super::{Place, Walker};
use crate::syntax::{Item, Piece, Redirection};
use crate::word::is_name;
use crate::{Redirect, Shell, UNKNOWN, Word};

/// The left side of an assignment.
struct Assigned<'a> {
    name: &'a str,
    /// False for `name+=` and `name[1]=`.
    is_replaced: bool,
}

fn assigned(pieces: &[Piece]) -> Option<Assigned<'_>> {
    let Some(Piece::Bare(text)) = pieces.first() else { return None };
    let (target, _) = text.split_once('=')?;
    let name = target.split(['[', '+']).next()?;
    let is_replaced = name == target;
    (is_name(name) && (is_replaced || target.ends_with([']', '+'])))
        .then_some(Assigned { name, is_replaced })
}

impl Walker<'_> {
    pub(super) fn simple_command(&mut self, items: &[Item], place: Place) {
        if items.is_empty() || !self.spend(place.input.text.len() / 16) {
            return;
        }
        if place.shell != Shell::Bash {
            return self.windows_command(items, place);
        }
        let mut command = self.blank_command(place);
        let mut words: Vec<Word> = Vec::new();
        for item in items {
            let pieces = match item {
                Item::Word(pieces) => pieces,
                Item::Redirection(redirection) => {
                    command.redirects.extend(self.redirect(redirection, place));
                    continue;
                }
            };
            match (assigned(pieces), words.first()) {
                (Some(target), None) => {
                    let value = self.assigned_value(&target, pieces, place);
                    command.assignments.push((target.name.to_owned(), value));
                }
                (Some(target), Some(program)) if listed(DECLARERS, &program.text) => {
                    let value = self.assigned_value(&target, pieces, place);
                    words.push(value.with_text(format!("{}={}", target.name, value.text)));
                }
                _ => words.extend(self.expand(pieces, place)),
            }
        }
        command.set_words(words);
        let input = command.redirected_input();
        self.invoke(command, Place { input: input.as_ref().unwrap_or(place.input), ..place });
    }

    fn assigned_value(&mut self, target: &Assigned, pieces: &[Piece], place: Place) -> Word {
        let word = self.expand_whole(pieces, place);
        match word.as_assignment() {
            Some((_, value)) if target.is_replaced => Word { is_pattern: false, ..value },
            _ => Word { is_computed: true, ..word.with_text(UNKNOWN) },
        }
    }

    pub(super) fn redirect(&mut self, redirection: &Redirection, place: Place) -> Option<Redirect> {
        let mut expand = |pieces: &[Piece]| self.expand_whole(pieces, place);
        match redirection {
            Redirection::Read(file) => Some(Redirect::Read(expand(file))),
            Redirection::Write(file) => Some(Redirect::Write(expand(file))),
            Redirection::Append(file) => Some(Redirect::Append(expand(file))),
            Redirection::DuplicateInput(word) => {
                unless_descriptor(expand(word)).map(Redirect::Read)
            }
            Redirection::DuplicateOutput(word) => {
                unless_descriptor(expand(word)).map(Redirect::Write)
            }
            Redirection::Text(text) => {
                Some(Redirect::Text(expand(text.get().map_or(&[], Vec::as_slice))))
            }
        }
    }
}

fn unless_descriptor(word: Word) -> Option<Word> {
    let is_descriptor = word.is_literal() && (word.text == "-" || word.text.parse::<u16>().is_ok());
    (!is_descriptor).then_some(word)
}
