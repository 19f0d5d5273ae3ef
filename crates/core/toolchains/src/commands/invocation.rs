//! Looks a command up in the table.

use tenter_bash::{Command, Kind, KnownFlag, Recognised, Word, recognise};
use tenter_text::listed;

use super::table::{Flags, Operands, Runner};
use super::{Purpose, tasks};
use crate::ecosystems::COMMANDS;

/// A command that starts a known runner.
pub struct Invocation<'a> {
    /// What it is for.
    pub purpose: Purpose,
    /// How much of its work it does.
    pub coverage: Coverage<'a>,
    /// Whether it is named in a way that could mean another program, such as `./cargo`.
    pub may_be_impostor: bool,
    /// The Node package binary that it downloads if the project lacks it.
    pub downloads: Option<&'a str>,
    runner: &'static Runner,
    arguments: &'a [Word],
    subcommand: &'static str,
    flags: Vec<KnownFlag<'a>>,
    operands: Vec<&'a str>,
}

/// How much of a runner's work its arguments leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage<'a> {
    /// All of it.
    Whole,
    /// Perhaps only a part, and nothing else.
    Partial,
    /// This argument is not understood, so it may do anything.
    Unknown(&'a str),
}

impl<'a> Invocation<'a> {
    /// The runner that `command` starts, directly or through launchers such as `uv run`.
    pub fn of(command: &'a Command) -> Option<Self> {
        let name = command.name.text.as_str();
        let is_project_wrapper = COMMANDS.iter().any(|it| listed(it.wrappers, name));
        let program = if is_project_wrapper { name } else { command.program() };
        let mut invocation = Self::launched(program, &command.arguments, 2)?;
        let folder = name.trim_start_matches("./").rsplit_once('/').map_or("", |(it, _)| it);
        let is_local = (is_project_wrapper
            || COMMANDS.iter().any(|it| listed(it.local_folders, folder)))
            && command.name.is_literal()
            && command.kind == Kind::Program;
        invocation.may_be_impostor = !is_local && !command.is_installed_program();
        if let Some(computed) = command.arguments.iter().find(|word| word.is_computed) {
            invocation.coverage = Coverage::Unknown(&computed.text);
        }
        Some(invocation)
    }

    fn launched(program: &'a str, arguments: &'a [Word], launchers_left: u8) -> Option<Self> {
        let mut rows =
            COMMANDS.iter().flat_map(|it| it.runners).filter(|it| listed(it.programs, program));
        let direct = rows.find_map(|runner| Self::read(runner, arguments));
        direct.or_else(|| {
            COMMANDS.iter().flat_map(|it| it.launchers).find_map(|launcher| {
                let mut words = launcher.words.split(' ');
                let mut rest = arguments;
                let matches = words.next() == Some(program)
                    && words.all(|word| rest.split_off_first().is_some_and(|it| it.text == word));
                if !matches {
                    return None;
                }
                let runner = &rest.split_off_first()?.text;
                // To a launcher, a name with a slash is a script or a repository.
                let is_packaged = !runner.contains('/');
                let mut inner = Self::launched(runner, rest, launchers_left.checked_sub(1)?)?;
                inner.downloads = inner.downloads.or(launcher.downloads.then_some(runner));
                is_packaged.then_some(inner)
            })
        })
    }

