//! Notes, in folders of the test's own and with no process.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;

use serde_json::json;
use tempfile::TempDir;
use tenter_config::{UserFolders, Workspace};
use tenter_knowledge::memory::{Memory, follow_rename, omc_notes, stranded_notes};
use tenter_store::{Clock, Tick};

struct Disk(TempDir);

impl Disk {
    /// A disk whose project `shop` has one note.
    fn new() -> Self {
        let disk = Self(TempDir::new().unwrap());
        disk.add_note("shop", "Use tabs");
        disk
    }

    fn open(&self, project: &str) -> Workspace {
        let folder = self.0.path().join(project);
        fs::create_dir_all(&folder).unwrap();
        let folders =
            UserFolders { state: Some(self.0.path().join("state")), ..UserFolders::default() };
        Workspace::open(&folder, &folder, folders, Clock::Fixed(Tick(0)))
    }

    fn add_note(&self, project: &str, text: &str) {
        Memory::update(&self.open(project), |memory| memory.add(text)).unwrap().unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.0.path().join(from), self.0.path().join(to)).unwrap();
    }

    /// The notes that a session in `project` starts with.
    fn notes(&self, project: &str) -> Vec<String> {
        let workspace = self.open(project);
        follow_rename(&workspace).unwrap();
        Memory::of(&workspace).unwrap().notes.iter().map(|note| note.text.to_string()).collect()
    }
}

#[test]
fn notes_follow_there_and_back_and_a_forgotten_one_stays_forgotten() {
    let disk = Disk::new();
    disk.rename("shop", "store");
    assert_eq!(disk.notes("store"), ["Use tabs"]);
    Memory::update(&disk.open("store"), |memory| memory.forget(1)).unwrap().unwrap();
    disk.add_note("store", "Use spaces");
    disk.rename("store", "shop");
    assert_eq!(disk.notes("shop"), ["Use spaces"]);
}

#[test]
fn a_folder_that_is_set_aside_for_a_new_clone_leaves_the_notes_in_both() {
    let disk = Disk::new();
    disk.rename("shop", "shop.old");
    assert_eq!(disk.notes("shop"), ["Use tabs"]);
    assert_eq!(disk.notes("shop.old"), ["Use tabs"]);
    assert_eq!(disk.notes("shop"), ["Use tabs"]);
}

#[test]
fn another_folder_gets_none_and_can_find_them() {
    let disk = Disk::new();
    disk.rename("shop", "store");
    assert!(disk.notes("elsewhere/shop").is_empty());
    let stranded = stranded_notes(&disk.open("elsewhere/shop"), &[]).unwrap();
    assert_eq!(stranded.iter().map(|it| it.notes).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_note_loses_only_a_certain_secret() {
    let disk = Disk::new();
    disk.add_note("other", "Test with SECRET_KEY=test, push with ghp_Zx81Qw7eRt55Yu3iOp09");
    assert_eq!(disk.notes("other"), ["Test with SECRET_KEY=test, push with [redacted]"]);
}

#[test]
fn what_omc_guessed_is_not_imported() {
    let file = json!({
        "customNotes": [
            {"source": "learned", "content": "Node.js v22.1.0"},
            {"source": "manual", "content": "Use tabs"},
            {"content": "Typed into the file"},
        ],
        "userDirectives": [
            {"source": "inferred", "directive": "User frequently runs: ls"},
            {"source": "explicit", "directive": "Never touch vendor"},
        ],
    });
    assert_eq!(
        omc_notes(&file.to_string()).unwrap(),
        ["Use tabs", "Typed into the file", "Never touch vendor"]
    );
}
