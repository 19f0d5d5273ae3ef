//! What surrounds the user's words: a machine's envelope, an editor's context, a note's label.

use memchr::memmem;

use crate::letters::{is_blank, strip_folded};

/// The client names its tags `task-notification`, `cross-session-message` and so on, and adds more
/// with each release. The last word says that a machine wrote the content.
const RELAY_TAG_ENDINGS: &[&str] = &[
    "notification",
    "message",
    "reminder",
    "channel",
    "event",
    "activity",
    "relay",
    "update",
    "payload",
    "report",
    "review",
    "task",
    "hook",
    "boilerplate",
    "caveat",
    "input",
    "stdout",
    "stderr",
    "tick",
    "wake",
];

const RELAY_OPENINGS: &[&str] = &[
    "[system notification",
    "a message arrived from",
    "a peer session sent a message",
    "another claude session sent a message",
    "the coordinator sent a message",
    "this session is being continued from a previous conversation",
];

/// Whether a machine wrote `prompt`: a notification, a hook's feedback, another session's message.
pub fn is_relayed(prompt: &str) -> bool {
    is_envelope(typed(prompt))
}

/// The text of a prompt that begins `remember:`. It is empty if nothing follows.
pub fn note(prompt: &str) -> Option<&str> {
    strip_folded(typed(prompt), "remember:").map(|text| text.trim_matches(is_blank))
}

/// `prompt` without surrounding blanks and without the context that an editor puts first.
pub(crate) fn typed(prompt: &str) -> &str {
    let mut text = prompt.trim_matches(is_blank);
    while tag_name(text).is_some_and(|name| name.starts_with("ide_")) {
        text = after_element(text).unwrap_or_default().trim_start_matches(is_blank);
    }
    text
}

pub(crate) fn is_envelope(typed: &str) -> bool {
    let last_word_of_tag = tag_name(typed).and_then(|name| name.rsplit(['-', '_']).next());
    let after_first_word = typed.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    last_word_of_tag.is_some_and(|word| RELAY_TAG_ENDINGS.contains(&word))
        || strip_folded(after_first_word, " hook feedback:").is_some()
        || RELAY_OPENINGS.iter().any(|opening| strip_folded(typed, opening).is_some())
}

/// What follows the element that `text` begins with, if it is closed.
pub(crate) fn after_element(text: &str) -> Option<&str> {
    let closing_tag = format!("</{}>", tag_name(text)?);
    memmem::find(text.as_bytes(), closing_tag.as_bytes()).map(|at| &text[at + closing_tag.len()..])
}

fn tag_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let length = inside.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))?;
    (length > 0).then(|| &inside[..length])
}
