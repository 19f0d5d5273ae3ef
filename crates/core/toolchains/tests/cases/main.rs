//! Data-driven tests. The cases are in the text files beside this one.

mod any_input;
mod archive;
mod projects;
mod reports;
mod scratch;
mod successes;
mod versions;
