//! The lines of a subagent's brief that speak to Tenter.

use serde::{Deserialize, Serialize};
use tenter_text::Redacted;

const MAX_FILES: usize = 50;
const DECORATION: [char; 7] = ['*', '#', '-', '`', ' ', '"', '\''];

/// `Role:`, `Stage:` and `Deliverables:`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    /// The role and the stage, in lower case.
    pub names: Vec<Redacted>,
    /// The files that it names as deliverables.
    pub files: Vec<Redacted>,
}

impl Brief {
    /// Reads labelled lines. Deliverables follow their label, or come as a list below it.
    pub fn read(text: &str) -> Self {
        let mut brief = Self::default();
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
        while let Some(line) = lines.next() {
            let (label, value) = line.split_once([':', '：']).unwrap_or((line, ""));
            let value = value.trim_start_matches(['*', ' ']);
            match label.trim_matches(DECORATION).to_lowercase().as_str() {
                "role" | "stage" if brief.names.len() < 2 => {
                    let name = value
                        .split([',', '.', ';', '('])
                        .next()
                        .unwrap_or_default()
                        .trim_matches(DECORATION);
                    brief.names.push(Redacted::identifier(&name.to_lowercase()));
                }
                "deliverables" | "deliverable" if value.is_empty() => {
                    while let Some(item) =
                        lines.next_if(|line| list_item(line).is_some()).and_then(list_item)
                    {
                        brief.add(item);
                    }
                }
                "deliverables" | "deliverable" => {
                    without_remarks(value)
                        .split([',', ';', '、'])
                        .flat_map(|part| part.split(" and "))
                        .for_each(|item| brief.add(item));
                }
                _ => {}
            }
        }
        brief
    }

    /// An item names a file in a code span or with its first word; "a short summary" names none.
    fn add(&mut self, item: &str) {
        let item = item.trim();
        let is_alone = |word: &str| item.trim_matches(DECORATION).trim_end_matches('.') == word;
        let word = item
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .trim_matches(DECORATION)
            .trim_end_matches(['.', ':']);
        let path = item.strip_prefix('`').and_then(|rest| rest.split('`').next()).unwrap_or(word);
        let is_bare_file =
            is_alone(path) && (path.ends_with("file") || ["README", "LICENSE"].contains(&path));
        let is_file = (path.contains(['.', '/']) || is_bare_file)
            && !path.contains(['*', '<', '{'])
            && !path.eq_ignore_ascii_case("n/a");
        if is_file && !tenter_text::has_certain_secret(path) && self.files.len() < MAX_FILES {
            self.files.push(Redacted::lightly(path, 400));
        }
    }
}

/// Drops each "(remark)", but keeps the brackets of a path such as `app/(shop)/page.tsx`.
fn without_remarks(text: &str) -> String {
    let mut parts = text.split(" (");
    let first = parts.next().unwrap_or_default();
    [first]
        .into_iter()
        .chain(parts.map(|part| part.split_once(')').map_or("", |(_, rest)| rest)))
        .collect()
}

fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", ". ", ") "].iter().find_map(|bullet| after_number.strip_prefix(bullet))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_read_as_models_write_them() {
        for (text, names, files) in [
            (
                "Role: Tester\r\nDeliverables: a.rs (GET, and POST/PUT), docs/b.md and Makefile.",
                "tester",
                "a.rs|docs/b.md|Makefile",
            ),
            (
                "**Stage:** team-plan\n## Deliverables\n\n- `my notes.md`: the plan\n2. b.md (short)\nThen c.md",
                "team-plan",
                "my notes.md|b.md",
            ),
            (
                "Deliverables: a short summary, none, N/A, src/*.rs\nRead x.md; its role: none",
                "",
                "",
            ),
        ] {
            let brief = Brief::read(text);
            let joined = |items: &[Redacted]| {
                items.iter().map(ToString::to_string).collect::<Vec<_>>().join("|")
            };
            assert_eq!(
                (joined(&brief.names).as_str(), joined(&brief.files).as_str()),
                (names, files)
            );
        }
    }
}
