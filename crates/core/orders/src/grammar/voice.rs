//! Whose words a line is. Unmarked pastes read like prose; only what introduces them tells.

use super::Intent;
use super::clause::last_line;
use super::lexicon::TEXT_WORK;
use super::words::Words;
use crate::sketch::{BULLET, PASTE};

const SPEAKER: Words = Words(
    "user|human|assistant|claude|me|you|ai|bot|system|q|a|prompt|input|example|usage|subject|title|\
     사용자|ユーザー|用户",
);
const POINTER: Words = Words("this|these|following|below|이거|이게|다음|この|これ|以下|这|下面");
pub const GREETING: Words = Words("hi|hello|dear|hey all|hey team|hey everyone|good morning");

/// Whether the keyword at `at` is in the user's own speech, and not in text they show.
pub fn is_the_users(text: &str, at: usize, intent: Intent) -> bool {
    let earlier = &text[..at];
    let lead = last_line(earlier);
    let above = earlier[..earlier.len() - lead.len()].trim_end();
    let is_shown_in_line = lead.starts_with(BULLET)
        || lead.split_once(": ").is_some_and(|(label, _)| {
            SPEAKER.has(label)
                || TEXT_WORK.occurs_in(label)
                || !above.is_empty() && !label.contains(' ')
        });
    !is_shown_in_line && !is_shown_below(above, text, at, intent)
}

fn is_shown_below(above: &str, text: &str, at: usize, intent: Intent) -> bool {
    let first_line = above.lines().next().unwrap_or_default();
    let asks_about_text = TEXT_WORK.occurs_in(first_line)
        && (first_line.ends_with(':') || POINTER.occurs_in(first_line))
        || intent == Intent::Start && first_line.ends_with('?') && POINTER.occurs_in(first_line);
    if above.ends_with(':') {
        return true;
    }
    // A block that has its own bounds was the text in question, and it is over.
    if last_line(above).starts_with(PASTE) && is_in_last_paragraph(text, at) {
        return false;
    }
    let introduced = above.split_once(":\n").map(|(_, shown)| shown.trim_start());
    asks_about_text
        || introduced.is_some_and(|shown| {
            let opens_paragraph = text[above.len()..].starts_with("\n\n");
            let is_last_line = !text[at..].contains('\n');
            GREETING.begins(shown)
                || !(is_last_line || opens_paragraph && is_in_last_paragraph(text, at))
        })
}

/// Marked pastes that follow do not count as paragraphs.
fn is_in_last_paragraph(text: &str, at: usize) -> bool {
    let later = text[at..].split_once("\n\n").map_or("", |(_, later)| later);
    later.lines().all(|line| line.is_empty() || line.starts_with([PASTE, BULLET]))
}
