//! What a command has to say, and the one place that prints it.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};
use tenter_text::{is_printable, printable, redact};
use unicode_width::UnicodeWidthStr;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTE: Style = AnsiColor::Yellow.on_default();
pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

const COLUMN_GAP: usize = 2;

/// One result, for scripts and for people.
#[derive(Default)]
pub struct Output {
    json: Option<Value>,
    text: String,
    /// What another program is to get, exactly as it is, in place of the text.
    verbatim: Option<Vec<u8>>,
    exit_code: u8,
}

impl Output {
    pub fn new(json: Value) -> Self {
        Self { json: Some(json), ..Self::default() }
    }

    pub fn plain(text: String) -> Self {
        Self::exact(text.into())
    }

    pub fn exact(bytes: Vec<u8>) -> Self {
        Self { verbatim: Some(bytes), ..Self::default() }
    }

    /// Adds a line. Whatever it holds, the terminal gets only text.
    pub fn line(&mut self, text: impl Display) -> &mut Self {
        self.styled(Style::new(), text, "")
    }

    /// Adds a line that begins with `lead` in `style`.
    pub fn styled(&mut self, style: Style, lead: impl Display, rest: impl Display) -> &mut Self {
        let line = format!(
            "{style}{}{style:#}{}",
            printable(&lead.to_string()),
            printable(&rest.to_string())
        );
        self.text.extend([line.trim_end(), "\n"]);
        self
    }

    /// Adds rows in aligned columns. The first row is their headings.
    pub fn table<const N: usize>(&mut self, rows: &[[String; N]]) {
        let rows: Vec<[String; N]> =
            rows.iter().map(|row| row.each_ref().map(|cell| printable(cell))).collect();
        let widths: [usize; N] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].width()).max().unwrap_or(0)
        });
        for (index, row) in rows.iter().enumerate() {
            let mut line = String::new();
            for (cell, width) in row.iter().zip(widths) {
                line += cell;
                line += &" ".repeat(width - cell.width() + COLUMN_GAP);
            }
            let style = if index == 0 { HEADING } else { Style::new() };
            self.styled(style, line.trim_end(), "");
        }
    }

    pub fn with_line(mut self, text: impl Display) -> Self {
        self.line(text);
        self
    }

    /// Masks all that may be a secret, for output that people share.
    pub fn redacted(mut self) -> Self {
        self.text = redact(&self.text).into_owned();
        self.json.iter_mut().for_each(redact_strings);
        self
    }

    pub fn exit_with(self, exit_code: u8) -> Self {
        Self { exit_code, ..self }
    }
}

pub fn redact_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(redact_strings),
        Value::Object(fields) => fields.values_mut().for_each(redact_strings),
        _ => {}
    }
}

/// JSON itself escapes only some of the characters that a terminal acts on.
fn printable_json(json: &Value) -> String {
    let mut text = String::new();
    for character in format!("{json:#}").chars() {
        if is_printable(character) {
            text.push(character);
        } else {
            let _ = write!(text, "\\u{:04x}", u32::from(character));
        }
    }
    text
}

/// Colour is dropped for pipes and under `NO_COLOR`. A reader that has gone away is no error.
pub fn print(output: Result<Output>, as_json: bool, notices: &[String]) -> ExitCode {
    let complain = |style: Style, label: &str, text: &str| {
        let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", printable(text));
    };
    for notice in notices {
        complain(NOTE, "warning", notice);
    }
    let output = output.unwrap_or_else(|error| {
        complain(BAD, "error", &format!("{error:#}"));
        Output::new(json!({"error": format!("{error:#}")})).exit_with(1)
    });
    let written = match (output.json, output.verbatim) {
        (Some(json), _) if as_json => writeln!(io::stdout(), "{}", printable_json(&json)),
        (_, Some(bytes)) => io::stdout().write_all(&bytes),
        _ => anstream::stdout().write_all(output.text.as_bytes()),
    };
    match written.and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(BAD, "error", &format!("cannot write the output: {error}"));
            ExitCode::FAILURE
        }
        _ => output.exit_code.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_on_the_screen() {
        let rows = [["project", "loops"], ["결제", "1"], ["cafe\u{301}", "2"], ["a\x1b[31mb", "3"]];
        let mut output = Output::default();
        output.table(&rows.map(|row| row.map(String::from)));
        assert_eq!(
            printable(&output.text),
            "project  loops\n결제     1\ncafe\u{301}     2\nab       3\n"
        );
    }
}
