//! Pruning and the roster, in folders of the test's own and with a clock that stands still.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use tempfile::TempDir;
use tenter_config::{UserFolders, Workspace};
use tenter_session::SessionState;
use tenter_session::agents::{Brief, Launch, Roster};
use tenter_session::upkeep::{Pruned, Retention, prune};
use tenter_store::{Clock, Tick};
use tenter_text::Redacted;

/// The workspace in `root`, as it will be in `days`.
fn workspace_after(root: &Path, days: u64) -> Workspace {
    let then = UNIX_EPOCH.elapsed().unwrap() + Duration::from_hours(24 * days);
    let clock = Clock::Fixed(Tick(then.as_secs() * 1000));
    let folders = UserFolders { state: Some(root.join("state")), ..UserFolders::default() };
    Workspace::open(root, root, folders, clock)
}

#[test]
fn saved_trees_go_with_their_session() {
    let root = TempDir::new().unwrap();
    let today = workspace_after(root.path(), 0);
    SessionState::named(&today, "s").unwrap().child("loop-1").child("contents").raise("a").unwrap();
    let prune_after = |days| prune(&workspace_after(root.path(), days), Retention::ON_REQUEST);

    assert_eq!(prune_after(6).unwrap(), Pruned::default());
    assert_eq!(prune_after(8).unwrap(), Pruned { sessions: 1, live_loops: 0 });
    let left = fs::read_dir(root.path().join("state")).unwrap().flatten();
    assert_eq!(left.map(|entry| entry.file_name()).collect::<Vec<_>>(), ["sessions"]);
    assert!(SessionState::all(&today).unwrap().is_empty());
}

#[cfg(unix)]
#[test]
fn only_links_to_releases_that_are_gone_are_removed() {
    let root = TempDir::new().unwrap();
    let workspace = workspace_after(root.path(), 0);
    let links = workspace.store.shared().unwrap().child("bin");
    links.child("installed").link("tenter", root.path()).unwrap();
    links.child("removed").link("tenter", &root.path().join("gone")).unwrap();
    prune(&workspace, Retention::AUTOMATIC).unwrap();
    assert!(links.child("installed").path().exists() && !links.child("removed").path().exists());
}

#[test]
fn an_agent_answers_to_the_name_that_it_was_launched_with() {
    let mut roster = Roster::default();
    let launch = Launch {
        tool_use_id: Redacted::identifier("call"),
        kind: Redacted::identifier("tester"),
        name: Some(Redacted::identifier("Worker-1")),
        description: Redacted::default(),
        brief: Brief::default(),
        at: Tick(0),
    };
    assert!(roster.admit(launch, 1));
    roster.start("a1", "tester", None, Tick(1));
    let agent = roster.find("a1").unwrap();
    assert_eq!(
        ["worker-1", "Worker-1@team", "worker"].map(|name| agent.is_called(name)),
        [true, true, false]
    );
}
