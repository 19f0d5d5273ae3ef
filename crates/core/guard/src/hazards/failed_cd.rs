//! What the rest of a line would do if its `cd` did not happen, as in `cd missing; rm -rf *`.

use std::path::Path;

use tenter_bash::{Script, Shell};
use tenter_text::listed;

use super::{Sight, object_in_sight};
use crate::{Objection, Surroundings};

pub(super) fn object(
    shell: Shell,
    line: &str,
    script: &Script,
    around: &Surroundings,
    sight: Sight,
) -> Option<Objection> {
    let changes_folder = script.commands.iter().any(|it| listed("cd chdir pushd", it.program()));
    if sight != Sight::Local || !changes_folder {
        return None;
    }
    let script = around.with_start(|start| shell.read_if_cd_fails(line, start, &Path::is_dir))?;
    let objection = object_in_sight(&script.commands, around, sight)?;
    Some(Objection {
        reason: format!("The line goes on if its `cd` fails or is skipped. {}", objection.reason),
        safer_way: "Join the commands with `&&`.".to_owned(),
        ..objection
    })
}
