//! All that Tenter knows of each ecosystem and task runner.
//!
//! To add one, write a file with a [`Toolchain`] and list it here.

mod cmake;
mod dotnet;
mod go;
mod jvm;
mod node;
mod php;
mod python;
mod ruby;
mod rust;
pub(crate) mod shell;
mod swift;
mod tasks;

use crate::commands::table::Commands;
use crate::toolchain::Toolchain;

/// The first that knows a command or a file decides. The shell takes what no other does.
pub(crate) static TOOLCHAINS: &[&Toolchain] = &[
    &rust::TOOLCHAIN,
    &node::TOOLCHAIN,
    &python::TOOLCHAIN,
    &go::TOOLCHAIN,
    &jvm::TOOLCHAIN,
    &ruby::TOOLCHAIN,
    &php::TOOLCHAIN,
    &cmake::TOOLCHAIN,
    &dotnet::TOOLCHAIN,
    &swift::TOOLCHAIN,
    &tasks::just::TOOLCHAIN,
    &tasks::make::TOOLCHAIN,
    &shell::TOOLCHAIN,
];

/// The commands that may be approved. They are a table of their own so that the hook which approves
/// them links nothing else.
pub(crate) static COMMANDS: &[&Commands] = &[
    &rust::COMMANDS,
    &node::COMMANDS,
    &python::COMMANDS,
    &go::COMMANDS,
    &jvm::COMMANDS,
    &tasks::make::COMMANDS,
    &tasks::just::COMMANDS,
    &shell::COMMANDS,
];
