//! Which tests a project had when a loop began, to tell a fix from a test that was taken away.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::dialects::{Test, may_hold_tests, tests_in};
use crate::{MAX_FILE, Project, Snapshot, git};

/// The tests at one moment. Git remembers the committed files, so only the others are listed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Census {
    root: PathBuf,
    head: Option<String>,
    uncommitted: BTreeMap<String, Vec<Test>>,
}

impl Census {
    /// The tests of `project`, of which `now` is a fresh snapshot.
    pub fn take(project: &Project, now: &Snapshot) -> Self {
        let sources = now.files.keys().filter(|path| may_hold_tests(path));
        let uncommitted =
            sources.map(|path| (path.clone(), tests_on_disk(project, path))).collect();
        Self { root: project.root.clone(), head: now.head.clone(), uncommitted }
    }

    /// Each test that has been deleted or skipped since, as in "deleted adds (src/lib.rs)". One
    /// that moved to another file is neither.
    pub fn losses(&self, project: &Project, now: &Snapshot) -> Result<Vec<String>> {
        let committed = match (&self.head, &now.head) {
            // A history that was rewritten and pruned leaves nothing to compare with.
            (Some(from), Some(to)) if from != to => {
                git::diff(&project.root, from, to).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        // Another work tree never had this one's uncommitted files.
        let mut before =
            if project.root == self.root { self.uncommitted.clone() } else { BTreeMap::new() };
        let paths = committed.iter().chain(now.files.keys()).chain(self.uncommitted.keys());
        let paths: BTreeSet<&str> =
            paths.map(String::as_str).filter(|path| may_hold_tests(path)).collect();

        let in_git: Vec<&str> =
            paths.iter().copied().filter(|path| !before.contains_key(*path)).collect();
        if let Some(head) = self.head.as_ref().filter(|_| !in_git.is_empty()) {
            git::each_file(&project.root, head, &in_git, |path, source| {
                before.insert(path.into(), tests_in(path, source));
            })?;
        }

        // What is the same in its own file is set aside first, so that a namesake cannot cover a
        // loss.
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        for path in paths {
            let mut after = tests_on_disk(project, path);
            for test in before.remove(path).unwrap_or_default() {
                match after.iter().position(|other| *other == test) {
                    Some(index) => drop(after.remove(index)),
                    None if test.skipped => {}
                    None => gone.push((path, test.name)),
                }
            }
            new.extend(after.into_iter().map(|test| (path, test)));
        }
        let mut arrivals = HashMap::<&str, usize>::new();
        for (_, test) in new.iter().filter(|(_, test)| !test.skipped) {
            *arrivals.entry(&test.name).or_default() += 1;
        }
        let skipped: BTreeSet<(&str, &str)> = new
            .iter()
            .filter(|(_, test)| test.skipped)
            .map(|(path, test)| (*path, test.name.as_str()))
            .collect();

        let mut losses: Vec<String> =
            skipped.iter().map(|(path, name)| format!("skipped {name} ({path})")).collect();
        for (path, name) in &gone {
            match arrivals.get_mut(name.as_str()) {
                Some(moved @ 1..) => *moved -= 1,
                _ if skipped.contains(&(path, name)) => {}
                _ => losses.push(format!("deleted {name} ({path})")),
            }
        }
        Ok(losses)
    }
}

fn tests_on_disk(project: &Project, path: &str) -> Vec<Test> {
    let is_source =
        |file: &PathBuf| file.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE);
    let bytes =
        project.locate(path).ok().flatten().filter(is_source).and_then(|file| fs::read(file).ok());
    bytes.map_or_else(Vec::new, |bytes| tests_in(path, &String::from_utf8_lossy(&bytes)))
}
