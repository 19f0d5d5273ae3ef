//! `hook-contract` against what lies outside it: the client's payloads and the manual.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

mod guide;
mod payloads;
