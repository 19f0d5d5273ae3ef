//! A page of headings and entries, laid out for a terminal or as Markdown.
//!
//! Callers give plain text, with commands between backticks. Whatever it holds stays text.

use tenter_text::{code_span, one_line};

use crate::output::{DIM, HEADING, Output};

/// Longer text is cut.
const MAX_TEXT_BYTES: usize = 2000;
const LABEL_WIDTH: usize = 8;

#[derive(Default)]
pub struct Page(Vec<Block>);

enum Block {
    Title(String),
    Heading(String),
    Paragraph(String),
    Entry { label: String, text: String },
    Detail { label: String, text: String },
}

impl Page {
    pub fn title(&mut self, text: &str) {
        self.0.push(Block::Title(plain(text)));
    }

    pub fn heading(&mut self, text: &str) {
        self.0.push(Block::Heading(plain(text)));
    }

    /// `text` must begin with a word of Tenter's own.
    pub fn paragraph(&mut self, text: &str) {
        self.0.push(Block::Paragraph(plain(text)));
    }

    /// An item of a list. The labels of one list are aligned.
    pub fn entry(&mut self, label: &str, text: &str) {
        self.0.push(Block::Entry { label: label.into(), text: plain(text) });
    }

    /// A line under the latest entry.
    pub fn detail(&mut self, label: &str, text: &str) {
        self.0.push(Block::Detail { label: label.into(), text: plain(text) });
    }

    pub fn print_to(&self, output: &mut Output) {
        for section in self.0.chunk_by(|_, next| !matches!(next, Block::Heading(_))) {
            let labels = section.iter().filter_map(|block| match block {
                Block::Entry { label, .. } => Some(label.chars().count()),
                _ => None,
            });
            let width = labels.max().unwrap_or(0);
            for block in section {
                match block {
                    Block::Title(text) => output.styled(HEADING, text, ""),
                    Block::Heading(text) => output.line("").styled(HEADING, text, ""),
                    Block::Paragraph(text) => output.line(text),
                    Block::Entry { label, text } => {
                        output.line(format!("  {label:width$}  {text}"))
                    }
                    Block::Detail { label, text } => {
                        output.styled(DIM, format!("  {:width$}  {label:LABEL_WIDTH$}", ""), text)
                    }
                };
            }
        }
    }

    pub fn markdown(&self) -> String {
        let mut markdown = String::new();
        let mut is_in_list = false;
        for block in &self.0 {
            let is_item = matches!(block, Block::Entry { .. } | Block::Detail { .. });
            if !(markdown.is_empty() || is_item && is_in_list) {
                markdown.push('\n');
            }
            is_in_list = is_item;
            let line = match block {
                Block::Title(text) => format!("## {}\n", inert(text)),
                Block::Heading(text) => format!("### {}\n", inert(text)),
                Block::Paragraph(text) => format!("{}\n", inert(text)),
                Block::Entry { label, text } => {
                    format!("- **{}:** {}\n", inert(label), inert(text))
                }
                Block::Detail { label, text } => format!("  - {}: {}\n", inert(label), inert(text)),
            };
            markdown += &line;
        }
        markdown
    }
}

fn plain(text: &str) -> String {
    one_line(text, MAX_TEXT_BYTES)
}

/// `line` as Markdown that makes no link, image, mention or markup. A backslash does not keep a
/// forge from acting on `@name` or `#12`, so each doubtful word becomes code.
fn inert(line: &str) -> String {
    let mut is_in_code = false;
    let words = line.split(|character| {
        is_in_code ^= character == '`';
        character == ' ' && !is_in_code
    });
    let words = words.map(|word| match word.split('`').collect::<Vec<_>>()[..] {
        [plain] if is_harmless(plain) => word.into(),
        [before, code, after] if !code.is_empty() && is_harmless(before) && is_harmless(after) => {
            word.into()
        }
        _ => {
            let code = word.trim_end_matches([',', '.', ';']);
            code_span(code) + &word[code.len()..]
        }
    });
    words.collect::<Vec<String>>().join(" ")
}

fn is_harmless(word: &str) -> bool {
    let is_plain =
        |it: char| !it.is_ascii() || it.is_alphanumeric() || ".,;?!()'\"/%+=-".contains(it);
    let lower = word.to_lowercase();
    word.trim_end_matches(':').chars().all(is_plain)
        && !lower.contains("www.")
        && !lower.contains("gh-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_links_and_mentions_become_code() {
        for (text, markdown) in [
            ("`cargo test` passed: (2 new).", "`cargo test` passed: (2 new)."),
            ("Fixes #12, cc @team", "Fixes `#12`, cc `@team`"),
            ("![x](http://a.b) <img> www.a.b", "`![x](http://a.b)` `<img>` `www.a.b`"),
            ("src/__init__.py `a`*b*", "`src/__init__.py` `` `a`*b* ``"),
            ("``` <b> `", "```` ``` <b> ` ````"),
            ("an open ` <b>", "an open `` ` <b> ``"),
        ] {
            assert_eq!(inert(text), markdown);
        }
    }
}
