//! Records and journals under contention and damage.

use std::time::Duration;
use std::{fs, thread};

use serde::{Deserialize, Serialize};
use tenter_store::{Entry, Record, Store};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Count(u32);

impl Record for Count {
    const NAME: &'static str = "count";
}

impl Entry for Count {
    const JOURNAL: &'static str = "counts";
    const GENERATION_BYTES: u64 = 1000;
}

#[test]
fn concurrent_updates_all_land() {
    let home = tempfile::tempdir().unwrap();
    let add = || {
        Store::at(home.path())
            .session("s")
            .unwrap()
            .update(|count: &mut Count| count.0 += 1)
            .unwrap();
    };
    thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| (0..25).for_each(|_| add())))));
    assert_eq!(Store::at(home.path()).session("s").unwrap().read::<Count>().unwrap(), Count(200));
}

#[test]
fn a_damaged_record_is_set_aside_and_reported() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::at(home.path());
    let session = store.session("s").unwrap();
    session.write(&Count(1)).unwrap();
    for (number, damage) in [(1, "{\"format\":1,\"da"), (2, "")] {
        fs::write(session.path().join("count.json"), damage).unwrap();
        assert_eq!(session.read::<Count>().unwrap(), Count(0));
        assert_eq!(
            fs::read_to_string(session.path().join(format!("count.{number}.damaged"))).unwrap(),
            damage
        );
        assert!(store.take_notices()[0].contains("set aside"));
    }
    fs::write(session.path().join("count.json"), "never read").unwrap();
    session.write(&Count(2)).unwrap();
    assert_eq!(session.damaged_files().len(), 3);
}

#[test]
fn a_record_from_a_newer_release_is_left_alone() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::at(home.path());
    let (file, newer) = (home.path().join("count.json"), r#"{"format":2,"data":"other"}"#);
    fs::write(&file, newer).unwrap();
    let error = store.shared().unwrap().update(|count: &mut Count| count.0 += 1).unwrap_err();
    assert!(error.to_string().contains("newer Tenter"));
    assert_eq!(fs::read_to_string(file).unwrap(), newer);
}

#[test]
fn a_held_lock_stops_writers_but_not_readers() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::at(home.path());
    let session = store.session("s").unwrap().with_lock_timeout(Duration::ZERO);
    session.write(&Count(7)).unwrap();
    let _held = session.lock("count", Duration::ZERO).unwrap().unwrap();
    assert!(session.write(&Count(8)).unwrap_err().to_string().contains("holds the lock"));
    assert_eq!(session.read::<Count>().unwrap(), Count(7));
}

#[test]
fn ids_cannot_leave_the_folder() {
    let store = Store::at(&std::env::temp_dir());
    for id in ["../../x", "/etc", "..", "", "a/b", "a\\b", "a\0", &"a".repeat(200)] {
        assert!(store.session(id).is_err(), "{id}");
    }
}

#[test]
fn a_journal_is_bounded_and_survives_a_torn_line() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::at(home.path());
    fs::write(home.path().join("counts.jsonl"), "{\"format\":1,").unwrap();
    store.append(&Count(0)).unwrap();
    assert_eq!(store.entries::<Count>().unwrap(), [Count(0)]);
    (1..=500).for_each(|number| store.append(&Count(number)).unwrap());
    let entries = store.entries::<Count>().unwrap();
    assert!((40..90).contains(&entries.len()) && entries.last() == Some(&Count(500)));
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_look() {
    use std::os::unix::fs::PermissionsExt;

    let home = tempfile::tempdir().unwrap();
    Store::at(&home.path().join("t")).session("s").unwrap().write(&Count(1)).unwrap();
    for path in ["t", "t/sessions", "t/sessions/s", "t/sessions/s/count.json"] {
        assert_eq!(
            fs::metadata(home.path().join(path)).unwrap().permissions().mode() & 0o077,
            0,
            "{path}"
        );
    }
}

#[test]
fn a_value_that_only_a_later_release_knows_is_left_alone() {
    #[derive(Debug, Default, Serialize, Deserialize)]
    enum Outcome {
        #[default]
        Known,
    }
    impl Record for Outcome {
        const NAME: &'static str = "outcome";
    }

    let home = tempfile::tempdir().unwrap();
    let (file, text) = (home.path().join("outcome.json"), r#"{"format":1,"data":"Later"}"#);
    std::fs::write(&file, text).unwrap();
    let error = Store::at(home.path()).shared().unwrap().read::<Outcome>().unwrap_err();
    assert!(error.to_string().ends_with("is from a newer Tenter; update Tenter"), "{error}");
    assert_eq!(std::fs::read_to_string(file).unwrap(), text);
}
