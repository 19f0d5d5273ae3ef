//! The client's `permissions.ask` rules, which an approval would override.

use std::path::Path;

use serde_json::Value;
use tenter_bash::Command;
use tenter_text::listed;
use tenter_toolchains::Invocation;

use super::{Doubt, settings};
use crate::wildcard;

/// Inputs of the Bash tool that a rule can name, as in `Bash(timeout:*)`.
const PARAMETERS: &str = "command description timeout run_in_background dangerouslyDisableSandbox";

/// The `ask` rules that concern Bash. Where the client's reading is in doubt, they match.
#[derive(Clone, Debug, Default)]
pub struct AskRules {
    rules: Vec<Rule>,
    unreadable: Option<String>,
}

#[derive(Clone, Debug)]
struct Rule {
    text: String,
    /// `None` matches every command.
    pattern: Option<String>,
}

impl AskRules {
    /// The rules of every settings level, for a client started in `project_dir`.
    ///
    /// On Linux that includes the `--settings` of this process's ancestors.
    pub fn load(project_dir: &Path, user_folder: Option<&Path>) -> Self {
        let mut rules = Self::default();
        for source in settings::sources(project_dir, user_folder) {
            if source.read().and_then(|text| rules.add_settings(&text)).is_none() {
                rules.unreadable = Some(source.to_string());
            }
        }
        rules
    }

    /// Rules as they are written in settings, such as `Bash(cargo test:*)`.
    pub fn from_rules<'a>(rules: impl IntoIterator<Item = &'a str>) -> Self {
        Self { rules: rules.into_iter().filter_map(Rule::parse).collect(), unreadable: None }
    }

    fn add_settings(&mut self, text: &str) -> Option<()> {
        let text = tenter_text::without_bom(text);
        if text.trim().is_empty() {
            return Some(());
        }
        let settings = serde_json::from_str::<Value>(text).ok().filter(Value::is_object)?;
        // A cache of remote settings may wrap them.
        for rules in [&settings, &settings["settings"]].map(|it| &it["permissions"]["ask"]) {
            if !rules.is_null() {
                for rule in rules.as_array()? {
                    self.rules.extend(Rule::parse(rule.as_str()?));
                }
            }
        }
        Some(())
    }

    pub(super) fn check(&self, line: &str, commands: &[Command]) -> Result<(), Doubt> {
        if let Some(source) = &self.unreadable {
            return Err(Doubt::UnknownRules(source.clone()));
        }
        if self.rules.is_empty() {
            return Ok(());
        }
        let as_typed = [line]
            .into_iter()
            .chain(line.split(['|', ';', '\n', '(', ')']).flat_map(|part| part.split("&&")))
            .map(str::to_owned);
        let all = as_typed.chain(commands.iter().flat_map(spellings));
        let texts: Vec<_> = all.map(|text| plain(&text)).collect();
        let matching = self.rules.iter().find(|rule| texts.iter().any(|text| rule.matches(text)));
        matching.map_or(Ok(()), |rule| Err(Doubt::AskRule(rule.text.clone())))
    }
}

impl Rule {
    /// `None` for a rule about another tool.
    fn parse(text: &str) -> Option<Self> {
        let (tool, content) = text.split_once('(').unwrap_or((text, ")"));
        let names_parameter =
            |it: &str| it.split_once(':').is_some_and(|(name, _)| listed(PARAMETERS, name.trim()));
        let content = content.trim_end().strip_suffix(')').map(str::trim);
        let pattern = content.filter(|it| !it.is_empty() && !names_parameter(it)).map(|content| {
            content.strip_suffix(":*").map_or_else(|| plain(content), |start| plain(start) + "*")
        });
        wildcard::matches(tool.trim(), "Bash").then(|| Self { text: text.to_owned(), pattern })
    }

    fn matches(&self, text: &str) -> bool {
        self.pattern.as_deref().is_none_or(|pattern| {
            wildcard::matches(pattern, text)
                || pattern.strip_suffix(" *").is_some_and(|bare| wildcard::matches(bare, text))
        })
    }
}

/// `text` without quotes and surplus blanks, so that those tell no rule and command apart.
fn plain(text: &str) -> String {
    text.replace(['\'', '"', '\\'], "").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn spellings(command: &Command) -> Vec<String> {
    let arguments = command.words().skip(1).collect::<Vec<_>>().join(" ");
    let mut spellings = Invocation::of(command).map(|it| it.spellings()).unwrap_or_default();
    spellings.extend([command.program(), &command.name.text].map(|it| format!("{it} {arguments}")));
    // `ls` is short for `list` in `gh`.
    spellings.push(format!("{} {}", command.program(), arguments.replacen(" ls", " list", 1)));
    spellings
}
