//! just.

use super::make::{follow_targets, load};
use super::recipes::Dialect;
use super::restore::starting_version;
use crate::commands::table::{Commands, NO_COMMANDS, Operands, PLAIN, Runner};
use crate::files::{FilePath, Folder};
use crate::route::{Call, Walk};
use crate::toolchain::{BLANK, Toolchain};
use crate::{Detected, Role};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    detect,
    follow,
    role: |file| is_justfile(file).then_some(Role::Manifest),
    starting_version: |change| {
        is_justfile(&change.file).then(|| starting_version(change, Dialect::Just))
    },
    ..BLANK
};

pub(crate) const COMMANDS: Commands = Commands {
    runners: &[Runner { programs: "just", operands: Operands::Tasks, ..PLAIN }],
    ..NO_COMMANDS
};

const JUSTFILES: &str = "justfile Justfile .justfile";

fn is_justfile(file: &FilePath) -> bool {
    matches!(file.name, "justfile" | "Justfile" | ".justfile") || file.extension == "just"
}

fn detect(folder: &Folder) -> Vec<Detected> {
    match folder.first(JUSTFILES) {
        Some(name) if load(folder, name, Dialect::Just).0.has_target("test") => {
            folder.tested_by(None, "just test")
        }
        _ => Vec::new(),
    }
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    if !call.is("just") {
        return false;
    }
    let nearest = call.folder.ancestors().find_map(|it| Some((it.first(JUSTFILES)?, it)));
    let Some((name, folder)) = nearest else { return false };
    let (recipes, paths) = load(&folder, name, Dialect::Just);
    let words = call.words().iter().map(|word| word.text.clone());
    let (targets, others): (Vec<_>, Vec<_>) = words.partition(|word| recipes.has_target(word));
    walk.narrow_if(call, !others.is_empty());
    follow_targets(&Call { folder, ..call.clone() }, &recipes, &paths, targets, walk);
    true
}
