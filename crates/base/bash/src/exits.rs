//! The forms of `exit` that hand a failure on, and so do not hide it.

use brush_parser::ast;

use crate::pieces::{Modifier, Piece};
use crate::walk::{Place, Walker};

/// The exit code that an `exit` gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    /// That of the command before it.
    Previous,
    Failure,
}

impl Walker<'_> {
    /// How `pipeline` ends the shell, if it is nothing but such an `exit`.
    pub fn exit(&self, pipeline: &ast::Pipeline, place: Place) -> Option<Exit> {
        let [ast::Command::Simple(simple)] = &pipeline.seq[..] else { return None };
        let name = place.words.pieces(simple.word_or_name.as_ref()?);
        let is_exit = matches!(name, [Piece::Bare(name)] if name == "exit");
        let is_plain = !pipeline.bang && simple.prefix.is_none();
        if !is_exit || !is_plain || self.scope.functions.contains_key("exit") {
            return None;
        }
        let code = match simple.suffix.as_ref().map_or(&[][..], |suffix| &suffix.0) {
            [] => return Some(Exit::Previous),
            [ast::CommandPrefixOrSuffixItem::Word(code)] => place.words.pieces(code),
            _ => return None,
        };
        match code {
            [Piece::Variable { name, modifier: Modifier::None, .. }] if name == "?" => {
                Some(Exit::Previous)
            }
            [Piece::Bare(code)] if code.parse::<u8>().is_ok_and(|code| code > 0) => {
                Some(Exit::Failure)
            }
            _ => None,
        }
    }
}
