//! What the guard has against a line, or against replacing a file.

use std::path::Path;

use tenter_client::transcript::activity_before;
use tenter_config::Workspace;
use tenter_guard::{Activity, Line, Objection, Surroundings, object, object_to_replacing};
use tenter_worktree::History;

use super::policy::object_while_policy_is_broken;
use super::with_surroundings;
use crate::SessionState;

/// The tool call that is judged. What its session did before it tells which files are Claude's.
#[derive(Clone, Copy, Debug, Default)]
pub struct JudgedCall<'a> {
    /// The session's transcript. Without one, every file is the user's.
    pub transcript: Option<&'a Path>,
    /// The session id.
    pub session: Option<&'a str>,
    /// The call's `tool_use_id`.
    pub id: &'a str,
}

/// What the enforcer has against `line`, if anything.
pub fn object_in(workspace: &Workspace, call: JudgedCall, line: Line) -> Option<Objection> {
    judge(workspace, call, |around| object(line, around))
        .or_else(|| object_while_policy_is_broken(workspace))
}

/// What the enforcer has against putting `text` in the place of `file`, if anything.
pub fn object_to_writing(
    workspace: &Workspace,
    call: JudgedCall,
    file: &Path,
    text: &str,
) -> Option<Objection> {
    judge(workspace, call, |around| object_to_replacing(&around.cwd.join(file), text, around))
}

fn judge(
    workspace: &Workspace,
    call: JudgedCall,
    verdict: impl FnOnce(&Surroundings) -> Option<Objection>,
) -> Option<Objection> {
    let activity =
        || call.transcript.map_or_else(Activity::default, |it| activity_before(it, call.id));
    let is_saved = |file: &Path| is_saved_by_loop(workspace, call.session, file).unwrap_or(false);
    with_surroundings(workspace, |around| {
        verdict(&Surroundings { activity: &activity, is_saved: &is_saved, ..*around })
    })
}

fn is_saved_by_loop(workspace: &Workspace, session: Option<&str>, file: &Path) -> Option<bool> {
    let state = SessionState::named(workspace, session?).ok()?;
    let stored = state.live_loop().ok()??;
    let history = History::open(state.folder_of(&stored).path()).ok()??;
    Some(history.can_restore(&stored.project(&workspace.cwd).relative(file), file))
}
