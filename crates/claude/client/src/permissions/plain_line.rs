//! Lines that are nothing but commands in a row, cut up as they were typed.
//!
//! The client matches allow rules to the typed text, which `tenter_bash` does not keep. This
//! recognises only the shape for which the client's verdict is known, and refuses all else.

const JOINTS: [&str; 6] = ["&&", "||", "|&", "|", ";", "\n"];
const JOINED_DESCRIPTORS: [&str; 3] = ["2>&1", "1>&2", ">&2"];
const FILE_REDIRECTS: [&str; 9] = ["&>>", "&>", "1>>", "2>>", ">>", "1>", "2>", ">", "<"];

/// One command of a plain line. All its text has the quotes that it was typed with.
#[derive(Debug, Default)]
pub(super) struct Part<'a> {
    /// All of it.
    pub text: &'a str,
    pub words: Vec<&'a str>,
    pub redirects: Vec<&'a str>,
    /// The operator that follows it, which the last part lacks.
    pub joint: &'a str,
}

impl Part<'_> {
    pub fn is_piped_on(&self) -> bool {
        matches!(self.joint, "|" | "|&")
    }
}

/// The parts of `line`, unless it has a group, a comment, an escape, a here-document, a job, a
/// substitution or a variable other than `$?`.
pub(super) fn split(line: &str) -> Option<Vec<Part<'_>>> {
    let mut parts = Vec::new();
    let mut rest = line.trim_matches([' ', '\t', '\n']);
    while !rest.is_empty() {
        let part;
        (part, rest) = first_part(rest)?;
        parts.push(part);
    }
    let last = parts.last_mut()?;
    matches!(std::mem::take(&mut last.joint), "" | ";").then_some(parts)
}

fn first_part(line: &str) -> Option<(Part<'_>, &str)> {
    let mut part = Part::default();
    let mut rest = line;
    loop {
        let starting =
            |texts: &[&'static str]| texts.iter().copied().find(|it| rest.starts_with(it));
        if let Some(joint) = starting(&JOINTS).or(rest.is_empty().then_some("")) {
            part.text = line[..line.len() - rest.len()].trim_end();
            part.joint = joint;
            let after = rest[joint.len()..].trim_start_matches([' ', '\t', '\n']);
            return (!part.words.is_empty()).then_some((part, after));
        }
        let (length, pieces) = if let Some(joined) = starting(&JOINED_DESCRIPTORS) {
            let is_whole = word_length(&rest[joined.len()..])? == 0;
            (is_whole.then_some(joined.len())?, &mut part.redirects)
        } else if let Some(operator) = starting(&FILE_REDIRECTS) {
            let file = rest[operator.len()..].trim_start_matches(' ');
            let file_length = word_length(file).filter(|length| *length > 0)?;
            (rest.len() - file.len() + file_length, &mut part.redirects)
        } else {
            let length = word_length(rest).filter(|length| *length > 0)?;
            let is_descriptor =
                rest[length..].starts_with(['<', '>']) && is_number(&rest[..length]);
            ((!is_descriptor).then_some(length)?, &mut part.words)
        };
        pieces.push(&rest[..length]);
        rest = rest[length..].trim_start_matches([' ', '\t']);
    }
}

/// The length of the word at the start of `text`, if it is plain.
fn word_length(text: &str) -> Option<usize> {
    let mut quote = None;
    for (position, character) in text.char_indices() {
        let after = &text[position + character.len_utf8()..];
        match (quote, character) {
            (None, ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>') => return Some(position),
            _ if character.is_control() || (character.is_whitespace() && character != ' ') => {
                return None;
            }
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (Some('\''), _) => {}
            (_, '$') if after.starts_with('?') => {}
            (Some(_), '\\') if !after.starts_with(['"', '$', '`', '\\']) => {}
            (_, '$' | '`' | '\\') | (None, '(' | ')' | '{' | '}') => return None,
            // zsh expands `=program` and `~[name]`.
            (None, '#' | '=') if position == 0 => return None,
            (None, '~') if after.starts_with('[') => return None,
            _ => {}
        }
    }
    quote.is_none().then_some(text.len())
}

/// What a program receives for the typed `word`, if the shell only takes its quotes off.
pub(super) fn value_of(word: &str) -> Option<String> {
    let mut value = String::new();
    let mut quote = None;
    for character in word.chars() {
        match (quote, character) {
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, '*' | '?' | '[' | '~' | '$') | (Some('"'), '$') => return None,
            _ => value.push(character),
        }
    }
    Some(value)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// `words` without the wrappers that the client takes off before it matches a rule.
pub(super) fn without_wrappers<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    let is_time = |word: &str| is_number(word.strip_suffix(['s', 'm', 'h']).unwrap_or(word));
    // `time` is a keyword only in front.
    words = words.strip_prefix(&["time"]).unwrap_or(words);
    loop {
        words = match words {
            ["timeout", "-k", grace, limit, rest @ ..] if is_time(grace) && is_time(limit) => rest,
            ["timeout", limit, rest @ ..] if is_time(limit) => rest,
            ["nice", "-n", amount, rest @ ..] if is_number(amount) => rest,
            ["stdbuf", "-oL" | "-o0", rest @ ..] | ["nice" | "nohup" | "command", rest @ ..] => {
                rest
            }
            _ => return words,
        };
    }
}
