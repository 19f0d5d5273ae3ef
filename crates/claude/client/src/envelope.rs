//! What the client wraps around a prompt: a machine's envelope, or an editor's context.

use memchr::memmem;
use tenter_text::listed;

/// The client names its tags `task-notification`, `cross-session-message` and so on, and adds more
/// with each release. The last word says that a machine wrote the content.
const RELAY_TAG_ENDINGS: &str = "notification message reminder channel event activity relay \
    update payload report review task hook boilerplate caveat input stdout stderr tick wake";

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
    let text = typed_text(prompt);
    let last_word_of_tag = tag_name(text).and_then(|name| name.rsplit(['-', '_']).next());
    let after_first_word = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    last_word_of_tag.is_some_and(|word| listed(RELAY_TAG_ENDINGS, word))
        || begins_with(after_first_word, " hook feedback:")
        || RELAY_OPENINGS.iter().any(|opening| begins_with(text, opening))
}

/// `prompt` without surrounding blanks and without the context that an editor puts first.
pub fn typed_text(prompt: &str) -> &str {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
    let mut text = prompt.trim_matches(is_blank);
    while let Some(name) = tag_name(text).filter(|name| name.starts_with("ide_")) {
        let closing_tag = format!("</{name}>");
        let end = memmem::find(text.as_bytes(), closing_tag.as_bytes());
        text = end.map_or("", |at| &text[at + closing_tag.len()..]).trim_start_matches(is_blank);
    }
    text
}

fn begins_with(text: &str, opening: &str) -> bool {
    text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
}

fn tag_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let length = inside.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))?;
    (length > 0).then(|| &inside[..length])
}
