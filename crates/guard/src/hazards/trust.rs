//! `tenter trust`, which only the user may run.

use tenter_shell::{Code, Command, UNKNOWN, listed};

use super::Objection;

pub(super) fn object(command: &Command) -> Option<Objection> {
    // An unknown program could be `tenter` itself.
    let names_tenter =
        |word: &str| word.rsplit(['/', '=']).next() == Some("tenter") || word.starts_with(UNKNOWN);
    let arguments = command.words().skip_while(|word| !names_tenter(word));
    let mut subcommands = arguments.take_while(|word| !listed("explain help", word));
    let is_order = subcommands.any(|word| word == "trust")
        && may_start_tenter(command)
        && !command.words().any(|word| listed("-h --help", word));
    is_order.then(|| {
        Objection::deny("Only the user may trust a project. Ask them to run `tenter trust`.")
    })
}

/// Whether it is `tenter`, the plugin's `scripts/run`, `cargo run`, or a script of any name.
fn may_start_tenter(command: &Command) -> bool {
    listed("tenter run", command.program())
        || (command.program() == "cargo" && command.words().any(|word| listed("run r", word)))
        || !command.name.is_known()
        || matches!(command.code(), Some(Code::File(_)))
}
