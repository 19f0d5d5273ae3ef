//! How readily a keyword could name something other than its mode.

use crate::letters::{fold, strip_folded};

/// Prefixes that make a brand of a word.
const INTENSIFIERS: [&str; 5] = ["ultra", "mega", "turbo", "울트라", "ウルトラ"];

/// The likelier another meaning is, the more the words around a keyword must show an order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// A made-up word, which names nothing else.
    Coined,
    /// Perhaps an everyday word or a name.
    Plain,
    /// The same, and capitalised as the name of a person or a product is.
    Proper,
}

impl Standing {
    /// The standing of a keyword of `mode` that was typed as `typed`.
    pub fn of(typed: &str, mode: &str) -> Self {
        let mut letters = typed.chars();
        if is_coined(typed) || is_coined(mode) && abbreviates(typed, mode) {
            Self::Coined
        } else if letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase)
        {
            Self::Proper
        } else {
            Self::Plain
        }
    }
}

fn is_coined(word: &str) -> bool {
    INTENSIFIERS.iter().filter_map(|prefix| strip_folded(word, prefix)).any(|stem| !stem.is_empty())
}

fn abbreviates(short: &str, long: &str) -> bool {
    let (mut short, mut long) = (short.chars().map(fold), long.chars().map(fold));
    short.next() == long.next() && short.all(|letter| long.any(|other| other == letter))
}
