//! Takes each command of a line to every hazard, and follows it into the lines that it passes on.

use std::cell::{Cell, OnceCell};

use tenter_bash::{Code, Command, Flaw, Unreadable};

use super::allowed::is_allowed;
use super::downloads::Downloads;
use super::passed_on::{self, PassedOn, Place};
use super::work::Work;
use super::{changes, failed_cd, files, git, input, machine, only_copies, places, trust};
use crate::objection::worst;
use crate::rules::{Invocation, built_in};
use crate::{Activity, Line, Objection, Surroundings};

/// Bytes of input and of lines passed on that are read for one line, in all.
const MOST_INNER_TEXT: usize = 1 << 20;
/// What a line that is passed on counts for at least, since a short one can expand to much.
const LEAST_LINE_COST: usize = 4 << 10;
const DEEPEST_LINE: usize = 8;

/// How much is known of the machine on which a line runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sight {
    /// It is this one, so its disk and its repositories can be looked at.
    Local,
    /// Nothing, and no guard runs there, so the worst is assumed.
    Remote,
    /// Nothing, and what depends on that is left to the guard there.
    TextOnly,
    /// It has no files to lose.
    Empty,
}

/// What a line shares with all that it passes on.
#[derive(Default)]
pub(super) struct Shared {
    text_read: Cell<usize>,
    activity: OnceCell<Activity>,
}

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub around: &'a Surroundings<'a>,
    pub sight: Sight,
    shared: &'a Shared,
    /// What the whole line reads.
    input: &'a [String],
    depth: usize,
}

impl<'a> Judge<'a> {
    pub fn new(around: &'a Surroundings<'a>, sight: Sight, shared: &'a Shared) -> Self {
        Self { around, sight, shared, input: &[], depth: 0 }
    }

    pub fn activity(self) -> &'a Activity {
        self.shared.activity.get_or_init(self.around.activity)
    }

    pub fn line(self, line: Line) -> Option<Objection> {
        match self.around.with_start(|start| line.shell.read(line.text, start)) {
            Ok(script) => {
                self.commands(&script.commands).or_else(|| failed_cd::object(line, &script, self))
            }
            Err(Unreadable { flaw: Flaw::Syntax, legible }) => self.commands(&legible.commands),
            Err(Unreadable { flaw, legible }) => {
                self.commands(&legible.commands).or_else(|| Some(unreadable(flaw)))
            }
        }
    }

    pub fn commands(self, commands: &[Command]) -> Option<Objection> {
        let mut work = Work::new(self);
        let mut downloads = Downloads::default();
        let found = (0..commands.len()).flat_map(|position| {
            self.last_command(&commands[..=position], &mut work, &mut downloads)
        });
        worst(found).or_else(|| (!self.read_more(0)).then(|| unreadable(Flaw::TooLong)))
    }

    /// The objections to the last of `commands`, the configured ones first.
    fn last_command(
        self,
        commands: &[Command],
        work: &mut Work,
        downloads: &mut Downloads,
    ) -> Vec<Objection> {
        let Some((command, earlier)) = commands.split_last() else { return Vec::new() };
        let rules = self.around.rules;
        let invocations = Invocation::all_of(command);
        let mut built_in = Vec::new();
        let mut to_files = None;
        if self.sight != Sight::Empty {
            let changes = changes::of(command);
            built_in.extend(trust::object(command));
            built_in.extend(machine::object(command));
            to_files = worst(changes.iter().filter_map(|change| {
                let objection = files::object(change, command, work)
                    .or_else(|| only_copies::object(change, command, earlier, work))?;
                (!is_allowed(&objection, commands, Some((change, &changes)), rules))
                    .then_some(objection)
            }));
            built_in.extend(git::object(command, work));
            built_in.extend(git::cleaned_by_hand(&changes, commands, work));
            built_in.extend(downloads.object(earlier.len(), command, &changes));
        }
        let input = || self.input_of(commands);
        built_in.extend(invocations.iter().flat_map(|it| built_in::object(it, &input)));
        built_in.extend(self.inner_line(command, &invocations, commands));
        built_in.retain(|objection| !is_allowed(objection, commands, None, rules));
        rules.object(&invocations).into_iter().chain(built_in).chain(to_files).collect()
    }

    fn input_of(self, commands: &[Command]) -> Vec<String> {
        if !self.read_more(0) {
            return Vec::new();
        }
        let input = input::of(commands).unwrap_or_else(|| self.input.to_vec());
        if self.read_more(input.iter().map(String::len).sum()) { input } else { Vec::new() }
    }

    /// Counts `bytes` as read, and says whether that is still within the limit.
    fn read_more(self, bytes: usize) -> bool {
        self.shared.text_read.update(|read| read + bytes);
        self.shared.text_read.get() <= MOST_INNER_TEXT
    }

    /// The objection to a line that `command` passes on, or is given to run by one that does.
    fn inner_line(
        self,
        command: &Command,
        invocations: &[Invocation],
        commands: &[Command],
    ) -> Option<Objection> {
        let runs_input = || {
            tenter_text::listed("sh bash zsh dash ash sudo su", command.program())
                && command.code() == Some(Code::Input)
                && input::of(commands).is_none()
        };
        let (PassedOn { place, line }, input) = match invocations.iter().find_map(passed_on::of) {
            Some(passed_on) => (passed_on, self.input_of(commands)),
            None if !self.input.is_empty() && runs_input() => {
                (PassedOn { place: Place::Here, line: self.input.join("\n") }, Vec::new())
            }
            None => return None,
        };
        if self.depth == DEEPEST_LINE {
            return Some(unreadable(Flaw::TooDeep));
        }
        if !self.read_more(line.len().max(LEAST_LINE_COST)) {
            return None;
        }
        let inner = Judge { input: &input, depth: self.depth + 1, ..self };
        if place == Place::Here {
            let cwd = command.folder.as_deref().unwrap_or(places::UNSEEN_FOLDER.as_ref());
            return Judge { around: &Surroundings { cwd, ..*self.around }, ..inner }
                .line(line.as_str().into());
        }
        // What the user allows on this machine is not allowed on any other.
        let rules = self.around.rules.without_allowing();
        let sight = if place == Place::Elsewhere { Sight::Remote } else { Sight::Empty };
        Judge { around: &places::unseen_surroundings(&rules), sight, ..inner }
            .line(line.as_str().into())
    }
}

fn unreadable(flaw: Flaw) -> Objection {
    Objection::ask(
        "line.unreadable",
        format!("This command cannot be checked: {flaw}."),
        "Split it up.",
    )
}
