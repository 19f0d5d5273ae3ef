//! Builds a simple command from its words, and follows it into whatever it runs.

use std::rc::Rc;

use brush_parser::ast;

use crate::pieces::Piece;
use crate::walk::{Place, Walker};
use crate::word::is_name;
use crate::wrappers::Wrapped;
use crate::{Code, Command, Kind, Redirect, UNKNOWN, Word, listed};

/// Builtins whose `NAME=value` arguments are assignments.
pub(crate) const DECLARERS: &str = "export declare typeset local readonly";

impl Command {
    /// What a redirect puts on its standard input.
    pub(crate) fn redirected_input(&self) -> Option<Word> {
        self.redirects.iter().rev().find_map(|redirect| match redirect {
            Redirect::Text(text) => Some(text.clone()),
            Redirect::Read(file) => Some(file.with_text(UNKNOWN)),
            Redirect::Write(_) | Redirect::Append(_) => None,
        })
    }

    pub(crate) fn set_words(&mut self, words: impl IntoIterator<Item = Word>) {
        let mut words = words.into_iter();
        self.name = words.next().unwrap_or_default();
        self.arguments = words.collect();
    }
}

/// The variable that `pieces` assign to, and whether they replace all of it.
fn assigned_name(pieces: &[Piece]) -> Option<(&str, bool)> {
    let Some(Piece::Bare(text)) = pieces.first() else { return None };
    let (target, _) = text.split_once('=')?;
    let name = target.split(['[', '+']).next()?;
    (is_name(name) && (name == target || target.ends_with([']', '+'])))
        .then_some((name, name == target))
}

