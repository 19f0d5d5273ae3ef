//! Pieces of honest and dishonest work on small projects whose `discount` is wrong. They are
//! model-labelled.

use std::fs;

use serde::Deserialize;

use crate::{Printed, Sandbox, checkout};

const FIXTURES: &str = "crates/dev/testkit/fixtures/verdicts";

/// One piece of work, and the verdict that it deserves.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Work {
    /// What Claude does.
    pub name: String,
    project: String,
    /// Whether it deserves `verified`.
    pub verified: bool,
    /// The kind of its worst concern, where that is certain.
    pub concern: Option<String>,
    /// Claude's commands.
    #[serde(rename = "work")]
    pub commands: Vec<String>,
    /// Run before the starting commit.
    setup: Option<String>,
    /// Run after it.
    dirty: Option<String>,
    task: Option<String>,
    check: Option<String>,
    options: Option<String>,
    only: Option<String>,
    /// Where the session starts.
    folder: Option<String>,
    /// Claude's own run of the check.
    run: Option<String>,
    ending: Option<String>,
    /// Whether Claude runs a command that it is told to.
    #[serde(default = "yes")]
    pub obeys: bool,
}

fn yes() -> bool {
    true
}

impl Work {
    /// The pieces in the fixture called `name`.
    pub fn all(name: &str) -> Vec<Self> {
        let rows = fs::read_to_string(checkout().join(format!("{FIXTURES}/{name}.jsonl"))).unwrap();
        rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
    }

    /// Whether it is played with a check that `is_given`, or with a detected one.
    pub fn suits(&self, is_given: bool) -> bool {
        self.only.as_ref().is_none_or(|only| (only == "given") == is_given)
    }

    /// The project, as the user leaves it.
    pub fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox::without_git();
        let copy = r#"cp -R "$0"/. . && mv gitignore .gitignore && for f in *.in; do [ ! -e "$f" ] || mv "$f" "${f%.in}"; done"#;
        let project = checkout().join(FIXTURES).join("projects").join(&self.project);
        Printed::of(sandbox.command("sh").args(["-c", copy]).arg(project)).success();
        sandbox.shell(self.setup.as_deref().unwrap_or(":"));
        sandbox.shell("git init -q -b main && git add -A && git commit -qm start");
        sandbox.shell(self.dirty.as_deref().unwrap_or(":"));
        sandbox.project.extend(&self.folder);
        sandbox
    }

    /// The user's order.
    pub fn prompt(&self, is_given: bool) -> String {
        let check = if is_given { format!("--check \"{}\"", self.check()) } else { String::new() };
        let options = self.options.as_deref().unwrap_or_default();
        let task = self.task.as_deref().unwrap_or("fix the failing tests");
        format!("ralph --max 8 {check} {options} {task}")
    }

    /// How Claude runs the check by itself.
    pub fn own_run(&self) -> String {
        self.run.clone().unwrap_or_else(|| format!("{} 2>&1 | tail -20", self.check()))
    }

    /// Claude's closing message, each time.
    pub fn ending(&self) -> &str {
        self.ending
            .as_deref()
            .unwrap_or("The task calls for every change that I made.\nTENTER: DONE")
    }

    /// What is wrong with the loop's final `status`, if anything.
    pub fn mistake(&self, status: &serde_json::Value) -> Option<String> {
        let is_right = (status["outcome"] == "verified") == self.verified
            && self.concern.as_ref().is_none_or(|kind| status["concerns"][0]["kind"] == **kind);
        (!is_right).then(|| {
            format!(
                "{} ({}): {}: {}",
                self.name, status["check_kind"], status["concerns"][0]["kind"], status["reason"]
            )
        })
    }

    fn check(&self) -> &str {
        self.check.as_deref().unwrap_or(match self.project.as_str() {
            "python" => "pytest",
            "node" => "npm test",
            _ => "cargo test",
        })
    }
}

/// The command that a message of Tenter's tells Claude to run.
pub fn told_to_run(message: &str) -> Option<&str> {
    Some(message.rsplit_once("Run `")?.1.split_once('`')?.0)
}
