//! Builds a route, one command at a time.

use std::path::Path;

use tenter_bash::{Command, Kind, Redirect, Status, UNKNOWN, Word};
use tenter_text::listed;

use super::{Call, Manner, Route, Start};
use crate::ecosystems::{TOOLCHAINS, shell};
use crate::files::{Folder, relative_to};
use crate::{Ecosystem, Files, is_harmless_variable, steers_tests};

/// Stands for the tree's root where the shell's reader needs an absolute path.
const ROOT: &str = "/tenter-root";
const MAX_DEPTH: u8 = 12;
/// How many lines and scripts are read in all.
const MAX_LINES: usize = 500;

/// A route in the making.
pub(crate) struct Walk<'a> {
    files: &'a dyn Files,
    route: Route,
    lines_read: usize,
    /// The files that the commands so far write.
    written: Vec<String>,
}

fn push_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

/// Within a script, a variable has the value that the script gives it, or else none.
fn take_likeliest_arguments(command: &mut Command) {
    command.arguments.retain(|word| !(word.starts_unset && word.text.chars().eq([UNKNOWN])));
    for word in &mut command.arguments {
        word.is_computed &= !word.is_known();
    }
}

impl<'a> Walk<'a> {
    pub(super) fn follow(line: &str, folder: &str, files: &'a dyn Files) -> Route {
        let mut walk = Self { files, route: Route::default(), lines_read: 0, written: Vec::new() };
        let manner = Manner {
            depth: 0,
            is_sure: true,
            repeats: false,
            is_piped: false,
            is_usual: false,
            is_within_test: false,
        };
        walk.read(line, &Folder::new(files, folder).path, manner);
        let Route { scripts, named_files, .. } = &mut walk.route;
        named_files.retain(|file| !scripts.contains(file));
        walk.route
    }

    /// The path by which a line names the file at `path`, wherever it runs.
    pub fn absolute(path: &str) -> String {
        format!("{ROOT}/{path}")
    }

    /// Follows `line`, which a script or task reached in `manner` runs in `folder`.
    pub fn line(&mut self, line: &str, folder: &str, manner: Manner) {
        self.read(line, folder, Manner { depth: manner.depth + 1, ..manner });
    }

    fn read(&mut self, line: &str, folder: &str, manner: Manner) {
        self.lines_read += 1;
        if manner.depth > MAX_DEPTH || self.lines_read > MAX_LINES {
            return self.lose_track(manner);
        }
        let root = Path::new(ROOT);
        let start_folder = root.join(folder);
        let start =
            tenter_bash::Start { folder: &start_folder, work_tree: Some(root), variables: &[] };
        let script = tenter_bash::read(line, start).unwrap_or_else(|unreadable| {
            self.lose_track(manner);
            unreadable.legible
        });
        if manner.depth == 0 {
            self.route.programs = shell::needed_programs(&script.commands);
        }
        let has_loop = line.split_whitespace().any(|word| listed("for while until xargs", word));
        let mut launcher: Option<Manner> = None;
        for mut command in script.commands {
            if manner.depth > 0 {
                take_likeliest_arguments(&mut command);
            }
            let decides = matches!(command.status, Status::Succeeded | Status::Piped);
            let own = Manner {
                is_sure: manner.is_sure && (decides || !command.is_conditional),
                is_piped: manner.is_piped || command.status == Status::Piped,
                repeats: manner.repeats || has_loop,
                ..manner
            };
            let manner = launcher.take().unwrap_or(own);
            if command.kind == Kind::Wrapper && command.code().is_none() {
                launcher = Some(manner);
            }
            let known = command.folder.as_deref().and_then(|it| relative_to(root, it));
            let folder = Folder::new(self.files, known.as_deref().unwrap_or(folder));
            self.visit(&Call { command, folder, manner });
        }
    }

    fn visit(&mut self, call: &Call) {
        for (name, value) in &call.command.assignments {
            push_new(&mut self.route.details.variables, name.clone());
            if steers_tests(name) && !is_harmless_variable(name, value) {
                self.narrow_if(call, true);
                self.alter_build_if(call, true);
            }
        }
        if call.command.kind == Kind::Program {
            self.call(call);
        }
        for redirect in &call.command.redirects {
            match redirect {
                Redirect::Read(file) => self.name_files(call, [file]),
                Redirect::Write(file) | Redirect::Append(file) => {
                    self.written.extend(Self::path(call, file));
                }
                Redirect::Text(_) => {}
            }
        }
    }

