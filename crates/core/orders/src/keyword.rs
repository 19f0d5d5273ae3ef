//! Orders given by keyword: finds each mention in the prose and puts it to the grammar.

use std::ops::Range;

use crate::grammar::{self, Intent, Keyword, Match, Standing};
use crate::letters::{are_joined, fold, strip_folded};
use crate::sketch::Sketch;
use crate::{Order, Reading, Trigger, passages, request};

/// Cancels or resumes whichever mode is running.
const PRODUCT_NAME: &str = "tenter";
/// Of a great many mentions only the first and the last few are weighed.
const MENTIONS_AT_EACH_END: usize = 8;

/// A word that names a mode.
#[derive(Clone, Copy)]
struct Name<'a> {
    word: &'a str,
    mode: Option<&'a str>,
    starts: Starts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Starts {
    InAnyFrame,
    AsOpeningLabel,
    Never,
}

pub fn read<'a>(typed: &str, triggers: &[Trigger<'a>]) -> Reading<'a> {
    let names = names(triggers);
    let passages = passages::of(typed);
    let Some(seen) = passages.iter().find_map(|range| first_name_in(&typed[range.clone()], &names))
    else {
        return Reading::no_order("No keyword stands where an order could.");
    };
    let sketch = Sketch::of(typed, &passages);
    let mut why = None;
    for (span, name) in mentions(&sketch.text, &names) {
        let word = name.word;
        let as_typed = &typed[sketch.origin(&span)];
        let standing =
            Standing::of(as_typed.trim_end_matches(['*', ' ']), name.mode.unwrap_or(word));
        let keyword =
            Keyword { span: span.clone(), standing, has_option: sketch.has_option_at(span.end) };
        let found = match name.starts {
            Starts::AsOpeningLabel => grammar::order_by_ordinary_word(&sketch.text, &keyword),
            Starts::InAnyFrame | Starts::Never => grammar::order(&sketch.text, &keyword),
        };
        let Some(Match { intent, form, end, omitted }) = found else {
            why.get_or_insert_with(|| format!("`{word}` is mentioned, but not as an order."));
            continue;
        };
        let request = || request::around(&sketch, span.start..end, omitted);
        let may_start = name.starts != Starts::Never;
        let order = match (intent, name.mode) {
            (Intent::Cancel, mode) => Order::Cancel { mode },
            (Intent::Resume, mode) => Order::Resume { mode, otherwise: None },
            (Intent::CarryOn, mode) => {
                Order::Resume { mode, otherwise: may_start.then(request).and_then(Result::ok) }
            }
            (Intent::Start, Some(mode)) if may_start => Order::Start { mode, request: request() },
            (Intent::Start, _) => {
                let why = format!("`{word}` starts nothing by itself; a slash command is needed.");
                return Reading::mention(why);
            }
        };
        return Reading { order: Some(order), why: format!("`{word}` {form}."), is_mention: false };
    }
    Reading::mention(why.unwrap_or_else(|| {
        format!("`{}` occurs only in code, a quotation, a paste or a longer word.", seen.word)
    }))
}

/// Keywords come before the names of modes, so that a word which is both is read as a keyword.
fn names<'a>(triggers: &[Trigger<'a>]) -> Vec<Name<'a>> {
    let keywords = triggers.iter().flat_map(|trigger| {
        trigger.keywords.iter().map(|keyword| {
            let label = keyword.strip_suffix([':', '：']);
            let starts = match label {
                _ if trigger.slash_only => Starts::Never,
                Some(_) => Starts::AsOpeningLabel,
                None => Starts::InAnyFrame,
            };
            Name { word: label.unwrap_or(keyword), mode: Some(trigger.mode), starts }
        })
    });
    let others = triggers.iter().map(|trigger| Some(trigger.mode)).chain([None]).map(|mode| Name {
        word: mode.unwrap_or(PRODUCT_NAME),
        mode,
        starts: Starts::Never,
    });
    keywords.chain(others).filter(|name| !name.word.is_empty()).collect()
}

fn first_name_in<'a>(text: &str, names: &[Name<'a>]) -> Option<Name<'a>> {
    occurrences(text, names).next().map(|(_, name)| name)
}

/// The whole-word mentions in order. Of names that begin at one place, the longest counts.
fn mentions<'a>(text: &str, names: &[Name<'a>]) -> Vec<(Range<usize>, Name<'a>)> {
    let is_boundary = |at: usize| !are_joined(&text[..at], &text[at..]);
    let mut found: Vec<_> = occurrences(text, names)
        .filter(|(span, _)| is_boundary(span.start) && is_boundary(span.end))
        .collect();
    found.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    found.dedup_by_key(|(span, _)| span.start);
    if found.len() > 2 * MENTIONS_AT_EACH_END {
        found.drain(MENTIONS_AT_EACH_END..found.len() - MENTIONS_AT_EACH_END);
    }
    found
}

fn occurrences<'a>(
    text: &str,
    names: &[Name<'a>],
) -> impl Iterator<Item = (Range<usize>, Name<'a>)> {
    // A sieve of first letters, which lets most places be passed over with one test.
    let bit = |letter: char| 1_u128 << (u32::from(fold(letter)) % u128::BITS);
    let initials = names.iter().filter_map(|name| name.word.chars().next());
    let sieve = initials.fold(0, |sieve, letter| sieve | bit(letter));
    text.char_indices().filter(move |(_, letter)| sieve & bit(*letter) != 0).flat_map(
        move |(at, _)| {
            names.iter().filter_map(move |name| {
                Some((at..text.len() - strip_folded(&text[at..], name.word)?.len(), *name))
            })
        },
    )
}
