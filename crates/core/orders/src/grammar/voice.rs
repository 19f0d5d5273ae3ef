//! Tells the user's own words from a text that they show without marking it.

use tenter_text::listed;

use super::clause::{is_wordless, last_sentence, last_word, line_after, line_before};
use super::shape::{Certainty, Shape};
use super::task;
use crate::marks::{BULLET, PASTE};

/// The most that the words between `before` and `after` can be, given whose they seem to be.
pub fn ceiling(before: &str, after: &str) -> Certainty {
    let is_question = |text: &str| task::shape(text) == Shape::Question;
    let above = lines_above(before);
    let is_asked_about_above = is_question(above) && (!above.ends_with(PASTE) || is_shown(before));
    let is_asked_about_below =
        after.trim_end().rsplit_once('\n').is_some_and(|(_, last_line)| is_question(last_line));
    if is_reported(before) || is_asked_about_above || is_asked_about_below && !is_wordless(above) {
        Certainty::Mention
    } else {
        // Lines of a log or a list end in no full stop, and no blank line sets one apart.
        let is_in_listing = is_amid_lines(before, after)
            && !above.ends_with(['.', '!', '?', PASTE])
            && !before[above.len()..].contains("\n\n");
        Certainty::order_if(!is_shown(before) && !is_asked_about_below && !is_in_listing)
    }
}

/// Whether what follows `before` is given as someone's words, or as an example.
pub fn is_reported(before: &str) -> bool {
    let label = before.trim_end().strip_suffix(':').unwrap_or_default();
    listed("say says said read reads wrote typed example usage message", last_word(label))
}

/// Whether a label, a bullet or a colon on the line above introduces what follows `before`.
pub fn is_shown(before: &str) -> bool {
    let line = line_before(before);
    let above = lines_above(before);
    // "Review this text:" introduces all that follows, unless that is marked as a paste or a list.
    let is_material = above.split_once('\n').is_some_and(|(first_line, rest)| {
        first_line.ends_with(':')
            && !rest.trim_start().starts_with([PASTE, BULLET])
            && task::shape(first_line) == Shape::Command
    });
    last_sentence(line).contains(": ")
        || line.starts_with(BULLET)
        || above.ends_with(':')
        || is_material
}

/// Whether there are lines of words both above and below.
pub fn is_amid_lines(before: &str, after: &str) -> bool {
    let below = &after[line_after(after).len()..];
    let lines_above = lines_above(before).lines().count();
    !is_wordless(below) && (lines_above > 1 || lines_above == 1 && is_shown(before))
}

fn lines_above(before: &str) -> &str {
    before[..before.len() - line_before(before).len()].trim_end()
}
