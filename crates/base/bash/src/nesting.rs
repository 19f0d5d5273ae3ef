//! Tells keywords from ordinary words, and tracks the constructs that they open.
//!
//! The parser is shown a keyword only where this module takes it for one, so the depth counted
//! here bounds the parser's recursion.

use crate::syntax::Words;
use crate::{Flaw, listed};

/// What the next word is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Position {
    #[default]
    Command,
    Argument,
    FunctionName,
    LoopVariable,
    /// `in` or `do`.
    AfterLoopVariable,
    CaseSubject,
    /// `in`.
    AfterCaseSubject,
    CasePattern,
    /// Part of `[[ … ]]`, which is handed on as a plain command.
    Test,
}

#[derive(Default)]
pub(crate) struct Nesting {
    pub position: Position,
    closers: Vec<&'static str>,
}

/// The parser reads a `case` item twice, so each level of those doubles its work.
fn cost(closer: &str) -> usize {
    if closer == "esac" { 7 } else { 1 }
}

impl Nesting {
    pub fn is_outermost(&self) -> bool {
        self.closers.is_empty()
    }

    /// Moves past a word, which is `bare` if written without quotes. Returns whether the parser
    /// must see its text.
    pub fn word(&mut self, bare: &str, words: &mut Words) -> Result<bool, Flaw> {
        use Position as P;
        let (closer, position, is_shown) = match (self.position, bare) {
            (P::Command, "{") => (Some("}"), P::Command, true),
            (P::Command, "if") => (Some("fi"), P::Command, true),
            (P::Command, "while" | "until") => (Some("done"), P::Command, true),
            (P::Command, "for") => (Some("done"), P::LoopVariable, true),
            (P::Command, "case") => (Some("esac"), P::CaseSubject, true),
            (P::Command, "function") => (None, P::FunctionName, true),
            (P::Command, "[[") => (None, P::Test, false),
            (P::Command, "}" | "fi" | "done") | (P::Command | P::CasePattern, "esac") => {
                self.close(bare, words);
                (None, P::Command, true)
            }
            (P::Command, _) if listed("! then elif else do", bare) => (None, P::Command, true),
            (P::AfterLoopVariable, "do") => (None, P::Command, true),
            (P::Command | P::AfterLoopVariable, "in") => (None, P::Argument, true),
            (P::FunctionName, _) | (P::Test, "]]") => (None, P::Command, false),
            (P::LoopVariable, _) => (None, P::AfterLoopVariable, crate::word::is_name(bare)),
            (P::CaseSubject, _) => (None, P::AfterCaseSubject, false),
            (P::AfterCaseSubject, "in") => (None, P::CasePattern, true),
            (P::CasePattern | P::Test, _) => (None, self.position, false),
            _ => (None, P::Argument, false),
        };
        self.position = position;
        closer.map_or(Ok(()), |closer| self.open(closer, words))?;
        Ok(is_shown)
    }

    /// Moves past an operator.
    pub fn operator(&mut self, operator: &str, words: &mut Words) -> Result<(), Flaw> {
        use Position as P;
        self.position = match (self.position, operator) {
            (P::CasePattern, ")") => P::Command,
            (P::CasePattern, _) | (P::AfterCaseSubject, "\n") => self.position,
            (_, "(") => self.open(")", words).map(|()| P::Command)?,
            (_, ")") => {
                self.close(")", words);
                P::Command
            }
            (_, ";;" | ";&" | ";;&") => P::CasePattern,
            _ if operator.contains(['<', '>']) => P::Argument,
            _ => P::Command,
        };
        Ok(())
    }

    fn open(&mut self, closer: &'static str, words: &mut Words) -> Result<(), Flaw> {
        self.closers.push(closer);
        words.descend(cost(closer))
    }

    fn close(&mut self, closer: &str, words: &mut Words) {
        if self.closers.pop_if(|expected| *expected == closer).is_some() {
            words.ascend(cost(closer));
        }
    }
}
