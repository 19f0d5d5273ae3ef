//! The `tenter` commands that speak for the user: trust, notes, undo and runs.

use tenter_bash::{Code, Command, UNKNOWN};
use tenter_text::listed;

use crate::Objection;

pub(super) fn object(command: &Command) -> Option<Objection> {
    if starts_a_run(command) && may_start_tenter(command) {
        return Some(Objection::deny(
            "tenter.work",
            "Only the user may start a run, since it gives its sessions permissions of their own.",
            "Show the plan with `--dry-run`, and ask them to start it in a terminal.",
        ));
    }
    // An unknown program could be `tenter` itself.
    let names_tenter =
        |word: &str| word.rsplit(['/', '=']).next() == Some("tenter") || word.starts_with(UNKNOWN);
    let arguments = command.words().skip_while(|word| !names_tenter(word));
    let words: Vec<&str> = arguments.take_while(|word| !listed("explain help", word)).collect();
    let objection = if words.contains(&"trust") {
        Objection::deny(
            "tenter.trust",
            "Only the user may trust a project.",
            "Ask them to run `tenter trust`.",
        )
    } else if words
        .windows(2)
        .any(|pair| pair[0] == "memory" && listed("add edit forget import", pair[1]))
    {
        Objection::ask(
            "tenter.notes",
            "This changes the user's own notes.",
            "They can begin a prompt with `remember:`.",
        )
    } else if words.contains(&"undo") {
        Objection::ask(
            "tenter.undo",
            "This takes back a loop's work in the user's files.",
            "They can run `tenter undo` themselves.",
        )
    } else {
        return None;
    };
    let asks_for_help = command.words().any(|word| listed("-h --help", word));
    (may_start_tenter(command) && !asks_for_help).then_some(objection)
}

fn starts_a_run(command: &Command) -> bool {
    let from_program = command.words().skip_while(|word| word.rsplit('/').next() != Some("tenter"));
    let mut words = from_program.skip(1).skip_while(|word| word.starts_with('-'));
    words.next() == Some("work")
        && !words.take_while(|word| *word != "--").any(|word| listed("--dry-run -h --help", word))
}

/// Whether it is `tenter`, the plugin's `scripts/run`, `cargo run`, or a script of any name.
fn may_start_tenter(command: &Command) -> bool {
    listed("tenter run", command.program())
        || (command.program() == "cargo" && command.words().any(|word| listed("run r", word)))
        || !command.name.is_known()
        || matches!(command.code(), Some(Code::File(_)))
}
