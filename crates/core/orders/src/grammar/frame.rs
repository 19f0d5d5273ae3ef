//! A frame is the shape of one kind of order: words around the keyword, and conditions on the rest.

use std::ops::Range;

use super::clause::{PAUSE, first_sentence, is_wordless, last_sentence};
use super::lexicon::{COURTESY, HYPOTHESIS, OTHER_PRODUCT, REPORTING, REQUEST};
use super::mood::is_imperative;
use super::standing::Standing;
use super::words::Words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Start,
    Cancel,
    Resume,
    /// Resume if there is something to resume, or else start.
    CarryOn,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// The keyword stands before the task and is no part of its sentence.
    Leading,
    /// The keyword stands after the task.
    Trailing,
    /// The sentence says to use the mode.
    Means,
    Cancel,
    Resume,
    CarryOn,
}

pub struct Frame {
    pub form: Form,
    /// What precedes the keyword, in reading order.
    pub before: &'static [Slot],
    pub after: &'static [Slot],
    pub when: &'static [fn(&Setting) -> bool],
}

/// Slots take the longest phrase they can, and never give it back.
pub enum Slot {
    One(Words),
    Maybe(Words),
    Any(Words),
    /// Takes nothing, and fails if one of these comes next.
    Not(Words),
}

/// One mention of a mode in a sketch.
pub struct Keyword {
    pub span: Range<usize>,
    pub standing: Standing,
    /// One of Tenter's options comes next.
    pub has_option: bool,
}

/// The text around a frame whose slots are filled.
pub struct Setting<'t> {
    /// Everything before the frame.
    pub earlier: &'t str,
    /// Everything after it.
    pub later: &'t str,
    /// The part of `earlier` in the frame's sentence.
    pub lead: &'t str,
    /// The part of `later` in the frame's sentence.
    pub rest: &'t str,
    /// What the slots after the keyword took.
    pub taken: &'t str,
    /// The whole sentence, without its closing mark.
    pub sentence: &'t str,
    pub standing: Standing,
    pub has_option: bool,
}

/// An order that was found.
pub struct Match {
    pub intent: Intent,
    /// What the keyword does, as the end of a sentence about it.
    pub form: &'static str,
    /// Where the frame ends.
    pub end: usize,
    /// The words that only summon the mode and say nothing of the task.
    pub omitted: Option<Range<usize>>,
}

impl Frame {
    pub fn intent(&self) -> Intent {
        match self.form {
            Form::Leading | Form::Trailing | Form::Means => Intent::Start,
            Form::Cancel => Intent::Cancel,
            Form::Resume => Intent::Resume,
            Form::CarryOn => Intent::CarryOn,
        }
    }

    pub fn fit(&self, text: &str, keyword: &Keyword) -> Option<Match> {
        let Keyword { span: ref keyword, standing, has_option } = *keyword;
        let earlier = self.before.iter().rev().try_fold(&text[..keyword.start], |text, slot| {
            slot.fill(text, Words::strip_end, Words::trim_end)
        })?;
        let later = self.after.iter().try_fold(&text[keyword.end..], |text, slot| {
            slot.fill(text, Words::strip_start, Words::skip)
        })?;
        let (start, end) = (earlier.len(), text.len() - later.len());
        let (lead, rest) = (last_sentence(earlier), first_sentence(later));
        let sentence = &text[start - lead.len()..end + rest.len()];
        let setting = Setting {
            earlier,
            later,
            lead,
            rest,
            taken: &text[keyword.end..end],
            sentence,
            standing,
            has_option,
        };
        self.when.iter().all(|holds| holds(&setting)).then(|| {
            let is_all =
                is_wordless(COURTESY.trim_end(earlier)) && is_wordless(COURTESY.trim_start(later));
            let (form, omitted) = match self.form {
                Form::Leading => ("stands before a task", Some(start..end)),
                Form::Trailing => ("stands after a task", Some(start..end)),
                Form::Means => ("is named as the mode to use", is_all.then_some(0..text.len())),
                Form::Cancel => ("is told to stop", None),
                Form::Resume => ("is told to resume", None),
                Form::CarryOn => ("is told to carry on", Some(start..end)),
            };
            Match { intent: self.intent(), form, end, omitted }
        })
    }
}

impl Slot {
    fn fill<'t>(
        &self,
        text: &'t str,
        strip: fn(Words, &str) -> Option<&str>,
        trim: fn(Words, &str) -> &str,
    ) -> Option<&'t str> {
        match *self {
            Slot::One(words) => strip(words, text),
            Slot::Maybe(words) => Some(strip(words, text).unwrap_or(text)),
            Slot::Any(words) => Some(trim(words, text)),
            Slot::Not(words) => strip(words, text).is_none().then_some(text),
        }
    }
}

/// Nothing but courtesy stands between the frame and the start of a clause that is meant now: not
/// one that is supposed ("if it hangs, …") or reported ("he said, …").
pub fn opens_clause(setting: &Setting) -> bool {
    let lead = COURTESY.trim_end(setting.lead);
    let is_meant =
        || !HYPOTHESIS.begins(COURTESY.trim_start(lead)) && !REPORTING.ends(PAUSE.trim_end(lead));
    lead.is_empty() || PAUSE.ends(lead) && is_meant()
}

/// The frame opens a clause, or is joined to an earlier command: "read the log and use …".
pub fn is_commanded(setting: &Setting) -> bool {
    let joined = Words("and|but").strip_end(COURTESY.trim_end(setting.lead));
    let is_consequence = Words("so").ends(setting.lead)
        && !HYPOTHESIS.begins(setting.lead)
        && !REPORTING.occurs_in(setting.lead);
    opens_clause(setting)
        || is_consequence
        || joined.is_some_and(|lead| {
            PAUSE.ends(lead) && !HYPOTHESIS.begins(lead)
                || is_imperative(lead) && !REPORTING.occurs_in(lead) && !lead.contains(" to ")
        })
}

pub fn opens_prompt(setting: &Setting) -> bool {
    COURTESY.trim_end(PAUSE.trim_end(COURTESY.trim_end(setting.earlier))).is_empty()
}

pub fn ends_in_question_mark(setting: &Setting) -> bool {
    setting.later[setting.rest.len()..].starts_with('?')
}

/// "Can you …?" has a question mark, but asks for no answer.
pub fn is_no_question(setting: &Setting) -> bool {
    !ends_in_question_mark(setting) || REQUEST.occurs_in(setting.sentence)
}

/// The sentence does not show the keyword to be the name of something else.
pub fn means_the_mode(setting: &Setting) -> bool {
    !OTHER_PRODUCT.occurs_in(setting.sentence)
}

/// The clause ends with the frame.
pub fn closes_clause(setting: &Setting) -> bool {
    is_wordless(setting.rest) || PAUSE.begins(setting.rest)
}
