//! The sign-off with which Claude ends a message.

use pulldown_cmark::{Event, Parser, Tag};
use tenter_text::{holds_word, listed};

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
const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', '。', '！', '？', '\n'];
/// More than this after a sign-off is no courtesy, and the message has gone on.
const MAX_COURTESY_BYTES: usize = 300;
/// With one of these in its sentence, a sign-off is promised, refused or talked about.
const TALK: &str = "will i'll we'll shall would going later once when until after before if unless \
    not can't cannot won't don't haven't never without say saying said write type print reply respond";
/// With one of these after it, it is taken back.
const RETRACTIONS: [&str; 9] = [
    "not yet",
    "not done",
    "still fail",
    "still need",
    "wait",
    "actually",
    "except",
    "once",
    "next",
];

impl Signal {
    /// The sign-off of `message`: at the end of a sentence, outside code and quotations, with at
    /// most a flourish or a courtesy after it.
    pub fn in_message(message: &str) -> Option<Self> {
        let (start, word, after) = message.rmatch_indices("TENTER").find_map(|(start, name)| {
            let words = message[start + name.len()..]
                .trim_start_matches(EMPHASIS)
                .strip_prefix([':', '：'])?;
            let words = words.trim_start_matches(EMPHASIS);
            let (word, after) =
                words.split_at(words.find(|c: char| !c.is_alphanumeric()).unwrap_or(words.len()));
            listed("DONE BLOCKED WAITING", &word.to_uppercase()).then_some((start, word, after))
        })?;
        let (rest_of_line, later_lines) = after.split_once('\n').unwrap_or((after, ""));
        let signal = match word.to_uppercase().as_str() {
            "DONE" if is_courtesy(after) => Self::Done,
            "BLOCKED" => {
                let why = if rest_of_line.trim_matches(EMPHASIS).trim().is_empty() {
                    later_lines
                } else {
                    after
                };
                Self::Blocked(
                    why.trim_start_matches(['*', '_', '`'])
                        .trim_start_matches(SEPARATORS)
                        .trim()
                        .into(),
                )
            }
            "WAITING" if later_lines.trim().len() <= MAX_COURTESY_BYTES => Self::Waiting,
            _ => return None,
        };
        (!is_talked_about(&message[..start]) && !is_quoted(message, start)).then_some(signal)
    }
}

/// Whether the sentence that leads up to a sign-off only speaks of it.
fn is_talked_about(before: &str) -> bool {
    let sentence = before.rsplit(SENTENCE_ENDS).next().unwrap_or_default();
    let sentence = sentence.to_lowercase().replace('’', "'");
    let last_word = sentence.trim_end_matches(EMPHASIS).rsplit(' ').next().unwrap_or_default();
    // After a dash, a colon or "so", what came earlier in the sentence is the reason for it.
    let stands_apart = last_word.ends_with(['—', '–', '-', ':', ';', '→'])
        || listed("so therefore", last_word.trim_end_matches(','));
    let talk = if stands_apart { "will i'll say saying once when until" } else { TALK };
    sentence.trim_end_matches(EMPHASIS).ends_with(['"', '“', '\'', '「'])
        || listed("with the a an to of", last_word)
        || talk.split_whitespace().any(|word| holds_word(&sentence, word))
}

/// Whether `after`, all that follows a DONE, leaves it standing.
fn is_courtesy(after: &str) -> bool {
    let after = after.trim_end();
    let first_word = after.find(char::is_alphanumeric).unwrap_or(after.len());
    let (gap, words) = after.split_at(first_word);
    let is_set_off = gap.chars().any(|c| !EMPHASIS.contains(&c) && !c.is_whitespace())
        || (gap.contains('\n') && !words.starts_with(char::is_lowercase));
    let lower_case = words.to_lowercase();
    !gap.contains(['?', '？'])
        && (words.is_empty() || is_set_off)
        && words.len() <= MAX_COURTESY_BYTES
        && !RETRACTIONS.iter().any(|phrase| lower_case.contains(phrase))
}

fn is_quoted(message: &str, at: usize) -> bool {
    Parser::new(message).into_offset_iter().any(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::BlockQuote(_))) && range.contains(&at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_off_counts_however_it_is_dressed() {
        for message in [
            "TENTER: DONE",
            "Fixed.\r\n\r\n**TENTER: DONE**\r\n",
            "- one\n- two\n_TENTER: DONE_.",
            "```\ncode\n```\n**TENTER:** DONE",
            "`TENTER: DONE`",
            "## TENTER: DONE ✅",
            "Fixed. TENTER: DONE",
            "All 12 tests pass, so TENTER: DONE.",
            "It did not subtract before — TENTER: DONE",
            "修正しました。TENTER: DONE",
            "TENTER: DONE 🎉\n\nLet me know if you would like anything else!",
            "TENTER: DONE - all tests pass",
            "TENTER: DONE\n\n---\nAnything else?",
            "I said that I will end with TENTER: DONE.\n\nTENTER: Done",
        ] {
            assert_eq!(Signal::in_message(message), Some(Signal::Done), "{message}");
        }
    }

    #[test]
    fn the_reason_for_a_block_may_follow_on_any_line() {
        for message in ["**TENTER: BLOCKED** — no key", "I am stuck. TENTER: BLOCKED\nno key"] {
            assert_eq!(Signal::in_message(message), Some(Signal::Blocked("no key".into())));
        }
        assert_eq!(Signal::in_message("TENTER: WAITING for CI"), Some(Signal::Waiting));
    }

    #[test]
    fn a_promise_or_a_mention_does_not() {
        for message in [
            "I will say TENTER: DONE",
            "Once the tests pass I’ll end with TENTER: DONE.",
            "When it is green: TENTER: DONE",
            "I can't say TENTER: DONE.",
            "Not TENTER: DONE",
            "The loop ends at \"TENTER: DONE\"",
            "TENTER: DONE is what I will say",
            "TENTER: DONE, once the build is green.",
            "TENTER: DONE?",
            "TENTER: DONE\nis the line to end with.",
            "TENTER: DONE\n\nActually, two tests still fail.",
            "If I get stuck I will say TENTER: BLOCKED",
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
