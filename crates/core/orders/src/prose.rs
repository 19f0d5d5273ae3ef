//! Orders given in plain words: puts the prompt to the grammar, and picks the answer.

use std::ops::Range;

use crate::grammar::{self, Certainty, Site, Standing, Steering, Summons};
use crate::keyword::{Keywords, Starts, Trigger};
use crate::letters::closing_quote;
use crate::marks::{FLAG, KEYWORD};
use crate::options;
use crate::passages::Passages;
use crate::reading::{Doubt, LoopState, Order, Reading, Reason};
use crate::sketch::{Occurrence, Sketch};

/// Of a great many keywords only the first and the last few are weighed.
const KEYWORDS_AT_EACH_END: usize = 4;

pub fn read<'a>(typed: &str, triggers: &[Trigger<'a>], state: LoopState) -> Reading<'a> {
    // People copy Tenter's own `cancel ralph` along with its backticks.
    let quoted = wholly_quoted(typed);
    let typed = quoted.unwrap_or(typed);
    let keywords = Keywords::of(triggers);
    let passages = Passages::of(typed);
    let has_keyword = passages.edges().any(|edge| keywords.occur_in(&typed[edge]));
    if !has_keyword && state == LoopState::Absent {
        return Reading::mention(Reason::NoKeyword);
    }
    let sketch = Sketch::of_passages(&passages, &keywords);
    if let Some(reading) = stop_or_resume(&sketch, state) {
        return reading;
    }
    let Some((occurrence, summons)) = likeliest_summons(&sketch) else {
        return Reading::mention(match sketch.keywords.first() {
            Some(_) => Reason::TalkedAbout,
            None if has_keyword => Reason::NotInProse,
            None => Reason::NoKeyword,
        });
    };
    let keyword = occurrence.keyword;
    let Some(mode) = keyword.mode.filter(|_| keyword.starts != Starts::Never) else {
        return Reading::mention(Reason::SlashOnly);
    };
    let task = &sketch.text[summons.end..];
    let may_mean_live_loop = state != LoopState::Absent && grammar::begins_with_stop(task);
    if summons.certainty == Certainty::Order && quoted.is_none() && !may_mean_live_loop {
        let request = options::request(&sketch, summons.end, summons.omitted);
        Reading::order(Order::Start { mode, request }, summons.reason)
    } else {
        // The words that would start it keep its options.
        let Range { start, end } = summons.omitted;
        let end = sketch.text[start..end].find(FLAG).map_or(end, |option| start + option);
        let arguments = sketch.prompt_without(std::iter::once(start..end).collect());
        Reading::doubt(Doubt::Start { mode, arguments }, Reason::Ambiguous)
    }
}

fn wholly_quoted(typed: &str) -> Option<&str> {
    let opener = typed.chars().next()?;
    let closer = closing_quote(opener)?;
    let inside = typed[opener.len_utf8()..].trim_end_matches(['.', '!']).strip_suffix(closer)?;
    (!inside.contains([opener, closer, '\n'])).then_some(inside)
}

fn stop_or_resume<'a>(sketch: &Sketch<'_, 'a>, state: LoopState) -> Option<Reading<'a>> {
    let (steering, named_at) = grammar::steering(&sketch.text, state)?;
    let named = sketch.keywords.iter().find(|occurrence| Some(occurrence.at) == named_at);
    let mode = named.and_then(|occurrence| occurrence.keyword.mode);
    // With no loop to carry on with, "ralph keep going" starts one.
    let starts_instead = state == LoopState::Absent
        && named.is_some_and(|occurrence| summons(sketch, occurrence).is_some())
        && named.is_some_and(|occurrence| occurrence.keyword.starts != Starts::Never);
    match steering {
        Steering::Stop => Some(Reading::order(Order::Cancel { mode }, Reason::AsksToStop)),
        Steering::MightStop if state == LoopState::Absent => {
            Some(Reading::mention(Reason::MayAskToStop))
        }
        Steering::MightStop => Some(Reading::doubt(Doubt::Stop, Reason::MayAskToStop)),
        Steering::CarryOn if starts_instead => None,
        Steering::CarryOn | Steering::Resume => {
            Some(Reading::order(Order::Resume { mode }, Reason::AsksToResume))
        }
    }
}

/// The first of the keywords that are most surely an order, unless all are mere mentions.
fn likeliest_summons<'s, 'a>(sketch: &'s Sketch<'_, 'a>) -> Option<(&'s Occurrence<'a>, Summons)> {
    let (first, others) = sketch.keywords.split_at(sketch.keywords.len().min(KEYWORDS_AT_EACH_END));
    let last = &others[others.len().saturating_sub(KEYWORDS_AT_EACH_END)..];
    let weighed = first.iter().chain(last).rev();
    weighed
        .filter_map(|occurrence| Some((occurrence, summons(sketch, occurrence)?)))
        .max_by_key(|(it, summons)| (it.keyword.starts != Starts::Never, summons.certainty))
}

fn summons(sketch: &Sketch, occurrence: &Occurrence) -> Option<Summons> {
    let Occurrence { at, keyword } = *occurrence;
    let end = at + KEYWORD.len_utf8();
    let typed = sketch.as_typed(at..end).trim_end_matches(['*', ' ']);
    let site = Site {
        before: &sketch.text[..at],
        after: &sketch.text[end..],
        standing: Standing::of(typed, keyword.mode.unwrap_or(keyword.word)),
        is_ordinary_word: keyword.starts == Starts::AsOpeningLabel,
    };
    let is_label = at == 0 && site.after.trim_start().starts_with(':');
    if site.is_ordinary_word && !is_label {
        return None;
    }
    grammar::summons(site, |end| options::place(sketch, end))
}
