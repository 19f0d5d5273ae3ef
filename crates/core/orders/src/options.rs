//! Parts a task from the options around it.
//!
//! A flag near an order is taken or refused, unless the task is plainly about it.

use std::ops::Range;
use std::time::Duration;

use crate::flag::{Flag, Setting, Value};
use crate::grammar::{self, FlagContext, OptionPlace, line_after, line_before};
use crate::marks::{BULLET, FLAG, KEYWORD};
use crate::request::{BadOption, Request};
use crate::sketch::{PlacedFlag, Sketch};

/// After a program's name, a shorter `--timeout` is taken for that program's.
const SHORTEST_LIKELY_LOOP: Duration = Duration::from_mins(10);
/// Of a great many flags only this many are weighed as a sign of an order.
const FLAGS_WEIGHED: usize = 8;
/// What may stand among options without parting them.
const TIES: [char; 7] = [' ', '\n', ',', '.', ':', FLAG, BULLET];

#[derive(PartialEq, Eq)]
enum Role {
    Option,
    TaskText,
    /// It could be either.
    Unclear,
}

/// The request of an order whose keyword ends at `keyword_end` of the sketch. `omitted` is the part
/// that only summons the mode, and says nothing of the task.
pub fn request(
    sketch: &Sketch,
    keyword_end: usize,
    omitted: Range<usize>,
) -> Result<Request, BadOption> {
    let mut request = Request::default();
    let mut cuts = vec![omitted];
    for &PlacedFlag { at, flag } in &sketch.flags {
        let end = at + FLAG.len_utf8();
        match role(&sketch.text, keyword_end, at, &flag) {
            Role::TaskText => continue,
            Role::Unclear => return Err(flag.misplaced()),
            Role::Option if runs_on(&flag, &sketch.text[end..]) => {
                return Err(flag.without_clear_end());
            }
            Role::Option => flag.apply_to(&mut request)?,
        }
        cuts.push(at..end);
    }
    request.task = sketch.prompt_without(cuts);
    Ok(request)
}

/// Where one of Tenter's options stands, if the keyword that ends at `keyword_end` is an order.
pub fn place(sketch: &Sketch, keyword_end: usize) -> OptionPlace {
    let task_start = task_start(&sketch.text, keyword_end);
    let places = sketch.flags.iter().filter(|placed| placed.at >= keyword_end).map(|placed| {
        let PlacedFlag { at, flag } = placed;
        let lacks_value = flag.setting.is_some() && flag.value == Value::Missing;
        if *at < task_start && (flag.is_evident_option() || lacks_value) {
            OptionPlace::AfterKeyword
        } else if flag.is_evident_option()
            && role(&sketch.text, keyword_end, *at, flag) == Role::Option
        {
            OptionPlace::Later
        } else {
            OptionPlace::Nowhere
        }
    });
    places.take(FLAGS_WEIGHED).max().unwrap_or(OptionPlace::Nowhere)
}

fn task_start(text: &str, keyword_end: usize) -> usize {
    let rest = &text[keyword_end..];
    let rest = rest.strip_prefix(" with ").filter(|it| it.starts_with(FLAG)).unwrap_or(rest);
    text.len() - rest.trim_start_matches(TIES).len()
}

fn role(text: &str, keyword_end: usize, at: usize, flag: &Flag) -> Role {
    let task_start = task_start(text, keyword_end);
    if (keyword_end..task_start).contains(&at) {
        return Role::Option;
    }
    let (before, after) = (&text[..at], &text[at + FLAG.len_utf8()..]);
    // Before the keyword, the task's words end with it.
    let rest_of_line =
        line_after(after).split(KEYWORD).next().unwrap_or_default().trim_matches(TIES);
    let closes_line = rest_of_line.is_empty();
    let goes_on = rest_of_line.contains(' ');
    let has_own_line = closes_line && line_before(before).trim_matches(TIES).is_empty();
    let is_in_orders_line = if at < keyword_end {
        !text[at..keyword_end].contains('\n')
    } else {
        !text[task_start..at].trim_end_matches(TIES).contains('\n')
    };
    let ends_prompt = after.trim_matches(TIES).is_empty();

    let context = grammar::flag_context(before, after, is_in_orders_line);
    if is_tasks_subject(flag, context, closes_line) {
        Role::TaskText
    } else if !flag.resembles_option() {
        let is_near = is_in_orders_line || has_own_line || ends_prompt;
        let has_value_or_ends = closes_line || flag.has_evident_value() || !goes_on;
        if is_near && has_value_or_ends { Role::Option } else { Role::TaskText }
    } else if flag.value == Value::Missing && goes_on {
        Role::TaskText
    } else if flag.alone().is_none() {
        let is_near = is_in_orders_line || has_own_line || ends_prompt || flag.has_evident_value();
        if is_near { Role::Option } else { Role::TaskText }
    } else {
        // Deep in a prompt the words may be pasted, so they give no command and free no file.
        let is_limit = matches!(flag.setting, Some(Setting::Max | Setting::Timeout));
        let is_own = is_in_orders_line
            || is_limit && (has_own_line || ends_prompt)
            || ends_prompt && (has_own_line || grammar::gives_task(line_before(before)));
        let is_plain = context != FlagContext::With && (flag.has_evident_value() || has_own_line);
        if is_own && is_plain { Role::Option } else { Role::Unclear }
    }
}

fn is_tasks_subject(flag: &Flag, context: FlagContext, closes_line: bool) -> bool {
    let usable = flag.alone().filter(|_| flag.has_evident_value());
    match context {
        FlagContext::Named | FlagContext::PastedCommand => true,
        FlagContext::Object => usable.is_none() || !closes_line,
        FlagContext::With => usable.is_none(),
        FlagContext::Program => match usable {
            Some(request) => request.timeout.is_some_and(|time| time < SHORTEST_LIKELY_LOOP),
            None => !(flag.resembles_option() && is_quoted(flag)),
        },
        FlagContext::Listed => !flag.resembles_option(),
        FlagContext::BareName => !flag.resembles_option() && !is_quoted(flag),
        FlagContext::Free => false,
    }
}

fn is_quoted(flag: &Flag) -> bool {
    matches!(flag.value, Value::Quoted(_) | Value::Unclosed(_))
}

/// Whether the command of a `--check` may go on into the words `after` it.
fn runs_on(flag: &Flag, after: &str) -> bool {
    flag.setting == Some(Setting::Check)
        && match flag.value {
            _ if after.trim_start_matches(' ').starts_with(['&', '|']) => true,
            Value::Assigned(word) | Value::Bare(word) => grammar::takes_arguments(word, after),
            _ => false,
        }
}
