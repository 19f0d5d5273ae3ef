//! The builtins that change what later commands mean: folders, variables and options.

use std::rc::Rc;

use tenter_text::listed;

use super::Walker;
use crate::{Arguments, Command, UNKNOWN, Word};

/// Builtins whose `NAME=value` arguments are assignments.
pub(super) const DECLARERS: &str = "export declare typeset local readonly";

impl Walker<'_> {
    pub(super) fn variable(&self, name: &str) -> Option<Word> {
        let parameters = &self.scope.parameters;
        if let Ok(number) = name.parse::<usize>() {
            return parameters.get(number.checked_sub(1)?).cloned();
        }
        match name {
            "@" | "*" => (!parameters.is_empty()).then(|| Word::join(parameters.iter())),
            "PWD" => Some(Word::from_path(self.folder())),
            _ => match self.scope.variables.get(name) {
                Some(value) => Some(Word::clone(value)),
                None => self.start.variable(name).map(|path| Word::from_path(Some(path))),
            },
        }
    }

    pub(super) fn assign(&mut self, assignments: &[(String, Word)]) {
        for (name, value) in assignments {
            let is_shared = Rc::strong_count(&self.scope.variables) > 1;
            if self.spend(if is_shared { 32 * self.scope.variables.len() } else { 0 }) {
                let variables = Rc::make_mut(&mut self.scope.variables);
                variables.insert(name.as_str().into(), Rc::new(value.clone()));
            }
        }
    }

    pub(super) fn apply_builtin(&mut self, command: &mut Command, input: &Word) {
        match command.name.text.as_str() {
            "cd" | "chdir" | "pushd" => {
                let target = match Arguments::parse(&command.arguments, "").operands.first() {
                    None => self.variable("HOME"),
                    Some(target) if target.text == "-" => self.variable("OLDPWD"),
                    Some(&target) => Some(target.clone()),
                };
                self.change_folder(target.as_ref());
            }
            "popd" => self.change_folder(self.variable("OLDPWD").as_ref()),
            "set" => self.set_options(command),
            "" => self.assign(&command.assignments),
            _ => {
                self.note_outcome(command);
                let assigned = assigned_by_builtin(command, input);
                self.assign(&assigned);
                command.assignments.extend(assigned);
            }
        }
    }

    /// Applies the `-e` and `-o pipefail` of `set` or of a shell. One that may not have run can
    /// only switch them off.
    pub(super) fn set_options(&mut self, command: &Command) {
        let mut enables = false;
        for argument in command.words().skip(1).take_while(|argument| *argument != "--") {
            let letters = argument.strip_prefix(['-', '+']).filter(|it| !it.starts_with('-'));
            if letters.is_some() {
                enables = argument.starts_with('-') && command.is_certain();
            }
            match (argument, letters) {
                ("pipefail", _) => self.scope.pipes_fail = enables,
                ("errexit", _) => self.scope.exits_on_error = enables,
                (_, Some(letters)) if letters.contains('e') => self.scope.exits_on_error = enables,
                (_, Some(_)) | ("nounset" | "xtrace", _) => {}
                _ => break,
            }
        }
    }
}

/// The variables that `command` sets through its operands.
fn assigned_by_builtin(command: &Command, input: &Word) -> Vec<(String, Word)> {
    let operands = || Arguments::parse(&command.arguments, "").operands.into_iter();
    let each_to = |value: Word| operands().map(|name| (name.text.clone(), value.clone())).collect();
    match command.name.text.as_str() {
        "unset" => each_to(Word::default()),
        "read" if operands().count() == 1 => {
            each_to(input.with_text(input.text.lines().next().unwrap_or_default()))
        }
        "read" | "mapfile" => each_to(input.with_text(UNKNOWN)),
        name if listed(DECLARERS, name) => operands()
            .filter_map(Word::as_assignment)
            .map(|(name, value)| (name.to_owned(), value))
            .collect(),
        _ => Vec::new(),
    }
}
