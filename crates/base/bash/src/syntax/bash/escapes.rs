//! Backslash escapes.

use std::iter::Peekable;
use std::str::Chars;

/// The value of `$'text'`.
pub(crate) fn decode(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        let escape = if character == '\\' { rest.peek().copied() } else { None };
        let value = match escape {
            None => character,
            Some('0'..='7') => number(&mut rest, 8, 3),
            Some(escape) => match rest.next().unwrap_or(escape) {
                'x' => number(&mut rest, 16, 2),
                'u' => number(&mut rest, 16, 4),
                'U' => number(&mut rest, 16, 8),
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '\\' | '\'' | '"' | '?' => escape,
                _ => crate::UNKNOWN,
            },
        };
        if value == '\0' {
            break;
        }
        decoded.push(value);
    }
    decoded
}

fn number(rest: &mut Peekable<Chars>, radix: u32, most_digits: usize) -> char {
    let digits = std::iter::from_fn(|| rest.next_if(|c| c.is_digit(radix))?.to_digit(radix));
    let code = digits.take(most_digits).reduce(|code, digit| code * radix + digit);
    code.and_then(char::from_u32).filter(char::is_ascii).unwrap_or(crate::UNKNOWN)
}

/// The commands between backquotes, without the backslashes that only got them there.
pub(crate) fn unescape_backquoted(text: &str, in_double_quotes: bool) -> String {
    let is_escapable = |c: &char| "$`\\".contains(*c) || (in_double_quotes && *c == '"');
    let mut rest = text.chars().peekable();
    std::iter::from_fn(|| match rest.next()? {
        '\\' => rest.next_if(is_escapable).or(Some('\\')),
        character => Some(character),
    })
    .collect()
}
