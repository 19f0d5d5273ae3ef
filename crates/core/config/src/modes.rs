//! Modes are data: five built in, and one for each `modes/NAME.toml`.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::Span;
use crate::schema::{self, Report, schema};
use crate::settings::never;
use crate::sources::Source;

const MAX_INSTRUCTIONS: usize = 4000;
const MAX_PHASES: usize = 12;
const MAX_WORD: usize = 40;
/// The slash commands that are not modes.
const RESERVED: [&str; 5] = ["cancel", "resume", "start", "status", "tenter"];

/// What a loop must reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Claude says DONE, and then the check passes.
    #[default]
    Done,
    /// The check passes, whatever Claude says.
    Check,
}

schema! {
    /// A way of working that the loop enforces.
    #[derive(Clone, Debug)]
    pub struct Mode {
        /// Its name, by default the stem of its file.
        "name" => name: String = String::new(), if never;
        /// The words that start it, by default its name.
        "keywords" => keywords: Vec<String> = Vec::new(), if never;
        /// What Claude is told at the start.
        "instructions" => instructions: String = String::new(), if never;
        /// Steps that DONE closes one at a time.
        "phases" => phases: Vec<String> = Vec::new(), if never;
        /// What ends it.
        "until" => until: Goal = Goal::Done, if never;
        /// Whether subagents have roles, and owe the files that their briefs name.
        "team" => team: bool = false, if never;
        /// Its own limit of iterations.
        "max" => max: Option<NonZeroU32> = None, if never;
        /// Its own limit of running time.
        "timeout" => timeout: Option<Span> = None, if never;
    }
}

/// A built-in mode, whose instructions are the text of its slash command.
macro_rules! built_in {
    ($name:literal) => {
        Mode {
            name: $name.into(),
            keywords: built_in_keywords($name),
            instructions: after_front_matter(include_str!(concat!(
                "../../../../skills/",
                $name,
                "/SKILL.md"
            )))
            .into(),
            ..Mode::default()
        }
    };
}

impl Mode {
    pub(crate) fn built_in() -> Vec<Self> {
        vec![
            built_in!("ralph"),
            built_in!("ultrawork"),
            Self {
                phases: ["plan", "build", "verify", "review"].map(String::from).into(),
                ..built_in!("autopilot")
            },
            Self { until: Goal::Check, ..built_in!("ultraqa") },
            Self { team: true, ..built_in!("team") },
        ]
    }

    /// Whether the plugin has a slash command for a mode called `name`.
    pub fn is_built_in(name: &str) -> bool {
        Self::built_in().iter().any(|mode| mode.name == name)
    }

    /// Whether `/tenter:NAME` puts these very instructions before Claude by itself.
    pub fn has_own_skill(&self) -> bool {
        Self::built_in()
            .iter()
            .any(|mode| mode.name == self.name && mode.instructions == self.instructions)
    }

    fn fault(&self, others: &[Self]) -> Option<String> {
        let is_word = |text: &String| text.len() <= MAX_WORD && !text.contains(char::is_control);
        let is_plain = self.name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let mut theirs = others.iter().flat_map(|other| &other.keywords);
        let taken = theirs
            .find(|theirs| self.keywords.iter().any(|ours| ours.eq_ignore_ascii_case(theirs)));
        Some(if !is_plain || RESERVED.contains(&self.name.as_str()) {
            format!(
                "`{}` cannot name a mode; use another word",
                tenter_text::one_line(&self.name, MAX_WORD)
            )
        } else if self.instructions.is_empty() || self.instructions.len() > MAX_INSTRUCTIONS {
            format!("a mode needs `instructions`, of at most {MAX_INSTRUCTIONS} bytes")
        } else if self.phases.len() > MAX_PHASES {
            format!("a mode has at most {MAX_PHASES} phases")
        } else if !self.keywords.iter().chain(&self.phases).chain([&self.name]).all(is_word) {
            format!("a name, keyword or phase is one line of at most {MAX_WORD} bytes")
        } else {
            format!("the keyword `{}` belongs to another mode", taken?)
        })
    }
}

/// Each line of `keywords.txt` is a mode's name and then its keywords. `scripts/self-build` reads
/// the file too.
fn built_in_keywords(name: &str) -> Vec<String> {
    let keywords = include_str!("../keywords.txt").lines().find_map(|line| line.strip_prefix(name));
    keywords.unwrap_or_default().split_whitespace().map(String::from).collect()
}

fn after_front_matter(skill: &str) -> &str {
    skill.splitn(3, "---").last().unwrap_or_default().trim()
}

/// Adds the mode in `source` to `modes`, in place of any of the same name.
pub(crate) fn define(modes: &mut Vec<Mode>, source: &Source, mistakes: &mut Vec<String>) {
    let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into();
    let (mut mode, mut report) = (Mode { name, ..Mode::default() }, Report::default());
    schema::apply(&mut mode, source, true, &mut report);
    mode.name = mode.name.to_lowercase();
    if mode.keywords.is_empty() {
        let replaced = modes.iter().find(|other| other.name == mode.name);
        mode.keywords =
            replaced.map_or_else(|| vec![mode.name.clone()], |other| other.keywords.clone());
    }
    let mut others: Vec<Mode> =
        modes.iter().filter(|other| other.name != mode.name).cloned().collect();
    if !report.mistakes.is_empty() {
        mistakes.append(&mut report.mistakes);
    } else if let Some(fault) = mode.fault(&others) {
        mistakes.push(format!("{}: {fault}", source.path.display()));
    } else {
        others.push(mode);
        *modes = others;
    }
}
