//! One `--option` and its value: where it ends, and what it sets.

use tenter_text::{code_span, one_line};

use crate::grammar::{is_program, is_prose, runs_on};
use crate::letters::{closing_quote, fold, is_blank, is_east_asian};
use crate::{Request, parse_duration};

/// Each option's name, and how to write it.
const OPTIONS: [(&str, &str); 4] = [
    ("--check", "give the command in quotes, as in --check \"cargo test\""),
    ("--max", "give a whole number from 1 to 4294967295, as in --max 20"),
    ("--timeout", "give a time above zero with its unit, as in --timeout 2h"),
    ("--may-edit", "give a pattern of files, as in --may-edit \"tests/**\""),
];
const LONGEST_NAME: usize = 64;
const LONGEST_VALUE: usize = 64 * 1024;
const LONGEST_SHOWN_VALUE: usize = 60;

/// An option that cannot be used. The message names the option, its value and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{option} {problem}: {fix}.")]
pub struct BadOption {
    option: String,
    problem: String,
    fix: String,
}

/// Something shaped like an option. Whether it is one, or a part of the task, depends on its place.
#[derive(Clone, Copy)]
pub struct Flag<'p> {
    name: &'p str,
    value: Value<'p>,
    is_double_quoted: bool,
    /// Bytes from the first dash to the end of the value.
    pub length: usize,
}

#[derive(Clone, Copy)]
enum Value<'p> {
    Missing,
    Unclosed(&'p str),
    /// In quotes.
    Marked(&'p str),
    /// The word after `=`: surely the value, though perhaps not all of it.
    Assigned(&'p str),
    /// Merely the next word.
    Bare(&'p str),
}

impl<'p> Flag<'p> {
    pub fn at_start_of(text: &'p str) -> Option<Self> {
        text.strip_prefix("--")
            .filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))?;
        let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let text = &text[..text.floor_char_boundary(LONGEST_VALUE)];
        let (name, rest) =
            text.split_at(text.bytes().take(LONGEST_NAME).take_while(is_of_name).count());
        let alone =
            Self { name, value: Value::Missing, is_double_quoted: false, length: name.len() };

        let assigned = rest.strip_prefix(['=', '＝']);
        let rest = assigned.unwrap_or_else(|| rest.trim_start_matches(|c| fold(c) == ' '));
        let offset = text.len() - rest.len();
        if let Some((value, length)) = quoted_value(rest) {
            let is_double_quoted = rest.starts_with(['"', '“']);
            return Some(Self { name, value, is_double_quoted, length: offset + length });
        }
        let takes_word = alone.is_known() || rest.starts_with(|c: char| c.is_ascii_digit());
        let (value, word) = match first_word(rest) {
            "" if assigned.is_some() => (Value::Missing, ""),
            word if assigned.is_some() => (Value::Assigned(word), word),
            word if takes_word
                && !word.is_empty()
                && !word.starts_with("--")
                && !is_prose(word) =>
            {
                (Value::Bare(word), word)
            }
            _ => return Some(alone),
        };
        Some(Self { value, length: offset + word.len(), ..alone })
    }

    pub fn is_known(&self) -> bool {
        OPTIONS.iter().any(|(name, _)| self.is(name))
    }

    pub fn is_usable(&self) -> bool {
        self.apply_to(&mut Request::default()).is_ok()
    }

    /// The value, if it is one word without quotes.
    pub fn unquoted_value(&self) -> Option<&'p str> {
        match self.value {
            Value::Assigned(word) | Value::Bare(word) => Some(word),
            _ => None,
        }
    }

    /// Whether this is `--check` with what is surely a command.
    pub fn gives_command(&self) -> bool {
        self.is("--check")
            && match self.value {
                Value::Marked(_) | Value::Assigned(_) | Value::Unclosed(_) => true,
                Value::Bare(word) => {
                    is_program(word)
                        || word.starts_with("./") && !word.ends_with('/')
                        || word.rsplit('.').next() == Some("sh")
                }
                Value::Missing => false,
            }
    }

    pub fn is_may_edit(&self) -> bool {
        self.is("--may-edit")
    }

    pub fn is_limit(&self) -> bool {
        self.is("--max") || self.is("--timeout")
    }

    /// Refuses a `--check` with a command in quotes that stands amid the task and would be lost.
    pub fn require_taken(&self) -> Result<(), BadOption> {
        if self.is("--check") && matches!(self.value, Value::Marked(_)) {
            let fix = "put it right after the keyword, or in backticks if it is task text".into();
            return Err(BadOption { fix, ..self.bad("stands in the middle of the task".into()) });
        }
        Ok(())
    }

    /// Refuses a `--check` value if the words that follow it on its line may belong to it.
    pub fn require_clear_end(&self, following: &str) -> Result<(), BadOption> {
        if self.is("--check") && following.trim_start_matches(' ').starts_with(['&', '|']) {
            return Err(self.bad("goes on after its value".into()));
        }
        match self.unquoted_value().filter(|word| self.is("--check") && runs_on(word, following)) {
            Some(word) => {
                Err(self.bad(format!("has no quotes to show where {} ends", shown(word))))
            }
            None => Ok(()),
        }
    }

    pub fn apply_to(&self, request: &mut Request) -> Result<(), BadOption> {
        let value = match self.value {
            _ if !self.is_known() => return Err(self.unknown()),
            Value::Marked(value) | Value::Assigned(value) | Value::Bare(value)
                if !value.trim().is_empty() =>
            {
                value
            }
            Value::Unclosed(value) => {
                return Err(self.bad(format!("has an unclosed quote in {}", shown(value))));
            }
            _ => return Err(self.bad("has no value".into())),
        };
        if self.is("--check") {
            let command = if self.is_double_quoted { unescaped(value) } else { value.into() };
            self.set(&mut request.check, value, Some(command))
        } else if self.is_may_edit() {
            request.may_edit.push(value.into());
            Ok(())
        } else if self.is("--max") {
            let digits: String = value.chars().map(fold).collect();
            self.set(&mut request.max, value, digits.parse().ok().filter(|&max| max > 0))
        } else {
            self.set(&mut request.timeout, value, parse_duration(value).ok())
        }
    }

    fn set<T>(&self, slot: &mut Option<T>, value: &str, read: Option<T>) -> Result<(), BadOption> {
        let read = read.ok_or_else(|| self.bad(format!("cannot be {}", shown(value))))?;
        match slot.replace(read) {
            None => Ok(()),
            Some(_) => Err(BadOption {
                fix: "give it once".into(),
                ..self.bad(format!("is given a second time, as {}", shown(value)))
            }),
        }
    }

    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn bad(&self, problem: String) -> BadOption {
        BadOption { option: self.name.into(), problem, fix: self.nearest_option().1.into() }
    }

    fn unknown(&self) -> BadOption {
        let names = OPTIONS.map(|(name, _)| name).join(", ");
        BadOption {
            fix: format!("the nearest is {}, and the options are {names}", self.nearest_option().0),
            ..self.bad("is not an option".into())
        }
    }

    fn nearest_option(&self) -> (&'static str, &'static str) {
        let typed = self.name.to_ascii_lowercase();
        let likeness = |option: &(&str, &str)| strsim::jaro_winkler(&typed[2..], &option.0[2..]);
        OPTIONS.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(OPTIONS[0])
    }
}

