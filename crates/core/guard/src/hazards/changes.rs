//! Which files a command changes, and how.

use tenter_bash::{Arguments, Command, Redirect, Word};
use tenter_text::listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Creates it, adds to it or edits it.
    Edit,
    /// Replaces what a file holds.
    Overwrite,
    /// Deletes a file.
    Delete,
    /// Deletes it with everything inside.
    DeleteTree,
    /// Takes it away from where it is.
    Move,
    /// Changes the owner or permissions of everything inside.
    Reown,
}

pub(crate) struct Change {
    pub effect: Effect,
    pub path: Word,
}

/// Which arguments name the files that are changed.
#[derive(Clone, Copy)]
enum Targets {
    Operands,
    /// The last operand or the value of `-t`, and the other operands' names within it.
    Destination,
    /// The values of these flags.
    Values(&'static str),
}

struct Writer {
    programs: &'static str,
    /// Flags that take a value.
    valued: &'static str,
    targets: Targets,
    /// What it does without any of the `flags`.
    effect: Option<Effect>,
    flags: &'static str,
    /// What it does with one of them.
    flagged: Effect,
}

const EDITOR: Writer = Writer {
    programs: "",
    valued: "",
    targets: Targets::Operands,
    effect: Some(Effect::Edit),
    flags: "",
    flagged: Effect::Edit,
};
const OVERWRITER: Writer = Writer { effect: Some(Effect::Overwrite), ..EDITOR };
pub(crate) const RSYNC_VALUED: &str = "-e -f --exclude --exclude-from --include --include-from \
    --filter --files-from --rsh --rsync-path --link-dest --backup-dir --log-file --chown --chmod";
const DESTINATION: &str = "-t --target-directory";
/// A destination is copied for every source, so a longer one is judged only as itself.
const LONGEST_DESTINATION: usize = 512;

const fn saving_to(programs: &'static str, flags: &'static str) -> Writer {
    Writer { programs, valued: flags, targets: Targets::Values(flags), ..EDITOR }
}

const WRITERS: &[Writer] = &[
    Writer {
        programs: "rm unlink srm",
        effect: Some(Effect::Delete),
        flags: "-r -R --recursive",
        flagged: Effect::DeleteTree,
        ..EDITOR
    },
    Writer { programs: "rimraf trash trash-put", effect: Some(Effect::DeleteTree), ..EDITOR },
    Writer { programs: "shred", valued: "-n -s", effect: Some(Effect::Delete), ..EDITOR },
    Writer { programs: "truncate", valued: "-s -r --size --reference", ..OVERWRITER },
    Writer { programs: "tee sponge", flags: "-a --append", ..OVERWRITER },
    Writer {
        programs: "cp mv install",
        valued: DESTINATION,
        targets: Targets::Destination,
        flags: "-b -i -n --backup --interactive --no-clobber",
        ..OVERWRITER
    },
    Writer { programs: "rsync scp", valued: RSYNC_VALUED, targets: Targets::Destination, ..EDITOR },
    Writer { programs: "touch mkdir rmdir ln mkfifo patch ed ex vi vim nano chattr", ..EDITOR },
    Writer { programs: "sed perl yq", effect: None, flags: "-i --in-place --inplace", ..EDITOR },
    Writer {
        programs: "chmod chown chgrp",
        flags: "-R --recursive",
        flagged: Effect::Reown,
        ..EDITOR
    },
    Writer { effect: None, flags: "-x --extract", ..saving_to("tar", "-C --directory") },
    saving_to("unzip", "-d"),
    saving_to("curl sort", "-o --output --output-dir"),
    saving_to("wget", "-O -P --output-document --directory-prefix"),
];

pub(crate) fn of(command: &Command) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut add = |effect, paths: Vec<Word>| {
        changes.extend(paths.into_iter().map(|path| Change { effect, path }));
    };
    for redirect in &command.redirects {
        match redirect {
            Redirect::Write(file) => add(Effect::Overwrite, vec![file.clone()]),
            Redirect::Append(file) => add(Effect::Edit, vec![file.clone()]),
            Redirect::Read(_) | Redirect::Text(_) => {}
        }
    }
    let program = command.program();
    if program == "find" && command.words().any(|word| word == "-delete") {
        add(Effect::DeleteTree, command.found());
    } else if program == "dd" {
        let operands = command.arguments.iter().filter_map(Word::as_assignment);
        add(Effect::Overwrite, operands.filter(|it| it.0 == "of").map(|it| it.1).collect());
    } else if let Some(writer) = WRITERS.iter().find(|writer| listed(writer.programs, program)) {
        let arguments = Arguments::parse(&command.arguments, writer.valued);
        let effect = if arguments.has(writer.flags) { Some(writer.flagged) } else { writer.effect };
        let Some(effect) = effect else { return changes };
        match writer.targets {
            Targets::Operands => add(effect, arguments.operands.iter().copied().cloned().collect()),
            Targets::Values(flags) => add(effect, arguments.values(flags).cloned().collect()),
            Targets::Destination => changes.extend(transfer(program, &arguments, effect)),
        }
    }
    changes
}

fn transfer(program: &str, arguments: &Arguments, effect: Effect) -> Vec<Change> {
    let mut sources = &arguments.operands[..];
    let named = arguments.values(DESTINATION).next();
    let Some(destination) = named.or_else(|| sources.split_off_last().copied()) else {
        return Vec::new();
    };
    if program == "rsync" && arguments.has("-n --dry-run") {
        return Vec::new();
    }
    let prunes = arguments.flag_names().any(|flag| flag.starts_with("--del"));
    let mut changes = vec![Change { effect, path: destination.clone() }];
    for source in sources {
        let name = source.text.rsplit('/').next().filter(|name| *name != "..").unwrap_or_default();
        if destination.text.len() <= LONGEST_DESTINATION {
            let path = destination.with_text(format!("{}/{name}", destination.text));
            changes.push(Change { effect: if prunes { Effect::DeleteTree } else { effect }, path });
        }
        if program == "mv" {
            let is_discarded = destination.text == "/dev/null";
            let effect = if is_discarded { Effect::DeleteTree } else { Effect::Move };
            changes.push(Change { effect, path: (*source).clone() });
        }
    }
    changes
}
