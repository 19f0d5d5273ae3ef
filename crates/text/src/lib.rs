//! Makes text safe to store and to show: without secrets, without control codes, within a budget.

mod fit;

pub use fit::{clip, clip_middle, code_span, count, list, one_line, printable, without_bom};
