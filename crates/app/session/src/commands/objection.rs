//! What the guard has against a line.

use tenter_config::Workspace;
use tenter_guard::{Objection, object};

use super::with_surroundings;

/// What the enforcer has against `line`, if anything.
pub fn object_in(workspace: &Workspace, line: &str) -> Option<Objection> {
    with_surroundings(workspace, |around| object(line, around))
}
