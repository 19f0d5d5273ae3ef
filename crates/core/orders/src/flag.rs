//! One `--flag` and its value: where it ends, and what it sets.

use tenter_text::{code_span, nearest, one_line, parse_duration};

use crate::grammar::{continues_sentence, is_program};
use crate::letters::{closing_quote, fold, is_blank, is_east_asian};
use crate::request::{BadOption, Request};

const OPTIONS: [(&str, Setting); 4] = [
    ("check", Setting::Check),
    ("max", Setting::Max),
    ("timeout", Setting::Timeout),
    ("may-edit", Setting::MayEdit),
];
/// What other loop plugins call `--max`.
const MAX_ALIAS: &str = "max-iterations";
/// What keyboards and editors make of `--`.
const DASHES: [char; 8] = ['-', '—', '–', '―', '−', '‑', '－', 'ー'];
/// The Jaro-Winkler likeness from which a name is taken for a misspelling.
const MISSPELLING_LIKENESS: f64 = 0.84;
const LONGEST_NAME: usize = 64;
const LONGEST_VALUE: usize = 64 * 1024;
const LONGEST_SHOWN_VALUE: usize = 60;

/// What one of Tenter's options sets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Check,
    Max,
    Timeout,
    MayEdit,
}

impl Setting {
    fn usage(self) -> &'static str {
        match self {
            Self::Check => "give the command in quotes, as in --check \"cargo test\"",
            Self::Max => "give a whole number from 1 to 4294967295, as in --max 20",
            Self::Timeout => "give a time above zero with its unit, as in --timeout 2h",
            Self::MayEdit => "give a pattern of files, as in --may-edit \"tests/**\"",
        }
    }
}

