//! The verdicts, through the public interface.
#![cfg(unix)]

mod ask_rules;
mod fixtures;
mod padding;
mod properties;
mod repository;
mod scratch;
mod shell_semantics;
mod user_rules;
