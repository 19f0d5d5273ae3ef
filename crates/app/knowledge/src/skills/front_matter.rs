//! A skill's header. It is read line by line and not as YAML, because the skills that people
//! bring from oh-my-claudecode hold unquoted colons.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tenter_text::{Redacted, has_certain_secret};

use crate::skills::Skill;

const MAX_ITEMS: usize = 100;

/// The header and the body.
pub(crate) fn split(source: &str) -> Option<(&str, &str)> {
    let (first, rest) = source.trim_start().split_once('\n')?;
    if first.trim() != "---" {
        return None;
    }
    let mut offset = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim() == "---" {
            return Some((&rest[..offset], &rest[offset + line.len()..]));
        }
        offset += line.len();
    }
    None
}

pub(crate) fn parse(file: &Path, source: &str) -> Result<Skill> {
    let (header, _) = split(source).context("it has no front matter between two `---` lines")?;
    let stem = if file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("skill")) {
        file.parent()
    } else {
        Some(file)
    };
    let name = stem.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    let mut skill = Skill {
        name: Redacted::new(&name, 100).to_string(),
        file: file.into(),
        ..Skill::default()
    };
    for (key, value) in entries(header) {
        let mut items = items(&value);
        match key.as_str() {
            "name" if !scalar(&value).is_empty() => {
                skill.name = Redacted::new(scalar(&value), 100).to_string();
            }
            "triggers" => {
                skill.triggers.extend(items.iter().map(|item| crate::skills::matching::fold(item)));
            }
            "paths" => skill.paths.append(&mut items),
            "always" => match scalar(&value).to_lowercase().as_str() {
                "true" | "yes" | "on" => skill.always = true,
                "false" | "no" | "off" => {}
                _ => bail!("`always` must be true or false"),
            },
            _ => {}
        }
    }
    ensure!(
        skill.triggers.len() + skill.paths.len() <= MAX_ITEMS,
        "it has over {MAX_ITEMS} triggers and paths"
    );
    ensure!(
        skill.always || !skill.triggers.is_empty() || !skill.paths.is_empty(),
        "it has no `triggers`, `paths` or `always: true`, so it is never used"
    );
    Ok(skill)
}

/// Each top-level key in lower case, with its value and the lines that continue it.
fn entries(header: &str) -> Vec<(String, String)> {
    let lines = || {
        header.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines().next().map_or(0, indent);
    let mut entries: Vec<(String, String)> = Vec::new();
    for line in lines() {
        let is_continuation = indent(line) > margin || line.trim_start().starts_with(['-', ']']);
        if !is_continuation && let Some((key, value)) = line.split_once(':') {
            entries.push((scalar(key).to_lowercase(), value.into()));
        } else if let Some((_, value)) = entries.last_mut() {
            value.extend(["\n", line]);
        }
    }
    entries
}

/// A flow list, a block list or one scalar.
fn items(value: &str) -> Vec<String> {
    let lines =
        value.lines().map(|line| without_comment(line).trim()).filter(|line| !line.is_empty());
    let joined = lines.collect::<Vec<_>>().join("\n");
    let items: Vec<&str> = match joined.strip_prefix('[') {
        Some(flow) => split_unquoted(flow.strip_suffix(']').unwrap_or(flow), |_, c| c == ','),
        None if joined.starts_with('-') => {
            joined.lines().map(|line| line.strip_prefix('-').unwrap_or(line)).collect()
        }
        None => split_unquoted(&joined, |_, c| c == ','),
    };
    items
        .into_iter()
        .map(scalar)
        .filter(|item| !item.is_empty() && !has_certain_secret(item))
        .map(String::from)
        .collect()
}

fn scalar(value: &str) -> &str {
    let value = without_comment(value).trim();
    QUOTES
        .iter()
        .find_map(|&(open, close)| value.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(value)
        .trim()
}

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

fn without_comment(line: &str) -> &str {
    split_unquoted(line, |previous, c| c == '#' && previous.is_whitespace())[0]
}

/// Splits at each character that `is_break`, given the one before it. A quote opens only at the
/// start of a word, so an apostrophe is none.
fn split_unquoted(text: &str, is_break: impl Fn(char, char) -> bool) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut closing = None;
    let mut previous = '[';
    for (offset, character) in text.char_indices() {
        if closing.is_some() {
            closing.take_if(|close| *close == character);
        } else if is_break(previous, character) {
            parts.push(&text[start..offset]);
            start = offset + character.len_utf8();
        } else if !previous.is_alphanumeric() {
            closing = QUOTES.iter().find(|(open, _)| *open == character).map(|(_, close)| *close);
        }
        previous = character;
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_triggers_reads_the_same() {
        for header in [
            "triggers: [deploy, \"Don't  ship\"]",
            "description: Use when: releasing\r\nTriggers:\r\n  - Deploy # why\r\n\r\n  - don't ship\r\n",
            "triggers:\n- 'deploy'\n- “don't ship”\nmetadata:\n  triggers: [other]",
            "triggers: [\n  deploy,\n  don't ship,\n] # both",
            "triggers: deploy, don't ship",
        ] {
            let skill =
                parse(Path::new("release/SKILL.md"), &format!("\n---\n{header}\n--- \nBody"))
                    .unwrap();
            assert_eq!(
                (skill.name.as_str(), skill.triggers),
                ("release", vec!["deploy".into(), "don't ship".into()]),
                "{header}"
            );
        }
    }

    #[test]
    fn a_skill_that_could_never_fire_says_why() {
        let error = |source| parse(Path::new("a.md"), source).unwrap_err().to_string();
        assert!(error("triggers: x").contains("no front matter"));
        assert!(error("---\ntrigger: x\n---\n").contains("no `triggers`"));
        assert!(error("---\nalways: maybe\n---\n").contains("true or false"));
    }
}
