//! All that a command or the hooks said, as text that is the same in every run.
//!
//! ```ignore
//! assert_snapshot!(sandbox.show_tenter(&["status"]));
//! assert_snapshot!("not_done", sandbox.show(&session.done()));
//! ```
//!
//! The snapshots are in `snapshots/`, beside the test. Run it with `INSTA_UPDATE=always` to write
//! them anew, and review the difference in git.

use std::fmt::{self, Display, Formatter};
use std::path::Path;
use std::sync::LazyLock;

use hook_contract::Answer;
use regex::Regex;
use serde_json::{Deserializer, Map, Value};
use tenter_simulator::Fired;

use crate::{Printed, Replies, Sandbox, checkout};

/// What differs from run to run, and what stands in its place.
static FILTERS: LazyLock<[(Regex, &str); 7]> = LazyLock::new(|| {
    [
        (r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "[id]"),
        (r"\b[0-9a-f]{16,}\b", "[id]"),
        (r"\b\d{4}-\d\d-\d\dT[\d:.]+Z", "[date]"),
        (r"\b[A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d\b", "[date]"),
        (r" +\d+\.\d ms\b", " [time]"),
        (r"\b(\d+m )?\d+s\b", "[time]"),
        (concat!(r"\b", env!("CARGO_PKG_VERSION"), r"\b"), "[version]"),
    ]
    .map(|(pattern, mark)| (Regex::new(pattern).unwrap(), mark))
});

impl Sandbox {
    /// A [`Printed`], [`Replies`] or any text, for [`assert_snapshot!`](crate::assert_snapshot).
    /// Paths, ids and times are replaced by marks, and control characters are spelt out.
    pub fn show(&self, said: &(impl Display + ?Sized)) -> String {
        let folders: [(&Path, &str); 5] = [
            (&self.project, "[project]"),
            (&self.home, "[home]"),
            (self.home.parent().unwrap(), "[sandbox]"),
            (self.root(), "[sandbox]"),
            (checkout(), "[checkout]"),
        ];
        let mut text = said.to_string();
        for (folder, mark) in folders {
            text = text.replace(folder.to_str().unwrap(), mark);
        }
        for (pattern, mark) in &*FILTERS {
            text = pattern.replace_all(&text, *mark).into_owned();
        }
        let spell = |character: char| match character {
            '\n' | '\t' => character.to_string(),
            _ if character.is_control() => character.escape_unicode().to_string(),
            _ => character.to_string(),
        };
        text.chars().map(spell).collect()
    }

    /// [`show`](Self::show)s each of several, with a blank line between them.
    pub fn show_each(&self, steps: &[impl Display]) -> String {
        steps.iter().map(|step| self.show(step)).collect::<Vec<_>>().join("\n")
    }

    /// Runs `tenter`, and [`show`](Self::show)s the command with what it printed.
    pub fn show_tenter(&self, arguments: &[&str]) -> String {
        self.show(&format!("$ tenter {}\n{}\n", arguments.join(" "), self.tenter(arguments)))
    }
}

impl Display for Printed {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self.code {
            Some(code) => writeln!(formatter, "exit code {code}")?,
            None => writeln!(formatter, "ended by a signal")?,
        }
        section(formatter, "stdout", &self.stdout)?;
        section(formatter, "stderr", &self.stderr)
    }
}

/// Each hook that said anything. A reply in JSON is laid out field by field, as it will be read.
impl Display for Replies {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.is_silent() {
            return writeln!(formatter, "every hook is silent");
        }
        for Fired { name, answer, .. } in &self.0 {
            if *answer == Answer::default() {
                continue;
            }
            writeln!(formatter, "{name}: exit code {}", answer.exit_code)?;
            let objects = Deserializer::from_str(&answer.stdout).into_iter();
            match objects.collect::<Result<Vec<Map<String, Value>>, _>>() {
                Ok(objects) => objects.iter().try_for_each(|object| fields(formatter, object))?,
                Err(_) => section(formatter, "stdout", &answer.stdout)?,
            }
            section(formatter, "stderr", &answer.stderr)?;
        }
        Ok(())
    }
}

fn fields(formatter: &mut Formatter<'_>, object: &Map<String, Value>) -> fmt::Result {
    // The simulator checks the event's name.
    let mut shown = object.iter().filter(|(key, _)| *key != "hookEventName");
    shown.try_for_each(|(key, value)| match value {
        Value::Object(inner) if key == "hookSpecificOutput" => fields(formatter, inner),
        Value::String(text) => writeln!(formatter, "--- {key}\n{text}"),
        other => writeln!(formatter, "--- {key}\n{other}"),
    })
}

fn section(formatter: &mut Formatter<'_>, heading: &str, text: &str) -> fmt::Result {
    if text.is_empty() {
        return Ok(());
    }
    writeln!(formatter, "--- {heading}\n{}", text.strip_suffix('\n').unwrap_or(text))
}