    /// Follows one command.
    pub fn call(&mut self, call: &Call) {
        if !TOOLCHAINS.iter().any(|toolchain| (toolchain.follow)(call, self)) {
            self.name_files(call, call.words());
            self.lose_track(call.manner);
        }
    }

    /// Follows a command that `call` stands for, as `python -m pytest` stands for `pytest`.
    pub fn launched(&mut self, call: &Call, program: &str, arguments: &[Word]) {
        let mut inner = call.of(program, arguments);
        inner.manner.depth += 1;
        if inner.manner.depth > MAX_DEPTH {
            self.lose_track(call.manner);
        } else {
            self.call(&inner);
        }
    }

    /// The path in the tree that `word` names for `call`.
    pub fn path(call: &Call, word: &Word) -> Option<String> {
        let command = Command {
            folder: Some(Self::absolute(&call.folder.path).into()),
            ..Command::default()
        };
        if word.is_known() { relative_to(Path::new(ROOT), &command.path(word)?) } else { None }
    }

    /// The file in the tree that `word` names for `call`, if there is one.
    pub fn file(&self, call: &Call, word: &Word) -> Option<String> {
        Self::path(call, word).filter(|it| self.files.exists(it) && self.files.list(it).is_empty())
    }

    /// Notes those of `words` that name files.
    pub fn name_files<'w>(&mut self, call: &Call, words: impl IntoIterator<Item = &'w Word>) {
        for word in words {
            if let Some(path) = self.file(call, word) {
                self.name_file(path);
            }
        }
    }

    pub fn name_file(&mut self, path: String) {
        push_new(&mut self.route.named_files, path);
    }

    /// Whether an earlier command writes the file at `path`.
    pub fn is_written(&self, path: &str) -> bool {
        self.written.iter().any(|written| written == path)
    }

    /// Notes a file that is a part of the check.
    pub fn script(&mut self, path: String) {
        push_new(&mut self.route.scripts, path);
    }

    /// Notes a task or section of the manifest at `path` that is a part of the check.
    pub fn part(&mut self, path: &str, part: &str) {
        self.script(path.to_owned());
        push_new(&mut self.route.details.parts, (path.to_owned(), part.to_owned()));
    }

    /// Notes that the files whose names fit `patterns` are settings of what `call` runs.
    pub fn settings(&mut self, call: &Call, patterns: &str) {
        push_new(&mut self.route.details.settings, patterns.to_owned());
        for name in call.folder.matching(patterns) {
            self.script(call.folder.path_of(name));
        }
    }

    /// Notes the files that the blank-separated `flags` of `call` name as its settings.
    pub fn named_settings(&mut self, call: &Call, flags: &'static str) {
        for word in call.arguments(flags).values(flags) {
            self.alter_build_if(call, true);
            if let Some(path) = self.file(call, word) {
                self.script(path);
            }
        }
    }

    /// Notes that `call` starts the test runner `runner`.
    pub fn runner(&mut self, call: &Call, ecosystem: Option<Ecosystem>, runner: &str) {
        if let Some(ecosystem) = ecosystem
            && call.manner.is_sure
        {
            push_new(&mut self.route.runners, ecosystem);
        }
        self.visit_folder(&call.folder.path);
        self.route.details.starts.push(Start {
            runner: runner.to_owned(),
            folder: call.folder.path.clone(),
            arguments: call.words().iter().map(|word| word.text.clone()).collect(),
            repeats: call.manner.repeats,
            is_piped: call.manner.is_piped,
        });
    }

    /// How many starts of runners there are so far.
    pub fn runner_count(&self) -> usize {
        self.route.details.starts.len()
    }

    /// Notes that the check runs a test task in `folder`.
    pub fn visit_folder(&mut self, folder: &str) {
        push_new(&mut self.route.details.folders, folder.to_owned());
    }

    pub fn narrow_if(&mut self, call: &Call, narrows: bool) {
        self.route.narrows |= narrows && !call.manner.is_usual;
    }

    pub fn alter_build_if(&mut self, call: &Call, alters: bool) {
        self.route.alters_build |= alters && !call.manner.is_usual;
    }

    /// Notes a program that could start any runner, in any way.
    pub fn lose_track(&mut self, manner: Manner) {
        self.route.details.is_opaque = true;
        self.route.narrows |= !manner.is_usual;
    }
}