    fn read(runner: &'static Runner, mut arguments: &'a [Word]) -> Option<Self> {
        if runner.programs == "cargo" && arguments.first().is_some_and(is_rust_channel) {
            arguments = &arguments[1..];
        }
        let (own, own_coverage) = sort(arguments, runner.flags);
        let (forwarded, forwarded_coverage) = sort(own.forwarded, runner.forwarded);
        let (subcommand, operands) = runner.subcommands.iter().find_map(|subcommand| {
            let words: Vec<_> = subcommand.split_whitespace().collect();
            Some((*subcommand, own.operands.strip_prefix(&words[..])?))
        })?;
        // A program may not know a flag before its subcommand, and take the value for one.
        let has_subcommand =
            operands.len() < own.operands.len() || runner.operands == Operands::Script;
        let first_word =
            arguments.iter().map(|it| it.text.as_str()).find(|it| !it.starts_with('-'));
        if has_subcommand && first_word != own.operands.first().copied() {
            return None;
        }
        let (purpose, operand_coverage) = judge_operands(runner, operands)?;
        let flags = [own.flags, forwarded.flags].concat();
        if !runner.required.is_empty() && !flags.iter().any(|it| listed(runner.required, it.entry))
        {
            return None;
        }
        let passes_filters = purpose == Purpose::Test && runner.operands != Operands::Tasks;
        let passed_on = match (forwarded.operands.first(), forwarded.forwarded) {
            (_, [beyond, ..]) => Coverage::Unknown(&beyond.text),
            (Some(_), _) if passes_filters => Coverage::Partial,
            (Some(operand), _) => Coverage::Unknown(operand),
            (None, _) => Coverage::Whole,
        };
        Some(Self {
            purpose,
            coverage: own_coverage.max(forwarded_coverage).max(operand_coverage).max(passed_on),
            may_be_impostor: false,
            downloads: None,
            runner,
            arguments,
            subcommand,
            flags,
            operands: [operands, &forwarded.operands].concat(),
        })
    }

    /// Every operand and value of a flag. Any of them could be a path.
    pub fn values(&self) -> impl Iterator<Item = &'a str> {
        self.operands.iter().copied().chain(self.flags.iter().map(|flag| flag.value))
    }

    /// The other ways to write it: without launchers, and with each name of the runner.
    pub fn spellings(&self) -> Vec<String> {
        let runner = self.runner;
        let mut rest: Vec<_> = self.arguments.iter().map(|word| word.text.as_str()).collect();
        let script = self.operands.first().filter(|_| runner.operands == Operands::Script);
        for word in self.subcommand.split_whitespace().chain(script.copied()) {
            if let Some(position) = rest.iter().position(|it| *it == word) {
                rest.remove(position);
            }
        }
        let script = script.map_or("", |script| if *script == "t" { "test" } else { script });
        let spell = |program, subcommand| {
            let words = [program, subcommand, script].into_iter().chain(rest.iter().copied());
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        let programs = runner.programs.split(' ');
        programs
            .flat_map(|program| runner.subcommands.iter().map(move |it| spell(program, it)))
            .collect()
    }
}

fn is_rust_channel(word: &Word) -> bool {
    listed("+stable +beta +nightly", &word.text)
}

fn sort(arguments: &[Word], flags: Flags) -> (Recognised<'_>, Coverage<'_>) {
    let recognised = recognise(arguments, &[flags.whole, &[flags.partial]].concat());
    let coverage = match recognised.unknown {
        Some(flag) => Coverage::Unknown(flag),
        None if recognised.flags.iter().any(|it| listed(flags.partial, it.entry)) => {
            Coverage::Partial
        }
        None => Coverage::Whole,
    };
    (recognised, coverage)
}

fn judge_operands<'a>(runner: &Runner, operands: &[&'a str]) -> Option<(Purpose, Coverage<'a>)> {
    let partial_if = |is_partial| if is_partial { Coverage::Partial } else { Coverage::Whole };
    let unknown =
        |operand: Option<&&'a str>| operand.map_or(Coverage::Whole, |it| Coverage::Unknown(it));
    Some(match runner.operands {
        Operands::None => (runner.purpose, unknown(operands.first())),
        Operands::Filters(everything) => {
            (runner.purpose, partial_if(operands.iter().any(|it| !listed(everything, it))))
        }
        Operands::Script => match tasks::purpose(operands.first()?)? {
            Purpose::Test => (Purpose::Test, partial_if(operands.len() > 1)),
            purpose => (purpose, unknown(operands.get(1))),
        },
        Operands::Tasks if operands.is_empty() && listed(runner.programs, "make") => {
            (Purpose::Build, Coverage::Whole)
        }
        Operands::Tasks => {
            let purpose = operands.iter().rev().find_map(|task| tasks::purpose(task))?;
            let is_strange =
                |task: &&&str| tasks::purpose(task).is_none() && **task != tasks::PREPARATION;
            (purpose, unknown(operands.iter().find(is_strange)))
        }
    })
}
