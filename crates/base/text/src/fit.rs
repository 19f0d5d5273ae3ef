//! Shapes text for a message: byte budgets, single lines, plain characters.

use std::borrow::Cow;

const ELLIPSIS: &str = "…";
const GAP: &str = " […] ";

/// The start of `text`, in at most `budget` bytes.
pub fn clip(text: &str, budget: usize) -> Cow<'_, str> {
    if text.len() <= budget {
        return text.into();
    }
    match budget.checked_sub(ELLIPSIS.len()) {
        Some(room) => format!("{}{ELLIPSIS}", &text[..text.floor_char_boundary(room)]).into(),
        None => "".into(),
    }
}

/// The start and the end of `text`, in at most `budget` bytes. People put what matters most there.
pub fn clip_middle(text: &str, budget: usize) -> Cow<'_, str> {
    if text.len() <= budget || budget < 4 * GAP.len() {
        return clip(text, budget);
    }
    let room = budget - GAP.len();
    let head = &text[..text.floor_char_boundary(room * 3 / 5)];
    let tail = &text[text.ceil_char_boundary(text.len() - (room - head.len()))..];
    format!("{head}{GAP}{tail}").into()
}

/// Whether a terminal only shows `character`. Line breaks and tabs count as shown.
pub fn is_printable(character: char) -> bool {
    match character {
        '\n' | '\t' => true,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => false,
        _ => !character.is_control(),
    }
}

/// `text` without what a terminal would act on: escape sequences, control and direction codes.
pub fn printable(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\x1b' if characters.next_if_eq(&'[').is_some() => {
                while characters.next_if(|c| ('0'..='?').contains(c)).is_some() {}
                characters.next_if(|c| ('@'..='~').contains(c));
            }
            '\r' if characters.peek() != Some(&'\n') => plain.push('\n'),
            _ if is_printable(character) => plain.push(character),
            _ => {}
        }
    }
    plain
}

/// `text` as one printable line of at most `budget` bytes.
pub fn one_line(text: &str, budget: usize) -> String {
    let start = &text[..text.floor_char_boundary(budget.saturating_mul(8))];
    clip(&printable(start).split_whitespace().collect::<Vec<_>>().join(" "), budget).into_owned()
}

/// `text` as a Markdown code span that its own backticks cannot close.
pub fn code_span(text: &str) -> String {
    match text.split(|c| c != '`').map(str::len).max() {
        None | Some(0) => format!("`{text}`"),
        Some(longest) => format!("{fence} {text} {fence}", fence = "`".repeat(longest + 1)),
    }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// As many of `items` as fit in `budget` bytes, and how many did not.
pub fn list<T: AsRef<str>>(items: &[T], budget: usize) -> String {
    let room = budget.saturating_sub(format!(" and {} more", items.len()).len());
    let mut text = String::new();
    for (shown, item) in items.iter().enumerate() {
        let item = one_line(item.as_ref(), room);
        if shown > 0 {
            if text.len() + item.len() + 2 > room {
                return format!("{text} and {} more", items.len() - shown);
            }
            text.push_str(", ");
        }
        text.push_str(&item);
    }
    text
}

/// `text` without the byte order mark that some editors write first.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_to_the_budget_and_to_whole_characters() {
        let text = "테스트를 전부 고쳐줘 ".repeat(8);
        for budget in 0..text.len() + 2 {
            assert!(clip(&text, budget).len() <= budget);
            assert!(clip_middle(&text, budget).len() <= budget);
        }
        assert_eq!(
            clip_middle(&format!("start{}end", "-".repeat(99)), 28),
            "start------- […] ------end"
        );
    }

    #[test]
    fn terminal_codes_are_dropped() {
        assert_eq!(printable("\x1b[1;31mred\x1b[0m\r\n\x1b]9;x\x07\u{202e}"), "red\n]9;x");
        assert_eq!(one_line("a\n\tb  c", 80), "a b c");
    }

    #[test]
    fn a_code_span_survives_backticks() {
        assert_eq!(code_span("make"), "`make`");
        assert_eq!(code_span("echo `date`"), "`` echo `date` ``");
    }

    #[test]
    fn a_list_counts_what_it_leaves_out() {
        assert_eq!(list(&["a.rs", "b.rs"], 80), "a.rs, b.rs");
        assert_eq!(list(&["a.rs", "b.rs", "c.rs", "d.rs"], 22), "a.rs, b.rs and 2 more");
    }
}