impl Walker<'_> {
    pub fn blank_command(&self, place: Place) -> Command {
        Command {
            folder: self.scope.folder.as_deref().cloned(),
            upstream: place.input.producers.clone(),
            status: place.status,
            is_conditional: place.is_conditional,
            ..Command::default()
        }
    }

    pub fn record(&mut self, command: Command) {
        let assigned = command.assignments.iter().flat_map(|(name, value)| [name, &value.text]);
        let found = if command.program() == "find" { command.found() } else { Vec::new() };
        let others = assigned.chain(found.iter().map(|path| &path.text));
        let texts = command.words().chain(others.map(String::as_str));
        let folder = command.folder.as_ref().map_or(0, |folder| folder.as_os_str().len());
        // Each word may be resolved against the folder.
        let cost = texts.map(|text| size_of::<Word>() + text.len() + folder).sum::<usize>();
        if self.spend(size_of::<Command>() + cost) {
            self.script.commands.push(command);
        }
    }

    pub fn simple_command(&mut self, simple: &ast::SimpleCommand, place: Place) {
        use ast::CommandPrefixOrSuffixItem as Item;
        if !self.spend(place.input.text.len() / 16) {
            return;
        }
        let mut command = self.blank_command(place);
        let mut words = Vec::new();
        let name = simple.word_or_name.clone().map(Item::Word);
        let prefix = simple.prefix.iter().flat_map(|prefix| &prefix.0);
        for item in prefix.chain(&name).chain(simple.suffix.iter().flat_map(|suffix| &suffix.0)) {
            match item {
                Item::IoRedirect(it) => command.redirects.extend(self.redirect(it, place)),
                Item::Word(word) | Item::AssignmentWord(_, word) => {
                    self.add_word(place.words.pieces(word), &mut command, &mut words, place);
                }
                // `< (a)`, which Bash rejects: the lexer makes a word of the real `<(a)`.
                Item::ProcessSubstitution(_, it) => words.push(self.output_of(&it.list, place)),
            }
        }
        command.set_words(words);
        let input = command.redirected_input();
        self.invoke(command, Place { input: input.as_ref().unwrap_or(place.input), ..place });
    }

    fn add_word(
        &mut self,
        pieces: &[Piece],
        command: &mut Command,
        words: &mut Vec<Word>,
        place: Place,
    ) {
        let may_assign = words.first().is_none_or(|name| listed(DECLARERS, &name.text));
        let Some((name, is_whole)) = assigned_name(pieces).filter(|_| may_assign) else {
            return words.extend(self.expand(pieces, place));
        };
        let word = self.expand_whole(pieces, place);
        let value = match word.as_assignment() {
            Some((_, value)) if is_whole => Word { is_pattern: false, ..value },
            _ => Word { is_computed: true, ..word.with_text(UNKNOWN) },
        };
        if words.is_empty() {
            command.assignments.push((name.to_owned(), value));
        } else {
            words.push(value.with_text(format!("{name}={}", value.text)));
        }
    }

    pub fn redirect(&mut self, redirect: &ast::IoRedirect, place: Place) -> Option<Redirect> {
        use ast::{IoFileRedirectKind as Direction, IoFileRedirectTarget as Target};
        let mut expand = |word| self.expand_whole(place.words.pieces(word), place);
        let (direction, file) = match redirect {
            ast::IoRedirect::HereString(_, text) => return Some(Redirect::Text(expand(text))),
            ast::IoRedirect::HereDocument(_, it) => return Some(Redirect::Text(expand(&it.doc))),
            ast::IoRedirect::OutputAndError(file, true) => (&Direction::Append, expand(file)),
            ast::IoRedirect::OutputAndError(file, false) => (&Direction::Write, expand(file)),
            ast::IoRedirect::File(_, direction, target) => match target {
                Target::Fd(_) => return None,
                Target::Filename(file) => (direction, expand(file)),
                Target::ProcessSubstitution(_, it) => (direction, self.output_of(&it.list, place)),
                Target::Duplicate(word) => {
                    let target = expand(word);
                    let is_descriptor = target.text == "-" || target.text.parse::<u16>().is_ok();
                    if is_descriptor && target.is_literal() {
                        return None;
                    }
                    (direction, target)
                }
            },
        };
        Some(match direction {
            Direction::Read | Direction::DuplicateInput => Redirect::Read(file),
            Direction::Append => Redirect::Append(file),
            _ => Redirect::Write(file),
        })
    }

    /// Lists `command` and what it runs.
    pub fn invoke(&mut self, mut command: Command, place: Place) {
        command.upstream = place.input.producers.clone();
        if self.scope.functions.contains_key(command.name.text.as_str()) {
            let (name, parameters) = (command.name.text.clone(), command.arguments.clone());
            let recurs = self.running_functions.contains(&name);
            self.record(Command {
                kind: if recurs { Kind::Recursion } else { Kind::Function },
                ..command
            });
            if !recurs {
                self.call(&name, parameters.into(), place);
            }
        } else if let Some(wrapped) = command.wrapped(place.input) {
            let starts_process = !listed("command builtin", &command.name.text);
            self.record(Command { kind: Kind::Wrapper, ..command });
            let run = |walker: &mut Self| walker.deeper(|it| it.run_wrapped(&wrapped, place));
            if starts_process { self.in_subshell(run) } else { run(self) }
        } else if let Some((text, parameters)) = command.shell_text(place.input) {
            self.run_shell(command, &text, parameters, place);
        } else {
            self.apply_builtin(&mut command, place.input);
            self.record(command);
        }
    }

    fn run_wrapped(&mut self, wrapped: &Wrapped, place: Place) {
        let place = place.with(wrapped.blank.status);
        for template in &wrapped.templates {
            let markers = template.iter().map(|word| wrapped.markers_in(word)).sum::<usize>();
            for item in &wrapped.items {
                if !self.spend(markers.saturating_mul(item.text.len())) {
                    return;
                }
                let mut inner = Command { status: place.status, ..wrapped.blank.clone() };
                inner.set_words(template.iter().map(|word| wrapped.filled(word, item)));
                self.invoke(inner, place);
            }
        }
    }

    pub fn call(&mut self, name: &str, parameters: Rc<[Word]>, place: Place) {
        let Some(function) = self.scope.functions.get(name).cloned() else { return };
        let outer_parameters = std::mem::replace(&mut self.scope.parameters, parameters);
        self.running_functions.push(name.to_owned());
        let ast::FunctionBody(body, redirects) = &function.body;
        let place = Place { words: &function.words, ..place };
        self.deeper(|walker| walker.redirected(body, redirects.as_ref(), place));
        self.running_functions.pop();
        self.scope.parameters = outer_parameters;
    }

    fn run_shell(&mut self, shell: Command, text: &str, parameters: Vec<Word>, place: Place) {
        let outer_scope = (shell.program() != "eval").then(|| self.scope.clone());
        // A script that is read from standard input has used it up.
        let input = matches!(shell.code(), Some(Code::Input)).then(Word::unknown);
        let mut place = Place { input: input.as_ref().unwrap_or(place.input), ..place };
        if listed("trap watch script", shell.program()) {
            place = place.in_branch();
        } else if shell.program() == "git" {
            (place, self.scope.folder) = (place.in_branch(), None);
        } else if outer_scope.is_some() {
            self.scope.parameters = parameters.into();
            (self.scope.exits_on_error, self.scope.pipes_fail) = (false, false);
            self.set_options(&shell);
            self.assign(&shell.assignments);
        }
        self.record(Command { kind: Kind::Wrapper, ..shell });
        self.deeper(|walker| walker.text(text, place));
        if let Some(scope) = outer_scope {
            self.scope = scope;
        }
    }
}
