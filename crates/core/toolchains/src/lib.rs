//! What Tenter knows of each ecosystem: its commands, test files, settings and reports.
//!
//! The knowledge is in `ecosystems`, one file or folder each. The other modules ask all of them:
//!
//! - [`detect`] finds a project's test commands, and [`route`] follows a command to its runners.
//! - [`role`] sorts paths. [`Route::starting_version`] and [`starting_version`] say what must
//!   stand at a path when the starting check runs on the new code.
//! - [`Reader`] turns a run's output into [`TestReport`]s.
//! - [`Invocation`] and [`succeeded`] recognise plain build, test and lint commands.
//!
//! Paths are relative to the tree's root, with `/`. The root itself is the empty path.

mod commands;
mod detect;
mod ecosystems;
mod exits;
mod files;
pub mod installation;
mod inventory;
mod manifest;
mod report;
mod roles;
mod route;
mod scratch;
mod tokens;
mod toolchain;
mod versions;

pub use commands::{
    Coverage, Invocation, Purpose, Success, is_harmless_variable, is_transparent_wrapper, succeeded,
};
pub use detect::{Detected, detect};
pub use exits::exits_when_loaded;
pub use files::{Disk, Files, is_within};
pub use inventory::{DeclaredTest, declared_tests};
pub use report::{Reader, Status, Test, TestReport, is_routine_line};
pub use roles::{
    Role, is_dependency_folder, is_generated_folder, is_generated_on_disk, is_settings_folder, role,
};
pub use route::{Route, route};
pub use scratch::{scratch_environment, stale_caches, steers_tests};
pub use toolchain::{Ecosystem, ecosystem_of};
pub use versions::{Version, may_hide_tests, starting_version};