fn shown(value: &str) -> String {
    code_span(&one_line(value, LONGEST_SHOWN_VALUE))
}

/// The first word of `text`, without the punctuation of the sentence around it.
fn first_word(text: &str) -> &str {
    let ends_word = |c: char| is_blank(c) || is_east_asian(c) || "，。、：".contains(c);
    text[..text.find(ends_word).unwrap_or(text.len())]
        .trim_end_matches([',', '.', ':', ';', '?', '!'])
}

/// The quoted value that `text` begins with, and its length with the quotes.
///
/// People do not escape a command's own quotes, so these nest: a quote that begins a word opens,
/// and any other closes.
fn quoted_value(text: &str) -> Option<(Value<'_>, usize)> {
    let opener = text.chars().next()?;
    let closer = closing_quote(opener)?;
    let inside = &text[opener.len_utf8()..];
    // Editors that curl quotes often curl only one of a pair.
    let family = ["\"“”„＂", "'‘’"].into_iter().find(|family| family.contains(opener));
    let is_quote = |c: char| c == closer || family.is_some_and(|family| family.contains(c));
    let mut depth = 0;
    for (at, quote) in inside.match_indices(is_quote) {
        let (before, after) = (&inside[..at], &inside[at + quote.len()..]);
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        let ends_word = after.chars().next().is_none_or(|next| {
            is_blank(next) || is_east_asian(next) || ",.:;?!)".contains(fold(next))
        });
        if backslashes % 2 == 1 && opener != '\'' {
            continue;
        }
        let begins_word = before.is_empty() || before.ends_with([' ', '=', '(']);
        if begins_word && !ends_word {
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else if ends_word {
            return Some((Value::Marked(before), text.len() - after.len()));
        }
    }
    Some((Value::Unclosed(text), text.len()))
}

/// What a shell makes of `text` between double quotes. With bare quotes inside, its writer was not
/// escaping anything, and it stays as it is.
fn unescaped(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        match character {
            '"' => return text.into(),
            '\\' => {
                plain
                    .push(characters.next_if(|next| "\"\\$`".contains(*next)).unwrap_or(character));
            }
            _ => plain.push(character),
        }
    }
    plain
}
