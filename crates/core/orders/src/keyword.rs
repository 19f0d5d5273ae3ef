//! The words that name modes, and where they occur.

use crate::letters::{are_joined, fold, strip_folded};

/// Cancels or resumes whichever mode is running.
const PRODUCT_NAME: &str = "tenter";

/// How a prompt can name one mode.
#[derive(Debug, Clone, Copy)]
pub struct Trigger<'a> {
    /// The mode's name, as in `/tenter:<mode>`.
    pub mode: &'a str,
    /// The words that start it. One that ends in `:` is an ordinary word, so it starts the mode
    /// only as the first word of the prompt and with its colon.
    pub keywords: &'a [String],
    /// Keywords start nothing, but still cancel and resume.
    pub slash_only: bool,
}

/// A word that names a mode, or Tenter itself.
#[derive(Clone, Copy)]
pub struct Keyword<'a> {
    pub word: &'a str,
    pub mode: Option<&'a str>,
    pub starts: Starts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Starts {
    Anywhere,
    AsOpeningLabel,
    Never,
}

/// Every keyword. Those that start a mode come first, since one may also be the mode's name.
pub struct Keywords<'a> {
    all: Vec<Keyword<'a>>,
    /// A sieve of first letters, which lets most places be passed over with one test.
    initials: u128,
}

impl<'a> Keywords<'a> {
    pub fn of(triggers: &[Trigger<'a>]) -> Self {
        let starting = triggers.iter().flat_map(|trigger| {
            trigger.keywords.iter().map(|keyword| {
                let label = keyword.strip_suffix([':', '：']);
                let starts = match label {
                    _ if trigger.slash_only => Starts::Never,
                    Some(_) => Starts::AsOpeningLabel,
                    None => Starts::Anywhere,
                };
                Keyword { word: label.unwrap_or(keyword), mode: Some(trigger.mode), starts }
            })
        });
        let modes = triggers.iter().map(|trigger| Some(trigger.mode)).chain([None]);
        let names = modes.map(|mode| Keyword {
            word: mode.unwrap_or(PRODUCT_NAME),
            mode,
            starts: Starts::Never,
        });
        let all: Vec<_> = starting.chain(names).filter(|it| !it.word.is_empty()).collect();
        let initials = all.iter().filter_map(|keyword| keyword.word.chars().next());
        Self { initials: initials.fold(0, |sieve, letter| sieve | bit(letter)), all }
    }

    /// Whether `text` holds one, even as a part of a longer word.
    pub fn occur_in(&self, text: &str) -> bool {
        text.char_indices().any(|(at, letter)| {
            self.may_begin_with(letter) && self.opening(&text[at..]).count() > 0
        })
    }

    /// The longest one that stands at `at` as a whole word, and where it ends.
    pub fn whole_word_at(&self, text: &str, at: usize) -> Option<(Keyword<'a>, usize)> {
        let is_boundary = |at: usize| !are_joined(&text[..at], &text[at..]);
        if !text[at..].starts_with(|letter| self.may_begin_with(letter)) || !is_boundary(at) {
            return None;
        }
        let (keyword, rest) = self
            .opening(&text[at..])
            .filter(|(_, rest)| is_boundary(text.len() - rest.len()))
            .min_by_key(|(_, rest)| rest.len())?;
        Some((keyword, text.len() - rest.len()))
    }

    fn may_begin_with(&self, letter: char) -> bool {
        self.initials & bit(letter) != 0
    }

    /// Those that `text` begins with, each with what follows it.
    fn opening<'t>(&self, text: &'t str) -> impl Iterator<Item = (Keyword<'a>, &'t str)> {
        self.all.iter().filter_map(|keyword| Some((*keyword, strip_folded(text, keyword.word)?)))
    }
}

fn bit(letter: char) -> u128 {
    1 << (u32::from(fold(letter)) % u128::BITS)
}
