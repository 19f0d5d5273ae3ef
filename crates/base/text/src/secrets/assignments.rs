//! Secrets that are known by their name: a name, something that ties it to a value, and the value.
//!
//! Words such as "key" and "pass" are in most texts, so this compiles no pattern.

use std::ops::Range;

use super::Confidence::{self, Certain, Possible};
use super::names::{self, Kind};
use super::values::{
    has_odd_run, is_generated, is_literal, is_odd, is_ordinary_word, is_strong_password,
};

/// A value is judged by this much of it, so that the time stays linear in the text.
const JUDGED_BYTES: usize = 200;

/// Where Chinese, Japanese and Korean begin in Unicode.
const UNSPACED_SCRIPTS: char = '\u{2e80}';

const QUOTES: [(&str, &str); 8] = [
    ("\\\"", "\\\""),
    ("\"\"\"", "\"\"\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
    ("「", "」"),
];

/// "Is" in Chinese, Japanese and Korean, which runs on from the name.
const PARTICLES: [&str; 7] = ["是", "为", "為", "は", "는", "은", "를"];

/// What ties a name to its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tie {
    /// `name=value`, `<name>value`: what follows can only be a value.
    Setting,
    /// `name: value`, `name = value`: it may be code or a sentence too.
    Label,
    /// `name is value`.
    Verb,
    /// `name value`.
    Blank,
    /// `setName("value")`, `("name", "value")`, `name == "value"`: it counts only before a quote.
    Argument,
}

struct Assignment<'a> {
    name: &'a str,
    kind: Kind,
    tie: Tie,
    /// The text before the name.
    before: &'a str,
    /// The quote that ends the value, if it has one.
    closing_quote: Option<&'static str>,
    /// The text from the start of the value.
    rest: &'a str,
}

/// The named secrets in `text` that are at least as sure as `least`.
pub fn find(text: &str, least: Confidence) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut word_before = "";
    let mut position = 0;
    while let Some(word) = next_word(text, position) {
        position = word.end;
        if names::may_be_name(&text[word.clone()])
            && let Some(assignment) = Assignment::read(text, word.clone(), word_before)
            && assignment.confidence() >= Some(least)
        {
            let start = text.len() - assignment.rest.len();
            position = start + assignment.value(usize::MAX).len();
            found.push(start..position);
        }
        word_before = &text[word];
    }
    found
}

/// The next run of a name's characters. It ends where a value may follow without a blank.
fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let start = from + text[from..].find(is_in_name)?;
    let mut previous = ' ';
    let length = text[start..].find(|character: char| {
        let leaves_unspaced_script = previous >= UNSPACED_SCRIPTS && character.is_ascii();
        previous = character;
        !is_in_name(character) || leaves_unspaced_script
    });
    Some(start..length.map_or(text.len(), |length| start + length))
}

impl<'a> Assignment<'a> {
    fn read(text: &'a str, word: Range<usize>, word_before: &str) -> Option<Self> {
        let before = &text[..word.start];
        let after = &text[word.end..];
        let word = &text[word];
        let stem = PARTICLES.iter().find_map(|particle| word.strip_suffix(particle));
        let name = stem.unwrap_or(word);
        let (tie, rest) = match (read_tie(before, after), stem) {
            (None | Some((Tie::Blank, _)), Some(_)) => (Tie::Verb, after.trim_start_matches(' ')),
            (None, None) if !name.is_ascii() => (Tie::Blank, after),
            (tie, _) => tie?,
        };
        let kind = names::kind(name, word_before)?;
        let (closing_quote, rest) = match opening_quote(rest) {
            Some((closing_quote, inside)) => (Some(closing_quote), inside),
            None => (None, rest),
        };
        Some(Self { name, kind, tie, before, closing_quote, rest })
    }

