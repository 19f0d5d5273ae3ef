//! The commands after which the next statement does not run.

use tenter_text::listed;

use super::Walker;
use super::control_flow::last_pipeline;
use crate::syntax::{Compound, Item, Modifier, Piece, Pipeline, Stage};

/// The exit code of an `exit` that hands a failure on, and so does not hide it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// That of the command before it.
    Previous,
    Failure,
}

impl Walker<'_> {
    /// How `pipeline` ends the shell, if it is nothing but such an `exit`.
    pub(super) fn exit(&self, pipeline: &Pipeline) -> Option<Exit> {
        let [Stage::Simple(items)] = &pipeline.stages[..] else { return None };
        if name(items)? != "exit"
            || pipeline.is_negated
            || self.scope.functions.contains_key("exit")
        {
            return None;
        }
        let code = match &items[1..] {
            [] => return Some(Exit::Previous),
            [Item::Word(code)] => code,
            _ => return None,
        };
        match &code[..] {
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

/// Whether `pipeline` ends by leaving the shell, its function or its turn of a loop.
pub(super) fn leaves(pipeline: &Pipeline) -> bool {
    match &pipeline.stages[..] {
        [Stage::Simple(items)] => {
            name(items).is_some_and(|it| listed("exit return break continue", it))
        }
        [Stage::Compound(Compound::Group(list), _)] => last_pipeline(list).is_some_and(leaves),
        _ => false,
    }
}

fn name(items: &[Item]) -> Option<&str> {
    let Item::Word(word) = items.first()? else { return None };
    let [Piece::Bare(name) | Piece::Quoted(name)] = &word[..] else { return None };
    Some(name)
}
