//! What stands in for the rules of a policy that cannot be read whole.

use tenter_config::Workspace;
use tenter_guard::{Objection, Severity};

/// The mistake may hide a rule against any line, so the user is asked about each.
pub(super) fn object_while_policy_is_broken(workspace: &Workspace) -> Option<Objection> {
    let mistake = workspace.config.policy.mistakes().next()?;
    Some(Objection {
        severity: Severity::Ask,
        rule: "tenter.broken-policy".into(),
        reason: format!("The machine's policy has a mistake, which may hide a rule: {mistake}."),
        safer_way: "Tell the user that an administrator must mend it.".into(),
    })
}
