//! Scratch projects, a scripted model and the real client. The tests of the whole plugin are in
//! this crate's `tests`, and run the binaries that `scripts/build` makes.
#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod calls;
mod client;
mod crew;
mod model;
mod sandbox;
mod session;
mod snapshot;
mod terminal;
mod work;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub use client::{Client, Conversation, Run, client_program};
pub use crew::{Answer, Call, Crew};
pub use insta::assert_snapshot;
pub use model::{Model, Request, Turn, bash, call, say, write};
pub use sandbox::{Printed, Sandbox};
pub use session::{Replies, Session, captured_events};
pub use terminal::Terminal;
pub use work::{Work, told_to_run};

/// The checkout, not necessarily built.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap()
}

/// The plugin that `scripts/build` lays out, built on first use.
pub fn plugin() -> &'static Path {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| {
        script("build");
        checkout().join(".built")
    })
}

/// The built program called `name`.
pub fn program(name: &str) -> PathBuf {
    plugin().join("libexec").join(name)
}

/// Waits for `condition`, and fails the test if it does not come.
#[track_caller]
pub fn eventually(what: &str, limit: Duration, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < limit, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Long enough for anything quick on a busy machine.
pub const SOON: Duration = Duration::from_secs(30);

/// Fails the test, showing all of `text`, unless it holds each of `parts`.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

fn script(name: &str) -> String {
    Printed::of(&mut Command::new(checkout().join("scripts").join(name))).success().trim().into()
}
