//! Parts the task from the options around it.

use std::ops::Range;

use crate::flag::Flag;
use crate::grammar::{
    Command, begins_task, command_ending, is_command, is_program, is_talk_about_flag,
};
use crate::letters::{fold, is_blank};
use crate::sketch::{BULLET, FLAG, Sketch};
use crate::{BadOption, Request};

type Placed<'p> = (usize, Flag<'p>);

/// The request made by an order whose words from the keyword on take up `order` of the sketch.
/// `omitted` is the part of the sketch that only summons the mode and says nothing of the task.
pub fn around(
    sketch: &Sketch,
    order: Range<usize>,
    omitted: Option<Range<usize>>,
) -> Result<Request, BadOption> {
    let text = &sketch.text;
    let after_options = text[order.end..].trim_start_matches([' ', '\n', ',', ':', FLAG]);
    let task_start = text.len() - after_options.len();
    let opening = sketch.flags_in(order.start..task_start);
    let following = |at: usize| &text[at + FLAG.len_utf8()..];
    if let Some((at, last)) = opening.last()
        && (!begins_task(after_options) || after_options.starts_with(['&', '|']))
    {
        last.require_clear_end(following(*at))?;
    }

    let line_end = text[task_start..].find('\n').map_or(text.len(), |length| task_start + length);
    // "Fix it --check cargo test" must not start a loop that silently lacks its check.
    for (at, flag) in sketch.flags_in(task_start..line_end) {
        if flag.unquoted_value().is_some_and(is_program) {
            flag.require_clear_end(following(*at))?;
        }
    }

    let mut options = opening.to_vec();
    for end in task_ends(text, order.start, task_start).chain([line_end]) {
        options.extend(closing_options(sketch, end));
    }
    options.sort_by_key(|(at, _)| *at);
    options.dedup_by_key(|(at, _)| *at);

    for (at, flag) in sketch.flags_in(task_start..line_end) {
        let before = &text[..*at];
        let is_of_task = command_ending(before.trim_end_matches([' ', FLAG])).is_some()
            || is_talk_about_flag(before, true);
        if !is_of_task && !options.iter().any(|(taken, _)| taken == at) {
            flag.require_taken()?;
        }
    }

    let mut request = Request::default();
    let mut cuts = Vec::from_iter(omitted);
    for (at, flag) in options {
        flag.apply_to(&mut request)?;
        cuts.push(at..at + FLAG.len_utf8());
    }
    request.task = without(sketch, cuts);
    Ok(request)
}

/// Where else than with the order's line the user's words may end: at a trailing keyword, or with
/// the prompt. The last line of a paste is no such place, lest its flags become ours.
fn task_ends(text: &str, keyword: usize, task_start: usize) -> impl Iterator<Item = usize> {
    let task = &text[task_start..];

    let (above, last_line) = text.rsplit_once('\n').unwrap_or_default();
    let ends_in_own_words = if last_line.starts_with(FLAG) {
        !above.ends_with('\\')
    } else {
        is_command(last_line.trim_start_matches(BULLET)) && !above.ends_with(':')
    };
    [
        task.chars().all(|c| !c.is_alphanumeric()).then_some(keyword),
        ends_in_own_words.then_some(text.len()),
    ]
    .into_iter()
    .flatten()
}

/// The run of options that ends at `end`, unless the sentence is about them or they belong to a
/// command that it names.
fn closing_options<'s, 'p>(sketch: &'s Sketch<'p>, end: usize) -> &'s [Placed<'p>] {
    let before = sketch.text[..end].trim_end_matches([' ', '\n', ',', '.', FLAG]);
    let run = sketch.flags_in(before.len()..end);
    let command = command_ending(before)
        .filter(|_| !sketch.text[before.len()..end].starts_with([',', '.', '\n']));
    let has_other_flags = run.iter().any(|(_, flag)| !flag.is_known());
    let is_of_command = |flag: &Flag| match command {
        None => false,
        Some(Command { is_verbatim }) if flag.is_limit() => is_verbatim || has_other_flags,
        Some(_) => !flag.gives_command() && !flag.is_may_edit(),
    };
    let is_of_task = |(at, flag): &Placed| {
        !flag.is_known()
            || is_of_command(flag)
            || is_talk_about_flag(&sketch.text[..*at], flag.is_usable())
    };
    &run[run.iter().rposition(is_of_task).map_or(0, |last| last + 1)..]
}

/// The prompt without `cuts`, and without the punctuation that tied them to the rest.
fn without(sketch: &Sketch, mut cuts: Vec<Range<usize>>) -> String {
    let is_pause = |c: char| matches!(fold(c), ' ' | ',' | '—');
    let is_tie = |c: char| is_pause(c) || matches!(fold(c), '\n' | ':');
    cuts.sort_by_key(|cut| cut.start);
    let mut task = String::with_capacity(sketch.prompt.len());
    let mut append = |piece: &str| {
        if piece.chars().all(|c| is_tie(c) || matches!(fold(c), '.' | '!' | '*')) {
            return;
        }
        let begins_line = task.is_empty() || task.ends_with('\n');
        task.push_str(if begins_line { piece.trim_start_matches(is_tie) } else { piece });
    };
    let mut from = 0;
    for cut in cuts.iter().map(|cut| sketch.origin(cut)) {
        append(sketch.prompt[from..cut.start.max(from)].trim_end_matches(is_pause));
        from = from.max(cut.end);
    }
    append(&sketch.prompt[from..]);
    task.truncate(task.trim_end_matches(is_blank).len());
    task
}
