//! Follows a command into whatever it runs: a function, a wrapped command or a shell's code.

use std::rc::Rc;

use tenter_text::listed;

use super::{Place, Walker};
use crate::programs::{ShellCode, Wrapped};
use crate::{Code, Command, Kind, Word};

impl Walker<'_> {
    /// Lists `command` and what it runs.
    pub(super) fn invoke(&mut self, mut command: Command, place: Place) {
        command.upstream = place.input.producers.clone();
        if self.scope.functions.contains_key(command.name.text.as_str()) {
            self.invoke_function(command, place);
        } else if let Some(wrapped) = command.wrapped(place.input) {
            self.invoke_wrapper(command, &wrapped, place);
        } else if let Some(code) = command.shell_code(place.input) {
            self.invoke_shell(command, code, place);
        } else {
            self.apply_builtin(&mut command, place.input);
            self.record(command);
        }
    }

    fn invoke_function(&mut self, command: Command, place: Place) {
        let name = command.name.text.clone();
        if self.running_functions.contains(&name) {
            return self.record(Command { kind: Kind::Recursion, ..command });
        }
        let parameters = command.arguments.as_slice().into();
        self.record(Command { kind: Kind::Function, ..command });
        self.call_function(&name, parameters, place);
    }

    pub(super) fn call_function(&mut self, name: &str, parameters: Rc<[Word]>, place: Place) {
        let Some(body) = self.scope.functions.get(name).cloned() else { return };
        let outer_parameters = std::mem::replace(&mut self.scope.parameters, parameters);
        self.running_functions.push(name.to_owned());
        self.deeper(|walker| walker.stage(&body, place));
        self.running_functions.pop();
        self.scope.parameters = outer_parameters;
    }

    fn invoke_wrapper(&mut self, wrapper: Command, wrapped: &Wrapped, place: Place) {
        let is_builtin = listed("command builtin noglob nocorrect", &wrapper.name.text);
        self.record(Command { kind: Kind::Wrapper, ..wrapper });
        let run = |walker: &mut Self| walker.deeper(|it| it.run_wrapped(wrapped, place));
        if is_builtin {
            run(self);
        } else {
            self.note_possible_failure();
            self.in_subshell(run);
        }
    }

    fn run_wrapped(&mut self, wrapped: &Wrapped, place: Place) {
        let place = place.with(wrapped.shared.status);
        for template in &wrapped.templates {
            let markers = template.iter().map(|word| wrapped.markers_in(word)).sum::<usize>();
            for item in &wrapped.items {
                if !self.spend(markers.saturating_mul(item.text.len())) {
                    return;
                }
                let mut inner = Command { status: place.status, ..wrapped.shared.clone() };
                inner.set_words(template.iter().map(|word| wrapped.filled(word, item)));
                self.invoke(inner, place);
            }
        }
    }

    fn invoke_shell(&mut self, shell: Command, code: ShellCode, place: Place) {
        // A script that is read from standard input has used it up.
        let input = matches!(shell.code(), Some(Code::Input)).then(Word::unknown);
        let mut place = Place {
            shell: code.shell.unwrap_or(place.shell),
            input: input.as_ref().unwrap_or(place.input),
            ..place
        };
        let mut outer_scope = None;
        if shell.program() != "eval" {
            self.note_possible_failure();
            outer_scope = Some(self.scope.clone());
            place = self.start_shell(&shell, code.parameters, place);
        }
        self.record(Command { kind: Kind::Wrapper, ..shell });
        self.deeper(|walker| walker.text(&code.text, place));
        if let Some(scope) = outer_scope {
            self.scope = scope;
        }
    }

    /// Sets up the scope for the code that `shell` runs, and gives that code's place.
    fn start_shell<'p>(
        &mut self,
        shell: &Command,
        parameters: Vec<Word>,
        place: Place<'p>,
    ) -> Place<'p> {
        match shell.program() {
            "trap" | "watch" | "script" => place.in_branch(),
            "git" => {
                self.scope.folder = None;
                place.in_branch()
            }
            program => {
                self.scope.parameters = parameters.into();
                self.scope.exits_on_error = false;
                self.scope.pipes_fail = false;
                self.set_options(shell);
                self.assign(&shell.assignments);
                let is_same_process = listed("source .", program);
                Place { is_tested: place.is_tested && is_same_process, ..place }
            }
        }
    }
}
