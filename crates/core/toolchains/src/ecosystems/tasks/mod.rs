//! Task runners, which serve any language.

pub(super) mod just;
pub(super) mod make;
mod recipes;
mod restore;
