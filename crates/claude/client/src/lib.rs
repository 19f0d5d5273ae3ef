//! What Tenter knows of Claude Code beyond the wire format.

pub mod transcript;