    /// The value, as far as it lies in the next `limit` bytes.
    fn value(&self, limit: usize) -> &'a str {
        let rest = &self.rest[..self.rest.floor_char_boundary(limit)];
        if let Some(quote) = self.closing_quote {
            let mut is_escaped = false;
            let end = rest.char_indices().find(|&(at, character)| {
                let is_end = character == '\n' || (!is_escaped && rest[at..].starts_with(quote));
                is_escaped = !is_escaped && character == '\\';
                is_end
            });
            return end.map_or(rest, |(at, _)| &rest[..at]);
        }
        let is_in_url = self.before.ends_with(['?', '&']);
        let may_hold_blanks = self.kind == Kind::Password && self.before.ends_with(';');
        let may_be_unspaced = self.kind == Kind::Password
            && matches!(self.tie, Tie::Setting | Tie::Label)
            && rest.starts_with(|first| first >= UNSPACED_SCRIPTS);
        let is_end = |character: char| match character {
            ' ' => !may_hold_blanks,
            '&' => is_in_url || self.kind != Kind::Password,
            '"' | '\'' | '`' | ';' | '<' | '\\' => true,
            // A sentence in Chinese, Japanese or Korean goes on without a blank.
            UNSPACED_SCRIPTS.. => !(may_be_unspaced && character.is_alphanumeric()),
            _ => character.is_whitespace() || character.is_control(),
        };
        let value = rest.split(is_end).next().unwrap_or_default();
        value.trim_end_matches(['.', ',', ':', ')', ']', '}', '&', '…'])
    }

    fn confidence(&self) -> Option<Confidence> {
        let value = self.value(JUDGED_BYTES);
        let is_folder = self.name.ends_with("PWD") && value.starts_with(['/', '~']);
        if !is_literal(value) || is_folder {
            return None;
        }
        if self.tie == Tie::Argument && self.closing_quote.is_none() {
            return None;
        }
        if self.is_certain(value) {
            Some(Certain)
        } else {
            self.is_possible(value).then_some(Possible)
        }
    }

    fn is_certain(&self, value: &str) -> bool {
        let is_quoted = self.closing_quote.is_some();
        let is_variable = names::is_variable(self.name);
        // Anywhere else, a word without quotes may be the name of something in the code.
        let is_data = is_quoted || is_variable || self.is_option() || self.tie == Tie::Verb;
        match self.kind {
            Kind::Password => is_generated(value) || (is_data && is_strong_password(value)),
            Kind::Credential => is_generated(value) || (is_variable && is_strong_password(value)),
            Kind::Ambiguous => {
                is_variable
                    && self.name.ends_with("_KEY")
                    && self.tie == Tie::Setting
                    && is_generated(value)
            }
        }
    }

    fn is_possible(&self, value: &str) -> bool {
        let is_quoted = self.closing_quote.is_some();
        let is_unusual = !is_ordinary_word(value);
        match (self.kind, self.tie) {
            (Kind::Ambiguous, Tie::Setting) => is_odd(value) || is_generated(value),
            (Kind::Credential | Kind::Password, Tie::Blank) if self.is_option() => {
                !value.starts_with('-')
            }
            (Kind::Ambiguous, _) | (Kind::Credential, Tie::Blank) => {
                has_odd_run(value) || is_generated(value)
            }
            (_, Tie::Setting) | (Kind::Password, Tie::Argument) => true,
            (_, Tie::Label) if is_quoted => true,
            (Kind::Password, Tie::Label) => is_unusual,
            (Kind::Password, Tie::Blank) => {
                is_quoted || is_odd(value) || (is_unusual && self.follows_keyword())
            }
            (Kind::Password, Tie::Verb) => {
                is_quoted || is_odd(value) || (is_unusual && self.ends_clause(value))
            }
            (Kind::Credential, Tie::Label) => {
                is_odd(value)
                    || (is_unusual && (names::is_identifier(self.name) || self.ends_clause(value)))
            }
            (Kind::Credential, Tie::Verb | Tie::Argument) => is_odd(value),
        }
    }

    fn is_option(&self) -> bool {
        self.name.starts_with('-')
    }

    /// As in a Dockerfile's `ENV NAME value`.
    fn follows_keyword(&self) -> bool {
        ["ENV ", "ARG ", "setenv ", "set "].iter().any(|keyword| self.before.ends_with(keyword))
            && names::is_identifier(self.name)
    }

    fn ends_clause(&self, value: &str) -> bool {
        let after = self.rest[value.len()..].strip_prefix(' ');
        after.is_none_or(|next| !next.starts_with(|c: char| c.is_ascii_alphabetic()))
    }
}

/// What ties the name between `before` and `after` to a value, and the text from there on.
fn read_tie<'a>(before: &str, after: &'a str) -> Option<(Tie, &'a str)> {
    let blanks = [' ', '\t'];
    if before.ends_with('<')
        && let Some(rest) = after.strip_prefix('>')
    {
        return Some((Tie::Setting, rest));
    }
    let closed = after.trim_start_matches(['\\', '"', '\'', '`', ']', '*']);
    let next = closed.trim_start_matches(blanks);
    if next.starts_with("::") || next.starts_with("://") {
        return None;
    }
    if next.starts_with("==") || next.starts_with("!=") {
        return Some((Tie::Argument, next.trim_start_matches(['=', '!', ' '])));
    }
    if let Some(rest) = after.strip_prefix('=').filter(|rest| !rest.starts_with(['>', ' '])) {
        return Some((Tie::Setting, rest));
    }
    // `key="Password" value="…"` in XML; `name: PASSWORD` above `value: …` in YAML.
    let sibling = next.trim_start_matches([' ', '\r', '\n', ',', '"']).strip_prefix("value");
    let next = sibling.map_or(next, |rest| rest.trim_start_matches('"'));
    let signs = ["=>", ":=", "?=", "=", ":", "：", "＝"];
    if let Some(rest) = signs.iter().find_map(|sign| next.strip_prefix(sign)) {
        let rest = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches(blanks);
        return Some((Tie::Label, after_type(rest).unwrap_or(rest)));
    }
    let is_quoted = closed.len() < after.len();
    match next.strip_prefix(if is_quoted { ',' } else { '(' }) {
        Some(rest) => Some((Tie::Argument, rest.trim_start_matches(blanks))),
        None if next.len() == closed.len() => None,
        None => Some(next.strip_prefix("is ").map_or((Tie::Blank, next), |rest| (Tie::Verb, rest))),
    }
}

/// What follows `str = ` in `password: str = "…"`.
fn after_type(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '&');
    rest.strip_prefix(" = ")
}

/// The quote that closes the string with which `text` begins, and the text from inside it.
fn opening_quote(text: &str) -> Option<(&'static str, &str)> {
    let text = text.strip_prefix(['b', 'r', 'u', '@', '[']).unwrap_or(text);
    QUOTES.iter().find_map(|&(open, close)| Some((close, text.strip_prefix(open)?)))
}
