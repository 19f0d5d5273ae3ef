//! One permission rule, such as `Bash(cargo test:*)`.

use std::path::Path;

use serde_json::Value;
use tenter_text::listed;
use wildmatch::WildMatchPattern;

/// Inputs of the Bash tool that a rule can name, as in `Bash(run_in_background:true)`.
const PARAMETERS: &str =
    "description timeout run_in_background dangerouslyDisableSandbox allowed_domains";

/// Programs that run whatever they are given. Auto mode sets aside an open-ended rule for them.
const INTERPRETERS: &str = "python node deno tsx ruby perl php lua npx bunx bash sh zsh fish ssh \
    eval exec env xargs sudo";
const SCRIPT_RUNNERS: &str = "npm yarn pnpm bun";

/// A rule as it is written in settings, in a flag or in a hook's `if`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    text: String,
    tool: String,
    /// What stands between the parentheses, unless the rule is for every use of the tool.
    content: Option<String>,
}

impl Rule {
    /// Any text is a rule, though perhaps one for no tool.
    pub fn parse(text: &str) -> Self {
        let (tool, content) = match text.split_once('(') {
            Some((tool, rest)) => match rest.strip_suffix(')') {
                Some("" | "*") => (tool, None),
                Some(content) => (tool, Some(content.replace(r"\(", "(").replace(r"\)", ")"))),
                None => (text, None),
            },
            None => (text, None),
        };
        Self { text: text.to_owned(), tool: tool.to_owned(), content }
    }

    /// The rule for Bash that has `content`, as `sandbox.excludedCommands` lists them.
    pub(super) fn for_bash(content: &str) -> Self {
        Self::parse(&format!("Bash({content})"))
    }

    /// The rule as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether a hook with this `if` runs for a call of `tool`, with `line` if that is a shell. A
    /// rule on another tool's input is taken to match.
    pub fn selects(&self, tool: &str, line: Option<&str>) -> bool {
        let any_part =
            |line: &str| line.split([';', '&', '|', '\n']).any(|part| self.matches(part.trim()));
        self.tool == tool && line.is_none_or(any_part)
    }

    /// Whether, as an allow rule, it is for Bash. Only a restriction may name tools by a wildcard.
    pub(super) fn grants_bash(&self) -> bool {
        self.tool == "Bash" && !self.content.as_ref().is_some_and(|it| it.contains('\\'))
    }

    /// Whether, as a deny or ask rule, it is for one of the blank-separated `tools`.
    pub(super) fn restricts(&self, tools: &str) -> bool {
        let named = self.tool.split('(').next().unwrap_or_default().trim();
        tools.split(' ').any(|tool| fits(named, tool))
    }

    /// Whether it is for every use of its tool.
    pub fn is_for_whole_tool(&self) -> bool {
        self.content.is_none()
    }

    /// Whether it names exactly `line`, which may then have several commands.
    pub(super) fn is_exactly(&self, line: &str) -> bool {
        !line.contains('*') && self.content.as_deref() == Some(line)
    }

    /// Whether the client surely matches it to one `command`, as typed.
    pub(super) fn matches(&self, command: &str) -> bool {
        let Some(content) = &self.content else { return true };
        if let Some(prefix) = content.strip_suffix(":*") {
            let rest = command.strip_prefix(prefix);
            return rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        }
        let without_arguments = content.strip_suffix(" *").filter(|bare| !bare.contains('*'));
        fits(content, command) || without_arguments == Some(command)
    }

    /// Whether any reading matches it to `command`: quotes and surplus blanks tell nothing apart.
    pub(super) fn could_match(&self, command: &str) -> bool {
        let Some(content) = &self.content else { return true };
        let pattern = match content.trim_end().strip_suffix(":*") {
            Some(prefix) => unquoted(prefix) + " *",
            None => unquoted(content),
        };
        let command = unquoted(command);
        fits(&pattern, &command)
            || pattern.strip_suffix(" *").is_some_and(|bare| fits(bare, &command))
    }

    /// Whether it names a parameter that the Bash tool's `input` sets to the rule's value.
    pub(super) fn matches_parameter(&self, input: &Value) -> bool {
        let named = self.content.as_ref().and_then(|content| content.split_once(':'));
        named.is_some_and(|(name, wanted)| match &input[name.trim()] {
            _ if !listed(PARAMETERS, name.trim()) => false,
            Value::Null => false,
            Value::String(value) => fits(wanted.trim(), value),
            value => fits(wanted.trim(), &value.to_string()),
        })
    }

    /// Whether, as a rule for files, it could be about the absolute `path`. Where its pattern is
    /// anchored is not worked out, so it is tried in every folder.
    pub(super) fn could_match_path(&self, path: &Path) -> bool {
        let Some(content) = &self.content else { return true };
        let mut pattern = content.as_str();
        while let Some(rest) =
            ["/", "./", "../", "~/"].iter().find_map(|it| pattern.strip_prefix(it))
        {
            pattern = rest;
        }
        let pattern = match pattern.split_once(['?', '[', '{', '\\']) {
            Some((start, _)) => format!("{start}*"),
            None => pattern.trim_end_matches("/**").trim_end_matches('/').to_owned(),
        };
        let pattern = format!("*/{}/*", pattern.replace("**/", "*"));
        fits(
            &pattern.to_lowercase(),
            &format!("{}/", path.display()).replace('\\', "/").to_lowercase(),
        )
    }

    /// Whether auto mode keeps it. It drops the allow rules that would let any code run.
    pub(super) fn holds_in_auto_mode(&self) -> bool {
        let Some(content) = &self.content else { return false };
        match content.split_once('*') {
            Some((start, _)) => !is_open_ended(start.trim_end_matches(':')),
            None => content.split(' ').count() > 2 || !is_open_ended(content),
        }
    }
}

/// Whether the words at the `start` of a command leave open what code it runs.
fn is_open_ended(start: &str) -> bool {
    let words: Vec<&str> = start.split_whitespace().collect();
    let is_interpreter = |program: &str| {
        listed(INTERPRETERS, program.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
    };
    match words[..] {
        [program] => is_interpreter(program) || listed(SCRIPT_RUNNERS, program),
        [program, "run" | "exec"] => listed(SCRIPT_RUNNERS, program),
        [program, argument, ..] => is_interpreter(program) && argument.starts_with('-'),
        [] => true,
    }
}

/// Whether all of `text` fits `pattern`, in which `*` stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    WildMatchPattern::<'*', '\0'>::new(pattern).matches(text)
}

fn unquoted(text: &str) -> String {
    text.replace(['\'', '"', '\\'], "").split_whitespace().collect::<Vec<_>>().join(" ")
}
