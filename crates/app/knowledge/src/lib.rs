//! What Claude is told about a project.

pub mod memory;
pub mod skills;
