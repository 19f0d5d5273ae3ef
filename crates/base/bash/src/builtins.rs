//! The builtins that change what later commands mean: folders, variables and options.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::invoke::DECLARERS;
use crate::walk::Walker;
use crate::{Arguments, Command, UNKNOWN, Word, listed};

impl Walker<'_> {
    pub fn variable(&self, name: &str) -> Option<Word> {
        let parameters = &self.scope.parameters;
        if let Ok(number) = name.parse::<usize>() {
            return parameters.get(number.checked_sub(1)?).cloned();
        }
        match name {
            "@" | "*" => (!parameters.is_empty()).then(|| Word::join(parameters.iter())),
            "PWD" => Some(Word::from_path(self.folder())),
            _ => self.scope.variables.get(name).map(|value| Word::clone(value)).or_else(|| {
                let (_, path) = self.start.variables.iter().find(|(known, _)| *known == name)?;
                Some(Word::from_path(Some(path)))
            }),
        }
    }

    fn folder(&self) -> Option<&Path> {
        self.scope.folder.as_deref().map(PathBuf::as_path)
    }

    pub fn assign(&mut self, assignments: &[(String, Word)]) {
        for (name, value) in assignments {
            let is_shared = Rc::strong_count(&self.scope.variables) > 1;
            if self.spend(if is_shared { 32 * self.scope.variables.len() } else { 0 }) {
                let variables = Rc::make_mut(&mut self.scope.variables);
                variables.insert(name.as_str().into(), Rc::new(value.clone()));
            }
        }
    }

    pub fn apply_builtin(&mut self, command: &mut Command, input: &Word) {
        let operands = || Arguments::parse(&command.arguments, "").operands.into_iter();
        let assigned: Vec<_> = match command.name.text.as_str() {
            "" => return self.assign(&command.assignments),
            "set" => return self.set_options(command),
            "cd" | "pushd" => {
                let target = match operands().next() {
                    None => self.variable("HOME"),
                    Some(target) if target.text == "-" => self.variable("OLDPWD"),
                    Some(target) => Some(target.clone()),
                };
                return self.change_folder(target.as_ref());
            }
            "popd" => return self.change_folder(self.variable("OLDPWD").as_ref()),
            "unset" => operands().map(|name| (name.text.clone(), Word::default())).collect(),
            "read" if operands().count() == 1 => {
                let line = input.with_text(input.text.lines().next().unwrap_or_default());
                operands().map(|name| (name.text.clone(), line.clone())).collect()
            }
            "read" | "mapfile" => {
                operands().map(|name| (name.text.clone(), input.with_text(UNKNOWN))).collect()
            }
            name if listed(DECLARERS, name) => operands()
                .filter_map(Word::as_assignment)
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
            _ => return,
        };
        self.assign(&assigned);
        command.assignments.extend(assigned);
    }

    fn change_folder(&mut self, target: Option<&Word>) {
        self.assign(&[("OLDPWD".to_owned(), Word::from_path(self.folder()))]);
        self.scope.folder = target.and_then(|target| target.path_from(self.folder())).map(Rc::new);
    }

    /// Applies the `-e` and `-o pipefail` of `set` or of a shell. One that may not have run can
    /// only switch them off.
    pub fn set_options(&mut self, command: &Command) {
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
