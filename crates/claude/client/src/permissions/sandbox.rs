//! Whether the client's sandbox holds a line.

use std::path::Path;

use super::grants::covers_part;
use super::{Permissions, Rule, legible_commands, plain_line, spellings};
use crate::settings::Standing;
use crate::variables;

const ENABLED: &str = "/sandbox/enabled";
const EXCLUDED: &str = "/sandbox/excludedCommands";

impl Permissions {
    /// Whether the client may run `line` in its sandbox. It does unless every command is excluded.
    pub fn is_sandboxed(&self, line: &str) -> bool {
        if variables::isolates_commands() || !self.faults().is_empty() {
            return true;
        }
        let excluded = self.excluded_commands(Standing::Full);
        let is_excluded = plain_line::split(line).is_some_and(|parts| {
            parts.iter().all(|part| {
                part.redirects.is_empty() && excluded.iter().any(|rule| covers_part(rule, part))
            })
        });
        let may_leave = self.settings.layers.iter().all(|layer| {
            layer.values.pointer("/sandbox/allowUnsandboxedCommands").is_none_or(|it| it != false)
        });
        self.may_have_sandbox() && !(is_excluded && may_leave)
    }

    /// An entry of `sandbox.excludedCommands` that could take `line` out of the sandbox.
    pub fn sandbox_exclusion(&self, line: &str, cwd: &Path) -> Option<String> {
        let excluded = self.excluded_commands(Standing::Doubtful);
        if excluded.is_empty() || !self.may_have_sandbox() {
            return None;
        }
        let spellings = spellings(line, &legible_commands(line, cwd));
        let could_match = |rule: &&Rule| spellings.iter().any(|text| rule.could_match(text));
        excluded.iter().find(could_match).map(|rule| rule.text().to_owned())
    }

    /// A file that the client may not read can switch the sandbox on, but not off.
    fn may_have_sandbox(&self) -> bool {
        let choice = self.settings.layers.iter().rev().find_map(|layer| {
            let is_on = layer.values.pointer(ENABLED)?.as_bool()?;
            (is_on || layer.standing > Standing::Doubtful).then_some(is_on)
        });
        choice.unwrap_or(false)
    }

    fn excluded_commands(&self, least: Standing) -> Vec<Rule> {
        let entries = self.settings.layers_from(least).flat_map(|layer| layer.strings(EXCLUDED));
        entries.map(Rule::for_bash).collect()
    }
}
