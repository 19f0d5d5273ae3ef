//! Finds what an edit broke in a file: JSON, TOML or YAML syntax, and conflict markers.

mod formats;

use std::fmt;
use std::path::Path;

use crate::syntax::formats::Format;

/// Something wrong in a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub what: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, tenter_text::one_line(&self.what, 200))
    }
}

/// What is wrong in `after` and was not in what the file held `before`, which is asked for only
/// if something is wrong. A new file had nothing before.
pub fn broken_by_change(
    path: &Path,
    after: &str,
    before: impl FnOnce() -> Option<String>,
) -> Option<Fault> {
    let (after, format) = (tenter_text::without_bom(after), Format::of(path));
    let (markers, fault) = (conflict_markers(after), format.and_then(|format| format.fault(after)));
    if markers.is_empty() && fault.is_none() {
        return None;
    }
    let before = before();
    let before =
        before.as_deref().map(tenter_text::without_bom).filter(|text| !text.trim().is_empty());
    let old_markers = conflict_markers(before.unwrap_or_default());
    // Resolving one conflict of several breaks nothing; taking away half of one does.
    let is_whole = |markers: &[(usize, u8)]| {
        markers.chunks(2).all(|pair| matches!(pair, [(_, b'<'), (_, b'>')]))
    };
    if markers.len() > old_markers.len() || (is_whole(&old_markers) && !is_whole(&markers)) {
        return Some(Fault { line: markers[0].0, what: "a merge conflict marker".into() });
    }
    let Some((format, before)) = format.zip(before) else { return fault };
    match format.fault(before) {
        None => fault,
        // Its comments show that this file's reader takes them.
        Some(_) if format == Format::Json && Format::JsonWithComments.fault(before).is_none() => {
            Format::JsonWithComments.fault(after)
        }
        Some(_) if markers.is_empty() && !old_markers.is_empty() => fault,
        Some(_) => None,
    }
}

/// The lines that open and close conflicts. `=======` alone is also a heading's underline, and
/// in a fenced block a marker is an example.
fn conflict_markers(text: &str) -> Vec<(usize, u8)> {
    if !text.contains("<<<<<<<") && !text.contains(">>>>>>>") {
        return Vec::new();
    }
    let mut is_fenced = false;
    let markers = text.lines().enumerate().filter_map(|(index, line)| {
        is_fenced ^= line.starts_with("```");
        let rest = line.strip_prefix("<<<<<<<").or_else(|| line.strip_prefix(">>>>>>>"))?;
        (!is_fenced && (rest.is_empty() || rest.starts_with(' ')))
            .then(|| (index + 1, line.as_bytes()[0]))
    });
    markers.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFLICT: &str = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n";

    fn broken_line(path: &str, before: Option<&str>, after: &str) -> Option<usize> {
        broken_by_change(path.as_ref(), after, || before.map(String::from)).map(|fault| fault.line)
    }

    #[test]
    fn a_break_is_reported_with_its_line() {
        for (path, before, after, line) in [
            ("a.json", Some("{}"), "{\n\"a\": 1\n\"b\": 2}", 3),
            ("package.JSON", None, "{\n// no\n}", 2),
            ("a.json", Some("// fine\n{}"), "// fine\n{\n,}", 3),
            ("a.json", None, "{\"greeting\": \"{{name}}\",\n}", 2),
            ("tsconfig.json", None, "{ // fine\n\"a\": }", 2),
            ("a.json", None, "{\"a\": \"echo \\\"${HOME}\\\"\",\n\"b\" 1}", 2),
            ("a.toml", None, "# ${HOME}\nb", 2),
            ("a.toml", None, "a = 1\r\na = 2", 2),
            ("ci.yml", None, "if: ${{ x }}\nb: [1,\n", 3),
            ("a.yaml", None, "a: 1\n b: 2", 2),
            ("a.py", Some("a"), &format!("x\n{CONFLICT}"), 2),
            ("a.py", Some(CONFLICT), "b\n>>>>>>> other\n", 2),
            ("a.json", Some(CONFLICT), "{", 1),
        ] {
            assert_eq!(broken_line(path, before, after), Some(line), "{path}: {after}");
        }
    }

    #[test]
    fn what_is_valid_or_was_already_broken_is_not() {
        for (path, before, after) in [
            ("a.json", None, "\u{feff}{\"a\": [1]}\r\n"),
            ("a.json", Some("{"), "{ \"a\""),
            (".vscode/settings.json", None, "{ /* fine */ \"a\": 1, }"),
            ("a.json", Some("// fine\n{}"), "// fine\n{\"a\": 1}"),
            ("a.json", None, "{\"port\": {{ port }}, \"b\": ${B}}"),
            ("chart.yaml", None, "{{- if .Values.on }}\na: 1\n{{- end }}"),
            ("chart.yaml", None, "a: \"{{ .Values.x | default \"y\" }}\""),
            ("stack.yaml", None, "a: !Ref b\n---\nc: &x 1\nd: *x"),
            ("a.md", None, &format!("Title\n=======\n```\n{CONFLICT}```")),
            ("a.py", Some(&CONFLICT.repeat(2)), CONFLICT),
            ("deep.json", None, &("[".repeat(99_999) + &"]".repeat(99_999))),
            ("deep.yaml", None, &("[".repeat(99_999) + &"]".repeat(99_999))),
        ] {
            assert_eq!(broken_line(path, before, after), None, "{path}");
        }
    }
}
