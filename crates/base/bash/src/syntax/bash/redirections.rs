//! Redirections and here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Parser;
use crate::syntax::{Piece, Redirection};

/// Those that start with another come before it.
const OPERATORS: [&str; 13] =
    ["<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>&", ">>", ">&", ">|", ">"];
const MOST_DESCRIPTOR_DIGITS: usize = 4;

/// A here-document whose body is yet to come.
pub(super) struct PendingDocument {
    delimiter: String,
    is_quoted: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Vec<Piece>>>,
}

impl Parser<'_> {
    /// The redirection that comes next.
    pub(super) fn redirection(&mut self) -> Option<Redirection> {
        let operator = self.redirection_operator()?;
        Some(match operator {
            "<<" | "<<-" => self.here_document(operator == "<<-"),
            "<<<" => Redirection::Text(Rc::new(self.required_word().into())),
            "<&" => Redirection::DuplicateInput(self.descriptor_or_file()),
            "<" => Redirection::Read(self.required_word()),
            _ => {
                // zsh forces a write with `>!`, `>>|` and the like.
                self.cursor.findings.has_zsh_syntax |= self.cursor.eat("!") || self.cursor.eat("|");
                match operator {
                    ">&" => Redirection::DuplicateOutput(self.descriptor_or_file()),
                    ">>" | "&>>" | ">>&" => Redirection::Append(self.required_word()),
                    _ => Redirection::Write(self.required_word()),
                }
            }
        })
    }

    /// Moves past an operator and the descriptor before it.
    fn redirection_operator(&mut self) -> Option<&'static str> {
        self.skip_blanks_and_comment();
        let rest = self.cursor.rest;
        let digits =
            rest.bytes().take(MOST_DESCRIPTOR_DIGITS).take_while(u8::is_ascii_digit).count();
        let rest = &rest[digits..];
        if rest.starts_with("<(") || rest.starts_with(">(") || (digits > 0 && rest.starts_with('&'))
        {
            return None;
        }
        let operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator))?;
        self.cursor.take(digits + operator.len());
        self.cursor.count_token();
        Some(operator)
    }

    /// The `-` that closes a descriptor is a word of its own, whatever follows it.
    fn descriptor_or_file(&mut self) -> Vec<Piece> {
        self.skip_blanks_and_comment();
        if self.cursor.eat("-") { vec![Piece::Bare("-".to_owned())] } else { self.required_word() }
    }

    fn here_document(&mut self, strips_tabs: bool) -> Redirection {
        self.skip_blanks_and_comment();
        let start = self.cursor.rest;
        let body = Rc::default();
        if !self.required_word().is_empty() {
            let source = self.cursor.since(start);
            self.pending_documents.push(PendingDocument {
                delimiter: shlex::split(source).unwrap_or_default().join(" "),
                is_quoted: source.contains(['\'', '"', '\\']),
                strips_tabs,
                body: Rc::clone(&body),
            });
        }
        Redirection::Text(body)
    }

    pub(super) fn read_pending_documents(&mut self) {
        for document in std::mem::take(&mut self.pending_documents) {
            let text = self.document_text(&document);
            document.body.get_or_init(|| {
                if document.is_quoted {
                    vec![Piece::Quoted(text)]
                } else {
                    self.expandable_text(&text)
                }
            });
        }
    }

    fn document_text(&mut self, document: &PendingDocument) -> String {
        let mut text = String::new();
        while !self.cursor.rest.is_empty() {
            if document.strips_tabs {
                self.cursor.take_until(|c| c != '\t');
            }
            let rest = self.cursor.rest;
            let line = rest.split_once('\n').map_or(rest, |(line, _)| line);
            if let Some(after) = line.strip_prefix(&document.delimiter)
                && (after.is_empty() || (self.is_in_substitution && after.starts_with(')')))
            {
                self.cursor.take(document.delimiter.len());
                self.cursor.eat("\n");
                break;
            }
            text.push_str(line);
            text.push('\n');
            self.cursor.take(line.len() + 1);
        }
        text
    }
}