/// Something shaped like an option. Whether it is one, or a part of the task, depends on its place.
#[derive(Clone, Copy)]
pub struct Flag<'p> {
    /// Without its dashes.
    name: &'p str,
    /// What it sets, if it is one of Tenter's options.
    pub setting: Option<Setting>,
    pub value: Value<'p>,
    is_double_quoted: bool,
    /// Bytes from the first dash to the end of the value.
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value<'p> {
    Missing,
    Unclosed(&'p str),
    Quoted(&'p str),
    /// The word after `=`: surely the value, though perhaps not all of it.
    Assigned(&'p str),
    /// Merely the next word.
    Bare(&'p str),
}

impl<'p> Flag<'p> {
    pub fn at_start_of(text: &'p str) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(LONGEST_VALUE)];
        let after_dash = text.strip_prefix(DASHES)?;
        let named = match after_dash.strip_prefix(DASHES) {
            Some(rest) => rest.strip_prefix(' ').unwrap_or(rest),
            None => after_dash,
        };
        if !named.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let (name, rest) =
            named.split_at(named.bytes().take(LONGEST_NAME).take_while(is_of_name).count());
        let flag = Self::with_value(name, text, rest);
        // Other dashes are mostly punctuation: "fix it —check the logs first".
        let has_plain_dashes = text.strip_prefix("--").is_some_and(|it| it.len() == named.len());
        (has_plain_dashes || flag.is_evident_option()).then_some(flag)
    }

    /// The flag that `text` begins with, where `rest` follows its `name`.
    fn with_value(name: &'p str, text: &'p str, rest: &'p str) -> Self {
        let alone = Self {
            name,
            setting: setting_called(name),
            value: Value::Missing,
            is_double_quoted: false,
            length: text.len() - rest.len(),
        };
        let assigned = rest.strip_prefix(['=', '＝']);
        let rest = assigned.unwrap_or_else(|| rest.trim_start_matches(|c| fold(c) == ' '));
        let offset = text.len() - rest.len();
        if let Some((value, length)) = quoted_value(rest) {
            let is_double_quoted = rest.starts_with(['"', '“']);
            return Self { value, is_double_quoted, length: offset + length, ..alone };
        }
        let word = first_word(rest);
        let takes_word = alone.resembles_option() || word.starts_with(char::is_numeric);
        let value = match word {
            "" if assigned.is_some() => Value::Missing,
            _ if assigned.is_some() => Value::Assigned(word),
            "" => return alone,
            _ if !takes_word || word.starts_with("--") || continues_sentence(word) => return alone,
            _ => Value::Bare(word),
        };
        Self { value, length: offset + word.len(), ..alone }
    }

    /// Whether it is one of Tenter's options, or a misspelling or variant of one.
    pub fn resembles_option(&self) -> bool {
        let typed = self.name.to_ascii_lowercase();
        let is_like = |name: &str| strsim::jaro_winkler(&typed, name) >= MISSPELLING_LIKENESS;
        typed.contains("iter") || OPTIONS.iter().any(|(name, _)| is_like(name))
    }

    /// Whether it resembles an option, and surely has a value.
    pub fn is_evident_option(&self) -> bool {
        self.resembles_option() && self.has_evident_value()
    }

    /// Whether what follows the name is surely a value, and not the next word of a sentence.
    pub fn has_evident_value(&self) -> bool {
        match self.value {
            Value::Quoted(_) | Value::Assigned(_) | Value::Unclosed(_) => true,
            Value::Bare(word) => {
                let is_path = word.contains(['/', '.', '*']);
                let is_script = word.starts_with("./") && !word.ends_with('/')
                    || word.rsplit_once('.').is_some_and(|(_, ending)| ending == "sh");
                word.starts_with(char::is_numeric)
                    || is_program(word)
                    || is_script
                    || is_path && self.setting == Some(Setting::MayEdit)
            }
            Value::Missing => false,
        }
    }

    /// What it alone would ask for, if it can be used.
    pub fn alone(&self) -> Option<Request> {
        let mut request = Request::default();
        self.apply_to(&mut request).ok().map(|()| request)
    }

    pub fn apply_to(&self, request: &mut Request) -> Result<(), BadOption> {
        let setting = self.setting.ok_or_else(|| self.unknown())?;
        let value = match self.value {
            Value::Quoted(value) | Value::Assigned(value) | Value::Bare(value)
                if !value.trim().is_empty() =>
            {
                value
            }
            Value::Unclosed(value) => {
                return Err(self.bad(format!("has an unclosed quote in {}", shown(value))));
            }
            _ => return Err(self.bad("has no value".into())),
        };
        match setting {
            Setting::Check => {
                let command = if self.is_double_quoted { unescaped(value) } else { value.into() };
                self.set(&mut request.check, value, Some(command))
            }
            Setting::Max => {
                let digits: String = value.chars().map(fold).collect();
                self.set(&mut request.max, value, digits.parse().ok().filter(|&max| max > 0))
            }
            Setting::Timeout => self.set(&mut request.timeout, value, parse_duration(value).ok()),
            Setting::MayEdit => {
                request.may_edit.push(value.into());
                Ok(())
            }
        }
    }

    /// The refusal of an option that could as well be a part of the task.
    pub fn misplaced(&self) -> BadOption {
        let fix = "put it right after the keyword, or in backticks if it is task text";
        BadOption { fix: fix.into(), ..self.bad("stands in the middle of the task".into()) }
    }

    /// The refusal of a `--check` whose command may go on into the words after it.
    pub fn without_clear_end(&self) -> BadOption {
        self.bad(match self.value {
            Value::Assigned(word) | Value::Bare(word) => {
                format!("has no quotes to show where {} ends", shown(word))
            }
            _ => "goes on after its value".into(),
        })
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

    fn bad(&self, problem: String) -> BadOption {
        let fix = self.setting.map(Setting::usage).unwrap_or_default().into();
        BadOption { option: format!("--{}", self.name), problem, fix }
    }

    fn unknown(&self) -> BadOption {
        let names = OPTIONS.map(|(name, _)| name);
        let fix = format!(
            "the nearest is --{}, and the options are --{}; put it in backticks if it is task text",
            nearest(self.name, names).unwrap_or_default(),
            names.join(", --"),
        );
        BadOption { fix, ..self.bad("is not an option".into()) }
    }
}

fn setting_called(name: &str) -> Option<Setting> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let mut known = OPTIONS.into_iter().chain([(MAX_ALIAS, Setting::Max)]);
    known.find(|(known, _)| *known == name).map(|(_, setting)| setting)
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
            return Some((Value::Quoted(before), text.len() - after.len()));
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
