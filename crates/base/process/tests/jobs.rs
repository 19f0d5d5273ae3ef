//! Commands that misbehave. One test, because a job owns all children of its process.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::time::Duration;

use tenter_process::{Ending, Job};

#[test]
fn no_command_outlasts_its_job() {
    let folder = tempfile::tempdir().unwrap();
    let job = |script, limit| Job {
        script,
        arguments: &[],
        folder: folder.path(),
        limit: Duration::from_millis(limit),
    };
    let is_alive = |file| {
        Path::new("/proc")
            .join(fs::read_to_string(folder.path().join(file)).unwrap().trim())
            .exists()
    };

    let (ending, output) =
        job("cat; echo out; echo err >&2; exit 3", 60_000).run(|| false).unwrap();
    assert_eq!(
        (ending.failure().unwrap().as_str(), output.excerpt(100).as_str()),
        ("exit code 3", "out\nerr")
    );

    let leaves_children = "sleep 600 & echo $! >child; setsid sh -c 'echo $$ >daemon; sleep 600' & until [ -s daemon ]; do :; done";
    assert_eq!(job(leaves_children, 60_000).run(|| false).unwrap().0.failure(), None);
    assert!(!is_alive("child") && !is_alive("daemon"));

    assert!(matches!(job("sleep 600", 10).run(|| false).unwrap().0, Ending::TimedOut(_)));

    let flood =
        "trap '' TERM; echo $$ >flood; head -c 9999999 /dev/zero | tr '\\0' x; touch flooded; yes";
    let has_flooded = || folder.path().join("flooded").exists();
    let (ending, output) = job(flood, 60_000).run(has_flooded).unwrap();
    assert_eq!(ending, Ending::Abandoned);
    assert!(output.excerpt(2000).len() <= 2000 && !is_alive("flood"));

    let hostile = ["$(touch x) 'y".as_ref()];
    let (_, output) =
        Job { arguments: &hostile, ..job("echo \"$1\"", 60_000) }.run(|| false).unwrap();
    assert_eq!(output.excerpt(100), "$(touch x) 'y");
}
