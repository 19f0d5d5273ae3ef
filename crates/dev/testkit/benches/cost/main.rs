//! What Tenter costs, beside its peer and beside `cat`. Run it with `scripts/bench`.
#![expect(clippy::unwrap_used, clippy::print_stdout, reason = "a benchmark")]

mod conversation;
mod events;
mod plans;
mod scale;
mod timing;

use std::env;
use std::path::{Path, PathBuf};

type Section = (&'static str, fn(&Path));

const SECTIONS: [Section; 4] = [
    ("events", events::run),
    ("scale", scale::run),
    ("conversation", conversation::run),
    ("plans", plans::run),
];

fn main() {
    let Some(peer) = env::var_os("TENTER_PEER").map(PathBuf::from) else {
        return println!("Run scripts/bench.");
    };
    let chosen: Vec<String> =
        env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in SECTIONS
        .into_iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|one| one == name))
    {
        println!("\n## {name}\n");
        run(&peer);
    }
}
