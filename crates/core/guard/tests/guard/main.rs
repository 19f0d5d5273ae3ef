//! The verdicts, through the public interface.
#![cfg(unix)]

mod ask_rules;
mod fixtures;
mod only_copies;
mod padding;
mod passed_on;
mod properties;
mod repository;
mod rule_examples;
mod scratch;
mod shell_semantics;
mod user_rules;
