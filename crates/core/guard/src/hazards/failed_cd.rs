//! What the rest of a line would do if its `cd` did not happen, as in `cd missing; rm -rf *`.

use std::path::Path;

use tenter_bash::Script;
use tenter_text::listed;

use super::judge::{Judge, Sight};
use crate::{Line, Objection};

pub(super) fn object(line: Line, script: &Script, judge: Judge) -> Option<Objection> {
    let changes_folder = script.commands.iter().any(|it| listed("cd chdir pushd", it.program()));
    if judge.sight != Sight::Local || !changes_folder {
        return None;
    }
    let script = judge
        .around
        .with_start(|start| line.shell.read_if_cd_fails(line.text, start, &Path::is_dir))?;
    let objection = judge.commands(&script.commands)?;
    Some(Objection {
        reason: format!("The line goes on if its `cd` fails or is skipped. {}", objection.reason),
        safer_way: "Join the commands with `&&`.".to_owned(),
        ..objection
    })
}
