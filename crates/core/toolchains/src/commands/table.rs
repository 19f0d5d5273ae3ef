//! The form in which ecosystems list runners and their flags, in the notation of
//! [`tenter_bash::recognise`].
//!
//! A flag is listed only if it cannot rewrite sources, write to a path of the caller's choice,
//! install, publish, or name a program or configuration to run.

use crate::Purpose;

pub(crate) struct Runner {
    /// Programs that are all the same runner.
    pub programs: &'static str,
    /// Each way to write the operands that select it.
    pub subcommands: &'static [&'static str],
    pub purpose: Purpose,
    pub flags: Flags,
    /// The flags after `--`.
    pub forwarded: Flags,
    /// Flags without one of which it rewrites files or never ends.
    pub required: &'static str,
    pub operands: Operands,
}

#[derive(Clone, Copy)]
pub(crate) struct Flags {
    /// Flags with which it still does all its work and still fails if that does.
    pub whole: &'static [&'static str],
    /// Flags with which it may do less.
    pub partial: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operands {
    None,
    /// Names or paths that select a part of the project, unless they are one of these.
    Filters(&'static str),
    /// Names of tasks, which decide the purpose.
    Tasks,
    /// The name of a script, which decides the purpose, and then filters.
    Script,
}

pub(crate) const NO_FLAGS: Flags = Flags { whole: &[], partial: "" };

pub(crate) const PLAIN: Runner = Runner {
    programs: "",
    subcommands: &[""],
    purpose: Purpose::Lint,
    flags: NO_FLAGS,
    forwarded: NO_FLAGS,
    required: "",
    operands: Operands::Filters(". ./"),
};

/// The commands of one ecosystem that may be approved.
pub(crate) struct Commands {
    pub runners: &'static [Runner],
    pub launchers: &'static [Launcher],
    /// Where a project keeps its own copies of runners.
    pub local_folders: &'static str,
    /// Scripts that a project keeps to start a runner.
    pub wrappers: &'static str,
}

pub(crate) const NO_COMMANDS: Commands =
    Commands { runners: &[], launchers: &[], local_folders: "", wrappers: "" };

/// A program that finds a runner in the project's environment and starts it.
pub(crate) struct Launcher {
    pub words: &'static str,
    /// Whether it downloads a runner that the project lacks.
    pub downloads: bool,
}
