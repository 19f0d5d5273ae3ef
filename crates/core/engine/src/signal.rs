//! The line with which Claude ends a message.

use pulldown_cmark::{Event, Parser, Tag};

/// What Claude says of its work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Signal {
    /// `TENTER: DONE`
    Done,
    /// `TENTER: BLOCKED <why>`
    Blocked(String),
    /// `TENTER: WAITING`
    Waiting,
}

const EMPHASIS: [char; 4] = ['*', '_', '`', ' '];
const SEPARATORS: [char; 6] = [' ', ':', '-', '–', '—', ','];

impl Signal {
    /// The signal on the last line of `message`, unless that line is in a code block.
    pub fn in_message(message: &str) -> Option<Self> {
        let message = message.trim_end();
        let start = message.rfind('\n').map_or(0, |newline| newline + 1);
        let line = message[start..].trim().trim_start_matches('#').trim_matches(EMPHASIS);
        let words = line.strip_prefix("TENTER")?.trim_start_matches(EMPHASIS).strip_prefix(':')?;
        let words = words.trim_start_matches(EMPHASIS);
        let (word, rest) =
            words.split_at(words.find(|c: char| !c.is_alphanumeric()).unwrap_or(words.len()));
        let rest = rest.trim_start_matches(['*', '_']);
        let signal = match word {
            "DONE" if rest.chars().all(|c| ".!。`".contains(c)) => Self::Done,
            "BLOCKED" => Self::Blocked(rest.trim_start_matches(SEPARATORS).into()),
            "WAITING" => Self::Waiting,
            _ => return None,
        };
        let mut blocks = Parser::new(message).into_offset_iter();
        let is_code = blocks.any(|(event, range)| {
            matches!(event, Event::Start(Tag::CodeBlock(_))) && range.end > start
        });
        (!is_code).then_some(signal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_last_line_of_its_own_counts() {
        for message in [
            "TENTER: DONE",
            "Fixed.\r\n\r\n**TENTER: DONE**\r\n",
            "- one\n- two\n_TENTER: DONE_.",
            "```\ncode\n```\n**TENTER:** DONE",
            "`TENTER: DONE`",
        ] {
            assert_eq!(Signal::in_message(message), Some(Signal::Done), "{message}");
        }
        assert_eq!(
            Signal::in_message("**TENTER: BLOCKED** — no key"),
            Some(Signal::Blocked("no key".into()))
        );
        assert_eq!(Signal::in_message("TENTER: WAITING for CI"), Some(Signal::Waiting));
    }

    #[test]
    fn a_mention_does_not() {
        for message in [
            "I will say TENTER: DONE",
            "TENTER: DONE is what I will say",
            "TENTER: DONE?",
            "TENTER: DONE\nis the line to end with.",
            "```\nTENTER: DONE\n```",
            "~~~\nTENTER: DONE",
            "Like so:\n\n    TENTER: DONE",
            "> TENTER: DONE",
            "TENTER: DONEISH",
        ] {
            assert_eq!(Signal::in_message(message), None, "{message}");
        }
    }
}
