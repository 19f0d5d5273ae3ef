//! How long a loop that nobody resumes is kept.

use serde_json::json;
use testkit::Sandbox;

use crate::UNTIL_FIXED;

#[test]
fn a_paused_loop_is_kept_for_ninety_days() {
    let sandbox = Sandbox::new(&[]);
    let session = sandbox.session("s");
    session.prompt(UNTIL_FIXED);
    session.fire("session-end", json!({}));
    let prune_after = |days: u64| {
        let then = std::time::SystemTime::now() - std::time::Duration::from_hours(24 * days);
        let folder = std::fs::File::open(sandbox.state().join("sessions/s")).unwrap();
        folder.set_modified(then).unwrap();
        sandbox.json(&["prune"])
    };
    assert_eq!(prune_after(89), json!({"sessions": 0, "live_loops": 1}));
    assert_eq!(prune_after(91), json!({"sessions": 1, "live_loops": 0}));
    assert_eq!(sandbox.shell("find \"$XDG_DATA_HOME\" -name 'loop*'"), "");
}
