//! A `notify.command` that writes down what it is given.

use std::fs;

use serde_json::Value;

use crate::{SOON, Sandbox, eventually};

impl Sandbox {
    /// Makes that command the user's whole configuration.
    pub fn record_calls(&self) {
        self.configure("notify.command = 'cat >>~/calls'");
    }

    /// Waits for `number` calls, and [`show`](Self::show)s the event and the message of all so far.
    #[track_caller]
    pub fn calls(&self, number: usize) -> String {
        let written = || fs::read_to_string(self.home.join("calls")).unwrap_or_default();
        eventually("the user is called", SOON, || written().matches('\n').count() >= number);
        let describe = |line: &str| {
            let facts: Value = serde_json::from_str(line).unwrap();
            format!("{}: {}", facts["event"].as_str().unwrap(), facts["message"].as_str().unwrap())
        };
        self.show(&written().lines().map(describe).collect::<Vec<_>>().join("\n"))
    }
}
